import { Composer, composerRow } from "../js/composer.js";
import { format, h } from "../js/dom.js";

/** What the viewer can do now: speak, vote or guess. Otherwise, what the table is waiting for. */
export class Dock {
  #table;
  #game;
  #request = null;
  #picked = null;
  #composers;
  #status = h("p", { class: "ww-status", role: "status" });
  #warning = h("p", { class: "ww-warning small", role: "status" });
  #vote = h("button", { class: "button danger large" });
  #forms = {
    statement: h("form", { class: "ww-statement", hidden: true },
      composerRow(gettext("Your statement"), h("button", { class: "button primary" }, gettext("Say it")), { placeholder: gettext("A clue, a question, a bluff…") })),
    vote: h("form", { class: "composer ww-vote", hidden: true, onsubmit: (event) => this.#castVote(event) }, this.#vote),
    guess: h("form", { class: "ww-guess", hidden: true },
      composerRow(gettext("The citizens’ word"), h("button", { class: "button danger" }, gettext("Guess")), { autocomplete: "off", autocapitalize: "off", placeholder: gettext("Their word is…") }, "input")),
  };
  element = h("div", { class: "ww-dock" }, this.#status, ...Object.values(this.#forms), this.#warning);

  constructor(table, game) {
    this.#table = table;
    this.#game = game;
    const composer = (kind, onChange = () => {}) => new Composer(table, { form: this.#forms[kind], kind, property: kind, onChange });
    this.#composers = { statement: composer("statement", () => this.#warn()), guess: composer("guess") };
    table.on("error", () => this.#refresh());
  }

  get #kind() {
    return this.#request?.forms[0].kind;
  }

  /** `mayDraft` keeps the composer out, so that a clue can be written before its turn comes. */
  show({ status = "", request = null, mayDraft = false }) {
    const isNew = request && request.key !== this.#request?.key;
    this.#request = request;
    if (this.#status.textContent !== status) this.#status.textContent = status;
    this.element.hidden = !status;
    this.element.classList.toggle("yours", Boolean(request));
    for (const [kind, form] of Object.entries(this.#forms)) form.hidden = kind !== this.#kind && !(kind === "statement" && mayDraft);
    for (const [kind, composer] of Object.entries(this.#composers)) composer.offer(kind === this.#kind ? request : null);
    // On a phone, the keyboard would cover the talk that the player wants to read first.
    if (isNew && matchMedia("(hover: hover)").matches) this.#composers[this.#kind]?.field.focus();
    this.#refresh();
  }

  pick(name) {
    this.#picked = name === this.#game.viewer ? null : name;
    this.#refresh();
  }

  #castVote(event) {
    event.preventDefault();
    this.#table.act({ kind: "vote", vote: this.#picked }, this.#request.key);
    this.#refresh();
  }

  #refresh() {
    const vote = this.#vote;
    vote.disabled = this.#kind !== "vote" || !this.#picked || this.#table.hasActed(this.#request.key);
    vote.textContent = this.#picked ? format(gettext("Vote out %(name)s"), { name: this.#picked }) : gettext("Pick a player");
  }

  #warn() {
    const words = (text) => ` ${text.toLowerCase().replace(/[^\p{L}\p{N}]+/gu, " ")} `;
    const leaks = !this.#forms.statement.hidden && words(this.#composers.statement.text).includes(words(this.#game.word));
    this.#warning.textContent = leaks ? gettext("That is your secret word. You may say it, but everyone will hear.") : "";
  }
}
