import { $, h } from "../js/dom.js";
import { face, tinted } from "./faces.js";
import { nameFor, roleName } from "./words.js";

/** The round table: the players, with the viewer nearest, and the word in the middle. */
export class Ring {
  #game;
  #onPick;
  #seats = new Map();
  #phase = h("p", { class: "ww-phase label" });
  #cards = h("div", { class: "ww-cards" });
  #ring = h("div", { class: "ww-ring" }, h("div", { class: "ww-felt" }, this.#cards, this.#phase));
  element = h("section", { class: "ww-room", "aria-label": gettext("The table") }, this.#ring);

  constructor(game, onPick) {
    this.#game = game;
    this.#onPick = onPick;
  }

  seatPlayers() {
    const { players, viewer } = this.#game;
    const nearest = Math.max(0, players.indexOf(viewer));
    this.#ring.classList.toggle("crowded", players.length > 7);
    players.forEach((name, place) => {
      const seat = h(
        "button",
        { type: "button", class: "ww-seat", "data-seat": name, "aria-pressed": "false", onclick: () => this.#onPick(name) },
        face(),
        h("span", { class: "ww-name" }, nameFor(name, this.#game)),
        h("span", { class: "ww-badge" }),
        h("span", { class: "ww-role visually-hidden" }),
      );
      const angle = (2 * Math.PI * (place - nearest)) / players.length;
      seat.style.setProperty("--x", -Math.sin(angle).toFixed(3));
      seat.style.setProperty("--y", Math.cos(angle).toFixed(3));
      this.#seats.set(name, seat);
      this.#ring.append(tinted(seat, name, this.#game));
    });
    this.#cards.replaceChildren(card(gettext("Two words"), "? ?", "unknown"));
  }

  /** A tap turns the card over, for a player with someone at their elbow. */
  showOwnWord(word) {
    const cover = ({ currentTarget: button }) => button.setAttribute("aria-pressed", button.getAttribute("aria-pressed") === "false");
    const attributes = { type: "button", title: gettext("Hide or show your word"), "aria-pressed": "false", onclick: cover };
    this.#cards.replaceChildren(h("button", attributes, card(gettext("Your word"), word)));
  }

  showBothWords({ citizen, wolf }) {
    this.#cards.replaceChildren(card(gettext("Citizens"), citizen, "half"), card(gettext("Wolves"), wolf, "half wolf"));
  }

  set phase(text) {
    this.#phase.textContent = text;
  }

  /** Put a class on these seats, and on no others. */
  mark(state, names) {
    for (const [name, seat] of this.#seats) seat.classList.toggle(state, names.includes(name));
  }

  pick(picked) {
    for (const [name, seat] of this.#seats) seat.setAttribute("aria-pressed", name === picked);
  }

  badge(name, text) {
    $(".ww-badge", this.#seats.get(name)).textContent = text;
  }

  unmask(name, role) {
    const seat = this.#seats.get(name);
    $(".ww-face", seat).dataset.role = role;
    $(".ww-role", seat).textContent = roleName(role);
  }
}

function card(label, word, kind = "") {
  const length = word.length > 11 ? "long" : "";
  return h("span", { class: `ww-card paper ${kind} ${length}` }, h("span", { class: "label" }, label), h("strong", {}, word));
}
