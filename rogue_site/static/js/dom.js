export const $ = (selector, root = document) => root.querySelector(selector);
export const $$ = (selector, root = document) => [...root.querySelectorAll(selector)];

/** Build an element. Strings become text nodes, so markup in them stays text. */
export function h(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (value !== false && value != null) element.setAttribute(name, value === true ? "" : value);
  }
  element.append(...children.filter((child) => child || child === 0));
  return element;
}

/** A page as the server now renders it. It is empty if the server does not answer. */
export async function fetchPage(url, options) {
  const html = await fetch(url, options).then((response) => response.text()).catch(() => "");
  return new DOMParser().parseFromString(html, "text/html");
}

/** Fill the %(name)s places of a translated string. */
export const format = (text, values) => interpolate(text, values, true);

/** Have a screen reader say this once it has finished what it is saying. */
export function announce(text) {
  const line = h("p", {}, text);
  $("#announcer").append(line);
  setTimeout(() => line.remove(), 30_000);
}

export const reducedMotion = () => matchMedia("(prefers-reduced-motion: reduce)").matches;
export const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

/** A JSON value that outlives a refresh of this tab, where the browser allows storage. */
export function remembered(key, fallback = null) {
  return {
    get() {
      try {
        return JSON.parse(sessionStorage.getItem(key)) ?? fallback;
      } catch {
        return fallback;
      }
    },
    set(value) {
      try {
        sessionStorage.setItem(key, JSON.stringify(value));
      } catch {
        // Storage is blocked or full: the page works, and forgets on refresh.
      }
    },
  };
}

/** Keep a scrolling box at its end as `content` grows, unless the reader has scrolled back. */
export function followEnd(box, content) {
  let following = true;
  let lastTop = 0;
  let lastSize = "";
  const size = () => `${box.clientWidth} ${box.clientHeight}`;
  const toEnd = () => {
    following = true;
    box.scrollTop = box.scrollHeight;
  };
  box.addEventListener("scroll", () => {
    if (box.scrollHeight - box.scrollTop - box.clientHeight < 24) following = true;
    // A zoom or a turn of the phone also scrolls the box, and the reader has not gone back.
    else if (box.scrollTop < lastTop && size() === lastSize) following = false;
    lastTop = box.scrollTop;
  });
  const observer = new ResizeObserver(() => {
    lastSize = size();
    if (following) toEnd();
  });
  observer.observe(box);
  observer.observe(content);
  toEnd.letGo = () => (following = false);
  return toEnd;
}

/** Size body.fitted to what the keyboard leaves visible; iOS does not resize the page for it. */
export function fitViewport() {
  const fit = () => {
    const zoomed = visualViewport.scale > 1.01;
    const { style } = document.body;
    style.setProperty("--viewport-height", zoomed ? "" : `${visualViewport.height}px`);
    style.setProperty("--viewport-top", zoomed ? "" : `${visualViewport.offsetTop}px`);
  };
  visualViewport.addEventListener("resize", fit);
  visualViewport.addEventListener("scroll", fit);
}
