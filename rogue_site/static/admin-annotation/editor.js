// The dialog in which an annotation is written.
import { element, quoted } from "./entries.js";
import { spanBetween, unitsBefore, wordsOf } from "./spans.js";

const REMEMBERED = "annotation-codebook";

export class Editor {
  /** `save(fields)` rejects with an error whose message is for the researcher. */
  constructor(dialog, save) {
    this.dialog = dialog;
    this.form = dialog.querySelector("form");
    this.fields = this.form.elements;
    const { words, codebook } = this.fields;

    // A read-only box has no caret, and the caret is how a keyboard selects.
    words.addEventListener("beforeinput", (event) => event.preventDefault());
    words.addEventListener("input", () => this.showWords());
    for (const type of ["select", "selectionchange"]) {
      words.addEventListener(type, () => {
        const span = spanBetween(this.text, words.selectionStart, words.selectionEnd);
        if (span && document.activeElement === words) this.choose(span);
      });
    }
    this.part("[data-whole-turn]").onclick = () => {
      this.choose(null);
      words.setSelectionRange(0, 0);
      this.focusLabel();
    };
    codebook.onchange = () => this.showCodes();
    this.part("[data-cancel]").onclick = () => dialog.close();
    dialog.addEventListener("keydown", (event) => this.onKey(event));
    this.form.onsubmit = (event) => {
      event.preventDefault();
      const sent = this.sent();
      if (!sent.code && !sent.note.trim()) return this.warn("Choose a label or write a note.");
      localStorage.setItem(REMEMBERED, codebook.value);
      save(sent).catch((error) => this.warn(error.message));
    };
    this.form.oninput = () => this.warn("");
  }

  warn(message) {
    this.part("[role=alert]").textContent = message;
  }

  part(selector) {
    return this.dialog.querySelector(selector);
  }

  /** `draft` is a place (position, start, end), or an annotation to edit. */
  open(draft, text, codebooks) {
    Object.assign(this, { draft, text, codebooks: codebooks.filter(({ codes }) => codes.length) });
    const where = draft.position === null ? "the game" : `turn ${draft.position}`;
    this.part("h2").textContent = draft.id ? `Edit your annotation of ${where}` : `Annotate ${where}`;
    this.warn("");
    this.part("[data-words]").hidden = !text;
    this.part("[data-codebooks]").hidden = !this.codebooks.length;
    this.part("[data-no-codebooks]").hidden = this.codebooks.length > 0;
    const usual =
      this.codebooks.find(({ codes }) => codes.some(({ id }) => id === draft.code)) ??
      this.codebooks.find(({ id }) => id === Number(localStorage.getItem(REMEMBERED)));
    this.fields.codebook.replaceChildren(
      ...this.codebooks.map((each) => new Option(each.title, each.id, false, each === usual)),
    );
    this.fields.note.value = draft.note ?? "";
    this.showCodes();
    this.choose(draft.end ? { start: draft.start, end: draft.end } : null);
    this.showWords();
    this.dialog.showModal();
    this.focusLabel();
  }

  focusLabel() {
    (this.part("input[name=code]:checked") ?? this.fields.note).focus();
  }

  showWords() {
    // A text box would drop a carriage return, and every later offset would be out by one.
    this.fields.words.value = this.text.replaceAll("\r", " ");
    const { start = 0, end = 0 } = this.span ?? {};
    this.fields.words.setSelectionRange(unitsBefore(this.text, start), unitsBefore(this.text, end));
  }

  choose(span) {
    this.span = span;
    this.part("[data-whole-turn]").hidden = !span;
    this.part("#annotation-chosen").textContent = span
      ? `On ${quoted(this.text, span)}`
      : "On the whole turn. Select words in the box to narrow it.";
  }

  showCodes() {
    const codebook = this.codebooks.find(({ id }) => id === Number(this.fields.codebook.value));
    const codes = codebook ? [...codebook.codes, { id: "", name: "No label" }] : [];
    const chosen = codes.find(({ id }) => id === this.draft.code) ?? codes.at(-1);
    this.part("[data-instructions]").hidden = !codebook?.instructions;
    this.part("[data-instructions] p").textContent = codebook?.instructions ?? "";
    this.part("[role=radiogroup]").replaceChildren(
      ...codes.map((code, n) =>
        element(
          "label",
          {},
          element("input", { type: "radio", name: "code", value: code.id, checked: code === chosen }),
          element("span", {}, element("strong", {}, code.name), " ", element("span", { className: "quiet" }, code.description)),
          n < 9 && element("kbd", { className: "annotation-keys", ariaHidden: "true" }, `${n + 1}`),
        ),
      ),
    );
  }

  onKey(event) {
    // The transcript's own shortcuts would leave the page with the note unsaved.
    event.stopPropagation();
    const command = event.ctrlKey || event.metaKey;
    if (event.key === "Enter" && (command || event.target.type === "radio")) {
      event.preventDefault();
      this.form.requestSubmit();
    } else if (/^[1-9]$/.test(event.key) && !command && event.target !== this.fields.note) {
      event.preventDefault();
      const radio = this.form.querySelectorAll("input[name=code]")[event.key - 1];
      radio?.click();
      radio?.focus();
    }
  }

  sent() {
    return {
      position: this.draft.position ?? "",
      ...(this.span && { ...this.span, quote: wordsOf(this.text, this.span) }),
      code: this.part("input[name=code]:checked")?.value ?? "",
      note: this.fields.note.value,
      replaces: this.draft.id ?? "",
    };
  }
}
