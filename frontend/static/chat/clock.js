/** @param {() => void} action Called twice a second, in a hidden tab too. */
export function everyTick(action) {
  new Worker(new URL("./ticker.js", import.meta.url)).onmessage = action;
  document.addEventListener("visibilitychange", action);
}

/** @param {number} seconds */
export function minutesAndSeconds(seconds) {
  const whole = Math.max(0, Math.round(seconds));
  return `${Math.floor(whole / 60)}:${String(whole % 60).padStart(2, "0")}`;
}
