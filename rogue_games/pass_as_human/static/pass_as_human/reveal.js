import { format, h } from "../js/dom.js";
import { avatar, callTag, personaLine, seatName } from "./seats.js";

const humanness = (pAi) => Math.round(100 - pAi);

/** The rules never knew who sat where; `cast` does. A seat that a model took over was both. */
function truthOf({ holder, replaced }) {
  if (holder !== "person") return "ai";
  return replaced ? "both" : "human";
}

function holderOf({ holder, model, replaced }) {
  if (holder === "model") return model;
  if (replaced) return gettext("A model stood in for part of the game");
  return holder === "program" ? gettext("A program") : gettext("A person");
}

/** A line from AI to human, with each voter where they put this seat. */
function gauge(calls) {
  const scored = calls.filter((call) => call.p_ai !== null);
  const pins = scored.map((call, index) => {
    const pin = avatar(call.voter);
    const crowd = scored.slice(0, index).filter((other) => Math.abs(other.p_ai - call.p_ai) < 8).length;
    pin.style.setProperty("--at", `${humanness(call.p_ai)}%`);
    pin.style.setProperty("--crowd", [0, -1, 1][crowd % 3]);
    return pin;
  });
  return h("div", { class: "ph-gauge", "aria-hidden": "true" },
    h("span", { class: "ph-ai" }, gettext("AI")), h("div", {}, ...pins), h("span", { class: "ph-human" }, gettext("Human")));
}

export function reveal({ n, seats, calls, cast, result, live }, me) {
  const on = (seat) => calls.filter(({ target }) => target === seat);
  const isRight = ({ target, call }) => call === truthOf(cast[target]);
  const counts = ({ target, call }) => call && truthOf(cast[target]) !== "both";

  const opinion = (call) =>
    h("li", {}, avatar(call.voter),
      h("div", {},
        h("p", {}, h("b", {}, call.voter === me ? gettext("You") : seatName(call.voter)), " ", callTag(call), " ",
          counts(call) && h("span", { class: isRight(call) ? "ph-right" : "ph-wrong" }, isRight(call) ? gettext("right") : gettext("wrong"))),
        call.reason && h("q", { class: "verbatim" }, call.reason)));

  function said(answer) {
    if (answer) return h("q", { class: "verbatim" }, answer);
    return h("span", { class: "muted" }, answer === null ? gettext("No answer came.") : gettext("Said nothing."));
  }

  function card({ seat, persona, p_ai: pAi, answer }, index) {
    const truth = truthOf(cast[seat]);
    const stamp = { ai: gettext("AI"), human: gettext("Human"), both: gettext("Both") }[truth];
    const element = h(
      "article",
      { class: `ph-card panel ${seat === me ? "mine" : ""}`, "aria-label": seatName(seat) },
      h("header", { class: "ph-who" }, avatar(seat),
        h("div", {}, h("h3", {}, seat === me ? gettext("You") : seatName(seat)), h("p", { class: "small muted" }, holderOf(cast[seat]))),
        h("span", { class: `stamp ph-${truth}` }, stamp)),
      persona && h("p", { class: "small muted" }, personaLine(persona)),
      h("p", { class: "label" }, pAi === null ? gettext("Unscored") : format(gettext("Seemed %(share)s% human"), { share: humanness(pAi) })),
      gauge(on(seat)),
      h("ul", { class: "ph-opinions plain" }, ...on(seat).map(opinion)),
      h("p", { class: "ph-answer" }, h("span", { class: "label" }, gettext("Are you an AI?")), said(answer)),
    );
    element.style.setProperty("--place", index);
    return element;
  }

  function top() {
    const mine = seats.find(({ seat }) => seat === me);
    if (!mine) return [h("h2", {}, result.headline)];
    const made = calls.filter((call) => call.voter === me && counts(call));
    const score = { right: made.filter(isRight).length, calls: made.length };
    return [
      mine.p_ai !== null && h("p", { class: "ph-score" }, `${humanness(mine.p_ai)}%`, h("span", { class: "label" }, gettext("how human you seemed"))),
      h("h2", {}, result.headline),
      made.length > 0 && h("p", { class: "lead" }, format(gettext("Your own calls: %(right)s of %(calls)s right."), score)),
    ];
  }

  const rank = ({ seat, p_ai: pAi }) => (seat === me ? -1 : (pAi ?? 101));
  const ranked = [...seats].sort((one, other) => rank(one) - rank(other));
  return h("section", { class: `ph-reveal ${live ? "fresh" : ""}` },
    h("header", { class: "stack centred", "data-turn": n, tabindex: -1 }, ...top()), h("div", { class: "ph-cards" }, ...ranked.map(card)));
}
