import { format, h } from "../js/dom.js";
import { director } from "./director.js";
import { Dock } from "./dock.js";
import { Ring } from "./ring.js";
import * as scenes from "./scenes.js";
import { Talk } from "./talk.js";

export default function mount(root, table) {
  // What the turns have told so far.
  const game = { viewer: table.viewer, players: [], word: "", phase: "talk" };
  const ring = new Ring(game, (name) => {
    pick(name === picked ? null : name);
    talk.showLastOf(picked);
  });
  const talk = new Talk(game);
  const dock = new Dock(table, game);
  const stage = h("div", { class: "ww" }, h("div", { class: "ww-layout" }, ring.element, talk.element, dock.element));
  const parts = { game, ring, talk };
  let picked = null;
  dock.element.hidden = true;
  root.append(stage);

  function pick(name) {
    picked = name;
    ring.pick(name);
    talk.spotlight(name);
    dock.pick(name);
  }

  function enter(phase) {
    game.phase = phase;
    pick(null);
    ring.mark("lit", []);
    talk.toEnd();
  }

  const turns = {
    deal({ data }) {
      game.deal = data;
    },
    opening(turn) {
      Object.assign(game, turn.data);
      ring.seatPlayers();
      const wolves = ngettext("One wolf is at this table, and does not know it.", "%(count)s wolves are at this table, and do not know it.", game.wolves);
      talk.add(turn, "ww-intro lead", format(wolves, { count: game.wolves }));
      if (!game.deal) return;
      game.roles = Object.fromEntries(game.players.map((name) => [name, game.deal.wolves.includes(name) ? "wolf" : "citizen"]));
      for (const name of game.players) ring.unmask(name, game.roles[name]);
      ring.showBothWords(game.deal.words);
    },
    word({ n, data: { player, word, lessons } }) {
      if (player === game.viewer) ring.showOwnWord((game.word = word));
      if (lessons.length) talk.move({ n, seat: player }, lessonList(gettext("Lessons brought to this game"), lessons));
    },
    round(turn) {
      ring.phase = format(gettext("Round %(round)s of %(rounds)s"), { round: turn.data.round, rounds: game.rounds });
      talk.heading(turn, format(gettext("Round %(round)s"), turn.data));
      game.toSpeak = [...turn.data.order];
    },
    statement(turn) {
      game.toSpeak.shift();
      talk.statement(turn);
      talk.spotlight(picked);
      ring.mark("lit", [turn.seat]);
      if (turn.seat === game.viewer) talk.toEnd();
    },
    voting(turn) {
      enter("vote");
      ring.phase = gettext("The vote");
      talk.heading(turn, gettext("The vote"));
    },
    vote(turn) {
      const { vote: name } = turn.data;
      if (turn.seat === game.viewer) pick(null);
      talk.move(turn, h("p", { class: "muted" }, name ? format(gettext("Secret vote: %(name)s"), { name }) : gettext("No vote.")));
    },
    tally(turn) {
      enter("guess");
      dock.show({ status: table.replay ? "" : gettext("Counting the votes…") });
      return scenes.tally(turn, parts);
    },
    guess(turn) {
      enter("ruling");
      dock.show({});
      return scenes.guess(turn, parts);
    },
    ruling(turn) {
      talk.move(turn, h("p", {}, turn.data.same ? gettext("That is the same thing.") : gettext("That is not the same thing.")));
    },
    reflection(turn) {
      talk.move(turn, lessonList(gettext("Lessons for the next game"), turn.data.lessons));
    },
  };

  function showState({ status, busy, requests: [request] }) {
    if (status !== "playing") {
      talk.stopWriting();
      ring.mark("lit", []);
      return dock.show({});
    }
    const acting = request ? [...busy, game.viewer] : busy;
    if (game.phase === "vote") for (const name of game.players) ring.badge(name, acting.includes(name) ? "" : "✓");
    else ring.mark("lit", acting);
    if (game.phase === "talk" && busy.length) talk.write(busy[0]);
    if (game.phase === "guess") ring.phase = gettext("Comeback guess");
    dock.show({ status: waitingFor(game, request, busy), request, mayDraft: game.phase === "talk" && Boolean(game.word) });
  }

  const inOrder = director(stage, table);
  table.on("turn", inOrder((turn) => turns[turn.kind]?.(turn)));
  table.on("state", inOrder(showState));
  table.on(
    "reveal",
    inOrder((frame) => {
      enter("over");
      return scenes.reveal(frame, parts);
    }),
  );
  table.on("delta", ({ seat, text }) => talk.write(seat, text));
  table.on("discard", () => talk.stopWriting());
  table.on("speaking", ({ seat }) => ring.mark("heard", [seat]));
}

function waitingFor({ phase, viewer, toSpeak }, request, busy) {
  const name = busy[0];
  if (phase === "talk") {
    if (request) return gettext("Your turn. Hint at your word without giving it away.");
    return format(toSpeak[1] === viewer ? gettext("%(name)s has the floor. You are next.") : gettext("%(name)s has the floor."), { name: toSpeak[0] });
  }
  if (phase === "vote") {
    if (request) return gettext("Who has the other word? Tap a player at the table.");
    return format(ngettext("Waiting for %(count)s vote…", "Waiting for %(count)s votes…", busy.length), { count: busy.length });
  }
  if (phase === "guess") {
    if (request) return gettext("One guess can still win it. What word did the citizens have?");
    return format(gettext("%(name)s has one guess at the citizens’ word…"), { name: name ?? viewer });
  }
  return phase === "ruling" ? gettext("The judge is weighing the guess…") : gettext("The models are writing down their lessons…");
}

function lessonList(title, lessons) {
  const items = lessons.map((lesson) => h("li", { class: "verbatim" }, lesson));
  return h("div", { class: "ww-lessons" }, h("span", { class: "label" }, title), items.length ? h("ol", {}, ...items) : h("p", { class: "muted" }, gettext("None.")));
}
