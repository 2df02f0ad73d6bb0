// Commands that change the draft. Those that need a mark first make one on the selected words.

import * as values from "./attributes.js";
import { rankCandidates } from "./candidates.js";
import { foldedOf, sameSpan, textOf } from "./chat.js";
import { consistent, referentOf } from "./draft.js";
import * as edits from "./edits.js";
import { entitiesOf, freshLabel, referentAt, tidyName, typedLabel } from "./entities.js";
import { throughOverlaps } from "./moves.js";
import { likeliestType, offered, typeOf } from "./scheme.js";
import { activeMark, activeNotes, activeSpan, candidatesOf, isChosen, isOnlyMark, marksOn } from "./state.js";
import { memberChoices, select, selectMark, selectedSpan, withMarks } from "./state.js";

/**
 * @import {Changes} from "./attributes.js"
 * @import {Candidate} from "./candidates.js"
 * @import {Gender, Span} from "./chat.js"
 * @import {Mark, Properties} from "./draft.js"
 * @import {State} from "./state.js"
 */

/** Point the active words at a candidate. @type {(state: State, candidate: Candidate) => State} */
export function choose(state, candidate) {
  const [span, mark] = [activeSpan(state), activeMark(state)];
  if (!span || !state.selection) return state;
  const { chat, draft } = state;
  const ownLabel = isOnlyMark(state) ? mark?.entity : undefined;
  const entity = candidate.entity ?? ownLabel ?? freshLabel(chat, draft.marks, textOf(chat, span));
  const referent = { ...candidate, entity };
  if (mark) return withMarks(state, edits.relink(chat, draft.marks, mark, referent));
  const marks = edits.addMarks(draft.marks, [span], referent);
  const [added] = marks.filter((m) => sameSpan(m, span));
  const rejoined = edits.rejoinGroups(chat, marks, state.past.at(-1)?.draft.marks ?? [], added);
  return { ...withMarks(state, rejoined), selection: { ...state.selection, mark: added.id } };
}

/** @type {<A extends unknown[]>(edit: (s: State, m: Mark, ...a: A) => State) => (s: State, ...a: A) => State} */
function onMark(edit) {
  return (state, ...rest) => {
    const marked = activeMark(state) ? state : choose(state, candidatesOf(state)[0]);
    const mark = activeMark(marked);
    return mark ? edit(marked, mark, ...rest) : state;
  };
}

/** Mark the selected words with their likeliest referent, or confirm their suggestion. */
export const markOrConfirm = onMark((state, mark) => ({
  ...(mark.suggested ? withMarks(state, edits.changeMark(state.draft.marks, mark, {})) : state),
  choosingMembers: false,
}));

/** Mark a word that lies inside a longer mark. @type {(state: State) => State} */
export const markInside = (state) =>
  state.selection ? markOrConfirm({ ...state, selection: { ...state.selection, mark: null } }) : state;

/** @type {(state: State) => boolean} */
export function isInsideMark(state) {
  const span = selectedSpan(state);
  return !!span && !!activeMark(state) && !state.draft.marks.some((m) => sameSpan(m, span));
}

/** A click or a drag: it selects what is marked, and marks what is not. @type {(s: State, span: [number, number]) => State} */
export function point(state, [anchor, head]) {
  const { selection } = state;
  const isAgain = anchor === head && selection?.anchor === anchor && selection.head === head;
  if (isAgain && marksOn(state, head).length > 1) return throughOverlaps(state);
  const selected = select(state, anchor, head);
  return activeMark(selected) ? selected : markOrConfirm(selected);
}

