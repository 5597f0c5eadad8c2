// Runs before a page's own scripts. Each websocket frame, in or out, is held for a random time, and
// none overtakes another. tests/support/browser.py sets `frameSeed`.
{
  const LONGEST_DELAY_MS = 150;
  // Taken now, since a test may replace the page's clock.
  const wait = setTimeout.bind(window);

  /** Returns a function that runs each step late, and in order. */
  const delayer = (seed) => {
    let state = Math.imul(seed, 2654435761) >>> 0;
    let line = Promise.resolve();
    return (step) => {
      state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
      const due = new Promise((resolve) => wait(resolve, (LONGEST_DELAY_MS * state) / 2 ** 32));
      line = line.then(() => due).then(step);
    };
  };

  window.WebSocket = class extends WebSocket {
    #outgoing = delayer(2 * window.frameSeed);

    constructor(...options) {
      super(...options);
      const incoming = delayer(2 * window.frameSeed + 1);
      for (const type of ["message", "close"]) {
        this.addEventListener(type, (event) => {
          if (!event.isTrusted) return;
          event.stopImmediatePropagation();
          incoming(() => this.dispatchEvent(new event.constructor(type, event)));
        });
      }
    }

    send(data) {
      this.#outgoing(() => this.readyState === this.OPEN && super.send(data));
    }
  };
}
