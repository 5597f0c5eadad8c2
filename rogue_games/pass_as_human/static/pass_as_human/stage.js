import { $, $$, announce, followEnd, format, h } from "../js/dom.js";
import { ballotForm, questionForm } from "./ballot.js";
import { composer } from "./composer.js";
import { reveal } from "./reveal.js";
import { avatar, seatName } from "./seats.js";
import { concerns, landing, lines, typing, unheard } from "./thread.js";

const MOVES = ["message", "undelivered", "silence"];

export default function mount(root, table) {
  const me = /^\d+$/.test(table.viewer) ? table.viewer : null;
  const draw = lines(me);
  const strip = h("div", { class: "ph-strip" });
  const thread = h("ol", { class: "ph-thread plain" });
  const pending = h("ol", { class: "ph-thread plain" });
  const sheet = h("div");
  const content = h("div", { class: "ph-content" }, thread, pending, sheet);
  const scroller = h("div", { class: "ph-scroller", tabindex: 0, role: "region", "aria-label": gettext("The chat") }, content);
  const stage = h("div", { class: "ph" }, strip, scroller);
  root.append(stage);
  const toEnd = followEnd(scroller, thread);

  const said = [];
  let rules, writer, persona, sheetKey;
  let forMe = [];
  let round = null;
  // The seats of this round that have yet to take their turn, as far as this viewer knows.
  let toCome = [];

  function whoAmI() {
    const you = format(gettext("You: Seat %(seat)s"), { seat: me });
    if (!persona) return h("b", {}, you);
    return h("button", { type: "button", onclick: () => $(".ph-persona", thread).scrollIntoView() }, `${you}, ${persona.name}`);
  }

  function drawStrip() {
    const place = (seat) =>
      h("li", { class: `${seat === toCome[0] ? "now" : ""} ${toCome.includes(seat) ? "" : "done"} ${seat === me ? "mine" : ""}` },
        avatar(seat), h("span", { class: "visually-hidden" }, seatName(seat)));
    strip.hidden = !round;
    if (!round) return;
    strip.replaceChildren(
      h("p", {}, h("span", { class: "label" }, format(gettext("Round %(round)s/%(rounds)s"), { round: round.round, rounds: rules.rounds })),
        me && whoAmI()),
      h("ol", { class: "plain", "aria-label": gettext("Speaking order") }, ...round.order.map(place)),
    );
  }

  /** The turn has come to `seat`, or the round is over: whoever was before it has gone by unheard. */
  function reach(seat) {
    const passed = toCome.splice(0, seat ? Math.max(0, toCome.indexOf(seat)) : toCome.length);
    thread.append(...passed.map(unheard));
  }

  function showSheet(key, build, top = sheet) {
    if (key === sheetKey) return;
    sheetKey = key;
    sheet.replaceChildren(build());
    // Late, so that the thread's following of its own end does not undo it.
    requestAnimationFrame(() => requestAnimationFrame(() => {
      toEnd.letGo();
      top.scrollIntoView({ block: "start" });
    }));
  }

  table.on("turn", (turn) => {
    const { kind, seat, data } = turn;
    if (kind === "opening") {
      rules = data;
      if (me && !table.replay) stage.append((writer = composer(table, rules)).element);
    } else if (kind === "persona" && data.to === me) {
      persona = data;
    } else if (kind === "round" || kind === "voting") {
      reach(null);
      round = kind === "round" ? data : null;
      toCome = [...(round?.order ?? [])];
      if (!round) writer?.element.remove();
    } else if (kind === "empty_inbox") {
      reach(data.to);
    } else if (MOVES.includes(kind)) {
      reach(seat);
      toCome.shift();
      if (kind === "message") said.push(turn);
      if (seat === me) forMe = [];
      else if (me && concerns(turn, me)) forMe.push(turn);
      writer?.waiting(forMe);
      if (seat === me && round?.round === rules.rounds) writer?.element.remove();
    }
    const line = draw(turn);
    if (line) thread.append(line);
    if (turn.live && seat === me && MOVES.includes(kind)) toEnd();
    if (turn.live && kind === "message" && seat !== me) announce(line.lastChild.innerText);
    drawStrip();
  });

  table.on("state", ({ status, busy, held, requests: [request] }) => {
    const kind = request?.forms[0].kind;
    const speaker = kind === "message" || held ? me : busy[0];
    if (speaker) reach(speaker);
    drawStrip();
    pending.replaceChildren(...busy.map(typing), ...(held ? [landing(me, held)] : []));
    if (held) toEnd();
    if (busy.length && scroller.scrollHeight - scroller.scrollTop - scroller.clientHeight < 120) toEnd();
    writer?.offer(kind === "message" ? request : null);
    if (status !== "playing") writer?.element.remove();
    if (sheetKey === "reveal" || round) return;
    // The last message comes with the ballot, and must not scroll away unread.
    if (kind === "ballot") showSheet(kind, () => ballotForm(table, request, said), $$(".ph-line", thread).at(-1));
    else if (kind === "answer") showSheet(kind, () => questionForm(table, request));
    else if (status === "playing") showSheet("waiting", () => h("p", { class: "ph-wait streaming", role: "status" }, gettext("Waiting for the last ballots and answers")));
    else sheet.replaceChildren();
  });

  table.on("reveal", (frame) => {
    showSheet("reveal", () => reveal(frame, me));
    if (frame.live && !table.replay) $("[data-turn]", sheet).focus({ preventScroll: true });
  });
}
