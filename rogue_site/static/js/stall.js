import { asClock } from "../table/countdown.js";
import { $, $$, announce, format } from "./dom.js";

const SLOW_SECONDS = 15;
// Where the holders are hidden, an ordinary turn is held for longer than that.
const SLOW_SECONDS_IF_MASKED = 45;
const BETWEEN_TRIES_MS = 2000;

/**
 * Say when the game waits for a model that has failed, for someone who is away, or just for long.
 *
 * Where that would betray who is a model, `stalled` is null. Then every long wait gets the same
 * notice, whoever's turn it is.
 */
export function showStall(socket) {
  const notice = $("#stall");
  const button = $("button", notice);
  let isSeated = false;
  let state = { requests: [] };
  let quietSince = Date.now();
  let shown;

  function cause(seconds) {
    if (state.failed) return "failed";
    if (state.stalled) return "stalled";
    if (state.away) return "away";
    const isWaiting = state.status === "playing" && state.requests.every((request) => request.optional);
    const isExplained = $("#connection").textContent || !$("#reading").hidden;
    const isSlow = seconds >= (state.stalled === null ? SLOW_SECONDS_IF_MASKED : SLOW_SECONDS);
    return isWaiting && isSlow && !isExplained && !state.held ? "slow" : null;
  }

  function draw() {
    const seconds = Math.floor((Date.now() - quietSince) / 1000);
    const when = cause(seconds);
    notice.hidden = !when;
    notice.classList.toggle("error", when === "failed" || when === "stalled");
    button.hidden = !isSeated || !(when === "stalled" || (when === "slow" && state.stalled === null));
    $("[role=timer]", notice).hidden = when !== "slow" && when !== "away";
    $("[role=timer]", notice).textContent = asClock(seconds);
    $('[data-when="away"]', notice).textContent = state.away
      ? format(gettext("Away: %(names)s. Play goes on when they return or their time runs out."), { names: state.away.join(", ") })
      : "";
    for (const text of $$("p", notice)) text.hidden = text.dataset.when !== when;
    if (when && when !== shown) announce($(`[data-when="${when}"]`, notice).textContent);
    shown = when;
  }

  function movedOn() {
    quietSince = Date.now();
    if (shown) draw();
  }

  socket.on("hello", ({ seat }) => (isSeated = seat !== "spectator"));
  for (const type of ["turn", "delta", "ack", "reading"]) socket.on(type, movedOn);
  socket.on("state", (frame) => {
    if (String(frame.busy) !== String(state.busy)) quietSince = Date.now();
    state = frame;
    draw();
  });
  setInterval(draw, 1000);
  button.addEventListener("click", () => {
    if (button.getAttribute("aria-disabled") === "true") return;
    socket.send({ type: "retry" });
    button.setAttribute("aria-disabled", true);
    setTimeout(() => button.removeAttribute("aria-disabled"), BETWEEN_TRIES_MS);
  });
}
