import { copyOnClick } from "../js/clipboard.js";
import { $ } from "../js/dom.js";

const offerLink = () => copyOnClick($("#copy"), () => $("#case-link").value);

/** Bring in the end of the talk, as the server now renders it. */
export async function showOutcome() {
  try {
    const response = await fetch(location.pathname);
    const page = new DOMParser().parseFromString(await response.text(), "text/html");
    $("#outcome").replaceWith(page.getElementById("outcome").cloneNode(true));
    offerLink();
  } catch {
    location.reload();
  }
}

offerLink();
