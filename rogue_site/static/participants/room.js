import { $, pause } from "../js/dom.js";
import { asClock } from "../table/countdown.js";

const REPORT_MS = 2000;
const PATIENCE_MS = 8000;

const form = $("#room");
const limit = Number(form.dataset.minutes) * 60;
// The server ignores a late report from a page that has said that it is closed.
const page = Math.random().toString(36).slice(2);
let end = Date.now() + Number(form.dataset.seconds) * 1000;

function report(extra = {}) {
  const token = form.csrfmiddlewaretoken.value;
  const body = new URLSearchParams({ csrfmiddlewaretoken: token, page, ...extra });
  const signal = AbortSignal.timeout(PATIENCE_MS);
  return fetch(form.dataset.presence, { method: "POST", body, keepalive: true, signal });
}

function draw() {
  const seconds = Math.max(0, (end - Date.now()) / 1000);
  $("#wait-clock").textContent = asClock(Math.ceil(seconds));
  $("#wait-bar").value = 1 - seconds / limit;
}

// The entry link leads to whatever is next for this person.
const goOn = () => location.replace(location.pathname + location.search);

addEventListener("pagehide", () => report({ leaving: 1 }).catch(() => null));
addEventListener("pageshow", ({ persisted }) => persisted && goOn());
draw();
setInterval(draw, 250);

while (true) {
  const response = await report().catch(() => null);
  const room = await response?.json().catch(() => null);
  if (room?.seconds_left === null || [403, 404].includes(response?.status)) break;
  const problem = room ? (room.refusal ?? "") : gettext("Connection lost. Trying again.");
  if ($("#problem").textContent !== problem) $("#problem").textContent = problem;
  if (room?.seconds_left) end = Date.now() + room.seconds_left * 1000;
  await pause(REPORT_MS);
}
goOn();
