// A control with `data-key` is pressed by that key.

/**
 * Whether a key press is a shortcut, and not typing or something that has been dealt with.
 * @param {KeyboardEvent} event
 */
export function isShortcut(event) {
  if (event.defaultPrevented || event.ctrlKey || event.metaKey || event.altKey) return false;
  const target = /** @type {Element} */ (event.target);
  if (target.matches("textarea, input:not([type=radio])") || target.closest("dialog")) return false;
  return !(event.key === "Enter" && target.matches("a, button, summary"));
}

export function listenForKeys() {
  document.addEventListener("keydown", (event) => {
    // A key that is held down must not decide on the next chat too.
    if (!isShortcut(event) || event.repeat) return;
    const control = document.querySelector(`[data-key="${CSS.escape(event.key)}" i]`);
    if (!(control instanceof HTMLElement)) return;
    event.preventDefault();
    control.click();
  });
}
