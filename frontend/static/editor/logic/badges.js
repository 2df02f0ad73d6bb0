// Each entity's colour and short label. An entity keeps them for as long as it lives.

/**
 * @import {Entities} from "./entities.js"
 * @typedef {{hue: number, short: string}} Badge
 * @typedef {Map<string, Badge>} Badges
 */

const HUES = 10;
const WIDE = /[\p{Script=Han}\p{Script=Hiragana}\p{Script=Katakana}\p{Script=Hangul}]/u;
const graphemes = new Intl.Segmenter();

/** @type {(entities: Entities, before?: Badges) => Badges} */
export function badgesFor(entities, before = new Map()) {
  const badges = new Map([...before].filter(([label]) => entities.has(label)));
  const taken = new Set([...badges.values()].map((badge) => badge.short.toLowerCase()));
  const uses = Array(HUES).fill(0);
  for (const { hue } of badges.values()) uses[hue]++;
  for (const [label, { name }] of entities) {
    if (badges.has(label)) continue;
    const hue = uses.indexOf(Math.min(...uses));
    const short = shortLabel(name, taken);
    uses[hue]++;
    taken.add(short.toLowerCase());
    badges.set(label, { hue, short });
  }
  return badges;
}

/** @type {(name: string, taken: Set<string>) => string} */
function shortLabel(name, taken) {
  const words = name.replace(/ \d+$/, "").split(" ");
  const isTitle = words.length > 1 && words.every((word) => /^\p{Lu}/u.test(word));
  const stem = words.map((word) => (isTitle ? [...word][0] : word)).join("");
  const letters = Array.from(graphemes.segment(stem), (part) => part.segment);
  const length = WIDE.test(stem) ? 2 : letters.length > 4 ? 3 : 4;
  let short = letters.slice(0, length).join("");
  for (let n = 2; taken.has(short.toLowerCase()); n++) {
    short = letters.slice(0, Math.min(length, 3)).join("") + n;
  }
  return short;
}
