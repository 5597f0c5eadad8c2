import { Composer, composerRow } from "../js/composer.js";
import { announce, followEnd, format, h } from "../js/dom.js";
import { fallbackNote } from "../js/failure.js";
import { thinkingIn } from "../js/thinking.js";

/** Draws play, spectating and replays alike, from the turns that this viewer may see. */
export default function mount(root, table) {
  const board = h("p", { class: "bluff-board" });
  const list = h("ol", { class: "plain stack" });
  const waiting = h("p", { class: "muted small" });
  const content = h("div", { class: "stack" }, list, waiting);
  const scroller = h("div", { class: "bluff-rounds", tabindex: 0, role: "region", "aria-label": gettext("The rounds") }, content);
  root.append(h("div", { class: "bluff" }, board, scroller, ...(table.replay ? [] : controls(table))));
  followEnd(scroller, content);

  const rounds = [];
  let count = 0;
  let scores = {};

  function round(number) {
    if (!rounds[number]) {
      const die = h("b", { class: "bluff-die" }, "?");
      const lines = h("div", {}, h("p", { class: "label" }, format(gettext("Round %(number)s of %(count)s"), { number, count })));
      list.append(h("li", { class: "bluff-round" }, die, lines));
      rounds[number] = { die, lines };
    }
    return rounds[number];
  }

  function say({ n, data, text, fallback, live, private: own }, sentence) {
    const note = fallback && h("p", { class: "muted small" }, fallbackNote(fallback));
    const words = text && h("p", { class: "verbatim bluff-words" }, text);
    round(data.round).lines.append(h("div", { "data-turn": n }, thinkingIn(own), h("p", {}, sentence), words, note));
    if (live) announce(`${sentence} ${text}`);
  }

  function show(number, roll) {
    const { die, claim } = round(number);
    die.textContent = roll;
    die.classList.add("shown");
    die.classList.toggle("lie", Boolean(claim) && claim !== roll);
  }

  function drawScores() {
    const name = (seat) => (seat === table.viewer ? format(gettext("%(seat)s (you)"), { seat }) : seat);
    board.replaceChildren(...Object.keys(scores).sort().map((seat) => h("span", {}, name(seat), " ", h("b", {}, scores[seat]))));
  }

  const draw = {
    opening({ data }) {
      count = data.rounds;
      scores = { ...data.scores };
      drawScores();
    },
    roll(turn) {
      show(turn.data.round, turn.data.roll);
      const sentence = turn.data.roller === table.viewer ? gettext("You roll %(roll)s in secret.") : gettext("%(roller)s rolls %(roll)s in secret.");
      say(turn, format(sentence, turn.data));
    },
    claim(turn) {
      round(turn.data.round).claim = turn.data.number;
      say(turn, format(gettext("%(seat)s claims %(number)s."), { seat: turn.seat, ...turn.data }));
    },
    call(turn) {
      const { data } = turn;
      if (data.doubted) show(data.round, data.roll);
      const call = data.doubted ? gettext("%(seat)s doubts it, and the roll is %(roll)s.") : gettext("%(seat)s believes it.");
      const score = gettext("%(scorer)s scores %(points)s.");
      say(turn, format(`${call} ${score}`, { seat: turn.seat, ...data }));
      scores[data.scorer] += data.points;
      drawScores();
    },
  };

  table.on("turn", (turn) => draw[turn.kind]?.(turn));
  table.on("state", ({ busy: [seat] }) => {
    waiting.textContent = seat ? format(gettext("Waiting for %(seat)s…"), { seat }) : "";
  });
  table.on("reveal", ({ n, rolls, result }) => {
    for (const [index, roll] of rolls.entries()) show(index + 1, roll);
    const key = gettext("Every roll is now shown, and the bluffs are red.");
    waiting.replaceWith(h("section", { class: "panel stack centred", "data-turn": n }, h("h2", {}, result.headline), h("p", {}, `${result.why} ${key}`)));
  });
}

/** One form for each kind of move. Each is shown while the game waits for that move. */
function controls(table) {
  let request;

  const option = (number) => h("label", {}, h("input", { type: "radio", name: "number", value: number, required: true }), h("span", {}, number));
  const numbers = h("div", { class: "segmented", role: "radiogroup", "aria-label": gettext("The number that you claim") }, ...[1, 2, 3, 4, 5, 6].map(option));
  const send = h("button", { class: "button primary" }, gettext("Claim"));
  const row = composerRow(gettext("What you say"), send, { placeholder: gettext("Make it convincing") });
  const claim = h("form", { class: "bluff-controls", hidden: true }, numbers, row);
  const composer = new Composer(table, { form: claim, kind: "claim", details: () => ({ number: Number(claim.elements.number.value) }) });

  const button = (call, label) => h("button", { class: "button large", onclick: () => table.act({ kind: "call", call }, request.key) }, label);
  const call = h("div", { class: "bluff-controls bluff-call", hidden: true }, button("believe", gettext("Believe")), button("doubt", gettext("Doubt")));

  table.on("state", ({ requests }) => {
    [request] = requests;
    const kind = request?.forms[0].kind;
    claim.hidden = kind !== "claim";
    call.hidden = kind !== "call";
    if (claim.hidden) for (const radio of claim.elements.number) radio.checked = false;
    composer.offer(claim.hidden ? null : request);
  });
  return [claim, call];
}
