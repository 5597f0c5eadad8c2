import { $, $$, announce, fitViewport, followEnd, format, h, pause } from "../js/dom.js";
import { Draft } from "../js/draft.js";
import { GameSocket, showConnection } from "../js/socket.js";
import { Voice } from "../js/voice.js";
import { Board } from "./board.js";
import { showOutcome } from "./outcome.js";
import { Talk } from "./talk.js";

const LOOK_AT_THE_CARDS_MS = 900;

const room = $("#room");
const { game, language } = room.dataset;
const socket = new GameSocket(game);
const voice = new Voice(socket, $("#sound"));
const talk = new Talk(language);
const board = new Board(language);
const idea = new Draft($("#idea"), game);
const toEnd = $("#outcome").hidden ? followEnd($("#scroller"), $("#pages")) : () => {};
let forms = {};
let isOver = false;
let draftLabel = gettext("Surprise me");

const mood = (state) => ($(".typewriter").dataset.state = state);

function act(action) {
  if (!forms[action.kind] || socket.pending.length) return;
  socket.act(action);
  toEnd();
}

function warn(text, live, retry) {
  talk.warn(text, retry);
  mood("idle");
  if (live) announce(text);
}

const onTurn = {
  message({ text }) {
    draftLabel = gettext("Write the case");
    talk.idea(text);
    onTurn.retry();
  },
  retry() {
    talk.expectReply();
    mood("thinking");
  },
  reply({ text, live }) {
    talk.finishReply(text);
    mood("idle");
    if (live) announce(text);
  },
  failure({ live }) {
    const text = gettext("The narrator did not answer. This cost you no message.");
    warn(text, live, () => act({ kind: "retry" }));
  },
  draft({ text, data, live }) {
    talk.dropReply();
    if (text) talk.idea(text);
    talk.clearWarning();
    board.open(data.slots);
    mood("writing");
    if (live) announce(gettext("Writing your case"));
  },
  progress({ data, text }) {
    board.pin(data, text);
  },
  setback({ data, live }) {
    board.close();
    draftLabel = gettext("Write it again");
    const text = data.left
      ? gettext("That draft did not work out. Your talk is kept, so you can try again.")
      : gettext("That draft did not work out either.");
    warn(text, live);
  },
};

socket.on("turn", (turn) => {
  delete room.dataset.fresh;
  onTurn[turn.kind]?.(turn);
});
socket.on("delta", ({ text }) => {
  talk.stream(text);
  mood("speaking");
});
socket.on("discard", () => talk.discard());
socket.on("hello", () => talk.discard());

socket.on("state", ({ status, requests: [request] }) => {
  forms = Object.fromEntries((request?.forms ?? []).map((form) => [form.kind, form.fields]));
  const { left = 0, messages = 0 } = request?.info ?? {};
  $("#say").hidden = !left;
  $("#send").setAttribute("aria-disabled", !forms.say);
  $("#draft").hidden = !forms.draft;
  for (const chip of $$("#themes .chip")) chip.disabled = !forms.say;
  talk.offerRetry(Boolean(forms.retry));
  labelDraftButton();
  const pips = Array.from({ length: messages }, (_, n) => h("i", { class: n < left && "lit" }));
  const count = ngettext("%(left)s message left", "%(left)s messages left", left);
  $("#allowance .pips").replaceChildren(...pips);
  $("#allowance .label").textContent = request ? format(count, { left }) : "";
  if (status !== "playing" && !isOver) finish();
});

async function finish() {
  isOver = true;
  if ($("#outcome").hidden) await pause(LOOK_AT_THE_CARDS_MS).then(showOutcome);
  talk.dropReply();
  board.close();
  mood("idle");
  // After the scroller has followed the new text to its end.
  await pause(50);
  $("#outcome").scrollIntoView();
  $("#outcome").focus({ preventScroll: true });
}

function labelDraftButton() {
  $("#draft").textContent = idea.text && forms.draft?.text ? gettext("Write the case") : draftLabel;
}

socket.on("error", ({ message }) => ($("#problem").textContent = message));
socket.on("ack", ({ action }) => {
  $("#problem").textContent = "";
  idea.sent(action?.text);
});

$("#idea").addEventListener("input", labelDraftButton);
$("#say").addEventListener("submit", (event) => {
  event.preventDefault();
  if (idea.text) act({ kind: "say", text: idea.text });
});
$("#draft").addEventListener("click", () => {
  voice.hush();
  // An idea that is typed but not sent still belongs in the case.
  act({ kind: "draft", text: forms.draft?.text ? idea.text : "" });
});
for (const chip of $$("#themes .chip")) {
  chip.addEventListener("click", () => act({ kind: "say", text: chip.textContent }));
}
showConnection(socket, $("#connection"));
fitViewport();
socket.connect();
