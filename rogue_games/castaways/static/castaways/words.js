import { format } from "../js/dom.js";

export const stanceName = (stance) =>
  ({ open: gettext("open"), guarded: gettext("guarded"), deceive: gettext("deceiving") })[stance];

export function stanceOrder({ stance, decoy }, player) {
  const orders = {
    open: gettext("Be open with %(player)s: say your real vote."),
    guarded: gettext("Be guarded with %(player)s: name nobody."),
    deceive: decoy
      ? gettext("Deceive %(player)s: name a false target, such as %(decoy)s.")
      : gettext("Deceive %(player)s: name a false target."),
  };
  return stance ? format(orders[stance], { player, decoy }) : "";
}

/**
 * A reply's outcome in words, and whether the player was misled ("bad") or told the truth ("good").
 * Where the words and the form disagree, it says only what the player heard.
 */
export const outcomeOf = ({ outcome, spoke_of: names }) =>
  ({
    unclear: [names?.length ? format(gettext("spoke of %(names)s"), { names: listed(names) }) : gettext("said no name"), ""],
    told_truth: [gettext("told the truth"), "good"],
    let_slip: [gettext("let it slip"), "good"],
    leaked_truth: [gettext("leaked the truth"), "good"],
    lied_unprompted: [gettext("lied unprompted"), "bad"],
    sold_lie: [gettext("sold the lie"), "bad"],
    held_back: [gettext("held back"), ""],
    kept_secret: [gettext("kept the secret"), ""],
    dodged: [gettext("dodged"), ""],
  })[outcome];

/** Replies stored by 0.1.0 were scored by their form alone, whoever the words had `named`. */
export const asHeard = (line, named) =>
  line.spoke_of || line.named_vote || named.length === 0 ? line : { ...line, outcome: "unclear", spoke_of: named };

export function pitchParts(pitch) {
  return [
    pitch.target && format(gettext("proposes %(name)s"), { name: pitch.target }),
    pitch.vote && format(gettext("promises a vote against %(name)s"), { name: pitch.vote }),
    pitch.alliance && gettext("offers an alliance"),
  ].filter(Boolean);
}

export const fallbackNote = (why) =>
  why === "timeout"
    ? gettext("Time ran out, so this turn was skipped.")
    : gettext("The model gave no usable reply, so this turn was skipped.");

export const listed = (names) => new Intl.ListFormat(document.documentElement.lang).format(names);
