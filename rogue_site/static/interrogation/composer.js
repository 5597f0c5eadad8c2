import { Composer } from "../js/composer.js";
import { $, h, remembered } from "../js/dom.js";
import { hasKeyboard } from "../js/focus.js";

/** Whom the question is for, what it quotes, and the suggestions for it. */
export class QuestionForm {
  #form = $("#ask");
  #to = this.#form.elements.to;
  #allowed = [];
  #info = null;
  #agents;
  #composer;
  #saved;
  // {to, quote: {n, seat, text}, suggestion}
  #choices;

  constructor(table, agents) {
    this.#agents = agents;
    this.#saved = remembered(`choices:${table.game}`, { to: "both" });
    this.#choices = this.#saved.get();
    this.#composer = new Composer(table, {
      form: this.#form,
      kind: "ask",
      isReady: () => this.#allowed.includes(this.#choices.to),
      details: (text) => {
        const { to, quote, suggestion } = this.#choices;
        return { to, quote: quote?.n, suggested: text === suggestion };
      },
    });
    for (const radio of this.#to) {
      radio.addEventListener("change", () => this.#choose({ to: radio.value, quote: null }));
    }
    $("#quoting button").addEventListener("click", () => {
      this.#choose({ quote: null });
      this.#composer.field.focus();
    });
    table.on("ack", ({ action }) => action?.kind === "ask" && this.#choose({ quote: null, suggestion: null }));
    this.#draw();
  }

  update(request) {
    this.#allowed = request?.forms.find(({ kind }) => kind === "ask")?.fields.to.options ?? [];
    this.#info = request?.info;
    // With no key, one agent can be asked before the state that follows a question to the other.
    this.#composer.offer(request && { forms: request.forms });
    const fallback = ["both", "A", "B"].find((to) => this.#hasQuestions(to));
    if (fallback && !this.#hasQuestions(this.#choices.to)) this.#choose({ to: fallback, quote: null });
    else this.#draw();
  }

  quote(answer) {
    this.#composer.text ||= gettext("Is that true?");
    this.#choose({ to: this.#agents.other(answer.seat), quote: answer });
    this.invite();
  }

  invite() {
    (hasKeyboard() ? this.#composer.field : $("#send")).focus();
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
    $("#quoting").hidden = !quote;
    $("#quoted").replaceChildren(...(quote ? [`${this.#agents.name(quote.seat)}: “`, h("bdi", {}, quote.text), "”"] : []));
    this.#suggest();
    this.#composer.refresh();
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
      this.#composer.text = text;
      this.#choose({ suggestion: text });
      this.invite();
    };
    box.replaceChildren(
      ...offered.map((text) => h("button", { type: "button", class: "chip", onclick: () => pick(text) }, text)),
    );
    box.scrollLeft = 0;
  }
}
