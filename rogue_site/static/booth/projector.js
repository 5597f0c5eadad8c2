import { $, pause } from "../js/dom.js";

const REFRESH_MS = 3000;
const DEADLINE_MS = 30_000;

const boards = $("#boards");
const zone = Intl.DateTimeFormat().resolvedOptions().timeZone ?? "UTC";
let shown = null;

async function refresh() {
  const url = `${boards.dataset.url}?${new URLSearchParams({ zone })}`;
  const response = await fetch(url, { signal: AbortSignal.timeout(DEADLINE_MS) });
  if (!response.ok) throw new Error(response.statusText);
  const latest = await response.text();
  if (latest === shown) return;
  boards.classList.toggle("changed", shown !== null);
  boards.innerHTML = shown = latest;
}

async function refreshForever() {
  for (;;) {
    $("#stale").hidden = await refresh().then(() => true, () => false);
    await pause(REFRESH_MS);
  }
}

const stayAwake = () => navigator.wakeLock?.request().catch(() => {});
document.addEventListener("visibilitychange", stayAwake);
stayAwake();
refreshForever();
