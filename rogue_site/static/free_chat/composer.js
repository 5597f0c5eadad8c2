import { h } from "../js/dom.js";

export function composer(table) {
  const saved = table.draft("message");
  let request = null;
  // By key, since a request stays on offer between its ack and the next state.
  let answered = null;

  const box = h("textarea", { class: "field", rows: 2, "aria-label": gettext("Your message"), enterkeyhint: "send", oninput: changed, onkeydown });
  const send = h("button", { class: "button primary" }, gettext("Send"));
  const silent = h("button", { type: "button", class: "button", onclick: () => act("") }, gettext("Say nothing"));
  const form = h("form", { class: "fc-composer", onsubmit }, box, silent, send);
  box.value = saved.get();

  function changed() {
    saved.set(box.value);
    box.placeholder = request ? gettext("Your turn") : gettext("Write now, and send on your turn.");
    silent.disabled = !request || request.key === answered;
    send.disabled = silent.disabled || !box.value.trim();
  }

  function act(text) {
    answered = request.key;
    table.act({ kind: "message", text }, request.key);
    changed();
  }

  function onsubmit(event) {
    event.preventDefault();
    if (!send.disabled) act(box.value.trim());
  }

  function onkeydown(event) {
    if (event.key === "Enter" && !event.shiftKey && !event.isComposing) onsubmit(event);
  }

  table.on("state", ({ status, requests }) => {
    request = requests[0] ?? null;
    if (request) box.maxLength = request.forms[0].fields.text.max_length;
    form.hidden = status !== "playing";
    changed();
  });
  table.on("ack", ({ action }) => {
    if (action?.text === box.value.trim()) box.value = "";
    changed();
  });
  table.on("error", () => {
    answered = null;
    changed();
  });
  changed();
  return form;
}
