const RETRY_MS = 2000;

/** Talks to the desk's items. Answers go one at a time, in order, and again until they arrive. */
export function connect({ onSaving, onTrouble }) {
  const waiting = [];

  async function request(query, options) {
    for (;;) {
      const reply = await fetch(`items/${query}`, options).catch(() => null);
      const body = await reply?.json().catch(() => null);
      if (body) {
        onTrouble(body.error ?? "");
        return body;
      }
      onTrouble(
        reply?.redirected || [403, 404].includes(reply?.status)
          ? "You are signed out, or no longer have access. Sign in in another tab: this page keeps your answers until then."
          : "The site cannot be reached. Keep this page open: it keeps your answers, and is trying again.",
      );
      await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
      if (options) options.headers["X-CSRFToken"] = token();
    }
  }

  // Signing in again changes the cookie.
  const token = () => document.cookie.match(/(?:^|; )csrftoken=([^;]+)/)?.[1] ?? document.body.dataset.csrf;

  async function drain() {
    onSaving(true);
    while (waiting.length) {
      const body = new URLSearchParams(waiting[0]);
      await request("", { method: "POST", body, headers: { "X-CSRFToken": token() } });
      waiting.shift();
    }
    onSaving(false);
  }

  addEventListener("beforeunload", (event) => waiting.length && event.preventDefault());
  return {
    cards: (ids) => request(`?${new URLSearchParams(ids.map((id) => ["id", id]))}`),
    send: (answer) => waiting.push(answer) === 1 && drain(),
  };
}
