import { $, $$, fitViewport, remembered } from "../js/dom.js";

export const root = $("[data-module]");
let mount;

fitViewport();
for (const button of $$("[data-opens]")) {
  button.addEventListener("click", () => $(`#${button.dataset.opens}`).showModal());
}

/** Await this before raising a stage. Awaited here, it would hold back every listener on the page. */
export const stageLoaded = import(root.dataset.module).then((module) => (mount = module.default));

/** Draw the game's stage afresh for one viewer. Returns the function that hands it a frame. */
export function raiseStage({ viewer, replay = false, act = () => {}, ...controls }) {
  const listeners = new Map();
  if (replay) root.replaceChildren();
  mount(root, {
    viewer,
    replay,
    act,
    ...controls,
    game: root.dataset.game,
    language: root.dataset.language,
    on(type, listener) {
      listeners.set(type, [...(listeners.get(type) ?? []), listener]);
      return this;
    },
    draft: (name) => remembered(`draft:${root.dataset.game}:${name}`, ""),
  });
  return (frame) => listeners.get(frame.type)?.forEach((listener) => listener(frame));
}
