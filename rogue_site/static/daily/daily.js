import { copyOnClick } from "../js/clipboard.js";
import { $ } from "../js/dom.js";

copyOnClick($("#copy-result"), () => $("#daily-result").textContent);

// Counted from the server's figure, since this device's clock may be wrong.
const line = $(".next-case");
const midnight = Date.now() + line.dataset.secondsLeft * 1000;
const twoDigits = (number) => String(Math.floor(number)).padStart(2, "0");

const ticking = setInterval(() => {
  const seconds = Math.ceil((midnight - Date.now()) / 1000);
  if (seconds > 0) {
    $("[role=timer]", line).textContent =
      `${Math.floor(seconds / 3600)}:${twoDigits((seconds / 60) % 60)}:${twoDigits(seconds % 60)}`;
    return;
  }
  clearInterval(ticking);
  $(".waiting", line).hidden = true;
  $("a", line).hidden = false;
}, 500);
