// The editor's whole state, and what follows from it.

import { missingAnswers } from "./attributes.js";
import { rankCandidates, rankMembers } from "./candidates.js";
import { overlaps, readChat, sameSpan, spanAt } from "./chat.js";
import { readDraft, sameMembers } from "./draft.js";
import { entitiesOf } from "./entities.js";

/**
 * @import {Candidate} from "./candidates.js"
 * @import {Chat, ChatData, Span} from "./chat.js"
 * @import {Draft, DraftData, Mark} from "./draft.js"
 * @import {Effect} from "./effects.js"
 * @import {Entity} from "./entities.js"
 *
 * @typedef {object} NoteData A check's finding or a reviewer's comment.
 * @property {string} key
 * @property {"error" | "warning" | "hint" | "comment"} kind A hint is a word left unmarked.
 * @property {string} text
 * @property {number | null} turn
 * @property {number | null} start
 * @property {number | null} end
 * @typedef {NoteData & {span: Span | null, lacks?: "attribute" | "label"}} Note
 *
 * @typedef {{anchor: number, head: number, mark: number | null}} Selection
 * @typedef {{draft: Draft, selection: Selection | null}} Snapshot
 *
 * @typedef {object} State
 * @property {Chat} chat
 * @property {Draft} draft
 * @property {Selection | null} selection
 * @property {boolean} choosingMembers Whether digits toggle members instead of linking.
 * @property {boolean} onlyHere Whether a property is set on one mark instead of its entity.
 * @property {Note[]} notes
 * @property {Effect[]} effects What the last edit also changed.
 * @property {Snapshot[]} past
 * @property {Snapshot[]} future
 */

const CANDIDATES_SHOWN = 6;
const MEMBERS_SHOWN = 9;

/** @type {(data: {chat: ChatData, draft: DraftData, notes?: NoteData[]}) => State} */
export function initialState(data) {
  const chat = readChat(data.chat);
  const state = {
    chat,
    draft: readDraft(chat, data.draft),
    selection: null,
    choosingMembers: false,
    onlyHere: false,
    notes: [],
    effects: [],
    past: [],
    future: [],
  };
  return withNotes(state, data.notes ?? []);
}

/** @type {(state: State, notes: NoteData[]) => State} */
export function withNotes(state, notes) {
  const located = notes.filter((note) => !isAboutMissingAnswer(note)).map((note) => {
    const { turn, start, end } = note;
    const place = turn === null ? null : { turn, start: start ?? 0, end: end ?? Infinity };
    return { ...note, span: place && spanAt(state.chat, place) };
  });
  return { ...state, notes: inOrder(located) };
}

/** The editor finds these itself, without waiting for a save. @param {NoteData} note */
export const isAboutMissingAnswer = (note) => note.key.startsWith("missing-attribute");

/** @param {Note[]} notes */
const inOrder = (notes) => notes.sort((a, b) => (a.span?.first ?? -1) - (b.span?.first ?? -1));

/** @type {(state: State, marks: Mark[]) => State} */
export const withMarks = (state, marks) => ({ ...state, draft: { ...state.draft, marks } });

/** Other marks altogether, with nothing selected. @type {(state: State, draft: Draft) => State} */
export const withDraft = (state, draft) => withSelection({ ...state, draft, effects: [] }, null);

/** @type {(state: State, selection: Selection | null) => State} */
export const withSelection = (state, selection) => ({
  ...state,
  selection,
  choosingMembers: false,
  onlyHere: false,
});

/** Select tokens of one turn, and the mark that lies on them. @type {(s: State, anchor: number, head?: number) => State} */
export function select(state, anchor, head = anchor) {
  const turn = state.chat.turns[state.chat.tokens[anchor].turn];
  head = Math.max(turn.first, Math.min(turn.last, head));
  const span = { first: Math.min(anchor, head), last: Math.max(anchor, head) };
  const mark =
    anchor === head ? marksOn(state, anchor)[0] : state.draft.marks.find((m) => sameSpan(m, span));
  return withSelection(state, { anchor, head, mark: mark?.id ?? null });
}

