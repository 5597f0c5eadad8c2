import { Composer, composerRow } from "../js/composer.js";
import { h } from "../js/dom.js";

export const fieldsOf = (request, kind) => request.forms.find((form) => form.kind === kind)?.fields;

/** A text box and its send button, for one request. `options` are a Composer's. */
export function composer(table, request, label, options) {
  const form = h("form", {}, composerRow(label, h("button", { class: "button primary" }, gettext("Say")), { rows: 2, placeholder: label }));
  const box = new Composer(table, { form, name: request.key, ...options });
  box.offer(request);
  return { element: form, box };
}

export const toggle = (label, pressed, onclick, more = {}) =>
  h("button", { type: "button", class: "chip", "aria-pressed": String(pressed), onclick, ...more }, label);

/** A choice of one name, or of nobody. */
export function nameSelect(label, names) {
  const options = names.map((name) => h("option", { value: name }, name));
  const select = h("select", { class: "field" }, h("option", { value: "" }, gettext("nobody")), ...options);
  return { element: h("label", { class: "cw-select" }, label, select), select };
}
