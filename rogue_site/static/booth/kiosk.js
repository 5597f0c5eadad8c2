import { $, $$, pause } from "../js/dom.js";

const COUNTDOWN_MS = 15_000;
const TICK_MS = 250;
const ASK_MS = 2000;
const DEADLINE_MS = 10_000;
// A reply being written or spoken, or the visitor's own voice being taken down.
const LIVELY = '.streaming:not(:empty), .machine[data-state="speaking"], [data-listening]';

const parts = $("#kiosk");
const { home, busyUrl, resetUrl, visit, idleSeconds } = parts.dataset;
document.body.prepend(parts.content);
const dialog = $("#kiosk-leaving");
const isAtRest = "untouched" in parts.dataset && location.pathname === home;
let isConnected = true;
let isResetting = false;

// Shared by the browser's tabs, so that one left in the background does not time the visitor out.
const stir = () => localStorage.setItem("stirred", Date.now());
const idleLeft = () => Number(localStorage.getItem("stirred")) + idleSeconds * 1000 - Date.now();

function tick() {
  if (isAtRest || isResetting) return;
  // A reply cut off by a lost connection would look lively for ever.
  if (isConnected && $(LIVELY)) stir();
  const left = idleLeft();
  if (left > COUNTDOWN_MS) return dialog.close();
  if (left <= 0) return reset({ isIdle: true });
  $("#kiosk-seconds-left").textContent = Math.ceil(left / 1000);
  dialog.style.setProperty("--left", left / COUNTDOWN_MS);
  if (!dialog.open) dialog.showModal();
}

async function reset({ isIdle }) {
  isResetting = true;
  const body = new URLSearchParams({ visit, csrfmiddlewaretoken: $("input", dialog).value });
  if (isIdle) body.set("idle", "");
  else $("#one-moment").hidden = false;
  for (;;) {
    const response = await send(resetUrl, { method: "POST", body });
    if (response?.status === 200 && !response.redirected) break;
    // Even with the site out of reach, nothing of theirs stays on the screen.
    sessionStorage.clear();
    $("#one-moment").hidden = false;
    body.delete("idle");
    if (response && response.status < 500) return location.replace(home);
    await pause(ASK_MS);
  }
  isResetting = false;
  stay();
}

function stay() {
  stir();
  dialog.close();
}

const send = (url, options) => fetch(url, { ...options, signal: AbortSignal.timeout(DEADLINE_MS) }).catch(() => null);

async function watchForAnswers() {
  for (;;) {
    await pause(ASK_MS);
    if (isAtRest || isResetting) continue;
    const response = await send(busyUrl);
    isConnected = Boolean(response?.ok);
    // The operator has deleted this kiosk.
    if (response?.redirected) return location.reload();
    if ((await response?.json().catch(() => null))?.busy) stir();
  }
}

for (const type of ["pointerdown", "click", "keydown", "input", "wheel", "touchmove"]) {
  addEventListener(type, () => dialog.open || stir(), { capture: true, passive: true });
}
for (const leave of $$("#next-player, #kiosk-leave-now")) leave.addEventListener("click", () => reset({ isIdle: false }));
// A stray touch may be the next visitor's, so only the button keeps this one.
$("#kiosk-stay").addEventListener("click", stay);
dialog.addEventListener("cancel", stay);
for (const type of ["copy", "cut"]) addEventListener(type, (event) => event.preventDefault());
for (const form of $$("form")) form.setAttribute("autocomplete", "off");

// A browser that was closed in mid-visit opens with its old time, and so resets at once.
if (!localStorage.getItem("stirred")) stir();
tick();
setInterval(tick, TICK_MS);
watchForAnswers();
