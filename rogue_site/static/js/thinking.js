import { h } from "./dom.js";

// A provider's thinking can run to pages, and would bury the move that it led to.
const LONGEST_UNFOLDED = 1000;

/**
 * What a model thought before a move, under a label that says where that came from.
 * @param {{thinking?: string, thinking_source?: string}} [own] The turn's `private`.
 */
export function thinkingIn({ thinking, thinking_source: source } = {}) {
  if (!thinking) return null;
  const label = source === "channel" ? gettext("Thinking, from its provider") : gettext("Thinking, written in its reply");
  const text = h("p", { class: "verbatim" }, thinking);
  return thinking.length > LONGEST_UNFOLDED
    ? h("details", { class: "thinking" }, h("summary", { class: "label" }, label), text)
    : h("div", { class: "thinking" }, h("p", { class: "label" }, label), text);
}
