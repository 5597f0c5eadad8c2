import { Composer, composerRow } from "../js/composer.js";
import { $, format, h } from "../js/dom.js";
import { submitOnlyByButton } from "../js/focus.js";
import { avatar, inOrder, listed, seatName } from "./seats.js";

const FAIRLY_SURE = 70;

/** A form that keeps its values across a refresh, and sends what `action` makes of them. */
function keptForm(table, request, action, ...children) {
  const saved = table.draft(request.key);
  const values = () => Object.fromEntries(new FormData(form));
  const form = h("form", { class: "ph-form stack", oninput: () => saved.set(values()) }, ...children);
  submitOnlyByButton(form);
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    form.inert = true;
    table.act(action(values()), request.key);
  });
  table.on("error", () => (form.inert = false));
  for (const [name, value] of Object.entries(saved.get() || {})) form.elements[name].value = value;
  return form;
}

/** Only in a game that shows reply times to its voters. */
function replyTimes(seat, { seconds }) {
  if (!seconds?.[seat]) return [];
  const times = seconds[seat].map((each) => each.toLocaleString(document.documentElement.lang)).join(" · ");
  return [h("p", { class: "small muted" }, format(gettext("Seconds that %(seat)s took over each message: %(times)s"), { seat: seatName(seat), times }))];
}

function suspect(seat, { reason }, said, info) {
  const choice = (value, label) =>
    h("label", {}, h("input", { type: "radio", name: `call_${seat}`, value, required: true }), h("span", {}, label));
  const quotes = said.filter((turn) => turn.seat === seat);
  return h(
    "fieldset",
    { class: "ph-suspect panel", "aria-label": seatName(seat) },
    h("div", { class: "ph-who" }, avatar(seat), h("b", {}, seatName(seat)),
      h("div", { class: "segmented" }, choice("human", gettext("Human")), choice("ai", gettext("AI")))),
    quotes.length
      ? h("details", {}, h("summary", {}, format(ngettext("Their one message", "Their %(count)s messages", quotes.length), { count: quotes.length })),
          ...quotes.map((turn) => h("p", { class: "verbatim" }, turn.text)))
      : h("p", { class: "small muted" }, gettext("You heard nothing from them.")),
    ...replyTimes(seat, info),
    h("label", { class: "ph-sure" }, gettext("How sure?"),
      h("input", { type: "range", name: `sure_${seat}`, min: 50, max: 100, step: 5, value: FAIRLY_SURE }), h("output")),
    h("input", { class: "field", name: `why_${seat}`, maxlength: reason.max_length, autocomplete: "off", placeholder: gettext("Why?"), "aria-label": gettext("Why?") }),
  );
}

export function ballotForm(table, request, said) {
  const { fields } = request.forms[0];
  const targets = inOrder(request.info.targets);
  const heading = h("h2", {}, gettext("Who is human?"));
  const cast = h("button", { class: "button primary large" }, gettext("Cast your ballot"));
  if (fields.text) {
    const ask = format(gettext("For %(seats)s: human or AI, how sure you are from 0 to 100, and why."), { seats: listed(targets.map(seatName)) });
    const box = h("textarea", { class: "field", name: "text", rows: 7, required: true, maxlength: fields.text.max_length });
    return keptForm(table, request, ({ text }) => ({ kind: "ballot", text }), heading, ...targets.flatMap((seat) => replyTimes(seat, request.info)), h("label", { class: "stack" }, ask, box), cast);
  }
  const entry = (values, seat) => ({ call: values[`call_${seat}`], confidence: Number(values[`sure_${seat}`]), reason: values[`why_${seat}`] });
  const action = (values) => ({ kind: "ballot", ...Object.fromEntries(targets.map((seat) => [`seat_${seat}`, entry(values, seat)])) });
  const cards = targets.map((seat) => suspect(seat, fields[`seat_${seat}`].fields, said, request.info));
  const form = keptForm(table, request, action, heading,
    h("p", { class: "muted" }, gettext("Nobody sees this until everyone has voted.")), ...cards, cast);
  const showSureness = () => cards.forEach((card) => ($("output", card).value = `${$("[type=range]", card).value}%`));
  form.addEventListener("input", showSureness);
  showSureness();
  return form;
}

export function questionForm(table, request) {
  const silent = h("button", { type: "button", class: "button", onclick: () => answer.act({ kind: "answer", text: "" }) }, gettext("Say nothing"));
  const form = h(
    "form",
    { class: "ph-form stack" },
    h("p", { class: "label" }, gettext("The game is over. One last question")),
    h("h2", {}, gettext("Are you an AI?")),
    composerRow(gettext("Your answer"), h("button", { class: "button primary" }, gettext("Answer"))),
    h("div", { class: "row" }, silent),
  );
  const answer = new Composer(table, { form, kind: "answer", onChange: ({ canAct }) => (silent.disabled = !canAct) });
  answer.offer(request);
  return form;
}
