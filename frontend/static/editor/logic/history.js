// Undo and redo. Drafts share their unchanged marks, so a snapshot costs little.

import { withSelection } from "./state.js";

/** @import {Snapshot, State} from "./state.js" */

/** @type {(state: State) => Snapshot} */
const snapshot = ({ draft, selection }) => ({ draft, selection });

/** `next`, with a way back if it changed the draft. @type {(state: State, next: State) => State} */
export function recorded(state, next) {
  if (next.draft === state.draft || next.past !== state.past) return next;
  return { ...next, past: [...state.past, snapshot(state)], future: [] };
}

/** @type {(state: State) => State} */
export function undo(state) {
  const { draft, selection } = state.past[state.past.length - 1];
  const [past, future] = [state.past.slice(0, -1), [...state.future, snapshot(state)]];
  return withSelection({ ...state, draft, past, future }, selection);
}

/** @type {(state: State) => State} */
export function redo(state) {
  const { draft, selection } = state.future[state.future.length - 1];
  const [past, future] = [[...state.past, snapshot(state)], state.future.slice(0, -1)];
  return withSelection({ ...state, draft, past, future }, selection);
}
