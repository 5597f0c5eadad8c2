import { pause, remembered } from "./dom.js";

const PITCHES = [0.75, 1.2, 0.95, 1.4, 0.6, 1.1];

/**
 * Plays a game's speech in order, one speaker at a time, behind parts/sound_toggle.html.
 * `onSpeaker` is told the seat being heard, or null. While muted, the server is asked for nothing.
 */
export class Voice {
  #wanted = remembered("voice", false);
  #on = false;
  #isHeld = false;
  #hasSpoken = false;
  #queue = [];
  #stopPlaying = null;
  #context;
  #socket;
  #button;
  #onSpeaker;

  constructor(socket, button, onSpeaker = () => {}) {
    this.#socket = socket;
    this.#button = button;
    this.#onSpeaker = onSpeaker;
    socket.on("hello", ({ voice }) => {
      button.hidden = voice === "off" || (voice === "browser" && !window.speechSynthesis);
      if (this.#on) socket.send({ type: "voice", on: true });
    });
    socket.on("audio", (frame) => this.#enqueue(frame));
    socket.on("say", (frame) => this.#enqueue(frame));
    socket.on("discard", ({ seat }) => this.hush(seat));
    button.setAttribute("aria-pressed", this.#wanted.get());
    button.addEventListener("click", () => this.#turn(button.getAttribute("aria-pressed") !== "true"));
    // Browsers allow sound only after a gesture: after a refresh, and when iOS has interrupted it.
    for (const gesture of ["click", "keydown"]) {
      addEventListener(gesture, ({ target }) => {
        if (button.contains(target) || !this.#wanted.get()) return;
        if (this.#on) this.#unlock();
        else this.#turn(true);
      });
    }
    if (this.#wanted.get() && navigator.userActivation?.hasBeenActive) this.#turn(true);
    addEventListener("pagehide", () => this.hush());
  }

  /** Drop what one seat, or everyone, was going to say. */
  hush(seat) {
    const doomed = (frame) => seat === undefined || frame.seat === seat;
    for (const frame of this.#queue.filter(doomed)) frame.dropped = true;
    if (this.#queue[0]?.dropped) this.#stopPlaying?.();
  }

  /** While the microphone is open, nothing is said into it. */
  hold(isHeld) {
    this.#isHeld = isHeld;
    if (isHeld) this.hush();
    this.#setAudioSession();
  }

  #turn(on) {
    this.#on = on;
    this.#wanted.set(on);
    this.#button.setAttribute("aria-pressed", on);
    this.#socket.send({ type: "voice", on });
    this.#setAudioSession();
    if (on) this.#unlock();
    else this.hush();
  }

  /** An iPhone's silent switch mutes all but "playback", under which Safari refuses the microphone. */
  #setAudioSession() {
    const playing = this.#on ? "playback" : "auto";
    if (navigator.audioSession) navigator.audioSession.type = this.#isHeld ? "play-and-record" : playing;
  }

  #unlock() {
    this.#context ??= new AudioContext();
    this.#context.resume();
    // iOS drops all speech until some has been asked for within a gesture.
    if (this.#hasSpoken || navigator.userActivation?.isActive === false) return;
    this.#hasSpoken = true;
    window.speechSynthesis?.speak(new SpeechSynthesisUtterance(""));
  }

  async #enqueue(arrival) {
    if (this.#queue.push({ ...arrival, dropped: !this.#on || this.#isHeld }) > 1) return;
    while (this.#queue.length) {
      const [frame] = this.#queue;
      if (!frame.dropped) {
        this.#onSpeaker(frame.seat);
        // The words are on screen, so a clip that cannot be played is skipped.
        await (frame.wav ? this.#play(frame) : this.#say(frame)).catch(() => {});
      }
      if (frame.wav) this.#socket.send({ type: "played", clip: frame.clip });
      this.#stopPlaying = null;
      this.#queue.shift();
    }
    this.#onSpeaker(null);
  }

  async #play(frame) {
    const buffer = await this.#context.decodeAudioData(frame.wav);
    if (frame.dropped) return;
    const source = new AudioBufferSourceNode(this.#context, { buffer });
    source.connect(this.#context.destination);
    source.start();
    await this.#untilEnd(source, "ended", buffer.duration + 1);
    source.stop();
  }

  async #say({ text, language, voice }) {
    const utterance = new SpeechSynthesisUtterance(text);
    const voices = speechSynthesis.getVoices().filter(({ lang }) => lang.startsWith(language));
    utterance.lang = language;
    utterance.voice = voices[voice % voices.length] ?? null;
    utterance.pitch = PITCHES[voice % PITCHES.length];
    speechSynthesis.speak(utterance);
    await this.#untilEnd(utterance, "end", 3 + text.length / 8);
    speechSynthesis.cancel();
  }

  /** A suspended tab never reports the end, hence the deadline. */
  #untilEnd(sound, event, seconds) {
    return new Promise((resolve) => {
      this.#stopPlaying = resolve;
      sound.addEventListener(event, resolve);
      sound.addEventListener("error", resolve);
      pause(seconds * 1000).then(resolve);
    });
  }
}
