import { format, h } from "../js/dom.js";
import { fire, island, torch } from "./drawing.js";

const CROWD = 8;

/** A horseshoe, from the front left: an arc behind the fire, and one or two on each side of it. */
function horseshoe(count) {
  const left = count < CROWD ? [[-0.72, -0.55]] : [[-0.5, -0.6], [-0.92, -0.45]];
  const behind = count - 2 * left.length;
  const arc = Array.from({ length: behind }, (_, n) => (2 * n) / (behind - 1) - 1);
  return [...left, ...arc.map((x) => [x, 0.95 - 0.45 * x * x]), ...left.map(([x, y]) => [-x, y]).reverse()];
}

/** The castaways around the fire. It is also where the viewer points at one of them. */
export function camp(cast) {
  let onPick = null;
  const places = horseshoe(cast.names.length);
  const caption = h("p", { class: "cw-caption" });
  const figures = new Map(cast.names.map((name, seat) => [name, figure(name, seat)]));
  const ring = h("div", { class: "cw-ring", role: "group", "aria-label": gettext("The camp") });
  ring.append(fire(), ...figures.values());
  const element = h("section", { class: "cw-camp" }, island(), caption, ring);
  element.classList.toggle("crowded", cast.names.length >= CROWD);

  function figure(name, seat) {
    const role = name === cast.viewer ? gettext("you") : name === cast.player ? gettext("player") : "";
    const button = h(
      "button",
      {
        type: "button",
        class: `cw-figure ${cast.colour(name)}`,
        "data-name": name,
        title: cast.character(name),
        disabled: true,
        onclick: () => onPick(name),
      },
      torch(),
      cast.face(name),
      h("span", { class: "cw-plate" }, name, role && h("small", {}, role)),
      h("span", { class: "cw-dots", "aria-hidden": "true" }, h("i"), h("i"), h("i")),
    );
    const [x, y] = places[seat];
    button.style.setProperty("--x", x.toFixed(3));
    button.style.setProperty("--y", y.toFixed(3));
    return button;
  }

  const mark = (state, names) =>
    figures.forEach((button, name) => button.classList.toggle(state, names.includes(name)));

  function select(chosen) {
    figures.forEach((button, name) => (button.ariaPressed = button.disabled ? null : name === chosen));
  }

  return {
    element,
    mark,
    select,
    /** Let the viewer point at one of `names`. */
    offer(names = [], pick = null) {
      onPick = pick;
      figures.forEach((button, name) => (button.disabled = !names.includes(name)));
      select(null);
    },
    show({ kind, data }) {
      if (kind === "day") {
        const day = { day: data.day, days: cast.rules.days };
        caption.textContent = format(gettext("Night %(day)s of %(days)s"), day);
      }
      if (kind === "final") caption.textContent = gettext("The final three");
      if (kind === "day" || kind === "final") mark("out", data.out);
      if (kind === "tally" && data.out) figures.get(data.out).classList.add("out");
      if (kind === "jury") mark("winner", [data.winner]);
    },
  };
}
