import { h } from "../js/dom.js";
import { face } from "./drawing.js";

/** Who is on the island, from the opening turn, and how each of them is shown. */
export function castOf(opening, viewer) {
  const names = opening.castaways.map(({ name }) => name);
  const escaped = names.map((name) => name.replace(/[.*+?^${}()|[\]\\]/g, "\\$&"));
  const anyName = new RegExp(`(?<!\\p{L})(${escaped.join("|")})(?!\\p{L})`, "iu");
  const known = (word) => names.find((name) => name.toLowerCase() === word.toLowerCase());
  const colour = (name) => `cw-seat-${names.indexOf(name)}`;
  const label = (name, text = name) => h("b", { class: `cw-name ${colour(name)}` }, text);
  return {
    rules: opening,
    names,
    viewer,
    player: opening.player,
    colour,
    label,
    face: (name) => face(names.indexOf(name)),
    character: (name) => opening.castaways[names.indexOf(name)].character,
    mentioned: (text) => text.split(anyName).map(known).filter(Boolean),
    others: (text, ...pair) => names.filter((name) => !pair.includes(name) && text.split(anyName).map(known).includes(name)),
    /** The text as nodes, with each name in its owner's colour. */
    marked: (text) => text.split(anyName).map((part) => (known(part) ? label(known(part), part) : part)),
  };
}
