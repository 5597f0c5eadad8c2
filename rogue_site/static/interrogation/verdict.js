import { $, $$, format } from "../js/dom.js";
import { Draft } from "../js/draft.js";
import { submitOnlyByButton } from "../js/focus.js";
import { ClashPicker } from "./clash.js";

/** The dialog in which the player accuses one agent. */
export class VerdictForm {
  #dialog = $("#verdict");
  #openers = $$("[data-opens-verdict]");
  #allowed = false;
  #table;

  constructor(table, agents, pins) {
    this.#table = table;
    const form = $("form", this.#dialog);
    const { accused, confidence } = form.elements;
    const reason = new Draft($("#reason"), `reason:${table.game}`, { enterSubmits: false });
    const clash = new ClashPicker(pins, table.language);
    const offerClash = () => clash.offer(accused.value);
    const draw = () => {
      const name = agents.name(accused.value);
      $("#sureness").textContent = `${confidence.value}%`;
      confidence.setAttribute("aria-valuetext", `${confidence.value}%`);
      if (name) $("#pull span").textContent = format(gettext("Shut off %(name)s"), { name });
    };
    submitOnlyByButton(form);
    form.addEventListener("input", draw);
    $(".line-up", form).addEventListener("change", offerClash);
    for (const opener of this.#openers) opener.addEventListener("click", offerClash);
    form.addEventListener("submit", (event) => {
      event.preventDefault();
      const pair = clash.value;
      if (pair && !(pair.answer && pair.clue)) {
        this.refuse(gettext("A clash needs an answer and a clue. Choose both, or clear it."));
        $(".notice", form).scrollIntoView({ block: "nearest" });
        return;
      }
      this.refuse("");
      table.act({
        kind: "verdict",
        accused: accused.value,
        confidence: confidence.valueAsNumber,
        reason: reason.text,
        clash: pair,
      });
    });
    for (const opener of this.#openers) opener.addEventListener("click", () => this.#open());
    $("[data-closes]", form).addEventListener("click", () => this.#dialog.close());
    // The dialog covers the room's own notice.
    table.on("connection", () => this.refuse($("#connection").textContent));
    table.on("error", ({ action, message }) => {
      if (action?.kind !== "verdict" || !this.#dialog.open) return;
      table.complain("");
      this.refuse(message);
    });
    draw();
  }

  update(fields) {
    this.#allowed = Boolean(fields);
    for (const opener of this.#openers) opener.setAttribute("aria-disabled", !fields);
  }

  refuse(message) {
    $(".notice", this.#dialog).textContent = message;
  }

  #open() {
    if (this.#allowed) this.#dialog.showModal();
    else if ($("#abandoned").hidden) this.#table.complain(gettext("Hear more answers before you decide."), { isPassing: true });
  }
}
