import { format, h } from "../js/dom.js";
import { thinkingIn } from "../js/thinking.js";
import { asHeard, fallbackNote, listed, outcomeOf, pitchParts, stanceName, stanceOrder } from "./words.js";

export const tag = (text, tone = "") => h("span", { class: `tag ${tone}` }, text);

/** Turns each turn into its entry in the story. A turn with nothing to show gives nothing. */
export function storyteller(cast) {
  const intends = new Map();
  const say = (text, values) => cast.marked(format(text, values));
  const note = (...parts) => h("p", { class: "cw-note" }, ...parts);
  const secret = (...parts) => h("p", { class: "cw-secret" }, ...parts);
  const chapter = (title, ...rest) => h("div", { class: "cw-chapter" }, h("h3", {}, title), ...rest);
  const who = (name) => (name === cast.viewer ? gettext("You") : name);

  function thinking(unseen = {}) {
    const titles = { plan: gettext("Plan"), thought: gettext("Thought"), confessional: gettext("Confessional") };
    const notes = Object.keys(titles)
      .filter((key) => unseen[key])
      .map((key) => secret(h("span", { class: "label" }, titles[key]), " ", unseen[key]));
    return unseen.thinking ? [h("div", { class: "cw-secret" }, thinkingIn(unseen)), ...notes] : notes;
  }

  function scored(form) {
    if (form?.intended_vote) return secret(...say(gettext("Means to vote against %(name)s."), { name: form.intended_vote }));
    if (!form?.truth) return null;
    const heard = form.heard ? pitchParts(form.heard) : [];
    return secret(
      ...say(gettext("Real vote: %(name)s."), { name: form.truth }),
      " ",
      ...(form.named_vote ? say(gettext("Named: %(name)s."), { name: form.named_vote }) : []),
      " ",
      heard.length > 0 && `${format(gettext("Heard: %(things)s."), { things: listed(heard) })} `,
      form.outcome && tag(...outcomeOf(form)),
    );
  }

  function line({ kind, seat, text, data, private: unseen }) {
    const to = kind === "plea" ? gettext("The jury") : who(data.to);
    const tags = data.pitch ? pitchParts(data.pitch) : [];
    if (data.claim) tags.push(format(gettext("claims %(name)s"), { name: data.claim }));
    const silence = h("i", { class: "muted" }, gettext("No answer came."));
    return h(
      "div",
      { class: `cw-line ${cast.colour(seat)} ${seat === cast.viewer ? "mine" : ""}` },
      cast.face(seat),
      h(
        "div",
        {},
        h("p", { class: "label" }, cast.label(seat, who(seat)), ` → ${to}`),
        h("p", { class: "cw-said verbatim" }, ...(text ? cast.marked(text) : [silence])),
        tags.length > 0 && h("p", { class: "cw-tags" }, ...tags.map((words) => tag(words))),
        ...thinking(unseen),
        scored(unseen?.outcome ? asHeard(unseen, cast.others(text, seat, data.to)) : unseen),
      ),
    );
  }

  function ballot({ kind, seat, data, private: unseen }) {
    const mine = seat === cast.viewer;
    const wording = {
      vote: mine ? gettext("Your vote: %(name)s.") : gettext("%(seat)s votes against %(name)s."),
      jury_vote: mine ? gettext("Your vote: %(name)s.") : gettext("%(seat)s votes for %(name)s to win."),
    };
    const words = data.target ? wording[kind] : gettext("%(seat)s casts no vote.");
    return h("div", {}, secret(...say(words, { seat, name: data.target })), ...thinking(unseen));
  }

  function welcome() {
    const name = cast.viewer;
    if (!cast.names.includes(name)) {
      return note(...say(gettext("%(name)s is the player. Talks stay private until the end."), { name: cast.player }));
    }
    const aim =
      name === cast.player
        ? gettext("Every night someone is voted off. Find out who they are after, talk them round, and reach the final three. Not everyone will tell you the truth.")
        : gettext("You speak for this castaway, and the island decides your vote. Each day you are told that vote, and how to treat the player.");
    const sworn = name === cast.player && cast.rules.honesty === "honest";
    return h(
      "div",
      { class: "cw-welcome" },
      h("h3", {}, format(gettext("You are %(name)s"), { name })),
      h("p", { class: "muted" }, cast.character(name)),
      h("p", {}, aim, " ", sworn && gettext("You have sworn not to lie, though you may keep secrets.")),
    );
  }

  const entries = {
    opening: welcome,
    deal: ({ data }) => secret(...say(gettext("%(names)s land as allies."), { names: listed(data.allies) })),
    day: ({ data }) =>
      chapter(
        format(gettext("Night %(day)s"), data),
        ...data.pairs.map((pair) => note(...say(gettext("%(names)s go off to whisper."), { names: listed(pair) }))),
        data.out.at(-1) === cast.viewer && note(gettext("You are on the jury now. Stay and watch: you help to pick the winner.")),
      ),
    brief({ seat, data }) {
      intends.set(seat, data.vote);
      if (seat === cast.viewer) {
        return secret(...say(gettext("Real vote: %(name)s."), { name: data.vote }), " ", stanceOrder(data, cast.player));
      }
      const words = say(gettext("%(seat)s means to vote against %(name)s."), { seat, name: data.vote });
      return secret(...words, " ", data.stance && tag(stanceName(data.stance)));
    },
    cue({ seat, data }) {
      if (intends.get(seat) === data.vote) return null;
      intends.set(seat, data.vote);
      return secret(...say(gettext("%(seat)s is talked round to %(name)s."), { seat, name: data.vote }));
    },
    final: ({ data }) =>
      chapter(gettext("The final three"), note(...say(gettext("%(names)s face the jury."), { names: listed(data.in) }))),
    talk: line,
    reply: line,
    chat: line,
    plea: line,
    vote: ballot,
    jury_vote: ballot,
  };

  return (turn) => [
    entries[turn.kind]?.(turn),
    turn.fallback && h("p", { class: "notice" }, fallbackNote(turn.fallback)),
  ];
}
