/** @import {Mark} from "./draft.js" */

/**
 * A lane for each mark, such that marks that share a word never share a lane.
 * Short marks come first, so lane 0 is on the words and longer marks run beneath.
 * @type {(marks: Mark[]) => Map<Mark, number>}
 */
export function lanesOf(marks) {
  /** @type {Set<number>[]} */
  const occupied = [];
  const lanes = new Map();
  for (const mark of marks.toSorted((a, b) => a.last - a.first - (b.last - b.first))) {
    const tokens = Array.from({ length: mark.last - mark.first + 1 }, (_, n) => mark.first + n);
    let lane = 0;
    while (tokens.some((token) => occupied[lane]?.has(token))) lane++;
    occupied[lane] ??= new Set();
    for (const token of tokens) occupied[lane].add(token);
    lanes.set(mark, lane);
  }
  return lanes;
}
