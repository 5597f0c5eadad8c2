import { format, h } from "../js/dom.js";
import { Draft } from "../js/draft.js";

/** What the viewer can do now: speak, vote or guess. Otherwise, what the table is waiting for. */
export class Dock {
  #table;
  #game;
  #request = null;
  #picked = null;
  #sending = false;
  #draft;
  #status = h("p", { class: "ww-status", role: "status" });
  #warning = h("p", { class: "ww-warning small", role: "status" });
  #statement = h("textarea", { class: "field", rows: 1, "aria-label": gettext("Your statement"), placeholder: gettext("A clue, a question, a bluff…"), oninput: () => this.#warn() });
  #guess = h("input", { class: "field", required: true, autocomplete: "off", autocapitalize: "off", "aria-label": gettext("The citizens’ word"), placeholder: gettext("Their word is…") });
  #buttons = {
    statement: h("button", { class: "button primary" }, gettext("Say it")),
    vote: h("button", { class: "button danger large" }),
    guess: h("button", { class: "button danger" }, gettext("Guess")),
  };
  #forms = {
    statement: this.#form("statement", () => this.#draft.text, this.#statement),
    vote: this.#form("vote", () => this.#picked),
    guess: this.#form("guess", () => this.#guess.value.trim(), this.#guess),
  };
  element = h("div", { class: "ww-dock" }, this.#status, ...Object.values(this.#forms), this.#warning);

  constructor(table, game, id) {
    this.#table = table;
    this.#game = game;
    this.#draft = new Draft(this.#statement, `${id}:statement`);
    table.on("error", () => {
      this.#sending = false;
      this.#refresh();
    });
    table.on("ack", ({ action }) => {
      this.#draft.sent(action?.statement);
      this.#warn();
    });
  }

  get #kind() {
    return this.#request?.forms[0].kind;
  }

  /** `mayDraft` keeps the composer out, so that a clue can be written before its turn comes. */
  show({ status = "", request = null, mayDraft = false }) {
    const isNew = request && request.key !== this.#request?.key;
    if (request?.key !== this.#request?.key) this.#sending = false;
    this.#request = request;
    if (this.#status.textContent !== status) this.#status.textContent = status;
    this.element.hidden = !status;
    this.element.classList.toggle("yours", Boolean(request));
    for (const [kind, form] of Object.entries(this.#forms)) form.hidden = kind !== this.#kind && !(kind === "statement" && mayDraft);
    this.#statement.maxLength = this.#game.limits.statement;
    if (this.#kind === "guess") this.#guess.maxLength = request.forms[0].fields.guess.max_length;
    // On a phone, the keyboard would cover the talk that the player wants to read first.
    if (isNew && matchMedia("(hover: hover)").matches) ({ statement: this.#statement, guess: this.#guess })[this.#kind]?.focus();
    this.#refresh();
    this.#warn();
  }

  pick(name) {
    this.#picked = name === this.#game.viewer ? null : name;
    this.#refresh();
  }

  #form(kind, value, ...fields) {
    const onsubmit = (event) => {
      event.preventDefault();
      if (kind !== this.#kind || this.#sending || !value()) return;
      this.#sending = true;
      this.#table.act({ kind, [kind]: value() }, this.#request.key);
      this.#refresh();
    };
    return h("form", { class: `composer ww-${kind}`, hidden: true, onsubmit }, ...fields, this.#buttons[kind]);
  }

  #refresh() {
    for (const [kind, button] of Object.entries(this.#buttons)) button.disabled = this.#sending || kind !== this.#kind;
    const { vote } = this.#buttons;
    vote.disabled ||= !this.#picked;
    vote.textContent = this.#picked ? format(gettext("Vote out %(name)s"), { name: this.#picked }) : gettext("Pick a player");
  }

  #warn() {
    const words = (text) => ` ${text.toLowerCase().replace(/[^\p{L}\p{N}]+/gu, " ")} `;
    const leaks = !this.#forms.statement.hidden && words(this.#draft.text).includes(words(this.#game.word));
    this.#warning.textContent = leaks ? gettext("That is your secret word. You may say it, but everyone will hear.") : "";
  }
}
