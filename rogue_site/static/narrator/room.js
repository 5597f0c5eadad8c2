import { Composer } from "../js/composer.js";
import { $, $$, announce, followEnd, format, h, pause } from "../js/dom.js";
import { Board } from "./board.js";
import { showOutcome } from "./outcome.js";
import { Talk } from "./talk.js";

const LOOK_AT_THE_CARDS_MS = 900;

export default function mount(room, table) {
  const talk = new Talk(table.language);
  const board = new Board(table.language);
  const idea = new Composer(table, { form: $("#say"), kind: "say", onChange: labelDraftButton });
  const toEnd = $("#outcome").hidden ? followEnd($("#scroller"), $("#pages")) : () => {};
  let forms = {};
  let key;
  let isOver = false;
  let draftLabel = gettext("Surprise me");

  const mood = (state) => ($(".typewriter").dataset.state = state);

  function act(action) {
    if (forms[action.kind]) table.act(action, key);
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

  table.on("turn", (turn) => {
    delete room.dataset.fresh;
    onTurn[turn.kind]?.(turn);
  });
  table.on("delta", ({ text }) => {
    talk.stream(text);
    mood("speaking");
  });
  table.on("discard", () => talk.discard());
  table.on("ack", toEnd);

  table.on("state", ({ status, requests: [request] }) => {
    forms = Object.fromEntries((request?.forms ?? []).map((form) => [form.kind, form.fields]));
    key = request?.key;
    const { left = 0, messages = 0 } = request?.info ?? {};
    $("#say").hidden = !left;
    $("#draft").hidden = !forms.draft;
    for (const chip of $$("#themes .chip")) chip.disabled = !forms.say;
    talk.offerRetry(Boolean(forms.retry));
    idea.offer(forms.say ? request : null);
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

  $("#draft").addEventListener("click", () => {
    table.voice.hush();
    // An idea that is typed but not sent still belongs in the case.
    act({ kind: "draft", text: forms.draft?.text ? idea.text : "" });
  });
  for (const chip of $$("#themes .chip")) {
    chip.addEventListener("click", () => act({ kind: "say", text: chip.textContent }));
  }
}
