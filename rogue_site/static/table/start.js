import { $, fetchPage } from "../js/dom.js";

const form = $("#start");
let asking;

// The rules are written by the server from the real settings, so ask again when they change.
form?.addEventListener("change", async () => {
  const options = new URLSearchParams(new FormData(form));
  options.delete("csrfmiddlewaretoken");
  asking?.abort();
  asking = new AbortController();
  const page = await fetchPage(`?${options}`, { signal: asking.signal });
  if (!$("#rules", page)) return;
  for (const part of ["#rules", "#problems"]) $(part).replaceChildren(...$(part, page).childNodes);
});

// The browser cannot point at a wrong value that is folded away.
form?.addEventListener("invalid", () => ($("#options").open = true), { capture: true });
