import { format } from "../js/dom.js";

export const roleName = (role) => (role === "wolf" ? gettext("Wolf") : gettext("Citizen"));

export const nameFor = (name, { viewer }) => (name === viewer ? format(gettext("%(name)s (you)"), { name }) : name);

export const quote = (text) => format(gettext("“%(text)s”"), { text });

export const whoDecided = (decidedBy) =>
  ({
    alias: gettext("Another name for the same thing."),
    own_word: gettext("The wolves’ own word is never right."),
    judge: gettext("So rules the judge."),
    judge_failed: gettext("The judge gave no ruling, so only an exact match counts."),
  })[decidedBy];

export function heldBy({ holder, model, replaced }) {
  if (holder === "model") return model;
  const who = holder === "person" ? gettext("a person") : gettext("a program");
  return replaced ? format(gettext("%(who)s, then a model"), { who }) : who;
}
