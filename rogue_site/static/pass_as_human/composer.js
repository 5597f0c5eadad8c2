import { format, h } from "../js/dom.js";
import { ALL, avatar, inOrder, listed, seatName, sendIcon } from "./seats.js";

/** Writes and addresses a message. One can write at any time, and send on one's turn. */
export function composer(table, rules) {
  const others = rules.seats.filter((seat) => seat !== table.viewer);
  // The address is kept with the text, so that a refresh never turns a whisper into a shout.
  const saved = table.draft("message");
  const start = () => (rules.private_only ? [] : [ALL]);
  let { text = "", to = start() } = saved.get() || {};
  let request = null;
  // By key, since a request stays on offer between its ack and the next state.
  let answered = null;

  const chip = (address, label, ...face) =>
    h("button", { type: "button", class: "ph-chip", "data-to": address, "aria-label": label, onclick: () => toggle(address) }, ...face);
  const chips = [
    !rules.private_only && chip(ALL, null, gettext("Everyone")),
    ...others.map((seat) => chip(seat, seatName(seat), avatar(seat))),
  ].filter(Boolean);
  const box = h("textarea", { class: "field", rows: 1, "aria-label": gettext("Your message"), enterkeyhint: "send", oninput: changed, onkeydown });
  const send = h("button", { class: "button primary", "aria-label": gettext("Send") }, sendIcon());
  const pass = h("button", { type: "button", class: "button quiet", onclick: () => act("") }, gettext("Pass"));
  const status = h("p", { class: "ph-status", role: "status" });
  const inbox = h("div", { class: "ph-inbox" });
  const element = h(
    "form",
    { class: "ph-composer", onsubmit },
    h("div", { class: "ph-turn" }, status, pass),
    inbox,
    h("div", { class: "ph-to", role: "group", "aria-label": gettext("To") }, h("span", { class: "label" }, gettext("To")), ...chips),
    h("div", { class: "composer" }, box, send),
  );
  box.value = text;
  // A tap on an address must not put a phone's keyboard away.
  for (const button of chips) button.addEventListener("mousedown", (event) => event.preventDefault());

  function toggle(address) {
    const seats = to.filter((seat) => seat !== ALL);
    if (address === ALL) to = [ALL];
    else to = seats.includes(address) ? seats.filter((seat) => seat !== address) : inOrder([...seats, address]);
    changed();
  }

  function changed() {
    text = box.value;
    saved.set({ text, to });
    const whisper = !to.includes(ALL);
    for (const button of chips) button.setAttribute("aria-pressed", to.includes(button.dataset.to));
    element.classList.toggle("whisper", whisper);
    element.classList.toggle("my-turn", Boolean(request));
    if (!to.length) box.placeholder = gettext("Pick who gets it");
    else if (whisper) box.placeholder = format(gettext("Whisper to %(seats)s"), { seats: listed(to.map(seatName)) });
    else box.placeholder = gettext("Message everyone");
    const waiting = gettext("Write now, and send on your turn.");
    const said = !request ? waiting : to.length ? gettext("Your turn") : gettext("Your turn: pick who gets it");
    if (status.textContent !== said) status.textContent = said;
    pass.hidden = !request;
    pass.disabled = !request || request.key === answered;
    send.disabled = pass.disabled || !to.length || !text.trim();
    box.style.height = "";
    if (text && box.scrollHeight) box.style.height = `${box.scrollHeight + 2}px`;
  }

  function act(words) {
    answered = request.key;
    table.act({ kind: "message", to: words && to.join(", "), text: words }, request.key);
    changed();
  }

  function onsubmit(event) {
    event.preventDefault();
    if (!send.disabled) act(text.trim());
  }

  function onkeydown(event) {
    if (event.key === "Enter" && !event.shiftKey && !event.isComposing) onsubmit(event);
  }

  table.on("ack", ({ action }) => {
    if (action?.kind !== "message") return;
    if (action.text === text.trim()) box.value = "";
    changed();
  });
  table.on("error", () => {
    answered = null;
    changed();
  });
  changed();

  return {
    element,
    /** The open request for a message, or null. */
    offer(open) {
      request = open;
      if (open) box.maxLength = open.forms[0].fields.text.max_length;
      changed();
    },
    /** What was meant for this seat since its last turn. A tap addresses the answer. */
    waiting(turns) {
      const answer = (turn) => {
        to = turn.data.to.includes(ALL) ? [ALL] : [turn.seat];
        changed();
        box.focus();
      };
      const row = (turn) =>
        h("button", { type: "button", onclick: () => answer(turn) }, avatar(turn.seat),
          h("span", { class: "visually-hidden" }, seatName(turn.seat)), h("span", { class: "ph-snippet" }, turn.text), h("b", {}, gettext("Reply")));
      inbox.replaceChildren(...turns.map(row));
    },
  };
}
