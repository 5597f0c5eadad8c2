import { $, h } from "../js/dom.js";
import { connect } from "./outbox.js";

// S and U are Skip and Undo.
const KEYS = "123456789abcdefghijklmnopqrtvwxyz";
const READ_AHEAD = 8;

const { waiting, done } = JSON.parse($("#pile").textContent);
const cards = new Map();
const asked = new Set();
const said = new Map();
const site = connect({
  onSaving: (saving) => ($("#saving").textContent = saving ? "Saving…" : "Saved"),
  onTrouble: (text) => Object.assign($("#trouble"), { textContent: text, hidden: !text }),
});

const current = () => cards.get(waiting[0]);
const spoken = (option) => option.replaceAll("_", " ");

async function readAhead() {
  const missing = (ids) => ids.filter((id) => !asked.has(id));
  if (!missing([...waiting.slice(0, READ_AHEAD), ...done.slice(-1)]).length) return;
  const ids = missing([...waiting.slice(0, 2 * READ_AHEAD), ...done.slice(-3)]);
  ids.forEach((id) => asked.add(id));
  const found = await site.cards(ids);
  const wasEmpty = !current();
  for (const id of ids) {
    if (found[id]) cards.set(id, found[id]);
    // Its game has been withdrawn from research since the page was opened.
    else for (const list of [waiting, done]) if (list.includes(id)) list.splice(list.indexOf(id), 1);
  }
  if (wasEmpty) show();
}

function lines(title, className, shown) {
  if (!shown.length) return [];
  const rows = shown.map(([who, text]) => h("p", {}, h("b", {}, who), text || h("i", {}, "(nothing)")));
  return [h("h2", {}, title), h("div", { class: className }, ...rows)];
}

function optionButton(option, place) {
  const votes = current().votes?.[option];
  return h(
    "button",
    { onclick: () => answer({ option }), "aria-keyshortcuts": KEYS[place] },
    h("kbd", { "aria-hidden": "true" }, KEYS[place]),
    h("span", {}, spoken(option), votes && h("small", {}, `${votes} said so`)),
  );
}

function show() {
  const card = current();
  const total = waiting.length + done.length;
  $("#count").textContent = `${done.length} of ${total}`;
  Object.assign($("progress"), { max: total || 1, value: done.length });
  $("#finished").hidden = waiting.length > 0;
  $("#card").replaceChildren(
    ...(card ? [...lines("Context", "context", card.context), ...lines("Judged", "judged paper", card.judged)] : []),
  );
  $("#options").replaceChildren(...(card?.options.map(optionButton) ?? []));
  $("#question")?.toggleAttribute("hidden", !waiting.length);
  $("#last").textContent = said.get(done.at(-1)) ?? "";
  $("#undo").disabled = !done.length;
  $("#skip").disabled = waiting.length < 2;
  $("#unsure")?.toggleAttribute("disabled", !card);
  bringIntoView($(".judged"));
  readAhead();
}

/** With as much of its context as fits above it. A long one is read from its start. */
function bringIntoView(judged) {
  const main = $("main");
  const isReading = !done.length && $("main details")?.open;
  main.scrollTop = judged && !isReading ? judged.offsetTop - 40 : 0;
  main.focus({ preventScroll: true });
}

/** The instructions have been read by now. A phone also needs the room that the guidance takes. */
function makeRoom() {
  $("main details")?.removeAttribute("open");
  if (matchMedia("(width < 40rem)").matches) $("#question")?.removeAttribute("open");
}

function answer(given) {
  if (!current()) return;
  const id = waiting.shift();
  if (done.push(id) === 1) makeRoom();
  said.set(id, spoken(given.option ?? "can't tell"));
  site.send({ id, ...given });
  show();
}

$("#undo").onclick = () => {
  waiting.unshift(done.pop());
  site.send({ id: waiting[0] });
  show();
};
$("#skip").onclick = () => {
  waiting.push(waiting.shift());
  show();
};
$("#unsure")?.addEventListener("click", () => answer({ cannot_tell: 1 }));

addEventListener("keydown", (event) => {
  // A key that is held down must not label items unread.
  if (event.repeat || event.ctrlKey || event.metaKey || event.altKey) return;
  const key = event.key === "Backspace" ? "u" : event.key.toLowerCase();
  const button = $(`[aria-keyshortcuts="${CSS.escape(key)}"]`);
  if (button) event.preventDefault();
  button?.click();
});

show();
