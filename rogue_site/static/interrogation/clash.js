import { $, $$, h } from "../js/dom.js";

/** The part of the verdict's form that names one answer and one clue. */
export class ClashPicker {
  #fold = $("#clash");
  #showAll = $("#clash-all");
  #clear = $("#clash-clear");
  #pins;
  #language;
  #accused = "";
  #showsAll = false;
  // What the player chose, by the list that it is from. Null stands for a choice taken back.
  #chosen = new Map();

  constructor(pins, language) {
    this.#pins = pins;
    this.#language = language;
    this.#fold.addEventListener("change", ({ target }) => {
      this.#chosen.set(target.dataset.source, Number(target.value));
      this.#clear.hidden = false;
    });
    this.#showAll.addEventListener("click", () => {
      this.#showsAll = true;
      this.#draw();
      $("input", this.#fold).focus();
    });
    this.#clear.addEventListener("click", () => {
      this.#chosen = new Map([this.#accused, "clue"].map((source) => [source, null]));
      this.#draw();
      $("summary", this.#fold).focus();
    });
  }

  /** The pair, or null. With only half of one chosen, the other half is undefined. */
  get value() {
    const [answer, clue] = ["answer", "clue"].map((name) => $(`[name="${name}"]:checked`, this.#fold)?.value);
    return answer || clue ? { answer, clue } : null;
  }

  /** Offer the accused's answers, and the clues. */
  offer(accused) {
    this.#accused = accused;
    const lists = [accused, "clue"].map((source) => this.#pins.of(source));
    this.#fold.hidden = lists.some((items) => !items.length);
    if (lists.flat().some((item) => item.isPinned)) this.#fold.open = true;
    this.#draw();
  }

  #draw() {
    const sources = { answer: this.#accused, clue: "clue" };
    const pinned = (source) => this.#pins.of(source).filter((item) => item.isPinned);
    // One pin of each kind is a pair already. Among more, the player has to choose.
    const isPair = Object.values(sources).every((source) => pinned(source).length === 1);
    let left = 0;
    for (const [name, source] of Object.entries(sources)) {
      const items = this.#fold.hidden ? [] : this.#pins.of(source);
      const chosen = this.#chosen.has(source) ? this.#chosen.get(source) : isPair && pinned(source)[0].number;
      const showsAll = this.#showsAll || !pinned(source).length;
      const shown = items.filter((item) => showsAll || item.isPinned || item.number === chosen);
      left += items.length - shown.length;
      $(`[data-choices="${name}"]`).replaceChildren(...shown.map((item) => this.#choice(name, item, chosen)));
    }
    this.#showAll.hidden = !left;
    this.#clear.hidden = !$$(":checked", this.#fold).length;
  }

  #choice(name, { source, number, text, isPinned }, chosen) {
    return h(
      "label",
      { class: `${source === "clue" ? "paper" : "said"}${isPinned ? " pinned" : ""}` },
      h("input", { type: "radio", name, value: number, checked: number === chosen, "data-source": source }),
      h("bdi", { lang: this.#language }, text),
    );
  }
}
