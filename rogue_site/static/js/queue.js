import { $, format } from "./dom.js";

const FIRST_ASK_MS = 3000;
const LONGEST_WAIT_MS = 15_000;
// The server repeats a place every second, so an older one is over.
const PLACE_STANDS_MS = 3000;

/**
 * Say why a game is waiting, by calling `show(text)`.
 *
 * The socket gives the place in line of a reply that this viewer may watch. Of any other reply it
 * says nothing, which would betray a model; so when the game goes quiet, the page asks how the
 * site is doing, and the answer does not depend on whose turn it is.
 */
export function explainWaiting(socket, show) {
  const url = $("#service")?.dataset.url;
  const places = new Map();
  let site = {};
  let isWaiting = false;
  let isOverdue = false;
  let timer, expiry;

  function render() {
    const place = Math.min(...places.values());
    if (site.held) show(site.message);
    else if (site.slow && !site.line && isOverdue) show(gettext("This site’s model runs on an ordinary processor. A reply can take a minute or more, and the first is the slowest."));
    else if (places.size) show(format(gettext("The model is busy. Your place in line: %(place)s."), { place }));
    else if (site.line) show(format(gettext("The model is busy. Replies for other games in line: %(count)s."), { count: site.line }));
    else show("");
  }

  async function ask(wait) {
    const asked = timer;
    const response = await fetch(url).catch(() => null);
    const answer = response?.ok ? await response.json().catch(() => site) : site;
    if (timer !== asked) return;
    site = answer;
    isOverdue = wait > FIRST_ASK_MS;
    render();
    askIn(Math.min(2 * wait, LONGEST_WAIT_MS));
  }

  function askIn(wait) {
    clearTimeout(timer);
    timer = url && (isWaiting || site.held === "paused") ? setTimeout(ask, wait, wait) : null;
  }

  function movedOn() {
    if (site.held !== "paused") site = {};
    render();
    askIn(FIRST_ASK_MS);
  }

  socket.on("state", ({ status, requests }) => {
    isWaiting = status === "playing" && requests.every((request) => request.optional);
    movedOn();
  });
  socket.on("delta", () => {
    site = {};
    movedOn();
  });
  // The bar says why the game waits, so "a minute or more" would only repeat it.
  socket.on("reading", () => {
    isOverdue = false;
    if (!site.held) movedOn();
  });
  socket.on("queue", ({ seat, place }) => {
    if (place) places.set(seat, place);
    else places.delete(seat);
    clearTimeout(expiry);
    expiry = setTimeout(() => {
      places.clear();
      render();
    }, PLACE_STANDS_MS);
    render();
  });

  // A game's page fills the screen, and has a place of its own for this.
  const banner = $("#service-notice");
  if (banner) {
    site = { held: "paused", message: banner.textContent.trim() };
    banner.remove();
    movedOn();
  }
}
