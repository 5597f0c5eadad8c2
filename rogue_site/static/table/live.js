import { $, remembered } from "../js/dom.js";
import { socket } from "../js/shell.js";
import { countdown } from "./countdown.js";

const setCountdown = countdown($("#countdown"));

socket.on("state", ({ status, replaced, requests }) => {
  $("#replaced").hidden = !replaced;
  $("#abandoned").hidden = status !== "abandoned";
  if (status !== "playing") $("#ask-leave")?.remove();
  const deadlines = requests.map((request) => request.seconds_left).filter(Number.isInteger);
  setCountdown(deadlines.length ? Math.min(...deadlines) : null);
});
socket.on("reveal", () => {
  $("#afterwards").hidden = false;
  $("#live-tag")?.remove();
});

function noteResult({ result }) {
  if (!result) return;
  $("#leaving-settled b").textContent = result.headline;
  $("#leaving-settled").hidden = false;
  $("#leaving-unsettled").hidden = true;
}
socket.on("state", noteResult).on("reveal", noteResult);

$("#leave").addEventListener("click", ({ target }) => {
  socket.on("state", ({ status, replaced }) => {
    if (replaced || status !== "playing") location.assign(target.dataset.then);
  });
  const leave = () => socket.send({ type: "leave" });
  // The line may be down just now.
  socket.on("hello", leave);
  leave();
});

const warned = remembered("small-model");
if (warned.get()) $("#small-model")?.remove();
$("#small-model button")?.addEventListener("click", () => {
  warned.set(true);
  $("#small-model").remove();
});
