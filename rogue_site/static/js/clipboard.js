import { $, announce, h } from "./dom.js";

/** Have a button copy `text()`, and say so in its span. */
export function copyOnClick(button, text) {
  button?.addEventListener("click", async () => {
    const value = text();
    // The clipboard API is missing on plain HTTP, and may be refused.
    const copied = await navigator.clipboard?.writeText(value).then(() => true, () => false);
    if (!copied && !copyBySelection(value, button)) return;
    $("span", button).textContent = gettext("Copied");
    announce(gettext("Copied"));
  });
}

function copyBySelection(value, button) {
  const field = h("textarea", { class: "visually-hidden", readonly: true }, value);
  button.after(field);
  field.select();
  const copied = document.execCommand("copy");
  field.remove();
  button.focus();
  return copied;
}
