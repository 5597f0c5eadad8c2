// The arrow keys follow the links to the previous and the next game.
addEventListener("keydown", (event) => {
  const isModified = event.altKey || event.ctrlKey || event.metaKey || event.shiftKey;
  const isBusy = event.target.closest("input, textarea, select, dialog, [contenteditable]");
  if (isModified || isBusy || event.defaultPrevented || !getSelection().isCollapsed) return;
  document.querySelector(`.steps-between [aria-keyshortcuts="${CSS.escape(event.key)}"]`)?.click();
});
