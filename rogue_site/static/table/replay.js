import { $, $$ } from "../js/dom.js";
import { shareOnClick } from "../js/share.js";
import { raiseStage, root, stageLoaded } from "./stage.js";

const FINISHED = { type: "state", status: "finished", busy: [], requests: [] };

const [view, place, run] = [$("#view"), $("#place"), $("#run")];
const asked = new URLSearchParams(location.search);
let frames = [];
let shown = 0;
let show;
let timer;
// The place in the whole game. A point of view that saw nothing there does not move it.
let position = askedPosition();

const readingMs = ({ text = "", private: thought = {} }) =>
  Math.min(700 + 32 * (text.length + JSON.stringify(thought).length / 2), 7000);

/** Show the first `count` frames. A stage can only go forward, so going back draws it again. */
function seek(count, { afresh = false } = {}) {
  if (!frames.length) return;
  count = Math.max(1, Math.min(count, frames.length));
  if (afresh || count < shown) {
    show = raiseStage({ viewer: view.value, replay: true });
    shown = 0;
  }
  const live = count === shown + 1;
  for (const frame of frames.slice(shown, count)) show({ ...structuredClone(frame), live });
  if (count === frames.length) show(FINISHED);
  shown = place.value = count;
  if (!afresh || position === null) ({ position } = frames[count - 1]);
  $("#count").value = `${count} / ${frames.length}`;
  $("#copy span").textContent = gettext("Link to this turn");
  pointAt(frames[count - 1].n);
}

function pointAt(n) {
  for (const element of $$(".current-turn", root)) element.classList.remove("current-turn");
  const element = $(`[data-turn="${n}"]`, root);
  element?.classList.add("current-turn");
  element?.scrollIntoView({ block: "nearest" });
}

function setRunning(running) {
  clearTimeout(timer);
  running &&= shown < frames.length;
  run.setAttribute("aria-pressed", running);
  if (!running) return;
  timer = setTimeout(() => {
    seek(shown + 1);
    setRunning(true);
  }, readingMs(frames[shown - 1]));
}

function pauseAt(count) {
  setRunning(false);
  seek(count);
}

function askedPosition() {
  const turn = asked.get("turn");
  return turn === "last" ? Infinity : turn && Number(turn);
}

/** Change the point of view, and stay at the same moment of the game. */
async function load() {
  const viewer = view.value;
  const response = await fetch(`${$("#replay").dataset.frames}?${new URLSearchParams({ view: viewer })}`).catch(() => null);
  $("#problem").textContent = response?.ok ? "" : gettext("The replay could not be loaded. Try again.");
  const loaded = response?.ok && (await response.json());
  await stageLoaded;
  if (!loaded || viewer !== view.value) return;
  ({ frames } = loaded);
  place.max = frames.length;
  place.disabled = false;
  // With no place given, begin once the table is set, before anyone has moved.
  const end = frames.findIndex((frame) => (position === null ? frame.seat : frame.position > position));
  seek(end < 0 ? frames.length : end, { afresh: true });
}

function link() {
  const url = new URL(location);
  url.search = new URLSearchParams({ view: view.value, turn: Number.isFinite(position) ? position : "last" });
  history.replaceState(history.state, "", url);
  return url.href;
}

if ([...view.options].some(({ value }) => value === asked.get("view"))) view.value = asked.get("view");
view.addEventListener("change", load);
place.addEventListener("input", () => pauseAt(Number(place.value)));
$("#step-back").addEventListener("click", () => pauseAt(shown - 1));
$("#step-on").addEventListener("click", () => pauseAt(shown + 1));
run.addEventListener("click", () => {
  if (shown === frames.length) seek(1);
  setRunning(run.getAttribute("aria-pressed") === "false");
});
addEventListener("keydown", ({ key, target, altKey }) => {
  const step = { ArrowLeft: -1, ArrowRight: 1 }[key];
  if (step && !altKey && !target.matches("input, select, [role=tab]")) pauseAt(shown + step);
});
shareOnClick($("#copy"), link);
load();
