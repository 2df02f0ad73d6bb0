// The chat and its marks. Words are laid out once; a paint touches only what has changed.

import { directionOf, directionOfWord, isMixed } from "../../base/direction.js";
import { h } from "../../base/dom.js";
import { textOf } from "../logic/chat.js";
import { entitiesOf } from "../logic/entities.js";
import { lanesOf } from "../logic/lanes.js";
import { inFull, labelOf } from "../logic/naming.js";
import { typeOf } from "../logic/scheme.js";
import { activeMark, openNotes, selectedSpan } from "../logic/state.js";
import { underMessage } from "./attributes.js";
import { draw, erase } from "./drawing.js";
import { spaceLabels } from "./label-spacing.js";
import { commentContent } from "./notes.js";
import { patch } from "./patch.js";

/**
 * @import {Entities} from "../logic/entities.js"
 * @import {Hues} from "../logic/hues.js"
 * @import {Line, Span} from "../logic/chat.js"
 * @import {Draft, Mark} from "../logic/draft.js"
 * @import {Note, State} from "../logic/state.js"
 * @import {Drawing, Look} from "./drawing.js"
 *
 * @typedef {{entity: string, members: string[]}} Chain
 */

const IDEOGRAPH = /\p{sc=Han}/u;

export class Transcript {
  /** @type {HTMLElement[]} */
  words = [];
  /** @type {HTMLElement[]} The space before each word, where there is one. */
  #gaps = [];
  /** @type {HTMLElement[]} */
  #lines = [];
  /** @type {Map<number, Drawing>} */
  #drawings = new Map();
  /** @type {Map<string, Set<HTMLElement>>} The elements that have each `is-…` class. */
  #flagged = new Map();
  /** @type {number[]} How many lanes each line has. */
  #depths = [];
  /** @type {Mark[]} */
  #marks = [];
  /** @type {Entities} Those of `#marks`. */
  #entities = new Map();
  /** @type {Map<number, HTMLElement>} The row of labels and values under each turn. */
  #values = new Map();
  /** @type {Draft | null} */
  #valued = null;
  /** @type {Map<Note, HTMLElement>} */
  #comments = new Map();
  /** @type {string[] | null} */
  #dismissed = null;

