// The chat and its marks. Words are laid out once; a paint touches only what has changed.

import { h } from "../../base/dom.js";
import { isDoubtful } from "../logic/draft.js";
import { describe, entitiesOf } from "../logic/entities.js";
import { lanesOf } from "../logic/lanes.js";
import { activeMark, openNotes, selectedSpan } from "../logic/state.js";

/**
 * @import {Badges} from "../logic/badges.js"
 * @import {Line, Span} from "../logic/chat.js"
 * @import {Mark} from "../logic/draft.js"
 * @import {Note, State} from "../logic/state.js"
 *
 * @typedef {{lane: number, hue: number, short: string, title: string, look: string}} Look
 * @typedef {{signature: string, bars: HTMLElement[]}} Drawing A bar on each word and space.
 * @typedef {{entity: string, members: string[]}} Chain
 */

export class Transcript {
  /** @type {HTMLElement[]} */
  words = [];
  /** @type {HTMLElement[]} The space before each word, where there is one. */
  #gaps = [];
  /** @type {HTMLElement[]} */
  #lines = [];
  /** @type {Map<number, Drawing>} */
  #drawings = new Map();
  /** @type {Map<HTMLElement, string>} */
  #flags = new Map();
  /** @type {Mark[]} */
  #marks = [];

  /** @param {State} state @param {Badges} badges */
  constructor({ chat, notes }, badges) {
    this.chat = chat;
    const messages = chat.lines.map((line) => this.#message(line, badges, notes));
    this.element = h("div", { class: "transcript" }, messages);
  }

  /** @param {Line} line @param {Badges} badges @param {Note[]} notes */
  #message(line, badges, notes) {
    const { chat } = this;
    const text = h("p", { class: "line", dir: "auto" });
    for (let index = line.first; index <= line.last; index++) {
      const { gap, text: word, turn, start, end } = chat.tokens[index];
      if (gap && index > line.first) text.append((this.#gaps[index] = h("span", { class: "gap" }, gap)));
      const place = { "data-token": index, "data-turn": turn, "data-start": start, "data-end": end };
      text.append((this.words[index] = h("span", { class: "word", ...place }, word)));
    }
    this.#lines.push(text);

    const { speaker, first } = chat.turns[line.turn];
    const seat = chat.participants.findIndex((p) => p.entity === speaker);
    const isNewSpeaker = line.first === first && chat.turns[line.turn - 1]?.speaker !== speaker;
    const isSecond = chat.participants.length === 2 && seat === 1;
    const comments = notes.filter(
      ({ kind, span }) => kind === "comment" && span && line.first <= span.first && span.first <= line.last,
    );
    return h(
      "div",
      { class: `message ${seat < 0 ? "prose" : isSecond ? "right" : "left"}`, "data-message": line.turn },
      seat >= 0 &&
        isNewSpeaker &&
        h("bdi", { class: "speaker", "data-hue": badges.get(speaker)?.hue }, chat.participants[seat].name),
      text,
      comments.map((note) => h("p", { class: "comment", dir: "auto" }, note.text)),
    );
  }

  /**
   * @param {State} state
   * @param {Badges} badges
   * @param {{chain: Chain | undefined, dragged: Span | null}} pointer
   */
  paint(state, badges, { chain, dragged }) {
    if (state.draft.marks !== this.#marks) this.#drawMarks(state.draft.marks, badges);
    /** @type {Map<HTMLElement, string>} */
    const flags = new Map();
    /** @type {(elements: HTMLElement[] | undefined, name: string) => void} */
    const flag = (elements = [], name) => {
      for (const element of elements) flags.set(element, `${flags.get(element) ?? ""} ${name}`);
    };
    const active = activeMark(state);
    const lit = chain ?? active;
    for (const mark of this.#marks) {
      const bars = this.#drawings.get(mark.id)?.bars;
      if (mark === active) flag(bars, "active");
      if (mark.entity === lit?.entity) flag(bars, "lit");
      else if (lit?.members.includes(mark.entity)) flag(bars, "member");
    }
    for (const { span, kind } of openNotes(state)) if (span) flag(this.#cells(span), kind);
    const selected = dragged ?? selectedSpan(state);
    this.element.classList.toggle("has-selection", selected !== null);
    const isWholeMark = !dragged && active?.first === selected?.first && active?.last === selected?.last;
    if (selected && !isWholeMark) flag(this.#cells(selected), "selected");

    for (const element of this.#flags.keys()) if (!flags.has(element)) delete element.dataset.flags;
    for (const [element, names] of flags) {
      if (this.#flags.get(element) !== names) element.dataset.flags = names;
    }
    this.#flags = flags;
  }

  /** @param {Mark[]} marks @param {Badges} badges */
  #drawMarks(marks, badges) {
    const entities = entitiesOf(this.chat, marks);
    const depths = this.#lines.map(() => 1);
    const stale = this.#drawings;
    this.#drawings = new Map();
    for (const [mark, lane] of lanesOf(marks)) {
      const look = {
        lane,
        ...(badges.get(mark.entity) ?? { hue: 0, short: "" }),
        title: `${entities.get(mark.entity)?.name}: ${describe(entities, mark)}`,
        look: `${mark.suggested ? "suggested" : ""} ${isDoubtful(mark) ? "doubtful" : ""} ${mark.plural ? "group" : ""}`,
      };
      const signature = [mark.first, mark.last, mark.entity, ...Object.values(look)].join("\n");
      const before = stale.get(mark.id);
      if (before?.signature === signature) stale.delete(mark.id);
      const drawing = before?.signature === signature ? before : { signature, bars: this.#draw(mark, look) };
      this.#drawings.set(mark.id, drawing);
      for (let line = this.chat.tokens[mark.first].line; line <= this.chat.tokens[mark.last].line; line++) {
        depths[line] = Math.max(depths[line], lane + 1);
      }
    }
    for (const { bars } of stale.values()) for (const bar of bars) bar.remove();
    this.#lines.forEach((line, index) => {
      const depth = String(depths[index]);
      if (line.style.getPropertyValue("--lanes") !== depth) line.style.setProperty("--lanes", depth);
    });
    this.#marks = marks;
  }

  /** @param {Mark} mark @param {Look} look */
  #draw(mark, { lane, hue, short, title, look }) {
    const bars = this.#cells(mark).map((cell) => {
      const kind = `bar ${lane ? "under" : "pill"} ${look}`;
      const bar = h("span", { class: kind, "data-hue": hue, "data-mark": mark.id });
      if (lane) bar.style.setProperty("--lane", String(lane));
      return cell.appendChild(bar);
    });
    bars[0].classList.add("opens");
    bars[bars.length - 1].classList.add("closes");
    const tag = { role: "img", title, "data-short": short, "data-entity": mark.entity };
    bars[0].append(h("span", { class: "tag", ...tag }));
    return bars;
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
  barsOf(mark) {
    return this.#drawings.get(mark ?? -1)?.bars ?? [];
  }

  /** @param {number} token */
  isRightToLeft(token) {
    return this.#lines[this.chat.tokens[token].line].matches(":dir(rtl)");
  }
}
