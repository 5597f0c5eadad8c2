import { $, announce } from "./dom.js";

/** Show how far the site's own model has got with reading this game's prompts. */
export function showReading(socket) {
  const notice = $("#reading");
  socket.on("reading", ({ percent }) => {
    const isReading = percent < 100;
    if (isReading && notice.hidden) announce($("p", notice).textContent);
    notice.hidden = !isReading;
    $("progress", notice).value = percent;
  });
  // The last frame may be missed while the line is down. If the reading goes on, more will come.
  socket.on("connection", () => (notice.hidden = true));
}
