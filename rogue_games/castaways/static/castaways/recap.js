import { format, h } from "../js/dom.js";
import { tag } from "./story.js";
import { asHeard, outcomeOf, stanceName } from "./words.js";

/** The reveal: what each castaway told the player, beside how it voted. */
export function recap(reveal, cast) {
  const { player, winner, result } = reveal;
  const mine = player === cast.viewer;
  const toldBy = (row) => row.told.map((line) => asHeard(line, cast.others(line.text, row.seat, player)));
  const told = reveal.days.flatMap((day) => day.castaways.flatMap(toldBy));
  const clear = told.filter(({ outcome }) => outcome !== "unclear");
  const lies = clear.filter((line) => outcomeOf(line)[1] === "bad").length;

  function voted(row) {
    const [first, again] = row.votes.map((name) => name ?? gettext("nobody"));
    const words = again && again !== first ? gettext("voted against %(first)s, then %(again)s") : gettext("voted against %(name)s");
    return format(words, { name: first, first, again });
  }

  function quote(line, row) {
    const moved = line.outcome !== "unclear" && line.named_vote === line.truth && line.truth !== row.votes[0];
    return h(
      "blockquote",
      {},
      h("span", { class: "cw-said verbatim" }, ...cast.marked(line.text)),
      h("span", { class: "cw-tags" }, tag(...outcomeOf(line)), moved && tag(gettext("later talked round"))),
    );
  }

  const castaway = (row, vote = voted(row)) =>
    h(
      "li",
      { class: row.stance && row.votes.includes(player) ? "against" : "" },
      cast.face(row.seat),
      h(
        "div",
        {},
        h("p", { class: "cw-tags" }, cast.label(row.seat), h("span", {}, ...cast.marked(vote)), row.stance && tag(stanceName(row.stance))),
        ...toldBy(row).map((line) => quote(line, row)),
      ),
    );

  const night = (day) =>
    h(
      "section",
      {},
      h("h3", {}, format(gettext("Night %(day)s: %(out)s leaves"), day)),
      h("ul", { class: "plain" }, ...day.castaways.map((row) => castaway(row))),
    );

  function juror({ seat, vote: name }) {
    const byModel = reveal.cast[seat].stood_in?.includes("jury_vote");
    const words = byModel ? gettext("was away, so a model voted for %(name)s to win") : gettext("voted for %(name)s to win");
    return castaway({ seat, told: [] }, name ? format(words, { name }) : gettext("did not vote"));
  }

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
      cast.face(result.won === null ? winner : cast.viewer),
      h("p", { class: `stamp ${result.won === false ? "bad" : "good"}` }, result.headline),
      h("p", {}, result.why),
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
