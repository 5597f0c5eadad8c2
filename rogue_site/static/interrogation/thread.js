import { $, $$, followEnd, format, h } from "../js/dom.js";

/** The live transcript, in the markup of games/interrogation/transcript.html. */
export class Thread {
  #list = $("#thread");
  #toEnd = followEnd($("#scroller"), this.#list);
  #lastRound = null;
  #replies = new Map();
  #agents;
  #language;
  #actions;

  constructor(agents, language, actions) {
    this.#agents = agents;
    this.#language = language;
    this.#actions = actions;
  }

  get unanswered() {
    return [...this.#replies.keys()].filter((seat) => $(".streaming", this.#replies.get(seat)));
  }

  /** One question put to each agent in turn is one round, so that the answers sit together. */
  ask({ text, data: { to, quote }, live }) {
    const last = this.#lastRound;
    if (last && !quote && !last.quote && last.text === text && last.to === this.#agents.other(to)) {
      last.to = "both";
    } else {
      const name = this.#agents.name(this.#agents.other(to));
      const said = h("span", { class: "label" }, format(gettext("%(name)s said"), { name }));
      const question = h(
        "div",
        { class: "question" },
        quote && h("blockquote", {}, said, " ", h("bdi", {}, quote)),
        h("p", { class: "verbatim" }, text),
      );
      const element = h("li", { class: live ? "round live" : "round" }, question);
      this.#lastRound = { text, quote, to, element };
      this.#list.append(element);
    }
    const { element } = this.#lastRound;
    const reply = h("div", { class: "reply", "data-seat": to });
    element.dataset.to = this.#lastRound.to;
    element.insertBefore(reply, $('[data-seat="B"]', element));
    this.#replies.get(to)?.querySelector("[data-retry]")?.remove();
    this.#replies.set(to, reply);
    this.#toEnd();
  }

  /** Returns whether the seat was still being waited for. */
  stream(seat, text) {
    if (!this.unanswered.includes(seat)) return false;
    $(".streaming", this.#replies.get(seat)).append(text);
    return true;
  }

  discard(seat) {
    this.#fill(seat, "reply", this.#speech("", "streaming"));
  }

  drop(seat) {
    this.#replies.get(seat).remove();
    this.#replies.delete(seat);
  }

  answer({ seat, text, n }) {
    const to = this.#agents.other(seat);
    const onclick = () => this.#actions.quote({ n, seat, text });
    const button = h(
      "button",
      { type: "button", class: "button quiet", "data-quote-to": to, onclick },
      format(gettext("Quote to %(name)s"), { name: this.#agents.name(to) }),
    );
    this.#fill(seat, "reply", this.#speech(text), button, this.#actions.pin({ n, seat, text }));
  }

  fail(seat) {
    const onclick = () => this.#actions.retry(seat);
    this.#fill(
      seat,
      "reply failed",
      h("p", {}, gettext("The model did not answer. This cost you no question.")),
      h("button", { type: "button", class: "button", "data-retry": seat, onclick }, gettext("Try again")),
    );
  }

  /** Show only the buttons that the rules allow. */
  offer(left, retries) {
    for (const button of $$("[data-quote-to]")) button.hidden = !left[button.dataset.quoteTo];
    for (const button of $$("[data-retry]")) button.hidden = !retries.includes(button.dataset.retry);
  }

  #speech(text, extra = "") {
    return h("p", { class: `speech verbatim ${extra}`, lang: this.#language }, text);
  }

  #fill(seat, classes, ...children) {
    const reply = this.#replies.get(seat);
    reply.className = classes;
    reply.replaceChildren(h("p", { class: "label" }, this.#agents.name(seat)), ...children);
  }
}