/** Shift and a click: stretch the active mark, or the selection, to a word. @type {(s: State, token: number) => State} */
export function pointFurther(state, token) {
  const span = activeSpan(state);
  const { tokens } = state.chat;
  if (!span || tokens[span.first].turn !== tokens[token].turn) return point(state, [token, token]);
  const [first, last] = token < span.first ? [token, span.last] : [span.first, token];
  const mark = activeMark(state);
  if (!mark) return point(state, [first, last]);
  // The click that began this span guessed from one word, so guess again from all of them.
  const isJustMade = state.past.at(-1)?.draft.marks.every((m) => m.id !== mark.id);
  return isJustMade ? point(remove(state), [first, last]) : resize(state, { first, last });
}

/** A digit: a candidate, or a member while those are being chosen. @type {(s: State, index: number) => State} */
export function pick(state, index) {
  const member = state.choosingMembers && memberChoices(state)[index];
  const candidate = !state.choosingMembers && candidatesOf(state)[index];
  if (member) return toggleMember(state, member.entity);
  if (!candidate) return state;
  return isChosen(state, candidate) ? markOrConfirm(state) : choose(state, candidate);
}

/** @type {(state: State, label: string) => State} */
export function link(state, label) {
  const entity = entitiesOf(state.chat, state.draft.marks).get(label);
  const span = activeSpan(state);
  return entity && span ? choose(state, referentAt(entity, span.first)) : state;
}

/** A new entity like the present one, or the likeliest new one. @type {(state: State) => Candidate | undefined} */
export function newCandidate(state) {
  const span = activeSpan(state);
  const like = span && (activeMark(state) ?? rankCandidates(state.chat, state.draft.marks, span).find((c) => c.entity === null));
  return like ? { ...like, entity: null } : undefined;
}

/** @type {(state: State) => State} */
export function newEntity(state) {
  const candidate = newCandidate(state);
  return candidate ? choose(state, candidate) : state;
}

/** @type {(state: State, mark: Mark, changes: Partial<Properties>) => State} */
function setProperties(state, mark, changes) {
  const { chat, draft, onlyHere } = state;
  const entity = entitiesOf(chat, draft.marks).get(mark.entity);
  const wanted = consistent(chat.scheme, { ...referentOf(mark), ...changes });
  const isPronoun = chat.hints.get(foldedOf(chat, mark))?.kind === "pronoun";
  const isBorrowed = entity?.speaks || (isPronoun && entity?.marks.length !== 1);
  const isOtherKind = wanted.type !== mark.type || !wanted.plural !== !mark.plural;
  // "You" that turns out to be several people is a new group, and not a change to the listener.
  if (isBorrowed && isOtherKind && !onlyHere) {
    const members = wanted.plural && mark.type === chat.scheme.person ? [mark.entity] : [];
    return choose(state, { ...wanted, members, entity: null });
  }
  const confirmed = edits.changeMark(draft.marks, mark, {});
  const targets = confirmed.filter((m) => (onlyHere ? m.id === mark.id : m.entity === mark.entity));
  return withMarks(state, edits.setProperties(chat, confirmed, targets, changes));
}

export const setType = onMark((state, mark, /** @type {string | undefined} */ type) => {
  const types = offered(state.chat.scheme).map(({ name }) => name);
  type ??= types[(types.indexOf(mark.type) + 1) % types.length];
  return setProperties(state, mark, { type });
});

export const setGender = onMark((state, mark, /** @type {Gender} */ gender) => {
  const { scheme } = state.chat;
  const type = typeOf(scheme, mark.type).has_gender ? mark.type : likeliestType(scheme, "has_gender");
  return type === undefined ? state : setProperties(state, mark, { type, plural: false, gender });
});

export const setNumber = onMark((state, mark, /** @type {boolean | null} */ plural) => {
  if (plural !== false && !typeOf(state.chat.scheme, mark.type).can_be_group) return state;
  return {
    ...(mark.plural === plural ? state : setProperties(state, mark, { plural })),
    choosingMembers: plural === true && !state.choosingMembers,
  };
});

export const toggleMember = onMark((state, mark, /** @type {string} */ member) =>
  withMarks(state, edits.toggleMember(state.draft.marks, mark, member)),
);

