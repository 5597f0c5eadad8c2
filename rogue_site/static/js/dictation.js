import { $, announce, format, h, remembered } from "./dom.js";

const Recognition = window.SpeechRecognition ?? window.webkitSpeechRecognition;
const SVG = "http://www.w3.org/2000/svg";
const MICROPHONE = "M9 6a3 3 0 0 1 6 0v5a3 3 0 0 1-6 0zM5.5 11a6.5 6.5 0 0 0 13 0M12 17.5V21m-3 0h6";
const DEADLINE_MS = 30_000;

/** Said to the player. `isFinal` means that trying again would not help. */
class Trouble extends Error {
  constructor(message, isFinal = false) {
    super(message);
    this.isFinal = isFinal;
  }
}

const noMicrophone = () => new Trouble(gettext("The microphone is blocked or missing. Type instead."));
const noRecogniser = () => new Trouble(gettext("This browser cannot transcribe here. Type instead."), true);
const notTranscribed = () => new Trouble(gettext("That could not be transcribed. Try again, or type it."));

let offered;

/**
 * Put a microphone button after `field`, unless the site has no dictation. What is heard goes to
 * `write(text)`, for the player to check and send.
 */
export async function offerDictation({ game, language, voice }, field, write) {
  const url = `/games/${game}/dictation/`;
  const offer = await (offered ??= fetch(url).then((response) => response.json()).catch(() => ({})));
  const by = { browser: byBrowser, endpoint: byEndpoint }[offer.listener];
  if (!by) return;
  const way = by({ ...offer, url, language });

  const button = h("button", { type: "button", class: "button microphone", "aria-pressed": "false", "aria-label": gettext("Dictate") }, icon());
  const status = h("p", { class: "composer-note dictation small", role: "status" });
  const wasTold = remembered(`told:${way?.notice}`, false);
  let stop = null;
  let cancel = () => status.replaceChildren();

  function putOutOfUse(reason) {
    button.title = reason;
    button.setAttribute("aria-disabled", true);
  }

  async function listen() {
    const [stopping, cancelling] = [new AbortController(), new AbortController()];
    const idle = cancel;
    let timer;
    stop = () => stopping.abort();
    cancel = () => cancelling.abort();
    stopping.signal.onabort = () => {
      button.ariaPressed = "false";
      status.textContent = gettext("Writing it down…");
    };
    const cancelled = new Promise((resolve) => (cancelling.signal.onabort = () => resolve(null)));
    const signal = cancelling.signal;
    addEventListener("keydown", ({ key }) => key === "Escape" && cancel(), { signal });
    // The box has no size once its turn is over.
    const watcher = new ResizeObserver(() => field.offsetWidth || cancel());
    watcher.observe(field);
    button.dataset.listening = "";
    voice?.hold(true);
    try {
      const hearing = way.hear(stopping.signal, signal, () => {
        if (signal.aborted) return;
        timer = setTimeout(stop, offer.seconds * 1000);
        button.ariaPressed = "true";
        status.replaceChildren(
          h("span", {}, format(gettext("Listening for up to %(seconds)s seconds. Press again when you are done."), offer)),
          h("button", { type: "button", class: "button", onclick: () => (cancel(), button.focus()) }, gettext("Cancel")),
        );
      });
      const text = await Promise.race([cancelled, hearing]);
      if (text === null) status.replaceChildren();
      else status.textContent = text ? gettext("Check the words, then send them.") : gettext("Nothing was heard. Try again, a little closer.");
      if (text) {
        write(text);
        announce(text);
      }
    } catch (error) {
      status.textContent = (error instanceof Trouble ? error : notTranscribed()).message;
      if (error.isFinal) putOutOfUse(error.message);
    }
    cancelling.abort();
    watcher.disconnect();
    clearTimeout(timer);
    voice?.hold(false);
    [stop, cancel] = [null, idle];
    button.ariaPressed = "false";
    delete button.dataset.listening;
  }

  button.addEventListener("click", () => {
    if (button.title) return status.replaceChildren(button.title);
    if (stop) return stop();
    if (wasTold.get()) return listen();
    const agree = () => {
      wasTold.set(true);
      button.focus();
      listen();
    };
    status.replaceChildren(h("span", {}, way.notice), h("button", { type: "button", class: "button", onclick: agree }, gettext("Start listening")));
    $("button", status).focus();
  });
  field.addEventListener("input", () => cancel());
  field.form.addEventListener("submit", () => cancel());

  const devices = (await navigator.mediaDevices?.enumerateDevices()) ?? [];
  if (!isSecureContext) putOutOfUse(gettext("The microphone needs HTTPS, which this address lacks. Type instead."));
  else if (!way) putOutOfUse(noRecogniser().message);
  else if (!devices.some(({ kind }) => kind === "audioinput")) putOutOfUse(noMicrophone().message);
  field.after(button);
  field.parentElement.append(status);
}