  /** @param {State} state @param {Hues} hues @param {boolean} canEdit */
  constructor({ chat, notes }, hues, canEdit) {
    this.chat = chat;
    this.canEdit = canEdit;
    const messages = chat.lines.map((line) => this.#message(line, hues, notes));
    this.element = h("div", { class: chat.participants.length ? "transcript" : "transcript document" }, messages);
  }

  /** @param {Line} line @param {Hues} hues @param {Note[]} notes */
  #message(line, hues, notes) {
    const { chat } = this;
    const whole = textOf(chat, line);
    const text = h("p", { class: IDEOGRAPH.test(whole) ? "line ideographic" : "line", dir: directionOf(whole) });
    const isMixedLine = isMixed(whole);
    for (let index = line.first; index <= line.last; index++) {
      const { gap, text: word, turn, start, end } = chat.tokens[index];
      if (gap && index > line.first) text.append((this.#gaps[index] = h("span", { class: "gap" }, gap)));
      const touches = [!gap && index > line.first && "touches-before", index < line.last && !chat.tokens[index + 1].gap && "touches-after"];
      const place = { "data-token": index, "data-turn": turn, "data-start": start, "data-end": end };
      const direction = isMixedLine && /\p{L}/u.test(word) && directionOfWord(word);
      text.append((this.words[index] = h("span", { class: ["word", ...touches, direction].filter(Boolean).join(" "), ...place }, word)));
    }
    this.#lines.push(text);

    const { speaker, first, last } = chat.turns[line.turn];
    const values = chat.scheme.attributes.length > 0 && line.last === last && h("div", { class: "values" });
    if (values) this.#values.set(line.turn, values);
    const seat = chat.participants.findIndex((p) => p.entity === speaker);
    const isNewSpeaker = line.first === first && chat.turns[line.turn - 1]?.speaker !== speaker;
    const isSecond = chat.participants.length === 2 && seat === 1;
    const comments = notes.filter(
      ({ kind, span }) => kind === "comment" && span && line.first <= span.first && span.first <= line.last,
    );
    for (const note of comments) this.#comments.set(note, h("p", { class: "comment" }));
    return h(
      "div",
      { class: `message ${seat < 0 ? "prose" : isSecond ? "right" : "left"}`, "data-message": line.turn },
      seat >= 0 &&
        isNewSpeaker &&
        h("bdi", { class: "speaker", "data-hue": hues.get(speaker) }, chat.participants[seat].name),
      text,
      values,
      comments.map((note) => this.#comments.get(note)),
    );
  }

  /**
   * @param {State} state
   * @param {Hues} hues
   * @param {{chain: Chain | undefined, dragged: Span | null}} pointer
   */
  paint(state, hues, { chain, dragged }) {
    if (state.draft.marks !== this.#marks) this.#drawMarks(state.draft.marks, hues);
    if (this.#values.size && state.draft !== this.#valued) this.#showValues(state.draft);
    if (state.draft.dismissed !== this.#dismissed) this.#showComments(state.draft.dismissed);
    /** @type {Record<string, HTMLElement[]>} */
    const flagged = { active: [], lit: [], member: [], selected: [], hint: [], warning: [], error: [], comment: [] };
    const active = activeMark(state);
    const lit = chain ?? active;
    flagged.active = this.piecesOf(active?.id);
    for (const { id, entity } of this.#marks) {
      if (entity === lit?.entity) flagged.lit.push(...this.piecesOf(id));
      else if (lit?.members.includes(entity)) flagged.member.push(...this.piecesOf(id));
    }
    for (const { span, kind, lacks } of openNotes(state)) {
      if (span && lacks !== "label") flagged[lacks ? "warning" : kind].push(...this.#cells(span));
    }
    const selected = dragged ?? selectedSpan(state);
    const isWholeMark = !dragged && active?.first === selected?.first && active?.last === selected?.last;
    if (selected && !isWholeMark) flagged.selected = this.#cells(selected);
    this.element.classList.toggle("has-selection", selected !== null);

    for (const [name, elements] of Object.entries(flagged)) {
      const [before, now] = [this.#flagged.get(name), new Set(elements)];
      for (const element of before ?? []) if (!now.has(element)) element.classList.remove(`is-${name}`);
      for (const element of now) if (!before?.has(element)) element.classList.add(`is-${name}`);
      this.#flagged.set(name, now);
    }
  }

  /** @param {string[]} dismissed */
  #showComments(dismissed) {
    for (const [note, element] of this.#comments) patch(element, commentContent(this.chat, note, this.canEdit ? dismissed.includes(note.key) : undefined));
    this.#dismissed = dismissed;
  }

  /** @param {Draft} draft */
  #showValues(draft) {
    /** @type {Record<number, Mark[]>} */
    const byTurn = {};
    for (const mark of draft.marks) if (mark.attributes) (byTurn[this.chat.tokens[mark.first].turn] ??= []).push(mark);
    for (const [turn, row] of this.#values) patch(row, underMessage(this.chat, turn, draft.labels[turn], byTurn[turn] ?? [], this.canEdit));
    this.#valued = draft;
  }

  /** @param {Mark[]} marks @param {Hues} hues */
  #drawMarks(marks, hues) {
    const { tokens, scheme } = this.chat;
    const entities = entitiesOf(this.chat, marks);
    const isRenamed = (/** @type {string} */ label) => {
      const [before, now] = [this.#entities.get(label), entities.get(label)];
      return before?.name !== now?.name || before?.groupNumber !== now?.groupNumber;
    };
    const depths = this.#lines.map(() => 1);
    const stale = new Map(this.#drawings);
    /** @type {[Mark, Look][]} */
    const changed = [];
    for (const [mark, lane] of lanesOf(marks)) {
      const [hue, drawn] = [hues.get(mark.entity), stale.get(mark.id)];
      const isSame = drawn?.mark === mark && drawn.lane === lane && drawn.hue === hue;
      if (isSame && !isRenamed(mark.entity) && !mark.members.some(isRenamed)) stale.delete(mark.id);
      else {
        const [title, label] = [inFull(scheme, entities, mark), labelOf(this.chat, entities, mark)];
        changed.push([mark, { lane, hue, title, label, colour: typeOf(scheme, mark.type).colour }]);
      }
      for (let line = tokens[mark.first].line; line <= tokens[mark.last].line; line++) {
        depths[line] = Math.max(depths[line], lane + 1);
      }
    }
    for (const [id, drawing] of stale) {
      erase(drawing);
      this.#drawings.delete(id);
    }
    for (const [mark, look] of changed) this.#drawings.set(mark.id, draw(mark, look, this.#cells(mark)));
    const redrawn = [...stale.values()].map(({ mark }) => mark).concat(changed.map(([mark]) => mark));
    for (const line of new Set(redrawn.map((mark) => tokens[mark.first].line))) spaceLabels(this.#lines[line]);
    depths.forEach((depth, line) => {
      if (depth !== (this.#depths[line] ?? 1)) this.#lines[line].style.setProperty("--lanes", String(depth));
    });
    this.#depths = depths;
    this.#marks = marks;
    this.#entities = entities;
  }

  /** A span's words and the spaces between them. @param {Span} span */
  #cells({ first, last }) {
    const cells = [this.words[first]];
    for (let index = first + 1; index <= last; index++) {
      if (this.#gaps[index]) cells.push(this.#gaps[index]);
      cells.push(this.words[index]);
    }
    return cells;
  }

  /** @param {number | undefined} mark */
  piecesOf(mark) {
    return this.#drawings.get(mark ?? -1)?.pieces ?? [];
  }

  /** @param {number} token */
  isRightToLeft(token) {
    return getComputedStyle(this.#lines[this.chat.tokens[token].line]).direction === "rtl";
  }
}
