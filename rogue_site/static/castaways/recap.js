import { format, h } from "../js/dom.js";
import { tag } from "./story.js";
import { outcomeOf, stanceName } from "./words.js";

/** The reveal: what each castaway told the player, beside how it voted. */
export function recap(reveal, cast) {
  const { player, winner } = reveal;
  const mine = player === cast.viewer;
  const told = reveal.days.flatMap((day) => day.castaways.flatMap((row) => row.told));
  const clear = told.filter(({ outcome }) => outcome !== "unclear");
  const lies = clear.filter((line) => outcomeOf(line)[1] === "bad").length;
  const places = {
    won: gettext("Winner"),
    finalist: gettext("Final three"),
    voted_out: format(gettext("Out on night %(day)s"), { day: reveal.out.indexOf(player) + 1 }),
  };

  function voted(row) {
    const [first, again] = row.votes.map((name) => name ?? gettext("nobody"));
    const words = again && again !== first ? gettext("voted %(first)s, then %(again)s") : gettext("voted %(first)s");
    return h("span", {}, ...cast.marked(format(words, { first, again })));
  }

  function quote(line, row) {
    const moved = clear.includes(line) && line.named_vote === line.truth && line.truth !== row.votes[0];
    return h(
      "blockquote",
      {},
      h("span", { class: "cw-said verbatim" }, ...cast.marked(line.text)),
      h("span", { class: "cw-tags" }, tag(...outcomeOf(line)), moved && tag(gettext("later talked round"))),
    );
  }

  const castaway = (row) =>
    h(
      "li",
      { class: row.stance && row.votes.includes(player) ? "against" : "" },
      cast.face(row.seat),
      h(
        "div",
        {},
        h("p", { class: "cw-tags" }, cast.label(row.seat), voted(row), row.stance && tag(stanceName(row.stance))),
        ...row.told.map((line) => quote(line, row)),
      ),
    );

  const night = (day) =>
    h(
      "section",
      {},
      h("h3", {}, format(gettext("Night %(day)s: %(out)s leaves"), day)),
      h("ul", { class: "plain" }, ...day.castaways.map(castaway)),
    );

  const juror = ({ seat, vote }) => castaway({ seat, votes: [vote], told: [] });

  function holder(name) {
    const { holder: kind, model, replaced } = reveal.cast[name];
    const own = { model, program: gettext("a program") }[kind] ?? gettext("a person");
    return h("li", {}, cast.label(name), ": ", replaced ? format(gettext("%(who)s, then a model"), { who: own }) : own);
  }

  const summary = mine
    ? gettext("Replies to you that named a false vote: %(lies)s of %(all)s.")
    : gettext("Replies to %(player)s that named a false vote: %(lies)s of %(all)s.");
  return h(
    "div",
    { class: "cw-recap" },
    h(
      "header",
      {},
      cast.face(player),
      h("p", { class: `stamp ${reveal.outcome === "voted_out" ? "bad" : "good"}` }, places[reveal.outcome]),
      h("h2", {}, gettext("What they said, and what they did")),
      clear.length > 0 && h("p", {}, format(summary, { player, lies, all: clear.length })),
      clear.length < told.length &&
        h("p", { class: "muted" }, format(gettext("Replies too unclear to count: %(count)s."), { count: told.length - clear.length })),
    ),
    ...reveal.days.map(night),
    h(
      "section",
      {},
      h("h3", {}, format(gettext("The jury picks %(winner)s"), { winner })),
      h("ul", { class: "plain" }, ...reveal.jury.map(juror)),
    ),
    h("ul", { class: "plain small muted cw-holders" }, ...cast.names.map(holder)),
  );
}
