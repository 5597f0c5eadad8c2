import { copyOnClick } from "./clipboard.js";
import { h } from "./dom.js";

/** Have a button copy `link()`, and warn its owner if the link would not open for anyone else. */
export function shareOnClick(button, link) {
  copyOnClick(button, link);
  const warning = h("p", { class: "notice error", role: "alert" });
  button?.addEventListener("click", async () => {
    // Without cookies, the site answers as it will answer the friend.
    const asStranger = await fetch(link(), { method: "HEAD", credentials: "omit" }).catch(() => null);
    if (asStranger?.status !== 404) return warning.remove();
    warning.textContent = gettext(
      "Others cannot open this link: it is private, is waiting for a moderator, or has been taken down.",
    );
    button.parentElement.after(warning);
  });
}
