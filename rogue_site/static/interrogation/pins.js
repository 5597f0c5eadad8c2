import { $, $$, format, h, remembered } from "../js/dom.js";

// A note with more characters than this takes most of a phone's width.
const LONG = 65;

/** The answers and clues that the player has marked. They are notes, and never leave the browser. */
export class Pins {
  #board = $("#pins");
  #items = new Map();
  #saved;
  #keys;
  #language;

  constructor({ game, language }) {
    this.#saved = remembered(`pins:${game}`, []);
    this.#keys = new Set(this.#saved.get());
    this.#language = language;
    // The case file is on the page twice: on the desk, and in a dialog for small screens.
    for (const file of $$(".file")) {
      for (const [index, line] of $$(".prose li", file).entries()) this.#offerClue(line, index + 1);
    }
    this.#draw();
  }

  /** The clues, or one agent's answers. Each has its `number`, `label`, `text` and `isPinned`. */
  of(source) {
    const own = [...this.#items.values()].filter((item) => item.source === source);
    return own.map((item) => ({ ...item, isPinned: this.#keys.has(item.key) }));
  }

  /** Returns the button that pins this answer. */
  offerAnswer({ seat, n, text }, name) {
    const item = this.#add(seat, n, name, text);
    const button = this.#button(item, gettext("Pin this answer"));
    this.#draw();
    return button;
  }

  #offerClue(line, number) {
    const label = format(gettext("Clue %(number)s"), { number });
    const item = this.#add("clue", number, label, line.textContent);
    line.append(this.#button(item, format(gettext("Pin clue %(number)s"), { number })));
    // A thumb may land anywhere on the line, and its words can still be selected.
    line.addEventListener("click", ({ target }) => {
      if (!target.closest("button") && getSelection().isCollapsed) this.#toggle(item.key);
    });
  }

  #add(source, number, label, text) {
    const item = { key: `${source}:${number}`, source, number, label, text };
    this.#items.set(item.key, item);
    return item;
  }

  #button({ key }, label) {
    return h("button", {
      type: "button",
      class: "pin",
      title: label,
      "aria-label": label,
      "aria-pressed": String(this.#keys.has(key)),
      "data-pin": key,
      onclick: () => this.#toggle(key),
    });
  }

  #toggle(key) {
    if (!this.#keys.delete(key)) this.#keys.add(key);
    this.#saved.set([...this.#keys]);
    for (const button of $$(`[data-pin="${key}"]`)) button.setAttribute("aria-pressed", this.#keys.has(key));
    const note = this.#note(key);
    if (note?.contains(document.activeElement)) {
      const neighbour = note.nextElementSibling ?? note.previousElementSibling;
      (neighbour ? $("button", neighbour) : $("#scroller")).focus();
    }
    note?.remove();
    this.#draw();
    this.#note(key)?.scrollIntoView({ block: "nearest", inline: "nearest" });
  }

  #note(key) {
    return $(`[data-note="${key}"]`, this.#board);
  }

  /** After a reload, an answer's note has to wait until its turn comes again. */
  #draw() {
    for (const [order, key] of [...this.#keys].filter((each) => this.#items.has(each)).entries()) {
      if (this.#note(key)) continue;
      const item = this.#items.get(key);
      const note = h(
        "li",
        { class: item.source === "clue" ? "paper" : "said", "data-note": key, "data-long": item.text.length > LONG },
        h("p", {}, h("span", { class: "label" }, item.label), " ", h("bdi", { lang: this.#language }, item.text)),
        this.#button(item, format(gettext("Pinned: %(label)s"), item)),
      );
      this.#board.insertBefore(note, this.#board.children[order] ?? null);
    }
  }
}
