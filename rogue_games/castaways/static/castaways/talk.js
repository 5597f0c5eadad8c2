import { format, h } from "../js/dom.js";
import { composer, fieldsOf, toggle } from "./controls.js";

/** What the picks come to in words, so that a game can be played by tapping alone. */
function wording({ ask, propose, promise, alliance }) {
  return [
    alliance && gettext("You and me, to the end?"),
    propose && format(gettext("Let's vote out %(name)s."), { name: propose }),
    propose && promise && gettext("You have my word on it."),
    ask && gettext("Who are you voting for?"),
  ]
    .filter(Boolean)
    .join(" ");
}

/** The player picks a castaway by the fire, and what to put to them. */
export function talk(request, { cast, camp, table }, goToVote) {
  const fields = fieldsOf(request, "talk");
  const saved = table.draft(`${request.key}:picks`);
  const picks = { to: null, ask: false, propose: null, promise: false, intended: null, alliance: false, ...saved.get() };
  const { element: form, box } = composer(table, request, gettext("Tap a line above, or say it your way"), { kind: "talk", details });
  const about = h("p", { class: "cw-about" });
  const chips = h("div", { class: "cw-picks" });

  function details(text) {
    const { to, propose, promise, intended, alliance } = picks;
    const suggested = text === wording(picks);
    return { to, propose, promise: promise ? propose : null, intended_vote: intended, alliance, suggested };
  }

  function pick(changes) {
    const untouched = box.text === "" || box.text === wording(picks);
    Object.assign(picks, changes);
    if (picks.propose === picks.to) picks.propose = null;
    if (!picks.propose) picks.promise = false;
    if (!picks.promise) picks.intended = null;
    if (untouched) box.text = wording(picks);
    saved.set(picks);
    draw();
  }

  function draw() {
    camp.select(picks.to);
    form.hidden = chips.hidden = !picks.to;
    if (!picks.to) return about.replaceChildren(gettext("Tap someone by the fire to take them aside."));
    about.replaceChildren(cast.label(picks.to), " ", h("span", { class: "muted" }, cast.character(picks.to)));
    const flip = (label, key, more) => toggle(label, picks[key], () => pick({ [key]: !picks[key] }), more);
    const target = (name) =>
      toggle(name, picks.propose === name, () => pick({ propose: picks.propose === name ? null : name }), {
        class: `chip cw-name ${cast.colour(name)}`,
        "aria-label": format(gettext("Propose %(name)s"), { name }),
      });
    const intent = (name) =>
      toggle(name, picks.intended === name, () => pick({ intended: picks.intended === name ? null : name }), {
        class: `chip cw-name ${cast.colour(name)}`,
        "aria-label": format(gettext("Secretly mean to vote against %(name)s"), { name }),
      });
    const focused = [...chips.querySelectorAll("button")].indexOf(document.activeElement);
    const targets = fields.to.options.filter((name) => name !== picks.to).map(target);
    chips.replaceChildren(
      h("div", {}, h("span", { class: "label" }, gettext("Vote out")), ...targets),
      h(
        "div",
        {},
        flip(gettext("Ask their vote"), "ask"),
        flip(gettext("Offer alliance"), "alliance"),
        flip(gettext("Promise mine"), "promise", { disabled: !picks.propose }),
      ),
    );
    if (picks.promise) {
      chips.append(h("div", {}, h("span", { class: "label" }, gettext("In secret")), ...fields.to.options.map(intent)));
    }
    chips.querySelectorAll("button")[focused]?.focus();
  }

  camp.offer(fields.to.options, (to) => pick({ to }));
  draw();
  const left = request.info.talks_left;
  const pips = Array.from({ length: cast.rules.talks }, (_, n) => h("i", { class: n < left ? "lit" : "" }));
  const count = format(ngettext("%(left)s talk left", "%(left)s talks left", left), { left });
  const header = h(
    "header",
    {},
    h("span", { class: "label" }, h("span", { class: "pips" }, ...pips), " ", count),
    h("button", { type: "button", class: "chip", onclick: goToVote }, gettext("Go to the vote")),
  );
  return [header, about, chips, form];
}
