import { $, h } from "../js/dom.js";

/** The transcript of the maker and the narrator. */
export class Talk {
  #list = $("#talk");
  #reply = null;
  #language;

  constructor(language) {
    this.#language = language;
  }

  idea(text) {
    this.#add(h("li", { class: "idea verbatim" }, text));
  }

  expectReply() {
    this.#reply = h("li", { class: "reply verbatim streaming", lang: this.#language });
    this.#add(this.#reply);
  }

  stream(text) {
    this.#reply?.append(text);
  }

  discard() {
    this.#reply?.replaceChildren();
  }

  finishReply(text) {
    this.#reply.textContent = text;
    this.#reply.classList.remove("streaming");
    this.#reply = null;
  }

  dropReply() {
    this.#reply?.remove();
    this.#reply = null;
  }

  /** A notice that stays until the talk moves on. */
  warn(text, retry) {
    this.dropReply();
    const button = retry && h("button", { class: "button", disabled: true, onclick: retry }, gettext("Try again"));
    this.#add(h("li", { class: "notice error" }, text, button));
  }

  /** The state that allows a retry comes a frame after the failure. */
  offerRetry(isAllowed) {
    const button = $(".notice button", this.#list);
    if (button) button.disabled = !isAllowed;
  }

  clearWarning() {
    $(".notice", this.#list)?.remove();
  }

  #add(item) {
    this.clearWarning();
    this.#list.append(item);
  }
}
