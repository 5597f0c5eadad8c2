import { $, $$, announce, followEnd, format, h } from "../js/dom.js";
import { fallbackNote } from "../js/failure.js";
import { thinkingIn } from "../js/thinking.js";
import { face, tinted } from "./faces.js";
import { nameFor } from "./words.js";

/** All that has been said and done, in order. */
export class Talk {
  #game;
  #writing = null;
  #lines = h("ol", { class: "ww-lines plain" });
  element = h("section", { class: "ww-talk", tabindex: 0, "aria-label": gettext("The talk") }, this.#lines);
  toEnd = followEnd(this.element, this.#lines);

  constructor(game) {
    this.#game = game;
  }

  add({ n }, kind, ...children) {
    const line = h("li", { class: kind, "data-turn": n }, ...children);
    this.#lines.append(line);
    return line;
  }

  heading(turn, text) {
    this.add(turn, "ww-heading label", text);
  }

  /** A seat's move, with what it thought wherever the viewer may know that. */
  move(turn, ...content) {
    const { seat, private: own = {}, fallback } = turn;
    const belief = own.wolf_chance != null && format(gettext("Chance of being a wolf: %(chance)s"), { chance: `${own.wolf_chance}%` });
    const line = this.add(
      turn,
      `ww-move ${seat === this.#game.viewer ? "mine" : ""}`,
      this.#game.players.includes(seat) ? face(this.#game.roles?.[seat]) : h("span"),
      h(
        "div",
        { class: "ww-bubble" },
        h("b", {}, nameFor(seat, this.#game)),
        ...content,
        fallback && h("p", { class: "ww-fallback small" }, fallbackNote(fallback)),
      ),
      (own.thinking || belief) &&
        h(
          "aside",
          { class: "ww-thought" },
          thinkingIn(own),
          belief && h("p", { class: "label" }, belief),
        ),
    );
    line.dataset.seat = seat;
    return tinted(line, seat, this.#game);
  }

  statement(turn) {
    const wasStreamed = this.#writing !== null;
    this.stopWriting();
    const said = turn.text ? h("p", { class: "verbatim" }, turn.text) : h("p", { class: "muted" }, gettext("No statement came: time ran out, or the reply failed."));
    const line = this.move(turn, said);
    line.classList.toggle("settled", wasStreamed);
    line.dataset.round = turn.data.round;
    if (turn.live && turn.seat !== this.#game.viewer) announce(`${turn.seat}: ${said.textContent}`);
  }

  /** An empty bubble for the seat whose turn it is, which fills as its statement streams in. */
  write(seat, text = "") {
    if (this.#writing?.dataset.seat !== seat) {
      this.stopWriting();
      this.#writing = this.move({ seat }, h("p", { class: "verbatim streaming" }));
    }
    $("p", this.#writing).append(text);
  }

  stopWriting() {
    this.#writing?.remove();
    this.#writing = null;
  }

  /** Two frames later, when the box has stopped following its end. */
  bringToTop(element) {
    const scroll = () => (this.element.scrollTop += element.getBoundingClientRect().top - this.element.getBoundingClientRect().top - 8);
    requestAnimationFrame(() => requestAnimationFrame(scroll));
  }

  /** Bring one player's lines forward, or with null everybody's. */
  spotlight(seat) {
    for (const line of $$(".ww-move", this.#lines)) line.classList.toggle("aside", Boolean(seat) && line.dataset.seat !== seat);
  }

  showLastOf(seat) {
    $$(`[data-seat="${seat}"][data-round]`, this.#lines).at(-1)?.scrollIntoView({ block: "nearest" });
  }

  flag({ seat, round }, text) {
    $(`[data-seat="${seat}"][data-round="${round}"] .ww-bubble`, this.#lines)?.append(h("span", { class: "tag bad" }, text));
  }
}
