import { reducedMotion } from "../js/dom.js";

/**
 * Plays scenes in order, so that the reveal waits for the count. Only a live scene takes its time,
 * and in a replay the next step cuts it short.
 */
export function director(stage, { replay }) {
  const waiting = [];
  let timer = null;

  function run({ hurry = false } = {}) {
    clearTimeout(timer);
    timer = null;
    while (waiting.length && timer === null) {
      const { value: ms, done } = waiting[0].scene.next();
      if (done) waiting.shift();
      else if (waiting[0].live && !hurry && !reducedMotion()) timer = setTimeout(run, ms);
    }
    stage.classList.toggle("suspense", timer !== null);
  }

  /** `handle` is a function of the frame, and may be a generator. */
  return (handle) => (frame) => {
    if (replay) run({ hurry: true });
    const scene = (function* () {
      yield* handle(frame) ?? [];
    })();
    waiting.push({ scene, live: frame.live });
    if (timer === null) run();
  };
}
