// From a key press to a command, on any keyboard layout.

import { COMMANDS } from "./commands.js";

/**
 * @typedef {Pick<KeyboardEvent, "key" | "code" | "shiftKey" | "ctrlKey" | "metaKey" | "altKey">} Press
 */

const BY_KEY = new Map(
  Object.entries(COMMANDS).flatMap(([id, { keys = [] }]) => keys.map((key) => [key, id])),
);
const QUESTION_MARKS = ["?", "؟", "？"];
/** @type {Record<string, string>} */
const MIRRORED = { ArrowLeft: "ArrowRight", ArrowRight: "ArrowLeft" };

/**
 * @param {Press} press
 * @param {boolean} [rightToLeft] Whether the next word is to the left.
 * @returns {{id: string, argument?: number} | null}
 */
export function commandFor(press, rightToLeft = false) {
  const modified = press.ctrlKey || press.metaKey;
  // Ctrl and Alt together are AltGr, which some layouts need for the question mark.
  if (QUESTION_MARKS.includes(press.key) && modified === press.altKey) return { id: "help" };
  if (press.altKey) return null;
  // Digits go by position, since on some layouts they need Shift.
  const digit = /^\d$/.test(press.key) ? press.key : /^Digit(\d)$/.exec(press.code)?.[1];
  if (digit && modified) return null;
  if (digit) return digit === "0" ? { id: "noMembers" } : { id: "pick", argument: Number(digit) - 1 };
  const key = (rightToLeft && MIRRORED[press.key]) || keyName(press);
  const id = BY_KEY.get(`${modified ? "Mod+" : ""}${press.shiftKey ? "Shift+" : ""}${key}`);
  return id ? { id } : null;
}

/** A Latin letter is the one typed. Any other script's is the Latin one on the same key. */
function keyName(/** @type {Press} */ { key, code }) {
  if (/^[a-z]$/i.test(key)) return key.toUpperCase();
  const isOtherScript = /[^\p{ASCII}]/u.test(key) || key === "Process";
  return isOtherScript && code.startsWith("Key") ? code.slice(3) : key;
}

/** @type {Record<string, string>} */
const SYMBOLS = { ArrowLeft: "←", ArrowRight: "→", ArrowUp: "↑", ArrowDown: "↓", Escape: "Esc", Delete: "Del" };

/** A command's first key as the keyboard shows it. @type {(id: string, isMac: boolean) => string[]} */
export const keyCaps = (id, isMac) =>
  (COMMANDS[id].keys?.[0].split("+") ?? []).map((key) =>
    key === "Mod" ? (isMac ? "⌘" : "Ctrl") : (SYMBOLS[key] ?? key),
  );
