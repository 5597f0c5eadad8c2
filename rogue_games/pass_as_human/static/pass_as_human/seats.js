import { format, h } from "../js/dom.js";

export const ALL = "all";

export const seatName = (seat) => format(gettext("Seat %(seat)s"), { seat });

export const avatar = (seat) => h("span", { class: "ph-avatar", "data-seat": seat, "aria-hidden": "true" }, seat);

export const listed = (names) => new Intl.ListFormat(document.documentElement.lang).format(names);

export const inOrder = (seats) => [...seats].sort();

export const sendIcon = () => {
  const svg = document.createElementNS("http://www.w3.org/2000/svg", "svg");
  const use = document.createElementNS(svg.namespaceURI, "use");
  svg.setAttribute("class", "icon");
  svg.setAttribute("aria-hidden", "true");
  use.setAttribute("href", "#icon-send");
  svg.append(use);
  return svg;
};

export const personaLine = ({ name, city, job }) => `${name} · ${job} · ${city}`;

export function callInWords({ call, confidence }) {
  if (!call) return gettext("No call");
  const word = call === "ai" ? gettext("AI") : gettext("Human");
  return confidence === null ? word : format(gettext("%(call)s, %(confidence)s% sure"), { call: word, confidence });
}

export const callTag = (call) => h("span", { class: `tag ph-${call.call ?? "unscored"}` }, callInWords(call));
