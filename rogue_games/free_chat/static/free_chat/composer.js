import { Composer, composerRow } from "../js/composer.js";
import { h } from "../js/dom.js";

export function composer(table) {
  const silent = h("button", { type: "button", class: "button quiet", disabled: true, onclick: () => message.act({ kind: "message", text: "" }) }, gettext("Say nothing"));
  const send = h("button", { class: "button primary" }, gettext("Send"));
  const form = h("form", { class: "fc-composer" }, composerRow(gettext("Your message"), send, { rows: 2 }), silent);
  const message = new Composer(table, {
    form,
    kind: "message",
    onChange({ field, canAct }) {
      field.placeholder = canAct ? gettext("Your turn") : gettext("Write now, and send on your turn.");
      silent.disabled = !canAct;
    },
  });

  table.on("state", ({ status, requests }) => {
    form.hidden = status !== "playing";
    message.offer(requests[0]);
  });
  return form;
}
