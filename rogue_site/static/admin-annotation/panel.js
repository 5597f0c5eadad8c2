// Shows a game's annotations beside its turns, and sends new ones.
import { Editor } from "./editor.js";
import { action, element, entry } from "./entries.js";
import { highlight, spanIn } from "./spans.js";

const STATUS_MS = 6000;

const panel = document.getElementById("annotations");
const part = (selector) => panel.querySelector(selector);
const editor = part("dialog") && new Editor(part("dialog"), save);
const turns = new Map([...document.querySelectorAll("[data-turn]")].map(prepare));
let state = { annotations: [], codebooks: [] };
let statusTimer;

function prepare(row) {
  const position = Number(row.dataset.turn);
  const words = row.querySelector("[data-turn-text]");
  const list = element("ul", { className: "annotation-list" });
  const button = editor && action("Annotate", () => open(selected(position) ?? { position }), `Annotate turn ${position}`);
  button?.addEventListener("mousedown", (event) => event.preventDefault());
  row.append(element("div", { className: "annotation-strip" }, list, button));
  return [position, { words, list, button, text: words?.textContent ?? "" }];
}

async function request(fields) {
  const options = fields && {
    method: "POST",
    body: new URLSearchParams(fields),
    headers: { "X-CSRFToken": editor.fields.csrfmiddlewaretoken.value },
  };
  const response = await fetch(panel.dataset.url, options).catch(() => {
    throw new Error("The server could not be reached. Try again.");
  });
  const reply = await response.json().catch(() => {
    throw new Error(
      response.redirected || response.status === 403
        ? "You are signed out, or may not do this. Copy your note, then reload the page."
        : `The server answered with error ${response.status}. Try again.`,
    );
  });
  state = reply;
  render();
  if (reply.error) throw new Error(reply.error);
}

async function save(fields) {
  await request(fields);
  editor.dialog.close();
  getSelection().removeAllRanges();
  returnTo(editor.draft.position);
  say("Annotation saved.");
}

async function withdraw({ id, position }) {
  try {
    await request({ withdraw: id });
    say("Annotation withdrawn. It stays in the history.");
  } catch (error) {
    say(error.message);
  }
  returnTo(position);
}

function returnTo(position) {
  (turns.get(position)?.button ?? part("[data-annotate-game]")).focus({ preventScroll: true });
}

function say(words) {
  part("[role=status]").textContent = words;
  clearTimeout(statusTimer);
  statusTimer = setTimeout(() => (part("[role=status]").textContent = ""), STATUS_MS);
}

function open(draft) {
  editor.open(draft, turns.get(draft.position)?.text ?? "", state.codebooks);
}

function render() {
  const byId = new Map(state.annotations.map((each) => [each.id, each]));
  const replaced = new Set(state.annotations.map(({ replaces }) => replaces));
  const newest = state.annotations.filter(({ id, withdrawn }) => !(withdrawn && replaced.has(id)));
  const current = newest.filter(({ withdrawn }) => !withdrawn);
  const toggle = part("[data-show-withdrawn]");
  toggle.parentElement.hidden = newest.length === current.length;

  for (const list of document.querySelectorAll(".annotation-list")) list.replaceChildren();
  for (const annotation of toggle.checked ? newest : current) {
    const earlier = new Set();
    for (let old = annotation; (old = byId.get(old.replaces)) && !earlier.has(old); ) earlier.add(old);
    const { list = part("[data-of-game]"), text = "" } = turns.get(annotation.position) ?? {};
    const name = annotation.label ?? "note";
    const actions = [
      annotation.mayEdit && action("Edit", () => open(annotation), `Edit ${name}`),
      annotation.mayWithdraw && action("Withdraw", () => withdraw(annotation), `Withdraw ${name}`),
    ];
    list.append(entry(annotation, [...earlier], text, actions));
  }
  for (const [position, { words }] of turns) {
    if (words) highlight(words, current.filter((each) => each.position === position && each.end));
  }
  const byModels = current.filter(({ source }) => source === "model").length;
  part("[data-count]").textContent = current.length
    ? `${current.length - byModels} by people${byModels ? `, ${byModels} by models` : ""}, in the whole transcript`
    : "None yet";
}

/** The selected words, if they lie in one turn. */
function selected(only) {
  const selection = getSelection();
  if (selection.isCollapsed) return null;
  const found = [...turns].flatMap(([position, { words }]) => {
    const span = words && spanIn(words, selection.getRangeAt(0));
    return span ? [{ position, ...span }] : [];
  });
  return found.length === 1 && (only ?? found[0].position) === found[0].position ? found[0] : null;
}

function offerSelection() {
  const offer = part("[data-annotate-selection]");
  let span, timer;
  document.addEventListener("selectionchange", () => {
    const now = !editor.dialog.open && selected();
    clearTimeout(timer);
    if (now) [span, offer.hidden] = [now, false];
    // On a phone, the tap on the button ends the selection before it counts as a click.
    else timer = setTimeout(() => (offer.hidden = true), 300);
  });
  offer.addEventListener("mousedown", (event) => event.preventDefault());
  offer.onclick = () => open(span);
}

function onKey(event) {
  const typing = event.target.closest("input:not([type=checkbox]), textarea, select");
  if (event.key.toLowerCase() !== "a" || typing || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  const span = selected();
  if (!span && getSelection().toString().trim()) return say("Select words that were said in one turn.");
  const row = event.target.closest("[data-turn]");
  open(span ?? { position: row ? Number(row.dataset.turn) : null });
}

// A highlight leads to its annotation, and an annotation shows which words are its own.
document.addEventListener("click", ({ target }) => {
  const id = target.closest("mark.annotated")?.dataset.ids.split(" ").at(-1);
  if (id && getSelection().isCollapsed) document.getElementById(`annotation-${id}`).focus();
});
for (const type of ["pointerover", "focusin"]) {
  document.addEventListener(type, ({ target }) => {
    const id = target.closest?.(".annotation[id]")?.id.replace("annotation-", "");
    for (const mark of document.querySelectorAll("mark.annotated")) {
      mark.classList.toggle("pointed-at", mark.dataset.ids.includes(id));
    }
  });
}
part("[data-show-withdrawn]").onchange = render;

await request().catch((error) => (part("[data-count]").textContent = error.message));
if (editor) {
  offerSelection();
  document.addEventListener("keydown", onKey);
  part("[data-annotate-game]").onclick = () => open({ position: null });
}
panel.dataset.ready = "";
