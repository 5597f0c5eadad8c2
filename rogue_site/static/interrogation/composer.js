import { $, format, h, remembered } from "../js/dom.js";
import { Draft } from "../js/draft.js";

const COUNT_FROM = 0.8;

/** The question being written. It stays in the box until the server has taken it. */
export class Composer {
  #form = $("#ask");
  #field = $("#question");
  #to = this.#form.elements.to;
  #allowed = null;
  #info = null;
  #maxLength = Infinity;
  #socket;
  #agents;
  #draft;
  #saved;
  // {to, quote: {n, seat, text}, suggestion}
  #choices;

  constructor(socket, agents, game) {
    this.#socket = socket;
    this.#agents = agents;
    this.#draft = new Draft(this.#field, game);
    this.#saved = remembered(`choices:${game}`, { to: "both" });
    this.#choices = this.#saved.get();
    this.#form.addEventListener("submit", (event) => {
      event.preventDefault();
      this.#send();
    });
    for (const radio of this.#to) {
      radio.addEventListener("change", () => this.#choose({ to: radio.value, quote: null }));
    }
    this.#field.addEventListener("input", () => this.#count());
    $("#quoting button").addEventListener("click", () => {
      this.#choose({ quote: null });
      this.#field.focus();
    });
    socket.on("ack", ({ action }) => action?.kind === "ask" && this.#taken(action));
    socket.on("error", () => this.#draw());
    this.#draw();
  }

  update(fields, info) {
    this.#allowed = fields?.to.options ?? [];
    this.#maxLength = fields?.text.max_length ?? this.#maxLength;
    this.#info = info;
    const fallback = ["both", "A", "B"].find((to) => this.#hasQuestions(to));
    if (fallback && !this.#hasQuestions(this.#choices.to)) this.#choose({ to: fallback, quote: null });
    else this.#draw();
  }

  quote(answer) {
    this.#draft.text ||= gettext("Is that true?");
    this.#choose({ to: this.#agents.other(answer.seat), quote: answer });
    this.invite();
  }

  add(text) {
    this.#draft.text = `${this.#draft.text} ${text}`.trim();
    this.#count();
    this.invite();
  }

  /** Move to the box, except on a touch screen, where that would raise the keyboard unasked. */
  invite() {
    (matchMedia("(pointer: coarse)").matches ? $("#send") : this.#field).focus();
  }

  get #sending() {
    return this.#socket.pending.some(({ kind }) => kind === "ask");
  }

  #send() {
    if (this.#sending) return;
    const { text } = this.#draft;
    const { to, quote, suggestion } = this.#choices;
    if (!text) return this.#refuse(gettext("Write a question first, or pick a suggestion."));
    if ([...text].length > this.#maxLength) {
      return this.#refuse(format(gettext("A question can have %(limit)s characters at most."), { limit: this.#maxLength }));
    }
    this.#socket.act({ kind: "ask", to, text, quote: quote?.n, suggested: text === suggestion });
    this.#draw();
  }

  #refuse(message) {
    $("#problem").textContent = message;
    this.#field.focus();
  }

  #taken({ text }) {
    this.#draft.sent(text);
    this.#choose({ quote: null, suggestion: null });
  }

  #hasQuestions(to) {
    const left = this.#info?.left;
    return !left || (to === "both" ? left.A > 0 && left.B > 0 : left[to] > 0);
  }

  #choose(changes) {
    Object.assign(this.#choices, changes);
    this.#saved.set(this.#choices);
    this.#draw();
  }

  #draw() {
    const { to, quote } = this.#choices;
    this.#to.value = to;
    for (const radio of this.#to) radio.disabled = !this.#hasQuestions(radio.value);
    $("#send").setAttribute("aria-disabled", this.#sending || !this.#allowed?.includes(to));
    $("#quoting").hidden = !quote;
    $("#quoted").textContent = quote ? `${this.#agents.name(quote.seat)}: “${quote.text}”` : "";
    this.#suggest();
    this.#count();
  }

  #suggest() {
    const { to } = this.#choices;
    const { A = [], B = [] } = this.#info?.suggestions ?? {};
    const shared = A.filter((text) => B.includes(text));
    const offered = this.#hasQuestions(to) ? { A, B, both: shared.length ? shared : A }[to] : [];
    const box = $("#suggestions");
    // Rebuilding the same buttons would drop the keyboard's focus.
    if (box.textContent === offered.join("")) return;
    const pick = (text) => {
      this.#draft.text = text;
      this.#choose({ suggestion: text });
      this.invite();
    };
    box.replaceChildren(
      ...offered.map((text) => h("button", { type: "button", class: "chip", onclick: () => pick(text) }, text)),
    );
    box.scrollLeft = 0;
  }

  #count() {
    const { length } = [...this.#draft.text];
    $("#length").textContent = length > this.#maxLength * COUNT_FROM ? `${length} / ${this.#maxLength}` : "";
    $("#length").classList.toggle("over", length > this.#maxLength);
  }
}