function byBrowser({ language }) {
  if (!Recognition) return null;
  const hear = (stopped, cancelled, onStart) =>
    new Promise((resolve, reject) => {
      const recognition = Object.assign(new Recognition(), { lang: language, onstart: onStart });
      let text = "";
      recognition.onresult = ({ results }) => (text = [...results].map(([best]) => best.transcript).join(" "));
      recognition.onend = () => resolve(text.trim());
      recognition.onerror = ({ error }) => {
        if (["not-allowed", "audio-capture"].includes(error)) reject(noMicrophone());
        // Some browsers have the interface, and no service behind it.
        else if (!["no-speech", "aborted"].includes(error)) reject(noRecogniser());
      };
      stopped.addEventListener("abort", () => recognition.stop());
      cancelled.addEventListener("abort", () => recognition.abort());
      recognition.start();
    });
  return { hear, notice: gettext("Your browser may send your voice to its maker, such as Google or Apple, to be transcribed. This site never gets the audio.") };
}

function byEndpoint({ url, host, csrf, rate, seconds }) {
  if (!window.MediaRecorder) return null;
  async function hear(stopped, cancelled, onStart) {
    const clip = await record([stopped, cancelled], onStart);
    if (cancelled.aborted || !clip.size) return "";
    const body = await samplesOf(clip, rate, seconds);
    if (cancelled.aborted) return "";
    const response = await fetch(`${url}audio/`, {
      method: "POST",
      headers: { "X-CSRFToken": csrf, "Content-Type": "application/octet-stream" },
      body,
      signal: AbortSignal.timeout(DEADLINE_MS),
    });
    const { text, error } = await response.json();
    if (error) throw new Trouble(error);
    return text;
  }
  const notice = host
    ? format(gettext("Your voice is sent through this site to %(host)s, to be transcribed. This site does not store the audio."), { host })
    : gettext("Your voice is sent to this site’s own server, to be transcribed. The audio is not stored.");
  return { hear, notice };
}

async function record(signals, onStart) {
  const stream = await navigator.mediaDevices.getUserMedia({ audio: true }).catch(() => Promise.reject(noMicrophone()));
  try {
    if (signals.some(({ aborted }) => aborted)) return new Blob();
    const recorder = new MediaRecorder(stream);
    for (const signal of signals) signal.addEventListener("abort", () => recorder.stop());
    recorder.start();
    onStart();
    return await new Promise((resolve) => (recorder.ondataavailable = ({ data }) => resolve(data)));
  } finally {
    for (const track of stream.getTracks()) track.stop();
  }
}

/** Browsers record in different formats. The server takes one: mono 16-bit samples at `rate`. */
async function samplesOf(clip, rate, seconds) {
  const sound = await new OfflineAudioContext(1, 1, rate).decodeAudioData(await clip.arrayBuffer());
  const levels = sound.getChannelData(0).subarray(0, rate * seconds);
  return Int16Array.from(levels, (level) => Math.max(-1, Math.min(1, level)) * 0x7fff);
}

function icon() {
  const [svg, path] = ["svg", "path"].map((tag) => document.createElementNS(SVG, tag));
  path.setAttribute("d", MICROPHONE);
  svg.setAttribute("class", "icon");
  svg.setAttribute("viewBox", "0 0 24 24");
  svg.setAttribute("aria-hidden", "true");
  svg.append(path);
  return svg;
}