/** @type {(state: State, mark: Mark) => State} */
export const selectMark = (state, mark) =>
  withSelection(state, { anchor: mark.first, head: mark.last, mark: mark.id });

/** The marks that cover a token, shortest first. @type {(state: State, token: number) => Mark[]} */
export const marksOn = (state, token) =>
  state.draft.marks
    .filter((mark) => mark.first <= token && token <= mark.last)
    .sort((a, b) => a.last - a.first - (b.last - b.first));

/** @type {(state: State) => Mark | undefined} */
export const activeMark = ({ draft, selection }) => draft.marks.find((m) => m.id === selection?.mark);

/** @type {(state: State) => Entity | undefined} */
export function activeEntity(state) {
  const mark = activeMark(state);
  return mark && entitiesOf(state.chat, state.draft.marks).get(mark.entity);
}

/** Whether the active mark is all that there is of its entity. @type {(state: State) => boolean} */
export function isOnlyMark(state) {
  const entity = activeEntity(state);
  return entity?.marks.length === 1 && !entity.speaks;
}

/** @type {(state: State) => Span | null} */
export const selectedSpan = ({ selection: s }) =>
  s && { first: Math.min(s.anchor, s.head), last: Math.max(s.anchor, s.head) };

/** The words that commands act on. @type {(state: State) => Span | null} */
export const activeSpan = (state) => activeMark(state) ?? selectedSpan(state);

/** @type {(state: State) => Candidate[]} */
export function candidatesOf(state) {
  const [span, mark] = [activeSpan(state), activeMark(state)];
  if (!span) return [];
  const others = state.draft.marks.filter((m) => m !== mark);
  // A group may still name the entity of an only mark, which the list has as its new one.
  const listedAsNew = isOnlyMark(state) ? mark?.entity : undefined;
  const ranked = rankCandidates(state.chat, others, span).filter((candidate) => candidate.entity !== listedAsNew);
  // Another group of the same members is always on offer, since it may be this one.
  const twin = ranked.findIndex((c) => c.entity !== null && c.members.length > 1 && sameMembers(c.members, mark?.members ?? []));
  return twin < CANDIDATES_SHOWN ? ranked.slice(0, CANDIDATES_SHOWN) : [...ranked.slice(0, CANDIDATES_SHOWN - 1), ranked[twin]];
}

/** Whether a candidate is what the active mark already means. @type {(s: State, c: Candidate) => boolean} */
export function isChosen(state, { entity, type, plural, members }) {
  const mark = activeMark(state);
  if (!mark || !sameMembers(members, mark.members)) return false;
  return isOnlyMark(state) ? entity === null && type === mark.type && plural === mark.plural : entity === mark.entity;
}

/** The likeliest members of the active group, then its other members. @type {(s: State) => Entity[]} */
export function memberChoices(state) {
  const group = activeMark(state);
  if (!group?.plural) return [];
  const { chat, draft } = state;
  const likely = rankMembers(chat, draft.marks, group).slice(0, MEMBERS_SHOWN);
  const members = group.members.flatMap((m) => entitiesOf(chat, draft.marks).get(m) ?? []);
  return [...new Set([...likely, ...members])];
}

/** Notes that still want attention. A hint goes as soon as its word is marked. @type {(s: State) => Note[]} */
export function openNotes({ chat, notes, draft }) {
  const dismissed = new Set(draft.dismissed);
  const open = notes.filter(({ kind, key, span }) => {
    if (kind === "hint" && span && draft.marks.some((mark) => overlaps(mark, span))) return false;
    return kind === "error" || !dismissed.has(key);
  });
  return inOrder([...open, ...missingAnswers(chat, draft)]);
}

/** @type {(state: State) => Note[]} */
export function activeNotes(state) {
  const span = activeSpan(state);
  return span ? openNotes(state).filter((note) => note.span && overlaps(note.span, span)) : [];
}
