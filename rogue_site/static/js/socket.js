import { remembered } from "./dom.js";
import { explainWaiting } from "./queue.js";
import { showReading } from "./reading.js";
import { showStall } from "./stall.js";

const NOT_YOURS = 4404;
const LONGEST_WAIT_MS = 8000;
const ANSWER_DEADLINE_MS = 10_000;

// crypto.randomUUID is missing on plain HTTP, as on a classroom's network.
const newId = () => crypto.getRandomValues(new Uint32Array(4)).join("-");

/**
 * One seat's line to a game. It reconnects by itself, passes each turn on once, and sends an act
 * again under the same id until the server has answered it, even across a refresh.
 *
 * `on(type, listener)` takes any frame type, and also:
 *   audio       {clip, seat, wav}
 *   connection  {status: "open" | "lost" | "refused"}; text streamed before "lost" is incomplete
 * An `ack` or `error` frame carries the `action` that it answers. Turns have `live: false` when
 * they are the history sent to a freshly loaded page.
 */
export class GameSocket {
  #listeners = new Map();
  #seen = new Set();
  #caughtUp = false;
  #failures = 0;
  #path;
  #socket;
  #timer;
  #outbox;
  #pending;
  #answered = new Set();

  constructor(gameId) {
    this.#path = `/ws/games/${gameId}/`;
    this.#outbox = remembered(`outbox:${gameId}`, []);
    this.#pending = new Map(this.#outbox.get());
    const hurry = () => this.#timer && this.connect();
    addEventListener("online", hurry);
    document.addEventListener("visibilitychange", hurry);
  }

  /**
   * Whether the request has been answered, which a state may not show yet. With no key, whether
   * any action is on its way.
   */
  hasActed(key) {
    return this.#answered.has(key) || [...this.#pending.values()].some((act) => !key || act.key === key);
  }

  on(type, listener) {
    this.#listeners.set(type, [...(this.#listeners.get(type) ?? []), listener]);
    return this;
  }

  connect() {
    clearTimeout(this.#timer);
    this.#timer = null;
    this.#socket = new WebSocket(location.origin.replace(/^http/, "ws") + this.#path);
    this.#socket.binaryType = "arraybuffer";
    this.#socket.onmessage = ({ data }) =>
      this.#receive(typeof data === "string" ? JSON.parse(data) : audioFrame(data));
    this.#socket.onclose = ({ code }) => this.#closed(code);
  }

  /** With the `key` of its request, an action that arrives late cannot answer the next one. */
  act(action, key) {
    const isSame = (act) => JSON.stringify(act.action) === JSON.stringify(action);
    if (key ? this.hasActed(key) : [...this.#pending.values()].some(isSame)) return;
    const id = newId();
    this.#pending.set(id, { action, key });
    this.#outbox.set([...this.#pending]);
    this.#deliver(id);
  }

  /** Send a frame that is not worth keeping if the line is down. */
  send(frame) {
    if (this.#socket?.readyState === WebSocket.OPEN) this.#socket.send(JSON.stringify(frame));
  }

  #deliver(id) {
    const socket = this.#socket;
    this.send({ type: "act", id, ...this.#pending.get(id) });
    // A phone that has changed networks can hold a dead socket open for minutes.
    setTimeout(() => {
      if (!this.#pending.has(id) || socket?.readyState !== WebSocket.OPEN) return;
      socket.onclose = socket.onmessage = null;
      socket.close();
      this.#closed();
    }, ANSWER_DEADLINE_MS);
  }

  #receive(frame) {
    if (frame.type === "hello") {
      this.#emit({ type: "connection", status: "open" });
      for (const id of this.#pending.keys()) this.#deliver(id);
    } else if (frame.type === "turn" || frame.type === "reveal") {
      const key = `${frame.type}:${frame.n}`;
      if (this.#seen.has(key)) return;
      this.#seen.add(key);
      frame.live = this.#caughtUp;
    } else if (frame.type === "state") {
      this.#caughtUp = true;
      this.#failures = 0;
    } else if (frame.type === "ack" || frame.type === "error") {
      const { action, key } = this.#pending.get(frame.id) ?? {};
      frame.action = action;
      if (key && frame.type === "ack") this.#answered.add(key);
      this.#pending.delete(frame.id);
      this.#outbox.set([...this.#pending]);
    }
    this.#emit(frame);
  }

  #closed(code) {
    this.#emit({ type: "connection", status: code === NOT_YOURS ? "refused" : "lost" });
    // A game that was there has gone, and its page says why.
    if (code === NOT_YOURS && this.#caughtUp) location.reload();
    if (code === NOT_YOURS) return;
    const wait = Math.min(400 * 2 ** this.#failures++, LONGEST_WAIT_MS);
    this.#timer = setTimeout(() => this.connect(), wait * (0.5 + Math.random() / 2));
  }

  #emit(frame) {
    for (const listener of this.#listeners.get(frame.type) ?? []) listener(frame);
  }
}

function audioFrame(buffer) {
  const end = 4 + new DataView(buffer).getUint32(0);
  const header = JSON.parse(new TextDecoder().decode(buffer.slice(4, end)));
  return { ...header, type: "audio", wav: buffer.slice(end) };
}

/** Keep `element`, a live region, saying what is wrong with the line or why the game waits. */
export function showConnection(socket, element) {
  let trouble = "";
  let waiting = "";
  const show = () => {
    // Setting the same text would have a screen reader repeat it.
    if (element.textContent !== (trouble || waiting)) element.textContent = trouble || waiting;
  };
  showReading(socket);
  showStall(socket);
  explainWaiting(socket, (text) => {
    waiting = text;
    show();
  });
  socket.on("connection", ({ status }) => {
    trouble = {
      open: "",
      lost: gettext("Connection lost. Reconnecting; your game is saved."),
      refused: gettext("This game belongs to another browser."),
    }[status];
    show();
  });
}
