import { offerDictation } from "../js/dictation.js";
import { $, announce, fitViewport, format } from "../js/dom.js";
import { GameSocket, showConnection } from "../js/socket.js";
import { Voice } from "../js/voice.js";
import { Agents } from "./agents.js";
import { Composer } from "./composer.js";
import { shutOff } from "./shutoff.js";
import { Thread } from "./thread.js";
import { VerdictForm } from "./verdict.js";

const room = $("#room");
const { game, language } = room.dataset;
const socket = new GameSocket(game);
const agents = new Agents();
const composer = new Composer(socket, agents, game);
const verdict = new VerdictForm(socket, agents, game);
const voice = new Voice(socket, $("#sound"), (seat) => agents.hear(seat));
const thread = new Thread(agents, language, {
  quote: (answer) => composer.quote(answer),
  retry: (to) => {
    if (!socket.pending.some((act) => act.kind === "retry" && act.to === to)) {
      socket.act({ kind: "retry", to });
    }
    $("#scroller").focus();
  },
});

function restart(seat) {
  thread.discard(seat);
  agents.show(seat, "thinking");
}

socket.on("turn", (turn) => {
  const { kind, seat, text, data, live } = turn;
  const name = agents.name(seat);
  if (kind === "briefing") agents.budget = data.budget;
  if (kind === "question") {
    delete room.dataset.fresh;
    thread.ask(turn);
  }
  if (kind === "question" || kind === "retry") restart(data.to);
  if (kind === "answer") {
    thread.answer(turn);
    agents.show(seat, "idle");
    if (live) announce(`${name}: ${text}`);
  }
  if (kind === "failure") {
    thread.fail(seat);
    agents.show(seat, "failed");
    if (live) announce(format(gettext("%(name)s did not answer. You can try again."), { name }));
  }
});

socket.on("delta", ({ seat, text }) => {
  if (thread.stream(seat, text)) agents.show(seat, "speaking");
});
socket.on("discard", ({ seat }) => restart(seat));
socket.on("hello", () => thread.unanswered.forEach(restart));

socket.on("state", ({ status, busy, requests: [request] }) => {
  const forms = Object.fromEntries((request?.forms ?? []).map((form) => [form.kind, form.fields]));
  const left = request?.info.left;
  if (left) agents.count(left);
  thread.offer(left ?? {}, forms.retry?.to.options ?? []);
  composer.update(forms.ask, request?.info);
  verdict.update(forms.verdict);

  const spent = Boolean(left) && !Object.values(left).some(Boolean) && !busy.length;
  const abandoned = status === "abandoned";
  const wasAsking = $("#ask").contains(document.activeElement);
  $("#ask").hidden = spent || abandoned;
  $("#spent").hidden = !spent;
  $("#abandoned").hidden = !abandoned;
  if (spent && wasAsking) {
    $("#scroller").focus();
    announce($("#spent p").textContent);
  }
  for (const seat of abandoned ? thread.unanswered : []) {
    thread.drop(seat);
    agents.show(seat, "idle");
  }
});

socket.on("error", ({ action, message }) => {
  if (action?.kind === "verdict" && verdict.isOpen) return verdict.refuse(message);
  $("#problem").textContent = message;
});
socket.on("ack", () => ($("#problem").textContent = ""));

socket.on("reveal", async (reveal) => {
  voice.hush();
  if (reveal.live) await shutOff(reveal, agents.name(reveal.accused));
  location.reload();
});

$("#open-file").addEventListener("click", () => $("#file").showModal());
if ("fresh" in room.dataset) {
  $("#file").showModal();
  $("#file").addEventListener("close", () => composer.invite(), { once: true });
}
showConnection(socket, $("#connection"));
offerDictation({ game, language, field: $("#question"), write: (text) => composer.add(text) });
fitViewport();
socket.connect();
