// A double click would send a form twice, and so start two games.

// After this long the first may have been lost, or have been a download.
const PATIENCE_MS = 10_000;

let sent = null;

addEventListener("submit", (event) => {
  if (event.defaultPrevented || event.target.method !== "post") return;
  const source = event.submitter ?? event.target;
  if (sent?.source === source && Date.now() - sent.at < PATIENCE_MS) event.preventDefault();
  else sent = { source, at: Date.now() };
});

// The Back button can bring the page back as it was left.
addEventListener("pageshow", () => (sent = null));
