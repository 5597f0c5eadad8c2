import { shareOnClick } from "../js/share.js";
import { $, $$, announce, fetchPage, pause } from "../js/dom.js";
import { GameSocket } from "../js/socket.js";

shareOnClick($("#copy"), () => $("#replay-link").value);

const RETRY_MS = 3000;
const { awaits } = $("#findings").dataset;
let latest = 0;

/** Swap in what has changed. Live parts hold no controls, so focus and open folds are kept. */
function show(page) {
  const inView = $$(".outcome, summary, [data-live]:not(details:not([open]) *), .section > h2").find((part) => part.getBoundingClientRect().bottom > 0);
  const top = inView?.getBoundingClientRect().top;
  const heading = $("#finding h2").textContent;
  for (const part of $$("[data-live]")) {
    const fresh = page.getElementById(part.id);
    if (fresh && fresh.innerHTML !== part.innerHTML) part.replaceChildren(...fresh.childNodes);
  }
  if (inView) scrollBy(0, inView.getBoundingClientRect().top - top);
  if ($("#finding h2").textContent !== heading) announce($("#finding h2").textContent);
}

async function refresh() {
  const own = ++latest;
  const page = await fetchPage(location.href);
  const findings = $("#findings", page);
  if (own !== latest) return;
  if (findings) show(page);
  // A replay has no seat, and so no socket to tell it when to look again.
  if (!findings || (!awaits && "awaits" in findings.dataset)) {
    await pause(RETRY_MS);
    if (own === latest) refresh();
  }
}

if (awaits) {
  new GameSocket(awaits)
    .on("turn", ({ kind }) => (kind === "marks" || kind === "belief") && refresh())
    .on("state", ({ status }) => status !== "playing" && refresh())
    .connect();
} else if (awaits === "") {
  refresh();
}
