// What every live game's page runs on: its socket, notices and sound, around the game's own stage.
import { raiseStage, root, stageLoaded } from "../table/stage.js";
import { $ } from "./dom.js";
import { rescueFocus } from "./focus.js";
import { GameSocket, showConnection } from "./socket.js";
import { Voice } from "./voice.js";

const FRAMES = ["connection", "turn", "reveal", "state", "delta", "discard", "ack", "error"];
// These refusals stop being true when the game moves on.
const PASSING = ["out_of_turn", "too_early"];

const { game, viewer } = root.dataset;
export const socket = new GameSocket(viewer === "spectator" ? `${game}/watch` : game);
const voice = $("#sound") && new Voice(socket, $("#sound"), (seat) => show({ type: "speaking", seat }));
const writing = new Set();
let isProblemPassing = false;
let show;

function complain(message, { isPassing = false } = {}) {
  $("#problem").textContent = message;
  isProblemPassing = isPassing;
}

showConnection(socket, $("#connection"));
socket.on("error", ({ code, message }) => complain(message, { isPassing: PASSING.includes(code) }));
socket.on("ack", () => complain(""));
socket.on("state", () => isProblemPassing && complain(""));

// After a reconnect, a line that is being written arrives again from its beginning.
socket.on("delta", ({ seat }) => writing.add(seat));
for (const type of ["turn", "discard"]) socket.on(type, ({ seat }) => writing.delete(seat));
socket.on("connection", () => {
  for (const seat of writing) show({ type: "discard", seat });
  writing.clear();
});

for (const type of FRAMES) socket.on(type, (frame) => show(frame));
for (const type of ["turn", "state"]) socket.on(type, () => rescueFocus(root));

stageLoaded.then(() => {
  show = raiseStage({
    viewer,
    act: (action, key) => socket.act(action, key),
    hasActed: (key) => socket.hasActed(key),
    complain,
    voice,
  });
  socket.connect();
});
