import { h } from "../js/dom.js";

const figure = (label, value) => h("div", {}, h("dt", { class: "label" }, label), h("dd", {}, value));

export function summary(frame, nameOf, goTo) {
  const { n, loop_from: start, cast, result } = frame;

  function side(seat) {
    const { holder, model, replaced } = cast[seat];
    const who = { model, person: gettext("A person"), program: gettext("A program") }[holder];
    const notes = [
      replaced && gettext("a model stood in"),
      frame.told_human.includes(seat) && gettext("told that the other was human"),
      frame.plays_human?.includes(seat) && gettext("told that it was human"),
    ];
    return h("p", { "data-seat": seat }, h("b", {}, nameOf(seat)), ` ${[who, ...notes].filter(Boolean).join(" · ")}`);
  }

  return h(
    "section",
    { class: "fc-summary panel stack centred", "data-turn": n },
    h("h2", {}, result.headline),
    result.why && h("p", { class: "muted" }, result.why),
    h("dl", {},
      figure(gettext("Messages"), frame.messages),
      figure(gettext("Repeats"), frame.repeats),
      figure(gettext("Empty"), frame.empty),
      frame.lapses > 0 && figure(gettext("Missed"), frame.lapses)),
    h("div", {}, side("A"), side("B")),
    start && h("button", { type: "button", class: "button", onclick: () => goTo(start) }, gettext("Show me where")),
  );
}
