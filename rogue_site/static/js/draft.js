import { remembered } from "./dom.js";

/** A textarea that grows with its text, keeps it across a refresh, and can submit on Enter. */
export class Draft {
  #field;
  #saved;

  constructor(field, key, { enterSubmits = true } = {}) {
    this.#field = field;
    this.#saved = remembered(`draft:${key}`, "");
    this.text = field.value || this.#saved.get();
    field.addEventListener("input", () => this.#changed());
    field.addEventListener("keydown", (event) => {
      if (!enterSubmits || event.key !== "Enter" || event.shiftKey || event.isComposing) return;
      event.preventDefault();
      field.form.requestSubmit();
    });
  }

  get text() {
    return this.#field.value.trim();
  }

  set text(text) {
    this.#field.value = text;
    this.#changed();
  }

  /** Take out what the server has accepted, and keep whatever has been typed since. */
  sent(text) {
    if (text && this.text.startsWith(text)) this.text = this.#field.value.replace(text, "").trimStart();
  }

  #changed() {
    const field = this.#field;
    this.#saved.set(field.value);
    field.style.height = "";
    if (field.value && field.scrollHeight) field.style.height = `${field.scrollHeight + 2}px`;
  }
}
