import { $, $$, announce } from "./dom.js";

const SLOW_MS = 45_000;
const BETWEEN_TRIES_MS = 2000;

/**
 * Say when the game waits for a model that has failed, and offer to ask it again now.
 *
 * Where that would betray who is a model, `stalled` is null. Then every long wait gets the same
 * notice, whoever's turn it is.
 */
export function showStall(socket) {
  const notice = $("#stall");
  const button = $("button", notice);
  let isSeated = false;
  let shown, timer;

  function show(when) {
    notice.hidden = !when;
    notice.classList.toggle("error", when !== "slow");
    button.hidden = !isSeated || when === "failed";
    for (const text of $$("p", notice)) text.hidden = text.dataset.when !== when;
    if (when && when !== shown) announce($(`[data-when="${when}"]`, notice).textContent);
    shown = when;
  }

  socket.on("hello", ({ seat }) => (isSeated = seat !== "spectator"));
  socket.on("state", ({ stalled, failed, requests }) => {
    clearTimeout(timer);
    show(failed ? "failed" : stalled && "stalled");
    if (stalled === null && requests.every((request) => request.optional)) timer = setTimeout(show, SLOW_MS, "slow");
  });
  button.addEventListener("click", () => {
    if (button.getAttribute("aria-disabled") === "true") return;
    socket.send({ type: "retry" });
    button.setAttribute("aria-disabled", true);
    setTimeout(() => button.removeAttribute("aria-disabled"), BETWEEN_TRIES_MS);
  });
}
