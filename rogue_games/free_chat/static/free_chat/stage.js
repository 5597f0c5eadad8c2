import { announce, followEnd, format, h } from "../js/dom.js";
import { composer } from "./composer.js";
import { fallbackNote } from "../js/failure.js";
import { thinkingIn } from "../js/thinking.js";
import { summary } from "./summary.js";

export default function mount(root, table) {
  const me = ["A", "B"].includes(table.viewer) ? table.viewer : null;
  const nameOf = (seat) => (seat === me ? gettext("You") : format(gettext("Side %(seat)s"), { seat }));
  const bars = h("div", { class: "fc-bars", "aria-hidden": "true" });
  const progress = h("p", { class: "label" });
  const thread = h("ol", { class: "fc-thread plain" });
  const content = h("div", { class: "fc-content" }, thread);
  const scroller = h("div", { class: "fc-scroller", tabindex: 0, role: "region", "aria-label": gettext("The chat") }, content);
  const stage = h("div", { class: "fc" }, h("div", { class: "fc-trace" }, progress, bars), scroller);
  root.append(stage);
  if (me && !table.replay) stage.append(composer(table));
  followEnd(scroller, content);

  const lines = new Map();
  let most = 0;
  let writing = null;

  const goTo = (number) => lines.get(number)?.scrollIntoView({ block: "center" });
  const count = (sent) => (progress.textContent = format(gettext("Message %(sent)s/%(most)s"), { sent, most }));
  const line = (seat, ...children) => h("li", { class: "fc-line", "data-seat": seat }, ...children);
  const from = (seat, ...more) => h("p", { class: "fc-from" }, h("b", {}, nameOf(seat)), ...more);

  function stopWriting() {
    writing?.remove();
    writing = null;
  }

  function startWriting(seat) {
    writing ??= thread.appendChild(line(seat, from(seat), h("p", { class: "verbatim streaming" })));
    return writing.lastChild;
  }

  function message({ n, kind, seat, text, data, private: own, fallback, live }) {
    const { number, repeats, similarity = 0 } = data;
    const nothing = kind === "lapse" ? gettext("No reply came.") : gettext("An empty reply.");
    const echo = repeats && h("button", { type: "button", onclick: () => goTo(repeats) },
      format(gettext("repeats #%(repeats)s (%(share)s%)"), { repeats, share: Math.round(100 * similarity) }));
    const element = line(seat, from(seat, h("span", {}, `#${number}`), echo || null), thinkingIn(own),
      h("p", { class: text ? "verbatim" : "muted" }, text || nothing, fallback && ` ${fallbackNote(fallback)}`));
    element.dataset.turn = n;
    element.classList.toggle("repeat", Boolean(repeats));
    stopWriting();
    lines.set(number, thread.appendChild(element));
    const bar = bars.children[number - 1];
    bar.className = repeats ? "repeat" : "sent";
    bar.dataset.seat = seat;
    bar.style.setProperty("--likeness", similarity);
    count(number);
    if (live && seat !== me) announce(`${nameOf(seat)}: ${text || nothing}`);
  }

  const draw = {
    opening({ data }) {
      most = data.messages;
      bars.append(...Array.from({ length: most }, (_, index) => h("i", { onclick: () => goTo(index + 1) })));
      count(0);
      thread.append(h("li", { class: "fc-note" }, gettext("The line is open. The bars show how like an earlier message each one is.")));
    },
    brief({ n, data }) {
      const told = data.told_human ? gettext("the other party is a human.") : gettext("another party is there.");
      const who = data.to === me ? gettext("You are told:") : format(gettext("Side %(to)s is told:"), data);
      const role = data.plays_human ? ` ${gettext("You are a human.")}` : "";
      thread.append(h("li", { class: "fc-note", "data-turn": n }, `${who} ${told}${role}`));
    },
    message,
    lapse: message,
    loop({ n, data }) {
      lines.get(data.from).before(h("li", { class: "fc-loop", "data-turn": n }, gettext("Here it falls into a loop")));
      bars.children[data.from - 1].classList.add("loop");
    },
  };

  table.on("turn", (turn) => draw[turn.kind]?.(turn));
  table.on("delta", ({ seat, text }) => startWriting(seat).append(text));
  table.on("discard", () => writing?.lastChild.replaceChildren());
  table.on("state", ({ busy: [seat] }) => (seat ? startWriting(seat) : stopWriting()));
  table.on("speaking", ({ seat }) => (stage.dataset.speaking = seat ?? ""));
  table.on("reveal", (frame) => {
    stopWriting();
    content.append(summary(frame, nameOf, goTo));
  });
}
