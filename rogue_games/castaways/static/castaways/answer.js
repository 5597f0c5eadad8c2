import { format, h } from "../js/dom.js";
import { composer, nameSelect } from "./controls.js";
import { stanceOrder } from "./words.js";

/** A person in a castaway's seat fills the form that a model does, most of it for them. */
export function answer(request, { cast, table }) {
  const { info } = request;
  const [{ kind, fields }] = request.forms;
  const stillIn = (field) => field.options.filter((name) => info.in.includes(name));
  const named = nameSelect(gettext("The vote you named"), stillIn(fields.named_vote));
  let chosen = false;
  named.select.addEventListener("change", () => (chosen = true));

  function follow(text) {
    const names = new Set(cast.mentioned(text));
    const candidates = stillIn(fields.named_vote).filter((name) => name !== info.to && names.has(name));
    if (!chosen) named.select.value = candidates.length === 1 ? candidates[0] : "";
  }

  const heard = info.said && hearing(info, stillIn(fields.heard_vote));
  const { element: form } = composer(table, request, format(gettext("What you say to %(name)s"), { name: info.to }), {
    kind,
    onChange: ({ text }) => follow(text),
    details: () => ({ named_vote: named.select.value || null, real_vote: info.vote, ...heard?.read() }),
  });
  const truth = format(gettext("Real vote: %(name)s."), { name: info.vote });
  return [
    h("p", { class: "cw-secret" }, ...cast.marked(`${truth} ${stanceOrder(info, cast.player)}`)),
    info.said?.text && h("p", { class: "cw-about" }, cast.label(info.to), ": ", h("bdi", {}, ...cast.marked(info.said.text))),
    form,
    h("div", { class: "cw-form" }, named.element, ...(heard?.elements ?? [])),
  ];
}

/** What they heard. A pitch that the speaker picked needs no reporting. */
function hearing({ said, to }, names) {
  const vote = nameSelect(format(gettext("%(name)s’s vote"), { name: to }), names);
  const target = nameSelect(format(gettext("%(name)s proposed"), { name: to }), names);
  const alliance = h("input", { type: "checkbox" });
  vote.select.value = said.pitch?.vote ?? said.claim ?? "";
  target.select.value = said.pitch?.target ?? "";
  alliance.checked = Boolean(said.pitch?.alliance);
  const offered = h("label", { class: "cw-tick" }, alliance, gettext("Offered an alliance"));
  return {
    elements: said.pitch ? [] : [vote.element, target.element, offered],
    read: () => ({
      heard_vote: vote.select.value || null,
      heard_target: target.select.value || null,
      heard_alliance: alliance.checked,
    }),
  };
}