export const forgetMembers = onMark((state, mark) =>
  withMarks(state, edits.changeMark(state.draft.marks, mark, { members: [] })),
);

export const keepMembers = onMark((state, mark) => {
  const { marks } = state.draft;
  return withMarks(state, edits.setProperties(state.chat, marks, edits.laterWithOtherMembers(marks, mark), { members: mark.members }));
});

export const setAttributes = onMark((state, mark, /** @type {Changes} */ changes) =>
  withMarks(state, values.setAttributes(state.chat.scheme, state.draft.marks, mark, changes)),
);

/** @type {(state: State, labelling: {turn: number, changes: Changes}) => State} */
export function setLabels(state, { turn, changes }) {
  const { labels } = state.draft;
  const now = values.changed(labels[turn], changes);
  return values.sameValues(now, labels[turn]) ? state : { ...state, draft: { ...state.draft, labels: { ...labels, [turn]: now } } };
}

/** Whether the active mark may move to a span. @type {(state: State, span: Span) => boolean} */
export function canResize(state, span) {
  const { tokens } = state.chat;
  const mark = activeMark(state);
  if (!mark || span.first > span.last) return false;
  const inTurn = [span.first, span.last].every((t) => tokens[t]?.turn === tokens[mark.first].turn);
  return inTurn && !state.draft.marks.some((m) => sameSpan(m, span));
}

export const resize = onMark((state, mark, /** @type {Span} */ span) => {
  if (!canResize(state, span)) return state;
  const marks = edits.changeMark(state.draft.marks, mark, span);
  return selectMark(withMarks(state, marks), { ...mark, ...span });
});

/** @type {(state: State, marks: Mark[]) => State} */
function without(state, doomed) {
  const next = withMarks(state, edits.removeMarks(state.chat, state.draft.marks, doomed));
  return state.selection ? select(next, state.selection.head) : next;
}

export const remove = onMark((state, mark) => without(state, [mark]));

export const removeEntity = onMark((state, mark) =>
  without(state, state.draft.marks.filter((m) => m.entity === mark.entity)),
);

export const rename = onMark((state, mark, /** @type {string} */ name) => {
  const { chat, draft } = state;
  if (!tidyName(name)) return state;
  const label = typedLabel(chat, draft.marks, name, mark.entity);
  return label === mark.entity ? state : withMarks(state, edits.rename(draft.marks, mark.entity, label));
});

export const merge = onMark((state, mark, /** @type {string} */ other) => {
  const { chat, draft } = state;
  // A speaker's label is fixed by the chat, so the other entity moves.
  const speaks = chat.participants.some((p) => p.entity === mark.entity);
  const [source, target] = speaks ? [other, mark.entity] : [mark.entity, other];
  return withMarks(state, edits.merge(chat, draft.marks, source, target));
});

export const split = onMark((state, mark) => withMarks(state, edits.splitFrom(state.chat, state.draft.marks, mark)));

export const unmerge = onMark((state, mark) => {
  const { marks } = state.draft;
  const source = edits.mergedInto(marks, mark);
  return source === undefined ? state : withMarks(state, edits.unmerge(state.chat, marks, source, mark.entity));
});

export const markOthers = onMark((state, mark) => {
  const spans = edits.otherOccurrences(state.chat, state.draft.marks, mark);
  return withMarks(state, edits.addMarks(state.draft.marks, spans, mark));
});

/** Set a note aside: the one named, or the first on the active words. @type {(s: State, key?: string) => State} */
export function dismiss(state, key = activeNotes(state).find((n) => n.kind !== "error")?.key) {
  if (key === undefined) return state;
  return { ...state, draft: { ...state.draft, dismissed: [...state.draft.dismissed, key] } };
}

/** @type {(state: State, key: string) => State} */
export const reopen = (state, key) => ({ ...state, draft: { ...state.draft, dismissed: state.draft.dismissed.filter((other) => other !== key) } });
