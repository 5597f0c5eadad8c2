import { shareOnClick } from "../js/share.js";
import { $, fetchPage } from "../js/dom.js";

const offerLink = () => shareOnClick($("#copy"), () => $("#case-link").value);

/** Bring in the end of the talk, as the server now renders it. */
export async function showOutcome() {
  const outcome = $("#outcome", await fetchPage(location.pathname));
  if (!outcome) return location.reload();
  $("#outcome").replaceWith(outcome.cloneNode(true));
  offerLink();
}

offerLink();
