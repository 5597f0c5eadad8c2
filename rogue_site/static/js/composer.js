import { offerDictation } from "./dictation.js";
import { $, format, h } from "./dom.js";
import { Draft } from "./draft.js";

const COUNT_FROM = 0.8;

/** The markup that a Composer looks for in its form. */
export function composerRow(label, send, attributes = {}, tag = "textarea") {
  const field = h(tag, { class: "field", rows: tag === "textarea" && 1, "aria-label": label, ...attributes });
  return h("div", { class: "composer" }, field, send);
}

/**
 * Where a player writes, in every game. The text can be written at any time, is sent once for each
 * request, and stays until the server has taken it.
 *
 *   form      holds a `.composer` row, with a `.field` and a submit button
 *   kind      the action's kind
 *   property  the action's field that carries the text
 *   name      what the draft is kept under
 *   details   (text) => the action's other fields, or null if it cannot be sent yet
 *   isReady   () => false dims the button
 *   onChange  (composer) => called when the text or `canAct` may have changed
 */
export class Composer {
  #table;
  #options;
  #draft;
  #button;
  #length = h("p", { class: "composer-note length label" });
  #request = null;
  #maxLength = Infinity;
  #hasComplained = false;

  constructor(table, { form, kind, property = "text", name = kind, ...hooks }) {
    this.#table = table;
    this.#options = { kind, property, details: () => ({}), isReady: () => true, onChange() {}, ...hooks };
    this.field = $(".composer .field", form);
    this.field.enterKeyHint = "send";
    this.#button = $("button:not([type=button])", this.field.parentElement);
    this.#button.after(this.#length);
    this.#button.setAttribute("aria-disabled", true);
    this.#draft = new Draft(this.field, `${table.game}:${name}`);

    this.field.addEventListener("input", () => {
      if (this.#hasComplained) table.complain("");
      this.#hasComplained = false;
      this.refresh();
    });
    form.addEventListener("submit", (event) => {
      event.preventDefault();
      this.#submit();
    });
    table.on("ack", ({ action }) => {
      this.#draft.sent(action?.[property]);
      this.refresh();
    });
    table.on("error", () => this.refresh());
    offerDictation(table, this.field, (heard) => {
      this.text = `${this.text} ${heard}`.trim();
      this.#button.focus();
    });
  }

  get text() {
    return this.#draft.text;
  }

  set text(text) {
    this.#draft.text = text;
    this.refresh();
  }

  get canAct() {
    return Boolean(this.#request) && !this.#table.hasActed(this.#request.key);
  }

  /** Give it the open request that it answers, or null. */
  offer(request) {
    const { kind, property } = this.#options;
    const form = request?.forms.find((each) => each.kind === kind);
    this.#request = request;
    this.#maxLength = form?.fields[property].max_length ?? this.#maxLength;
    this.#draft.fit();
    this.refresh();
  }

  /** Answer the request with something other than the text, such as a pass. */
  act(action) {
    if (this.canAct) this.#table.act(action, this.#request.key);
    this.refresh();
  }

  refresh() {
    const { length } = [...this.text];
    this.#length.textContent = length > this.#maxLength * COUNT_FROM ? `${length} / ${this.#maxLength}` : "";
    this.#length.classList.toggle("over", length > this.#maxLength);
    this.#button.setAttribute("aria-disabled", !(this.canAct && this.#options.isReady()));
    this.#options.onChange(this);
  }

  #submit() {
    const { kind, property, details } = this.#options;
    const others = this.canAct && details(this.text);
    if (!others) return;
    const fault = this.#fault();
    if (fault) {
      this.#table.complain(fault, { isPassing: true });
      this.#hasComplained = true;
      this.field.focus();
    } else {
      this.act({ kind, [property]: this.text, ...others });
    }
  }

  #fault() {
    if (!this.text) return gettext("Write something first.");
    if ([...this.text].length <= this.#maxLength) return "";
    return format(gettext("That is too long: %(limit)s characters at most."), { limit: this.#maxLength });
  }
}
