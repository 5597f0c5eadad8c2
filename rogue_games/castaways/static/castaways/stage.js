import { announce, followEnd, h, reducedMotion } from "../js/dom.js";
import { camp as makeCamp } from "./camp.js";
import { castOf } from "./cast.js";
import { dock as makeDock } from "./dock.js";
import { recap } from "./recap.js";
import { storyteller } from "./story.js";
import { tally } from "./tally.js";

export default function mount(root, table) {
  const story = h("ol", { class: "plain cw-story" });
  const scroller = h("div", { class: "cw-scroller", tabindex: 0, role: "region", "aria-label": gettext("The story so far") }, story);
  const toEnd = followEnd(scroller, story);
  // The deal comes before the opening in the all-seeing view, and cannot be drawn without it.
  const early = [];
  let cast, camp, dock, tell;
  // While votes are being read out, whatever comes next waits.
  let held = null;
  // Someone who is out has nothing to do until the jury.
  let isOut = false;
  let skipsNights = false;

  function open(opening) {
    cast = castOf(opening.data, table.viewer);
    camp = makeCamp(cast);
    dock = makeDock(cast, camp, table);
    tell = storyteller(cast);
    const side = h("div", { class: "cw-side" }, scroller, dock.element);
    root.append(h("div", { class: "cw-stage" }, h("div", { class: "cw-layout" }, camp.element, side)));
    [opening, ...early].forEach(onTurn);
  }

  function add({ n }, ...parts) {
    const entry = h("li", { "data-turn": n }, ...parts);
    story.append(entry);
    return entry;
  }

  async function count(turn) {
    const { element, read, hurry } = tally(turn, cast);
    const slowly = turn.live && !table.replay && !reducedMotion() && !(skipsNights && turn.kind === "tally");
    add(turn, element);
    toEnd();
    const reading = read(slowly);
    if (slowly) {
      held = [];
      const isForGood = isOut && turn.kind === "tally";
      dock.offerSkip(isForGood ? gettext("Skip to the jury") : gettext("Skip the count"), () => {
        skipsNights = isForGood;
        hurry();
      });
      camp.mark("busy", []);
      await reading;
      dock.wait([]);
    }
    isOut ||= turn.data.out === table.viewer;
    camp.show(turn);
    if (turn.live) announce(element.innerText);
    if (slowly) {
      const waiting = held;
      held = null;
      waiting.forEach((resume) => resume());
    }
  }

  function onTurn(turn) {
    if (!cast) return turn.kind === "opening" ? open(turn) : early.push(turn);
    if (turn.kind === "tally" || turn.kind === "jury") return count(turn);
    camp.show(turn);
    const entry = add(turn, ...tell(turn));
    if (turn.seat === table.viewer) toEnd();
    else if (turn.live && !table.replay) announce(entry.innerText);
  }

  function onReveal(reveal) {
    const entry = add(reveal, recap(reveal, cast));
    // The recap is long: begin at its top, after the story has followed it to the end.
    requestAnimationFrame(() => requestAnimationFrame(() => (scroller.scrollTop = entry.offsetTop - Math.min(90, scroller.clientHeight / 8))));
  }

  function onState(state) {
    camp?.mark("busy", state.busy);
    dock?.show(state);
  }

  const inOrder = (handle) =>
    function receive(frame) {
      if (held) held.push(() => receive(frame));
      else handle(frame);
    };
  table.on("turn", inOrder(onTurn));
  table.on("reveal", inOrder(onReveal));
  table.on("state", inOrder(onState));
  table.on("speaking", ({ seat }) => camp?.mark("speaking", [seat]));
}
