import { $$ } from "./dom.js";

let lastFocused = null;
addEventListener("focusin", ({ target }) => {
  lastFocused = target;
});

const isUsable = (element) => element.getClientRects().length > 0 && !element.matches(":disabled, [inert] *");

/** On a touch screen, focusing a text box would raise the keyboard unasked. */
export const hasKeyboard = () => !matchMedia("(pointer: coarse)").matches;

/** If the focused control has gone, move to the text box or else the transcript, not the page's top. */
export function rescueFocus(root) {
  const isElsewhere = ![lastFocused, document.body].includes(document.activeElement);
  if (!lastFocused || isElsewhere || isUsable(lastFocused)) return;
  const boxes = hasKeyboard() ? $$(".composer .field", root) : [];
  const transcripts = $$('[tabindex="0"]', root).reverse();
  [...boxes, ...transcripts].find(isUsable)?.focus({ preventScroll: true });
}

/** For a form whose answer is final. A browser would also submit it on Enter in any input. */
export function submitOnlyByButton(form) {
  form.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || event.isComposing || !event.target.matches("input")) return;
    event.preventDefault();
    if (event.target.type === "radio") event.target.click();
  });
}
