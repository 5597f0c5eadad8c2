// The end of a game. Each scene is a generator that yields how long to hold its breath.
import { announce, format, h } from "../js/dom.js";
import { face, tinted } from "./faces.js";
import { heldBy, nameFor, quote, roleName, whoDecided } from "./words.js";

export function* tally(turn, { game, ring, talk }) {
  const { counts, tied, out, role } = turn.data;
  const named = counts.filter(({ votes }) => votes);
  const rows = new Map(named.map(({ name }) => [name, h("span", { class: "ww-tokens" })]));
  const list = h("ul", { class: "plain" });
  const card = talk.add(turn, "ww-tally panel", h("h2", {}, gettext("The count")), list);
  ring.phase = gettext("The count");
  for (const name of game.players) ring.badge(name, "");
  yield 900;
  for (const [name, sofar] of ballotsInOrder(named, out)) {
    const number = h("span", { class: "ww-number" }, sofar);
    if (sofar === 1) list.append(tinted(h("li", {}, face(), h("b", {}, nameFor(name, game)), rows.get(name), h("span")), name, game));
    rows.get(name).append(h("i"));
    rows.get(name).nextSibling.replaceWith(number);
    ring.badge(name, sofar);
    ring.mark("lit", [name]);
    yield 850;
  }
  if (tied.length) {
    card.append(h("p", { class: "muted" }, format(gettext("A tie between %(names)s. The lot decides."), { names: tied.join(", ") })));
    for (let flick = 0; flick < 10; flick++) {
      ring.mark("lit", [tied[flick % tied.length]]);
      yield 110 + 25 * flick;
    }
  }
  ring.mark("lit", [out]);
  const isMe = out === game.viewer;
  const portrait = tinted(face(), out, game);
  const caption = h("p", { class: "lead" }, isMe ? gettext("You are out. And you were…") : format(gettext("%(name)s is out, and was…"), { name: out }));
  const unmasking = h("div", { class: "ww-unmasking" }, portrait, caption);
  card.append(unmasking);
  yield 2000;
  portrait.dataset.role = role;
  unmasking.append(h("span", { class: `stamp ${role === "wolf" ? "bad" : "good"}` }, roleName(role)));
  ring.unmask(out, role);
  ring.mark("lit", []);
  ring.mark("out", [out]);
  if (turn.live) announce(`${caption.textContent} ${roleName(role)}`);
  yield 1600;
}

/** Neck and neck for as long as the totals allow. The order says nothing of who cast which. */
function ballotsInOrder(counts, out) {
  const ballots = counts.flatMap(({ name, votes }) => Array.from({ length: votes }, (_, at) => [name, at + 1]));
  const place = ([name, sofar]) => sofar + (name === out && sofar > 1 ? 0.5 : 0);
  return ballots.sort((one, other) => place(one) - place(other));
}

export function* guess(turn, { ring, talk }) {
  ring.phase = gettext("Comeback guess");
  const said = turn.text ? h("p", { class: "ww-guessed" }, quote(turn.text)) : h("p", { class: "muted" }, gettext("Makes no guess."));
  talk.move(turn, said);
  if (turn.live) announce(`${turn.seat}: ${said.textContent}`);
  yield 2200;
}

export function* reveal(frame, { game, ring, talk }) {
  const { winner, words, players, leaks, guess: guessed, cast, result } = frame;
  const line = talk.add(frame, "ww-reveal");
  if (guessed?.text) {
    const stamp = h("span", { class: `stamp ${guessed.right ? "good" : "bad"}` }, guessed.right ? gettext("Right") : gettext("Wrong"));
    line.append(h("p", { class: "ww-ruling" }, stamp, h("span", { class: "muted small" }, whoDecided(guessed.decided_by))));
    yield 1200;
  }
  const title = winner === "wolves" ? gettext("Wolves win") : gettext("Citizens win");
  line.append(
    h(
      "article",
      { class: "paper stack" },
      h("header", {}, result.won !== null && h("p", { class: "label" }, result.headline), h("h2", { class: winner }, title), h("p", {}, result.why)),
      h("ul", { class: "plain" }, ...players.map((player) => castRow(player, words, cast[player.name], game))),
      leaks.length > 0 && h("p", { class: "small muted" }, format(ngettext("A secret word was said aloud once.", "Secret words were said aloud %(count)s times.", leaks.length), { count: leaks.length })),
    ),
  );
  for (const { name, role } of players) ring.unmask(name, role);
  for (const leak of leaks) talk.flag(leak, format(gettext("Said “%(word)s”"), { word: leak.said }));
  ring.showBothWords(words);
  ring.phase = title;
  talk.bringToTop(line.lastChild);
  if (frame.live) announce(`${result.headline}. ${result.why}`);
}

function voteOf(name, { stood_in: stoodIn }) {
  if (!name) return gettext("did not vote");
  return format(stoodIn?.includes("vote") ? gettext("a model voted against %(name)s") : gettext("voted against %(name)s"), { name });
}

function castRow({ name, role, vote }, words, holder, game) {
  const row = h(
    "li",
    { class: role },
    face(role),
    h("div", {}, h("b", {}, nameFor(name, game)), h("small", {}, heldBy(holder))),
    h("div", {}, h("b", {}, `${roleName(role)} · ${words[role]}`), h("small", {}, voteOf(vote, holder))),
  );
  return tinted(row, name, game);
}
