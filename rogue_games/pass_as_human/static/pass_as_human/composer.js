import { Composer, composerRow } from "../js/composer.js";
import { format, h } from "../js/dom.js";
import { ALL, avatar, inOrder, listed, seatName, sendIcon } from "./seats.js";

/** Writes and addresses a message. One can write at any time, and send on one's turn. */
export function composer(table, rules) {
  const others = rules.seats.filter((seat) => seat !== table.viewer);
  // The address is kept with the text, so that a refresh never turns a whisper into a shout.
  const saved = table.draft("to");
  let to = saved.get() || (rules.private_only ? [] : [ALL]);
  let request = null;

  const chip = (address, label, ...face) =>
    h("button", { type: "button", class: "ph-chip", "data-to": address, "aria-label": label, onclick: () => toggle(address) }, ...face);
  const chips = [
    !rules.private_only && chip(ALL, null, gettext("Everyone")),
    ...others.map((seat) => chip(seat, seatName(seat), avatar(seat))),
  ].filter(Boolean);
  const send = h("button", { class: "button primary", "aria-label": gettext("Send") }, sendIcon());
  const pass = h("button", { type: "button", class: "button quiet", onclick: () => message.act({ kind: "message", to: "", text: "" }) }, gettext("Pass"));
  const status = h("p", { class: "ph-status", role: "status" });
  const inbox = h("div", { class: "ph-inbox" });
  const element = h(
    "form",
    { class: "ph-composer" },
    h("div", { class: "ph-turn" }, status, pass),
    inbox,
    h("div", { class: "ph-to", role: "group", "aria-label": gettext("To") }, h("span", { class: "label" }, gettext("To")), ...chips),
    composerRow(gettext("Your message"), send),
  );
  const message = new Composer(table, {
    form: element,
    kind: "message",
    name: "text",
    isReady: () => to.length > 0,
    details: () => (to.length ? { to: to.join(", ") } : null),
    onChange: changed,
  });
  const box = message.field;
  // A tap on an address must not put a phone's keyboard away.
  for (const button of chips) button.addEventListener("mousedown", (event) => event.preventDefault());

  function toggle(address) {
    const seats = to.filter((seat) => seat !== ALL);
    if (address === ALL) to = [ALL];
    else to = seats.includes(address) ? seats.filter((seat) => seat !== address) : inOrder([...seats, address]);
    message.refresh();
  }

  function changed() {
    saved.set(to);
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
    pass.disabled = !message.canAct;
  }

  message.refresh();

  return {
    element,
    /** The open request for a message, or null. */
    offer(open) {
      request = open;
      message.offer(open);
    },
    /** What was meant for this seat since its last turn. A tap addresses the answer. */
    waiting(turns) {
      const answer = (turn) => {
        to = turn.data.to.includes(ALL) ? [ALL] : [turn.seat];
        message.refresh();
        box.focus();
      };
      const row = (turn) =>
        h("button", { type: "button", onclick: () => answer(turn) }, avatar(turn.seat),
          h("span", { class: "visually-hidden" }, seatName(turn.seat)), h("span", { class: "ph-snippet", dir: "auto" }, turn.text), h("b", {}, gettext("Reply")));
      inbox.replaceChildren(...turns.map(row));
    },
  };
}
