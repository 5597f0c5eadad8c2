import { remembered } from "./dom.js";

/** A textarea that grows with its text, keeps it across a refresh, and can submit on Enter. */
export class Draft {
  #field;
  #saved;

  constructor(field, key, { enterSubmits = true } = {}) {
    this.#field = field;
    field.dir = "auto";
    this.#saved = remembered(`draft:${key}`, "");
    this.text = field.value || this.#saved.get();
    field.addEventListener("input", () => this.#changed());
    field.addEventListener("keydown", (event) => {
      if (!enterSubmits || event.key !== "Enter" || event.shiftKey || event.isComposing) return;
      event.preventDefault();
      // Safari ends a composition first, and then sends its Enter with this code.
      if (event.keyCode !== 229) field.form.requestSubmit();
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
    this.#saved.set(this.#field.value);
    this.fit();
  }

  fit() {
    const field = this.#field;
    field.style.height = "";
    if (field.value && field.scrollHeight) field.style.height = `${field.scrollHeight + 2}px`;
  }
}
