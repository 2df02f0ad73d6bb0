// Commands that move the selection and change nothing else.

import { sameSpan } from "./chat.js";
import { isDoubtful } from "./draft.js";
import { activeMark, activeSpan, marksOn, openNotes, select, selectMark } from "./state.js";
import { withSelection } from "./state.js";

/**
 * @import {Span} from "./chat.js"
 * @import {State} from "./state.js"
 */

/** @type {(state: State, step: number) => State} */
export function byWord(state, step) {
  if (!state.selection) return select(state, 0);
  const { anchor, head } = state.selection;
  const from = step > 0 ? Math.max(anchor, head) : Math.min(anchor, head);
  return select(state, state.chat.tokens[from + step] ? from + step : from);
}

/** @type {typeof byWord} */
export function byLine(state, step) {
  if (!state.selection) return select(state, 0);
  const { lines, tokens } = state.chat;
  const { head } = state.selection;
  const [from, to] = [lines[tokens[head].line], lines[tokens[head].line + step]];
  return to ? select(state, Math.min(to.first + head - from.first, to.last)) : state;
}

/** @type {typeof byWord} */
export const extend = (state, step) =>
  state.selection ? select(state, state.selection.anchor, state.selection.head + step) : state;

/** The next of the marks that share the selected word. @type {(state: State) => State} */
export function throughOverlaps(state) {
  if (!state.selection) return state;
  const marks = marksOn(state, state.selection.head);
  const next = marks[(marks.findIndex((m) => m.id === state.selection?.mark) + 1) % marks.length];
  return withSelection(state, { ...state.selection, mark: next.id });
}

/** The first of `spans` after the selection, or else the very first. @type {<T extends Span>(s: State, spans: T[]) => T} */
function following(state, spans) {
  const at = activeSpan(state) ?? { first: -1, last: -1 };
  const isLater = (/** @type {Span} */ s) => (s.first - at.first || s.last - at.last) > 0;
  return spans.find(isLater) ?? spans[0];
}

/** @type {(state: State) => State} */
export const toNextDoubt = (state) =>
  selectMark(state, following(state, state.draft.marks.filter(isDoubtful)));

/** @type {(state: State, entity?: string) => State} */
export function toNextMark(state, entity) {
  const marks = state.draft.marks.filter((m) => entity === undefined || m.entity === entity);
  if (!marks.length) return state;
  const isInChain = entity === undefined || activeMark(state)?.entity === entity;
  return selectMark(state, isInChain ? following(state, marks) : marks[0]);
}

/** @type {(state: State, key?: string) => State} */
export function toNote(state, key) {
  const notes = openNotes(state).filter((note) => key === undefined || note.key === key);
  const span = following(state, notes.flatMap((note) => note.span ?? []));
  if (!span) return state;
  const mark = state.draft.marks.find((m) => sameSpan(m, span));
  return mark ? selectMark(state, mark) : select(state, span.first, span.last);
}
