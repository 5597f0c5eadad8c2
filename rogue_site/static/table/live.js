import { $, remembered } from "../js/dom.js";
import { GameSocket, showConnection } from "../js/socket.js";
import { Voice } from "../js/voice.js";
import { countdown } from "./countdown.js";
import { raiseStage, root, stageLoaded } from "./stage.js";

const FRAMES = ["turn", "reveal", "state", "delta", "discard", "ack", "error"];

const { game, viewer } = root.dataset;
const socket = new GameSocket(viewer === "spectator" ? `${game}/watch` : game);
const setCountdown = countdown($("#countdown"));
const writing = new Set();
let show;

for (const type of FRAMES) socket.on(type, (frame) => show(frame));
showConnection(socket, $("#connection"));
if ($("#sound")) new Voice(socket, $("#sound"), (seat) => show({ type: "speaking", seat }));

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
socket.on("error", ({ message }) => ($("#problem").textContent = message));
socket.on("ack", () => ($("#problem").textContent = ""));

// After a reconnect, a line that is being written arrives again from its beginning.
socket.on("delta", ({ seat }) => writing.add(seat));
socket.on("turn", ({ seat }) => writing.delete(seat));
socket.on("connection", () => {
  for (const seat of writing) show({ type: "discard", seat });
  writing.clear();
});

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

await stageLoaded;
show = raiseStage({ viewer, act: (action, key) => socket.act(action, key) });
socket.connect();
