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

const noMicrophone = () => new Trouble(gettext("The microphone is blocked or missing. Type your question."));
const notTranscribed = () => new Trouble(gettext("That could not be transcribed. Try again, or type it."));

/**
 * Put a microphone button after `field`, if speech can become text here. What is heard goes to
 * `write(text)`, for the player to check and send.
 */
export async function offerDictation({ game, language, field, write }) {
  if (!isSecureContext || !navigator.mediaDevices) return;
  const url = `/games/${game}/dictation/`;
  const offer = await fetch(url).then((response) => response.json()).catch(() => ({}));
  const way = { browser: byBrowser, endpoint: byEndpoint }[offer.listener]?.({ ...offer, url, language });
  const devices = await navigator.mediaDevices.enumerateDevices();
  if (!way || !devices.some(({ kind }) => kind === "audioinput")) return;

  const button = h("button", { type: "button", class: "button microphone", "aria-pressed": "false", "aria-label": gettext("Ask by voice") }, icon());
  const status = h("p", { class: "dictation small", role: "status" });
  const wasTold = remembered(`told:${way.notice}`, false);
  field.after(button);
  field.parentElement.after(status);
  field.form.addEventListener("submit", () => "listening" in button.dataset || status.replaceChildren());
  let stop = null;

  async function listen() {
    const stopping = new AbortController();
    let timer;
    stop = () => stopping.abort();
    stopping.signal.onabort = () => {
      button.ariaPressed = "false";
      status.textContent = gettext("Writing it down…");
    };
    button.dataset.listening = "";
    try {
      const text = await way.hear(stopping.signal, () => {
        timer = setTimeout(stop, offer.seconds * 1000);
        button.ariaPressed = "true";
        status.textContent = format(gettext("Listening for up to %(seconds)s seconds. Press again when you are done."), offer);
      });
      status.textContent = text ? gettext("Check the words, then press Ask.") : gettext("Nothing was heard. Try again, a little closer.");
      if (text) {
        write(text);
        announce(text);
      }
    } catch (error) {
      status.textContent = (error instanceof Trouble ? error : notTranscribed()).message;
      button.hidden = Boolean(error.isFinal);
    }
    clearTimeout(timer);
    stop = null;
    button.ariaPressed = "false";
    delete button.dataset.listening;
  }

  button.addEventListener("click", () => {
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
}

function byBrowser({ language }) {
  if (!Recognition) return null;
  const hear = (signal, onStart) =>
    new Promise((resolve, reject) => {
      const recognition = Object.assign(new Recognition(), { lang: language, onstart: onStart });
      let text = "";
      recognition.onresult = ({ results }) => (text = [...results].map(([best]) => best.transcript).join(" "));
      recognition.onend = () => resolve(text.trim());
      recognition.onerror = ({ error }) => {
        if (["not-allowed", "audio-capture"].includes(error)) reject(noMicrophone());
        // Some browsers have the interface, and no service behind it.
        else if (!["no-speech", "aborted"].includes(error)) reject(new Trouble(gettext("This browser cannot transcribe here. Type your question."), true));
      };
      signal.addEventListener("abort", () => recognition.stop());
      recognition.start();
    });
  return { hear, notice: gettext("Your browser may send your voice to its maker, such as Google or Apple, to be transcribed. This site never gets the audio.") };
}

function byEndpoint({ url, host, csrf, rate, seconds }) {
  if (!window.MediaRecorder) return null;
  async function hear(signal, onStart) {
    const clip = await record(signal, onStart);
    if (!clip.size) return "";
    const response = await fetch(`${url}audio/`, {
      method: "POST",
      headers: { "X-CSRFToken": csrf, "Content-Type": "application/octet-stream" },
      body: await samplesOf(clip, rate, seconds),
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

async function record(signal, onStart) {
  const stream = await navigator.mediaDevices.getUserMedia({ audio: true }).catch(() => Promise.reject(noMicrophone()));
  try {
    if (signal.aborted) return new Blob();
    const recorder = new MediaRecorder(stream);
    signal.addEventListener("abort", () => recorder.stop());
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
