import { h } from "../js/dom.js";

const COLOURS = ["#7fd6f5", "#ff9db5", "#a6e27a", "#d2a8ff", "#e8e2d0", "#6fe0c0", "#9fb4ff", "#ff8f7a", "#f0ec7a", "#e59be0"];

const SHEEP = [
  ["wool", "M32 7a10 10 0 0 1 15 4 10 10 0 0 1 10 13 10 10 0 0 1 0 16 10 10 0 0 1-10 13 10 10 0 0 1-15 4 10 10 0 0 1-15-4A10 10 0 0 1 7 40a10 10 0 0 1 0-16 10 10 0 0 1 10-13 10 10 0 0 1 15-4"],
  ["hide", "M21 25Q9 24 8 33q9 3 14-2zm22 0q12-1 13 8-9 3-14-2zM20 26q12-10 24 0c1 14-4 25-12 25s-13-11-12-25"],
  ["wool", "M21 25a5 5 0 0 1 5-9 7 7 0 0 1 12 0 5 5 0 0 1 5 9 6 6 0 0 1-7 1 6 6 0 0 1-8 0 6 6 0 0 1-7-1"],
  ["eyes", "M24.5 34a2.2 2.2 0 1 0 4.4 0 2.2 2.2 0 1 0-4.4 0m10.6 0a2.2 2.2 0 1 0 4.4 0 2.2 2.2 0 1 0-4.4 0"],
  ["wool", "M29 43h6l-3 3.5z"],
];
const WOLF = [
  ["fur", "m9 3 16 13h14L55 3l2 23 5 11-11 7-13 17H26L13 44 2 37l5-11z"],
  ["wool", "m12 10 9 8-9 6zm40 0-9 8 9 6z"],
  ["snout", "m32 28 6 13 13 3-13 17H26L13 44l13-3z"],
  ["glare", "m15 28 12 6-8 3zm34 0-12 6 8 3z"],
  ["hide", "M26.5 48h11L32 55z"],
];

function svg(tag, attributes, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children);
  return element;
}

const drawing = (name, paths) =>
  svg("svg", { class: name, viewBox: "0 0 64 64" }, ...paths.map(([part, d]) => svg("path", { class: part, d })));

/** Everyone wears a fleece, until `data-role="wolf"` takes it off. */
export const face = (role) =>
  h("span", { class: "ww-face", "data-role": role, "aria-hidden": "true" }, drawing("sheep", SHEEP), drawing("wolf", WOLF));

/** Give an element the colour of a player, or the lamp's if it is the viewer. */
export function tinted(element, name, { players, viewer }) {
  element.style.setProperty("--tint", name === viewer ? "var(--lamp)" : (COLOURS[players.indexOf(name)] ?? "var(--muted)"));
  return element;
}
