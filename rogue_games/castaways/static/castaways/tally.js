import { format, h, pause } from "../js/dom.js";
import { listed } from "./words.js";

const SLIP_MS = 1000;

/** The votes in the order that they are read out: neck and neck for as long as possible. */
function slips(counts) {
  const rows = counts.toSorted((a, b) => a.name.localeCompare(b.name));
  const rounds = Array.from({ length: counts[0]?.votes ?? 0 }, (_, round) => round);
  return rounds.flatMap((round) => rows.filter(({ votes }) => votes > round).map(({ name }) => name));
}

function outcome({ kind, data }, cast) {
  const name = data.out ?? data.winner;
  const mine = name === cast.viewer;
  if (kind === "jury") {
    const ties = {
      record: gettext("The jury was split. Fewer votes against, over the whole game, decide it."),
      draw: gettext("The jury was split, and a drawn stone decides it."),
    };
    const result = mine ? gettext("You win!") : format(gettext("%(name)s wins!"), { name });
    return [result, ties[data.decided_by]];
  }
  if (!name) {
    const names = listed(data.tied);
    return [gettext("A tie"), format(gettext("Everyone votes again, between %(names)s."), { names })];
  }
  return [
    mine ? gettext("Your torch goes out") : format(gettext("%(name)s leaves the island"), { name }),
    data.tied.length > 0 && gettext("Tied again, so a drawn stone decides it."),
  ];
}

/** The count of a night's votes, or the jury's. `read(slowly)` fills it in, and `hurry()` cuts that short. */
export function tally(turn, cast) {
  const { counts, revote } = turn.data;
  const titles = { tally: revote ? gettext("The revote") : gettext("The votes"), jury: gettext("The jury’s votes") };
  const board = h("ul", { class: "plain" });
  const element = h("div", { class: "cw-tally" }, h("p", { class: "label" }, titles[turn.kind]), board);
  const rows = new Map();
  let hurry;
  const hurried = new Promise((resolve) => (hurry = resolve));
  const wait = (ms) => Promise.race([pause(ms), hurried]);

  function add(name) {
    if (!rows.has(name)) {
      rows.set(name, h("span", { class: "cw-slips" }));
      board.append(h("li", {}, cast.face(name), rows.get(name)));
    }
    rows.get(name).append(h("span", { class: "cw-slip" }, name));
  }

  async function read(slowly) {
    const order = slips(counts);
    for (const [at, name] of order.entries()) {
      if (slowly) await wait(at === order.length - 1 ? 2 * SLIP_MS : SLIP_MS);
      add(name);
    }
    if (slowly) await wait(SLIP_MS / 2);
    const [result, note] = outcome(turn, cast);
    element.append(h("h3", {}, result), note ? h("p", { class: "muted small" }, note) : "");
    if (slowly) await wait(1.5 * SLIP_MS);
  }

  return { element, read, hurry };
}
