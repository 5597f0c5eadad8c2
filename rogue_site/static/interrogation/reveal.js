import { copyOnClick } from "../js/clipboard.js";
import { $, announce, fetchPage } from "../js/dom.js";
import { GameSocket } from "../js/socket.js";

copyOnClick($("#copy"), () => $("#replay-link").value);

async function showJudgement() {
  const findings = $("#findings", await fetchPage(location.pathname));
  if (!findings) return location.reload();
  $("#findings").replaceWith(findings);
  announce($("#findings h2").textContent);
}

const { awaitsJudge } = $("#findings").dataset;
if (awaitsJudge) {
  new GameSocket(awaitsJudge).on("turn", ({ kind }) => kind === "marks" && showJudgement()).connect();
}
