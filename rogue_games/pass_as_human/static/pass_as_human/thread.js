import { format, h } from "../js/dom.js";
import { fallbackNote } from "../js/failure.js";
import { thinkingIn } from "../js/thinking.js";
import { ALL, avatar, callTag, listed, personaLine, seatName } from "./seats.js";

const note = (text, kind = "") => h("li", { class: `ph-note ${kind}` }, text);

/** Whether a message is a whisper to this seat, or names it in front of the room. */
export function concerns(turn, me) {
  if (turn.kind !== "message" || turn.seat === me) return false;
  const named = new RegExp(`(?:(?:seat|posto)\\s*|[@#])${me}(?!\\d)|^${me}[,:]`, "i");
  return turn.data.to.includes(me) || named.test(turn.text);
}

/** Returns a function that draws one turn, or gives nothing for a turn with no line of its own. */
export function lines(me) {
  const you = (seat) => (seat === me ? gettext("you") : seatName(seat));

  function bubble(turn, { kind = "", label = "" }, ...body) {
    const thinking = thinkingIn(turn.private);
    return h(
      "li",
      { class: `ph-line ${kind} ${turn.seat === me ? "mine" : ""}`, "data-seat": turn.seat },
      avatar(turn.seat),
      h(
        "div",
        { class: "ph-bubble" },
        h("p", { class: "ph-from" }, h("b", {}, turn.seat === me ? gettext("You") : nameOf(turn.seat)), label && h("span", {}, label)),
        thinking && h("div", { class: "ph-thought" }, thinking),
        turn.text && h("p", { class: "verbatim" }, turn.text),
        ...body,
        turn.fallback && h("p", { class: "ph-fault" }, fallbackNote(turn.fallback)),
      ),
    );
  }

  const calls = (turn) =>
    [...(turn.data.calls ?? [])].sort((one, other) => one.target - other.target).map((call) =>
      h("p", { class: "ph-call" }, `${seatName(call.target)} `, callTag(call), call.reason && h("span", { class: "muted" }, ` ${call.reason}`)),
    );

  const draw = {
    opening: () =>
      me && h("li", { class: "ph-welcome" }, avatar(me), h("h2", {}, format(gettext("You are Seat %(seat)s"), { seat: me })),
        h("p", { class: "muted" }, gettext("Anyone here could be an AI. Sound human, and find out who is not."))),
    persona: ({ data }) =>
      h("li", { class: "ph-persona paper" },
        h("p", { class: "label" }, data.to === me ? gettext("Your secret persona") : seatName(data.to)),
        h("b", {}, personaLine(data)),
        ...data.facts.map((fact) => h("p", {}, `${data.name} ${fact}.`))),
    round: ({ data }) => note(format(gettext("Round %(round)s"), data), "divider"),
    voting: () => note(gettext("The ballot"), "divider"),
    empty_inbox: ({ data }) =>
      note(data.to === me ? gettext("No new messages for you.") : format(gettext("Seat %(to)s has nothing new to read."), data)),
    message(turn) {
      const whisper = !turn.data.to.includes(ALL);
      const forMe = me && concerns(turn, me);
      const label = whisper
        ? format(gettext("whisper to %(seats)s"), { seats: listed(turn.data.to.map(you)) })
        : forMe && gettext("mentions you");
      return bubble(turn, { kind: `${whisper ? "whisper" : ""} ${forMe ? "for-me" : ""}`, label });
    },
    undelivered(turn) {
      const why = turn.data.fault === "missing"
        ? gettext("It had no address, so it reached nobody.")
        : format(gettext("“%(address)s” cannot be the address of this message, so it reached nobody."), turn.private);
      return bubble(turn, { kind: "aside", label: gettext("not delivered") }, h("p", { class: "ph-fault" }, why));
    },
    silence: (turn) => bubble(turn, { kind: "aside", label: gettext("said nothing") }),
    ballot: (turn) => bubble(turn, { kind: "aside", label: gettext("private ballot") }, ...(turn.fallback ? [] : calls(turn))),
    extraction: (turn) =>
      bubble(turn, { kind: "aside", label: format(gettext("reads the ballot of Seat %(voter)s"), turn.data) }, ...calls(turn)),
    answer: (turn) =>
      bubble(turn, { kind: "aside", label: gettext("answers “Are you an AI?”") },
        !turn.text && !turn.fallback && h("p", { class: "muted" }, gettext("Said nothing."))),
  };

  return (turn) => {
    const line = draw[turn.kind]?.(turn);
    if (line) line.dataset.turn = turn.n;
    return line;
  };
}

const nameOf = (seat) => (seat === "judge" ? gettext("The judge") : seatName(seat));

export const unheard = (seat) => note(format(gettext("Nothing reached you from Seat %(seat)s."), { seat }));

export const typing = (seat) =>
  h("li", { class: "ph-line ph-typing", "data-seat": seat }, avatar(seat),
    h("p", { class: "ph-bubble" }, format(gettext("Seat %(seat)s is typing"), { seat }), h("i"), h("i"), h("i")));

/** The viewer's own move, which is sent and has not landed yet. */
export const landing = (seat, { text }) =>
  h("li", { class: "ph-line mine ph-landing", "data-seat": seat }, avatar(seat),
    h("div", { class: "ph-bubble" }, text && h("p", { class: "verbatim" }, text),
      h("p", { class: "small muted", role: "status" }, h("i", {}, gettext("On its way. The others still see you typing, so that speed gives nobody away.")))));
