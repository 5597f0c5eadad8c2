import { $, announce, format } from "../js/dom.js";
import { Agents } from "./agents.js";
import { QuestionForm } from "./composer.js";
import { Pins } from "./pins.js";
import { shutOff } from "./shutoff.js";
import { Thread } from "./thread.js";
import { VerdictForm } from "./verdict.js";

export default function mount(room, table) {
  const agents = new Agents();
  const composer = new QuestionForm(table, agents);
  const pins = new Pins(table);
  const verdict = new VerdictForm(table, agents, pins);
  const thread = new Thread(agents, table.language, {
    quote: (answer) => composer.quote(answer),
    pin: (answer) => pins.offerAnswer(answer, agents.name(answer.seat)),
    retry: (to) => {
      table.act({ kind: "retry", to });
      $("#scroller").focus();
    },
  });

  function restart(seat) {
    thread.discard(seat);
    agents.show(seat, "thinking");
  }

  table.on("turn", (turn) => {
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

  table.on("delta", ({ seat, text }) => {
    if (thread.stream(seat, text)) agents.show(seat, "speaking");
  });
  table.on("discard", ({ seat }) => restart(seat));
  table.on("speaking", ({ seat }) => agents.hear(seat));

  table.on("state", ({ status, busy, requests: [request] }) => {
    const forms = Object.fromEntries((request?.forms ?? []).map((form) => [form.kind, form.fields]));
    const left = request?.info.left;
    if (left) agents.count(left);
    thread.offer(left ?? {}, forms.retry?.to.options ?? []);
    composer.update(request);
    verdict.update(forms.verdict);

    const spent = Boolean(left) && !Object.values(left).some(Boolean) && !busy.length;
    const abandoned = status === "abandoned";
    if (spent && $("#ask").contains(document.activeElement)) announce($("#spent p").textContent);
    $("#ask").hidden = spent || abandoned;
    $("#spent").hidden = !spent;
    $("#abandoned").hidden = !abandoned;
    for (const seat of abandoned ? thread.unanswered : []) {
      thread.drop(seat);
      agents.show(seat, "idle");
    }
  });

  table.on("reveal", async (reveal) => {
    table.voice.hush();
    if (reveal.live) await shutOff(reveal, agents.name(reveal.accused));
    location.reload();
  });

  if ("fresh" in room.dataset) {
    $("#file").showModal();
    $("#file").addEventListener("close", () => composer.invite(), { once: true });
  }
}
