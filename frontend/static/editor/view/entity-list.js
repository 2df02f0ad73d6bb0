import { h } from "../../base/dom.js";
import { figure, gettext, isolated } from "../../base/gettext.js";
import { answersOf } from "../logic/attributes.js";
import { entitiesOf } from "../logic/entities.js";
import { detailOf, titleOf } from "../logic/naming.js";
import { typeOf } from "../logic/scheme.js";
import { activeMark } from "../logic/state.js";
import { runs, swatch, titled } from "./controls.js";
import { patch } from "./patch.js";

/**
 * @import {Mark} from "../logic/draft.js"
 * @import {Board} from "./board.js"
 */

/** Every entity with its properties and its count. A click steps through its marks. */
export class EntityList {
  #list = h("ul", { class: "entities" });
  element = h("section", { class: "entity-panel shaded" }, h("h2", { class: "panel-title" }, gettext("In this chat")), this.#list);
  /** @type {Mark[] | null} */
  #marks = null;
  /** @type {Map<string, {signature: string, row: HTMLElement}>} */
  #rows = new Map();

  /** @param {Board} board */
  constructor(board) {
    this.board = board;
    const light = (/** @type {Event} */ { target }) => {
      const row = target instanceof Element && target.closest(".entity");
      const { chat, draft } = board.state;
      board.light(row instanceof HTMLElement ? entitiesOf(chat, draft.marks).get(row.dataset.entity ?? "") : undefined);
    };
    for (const type of ["pointerover", "focusin"]) this.#list.addEventListener(type, light);
    for (const type of ["pointerleave", "focusout"]) this.#list.addEventListener(type, () => board.light());
  }

  paint() {
    const { state, chain } = this.board;
    if (state.draft.marks !== this.#marks) this.#drawRows();
    const lit = chain ?? activeMark(state);
    for (const [label, { row }] of this.#rows) {
      row.classList.toggle("lit", label === lit?.entity);
      row.classList.toggle("member", lit?.members.includes(label) ?? false);
    }
  }

  #drawRows() {
    const { state, hues } = this.board;
    const { scheme } = state.chat;
    const entities = entitiesOf(state.chat, (this.#marks = state.draft.marks));
    for (const [label, { row }] of this.#rows) {
      if (entities.has(label)) continue;
      row.remove();
      this.#rows.delete(label);
    }
    [...entities].forEach(([label, entity], index) => {
      const title = titleOf(scheme, entities, entity);
      const detail = [entity.speaks && gettext("speaker"), detailOf(scheme, entities, entity), ...answersOf(scheme, entity, "entity")].flatMap((part) => (part ? isolated(part) : [])).join(" · ");
      const { colour } = typeOf(scheme, entity.type);
      const signature = [title, detail, colour, entity.marks.length].join("\n");
      const { row = h("li"), signature: before = "" } = this.#rows.get(label) ?? {};
      if (signature !== before) {
        const count = h("span", { class: "count", title: gettext("Marks") }, figure(entity.marks.length));
        const attributes = { ...runs("nextMark", label), class: "entity", "data-entity": label };
        patch(row, [h("button", attributes, swatch(false), titled(title, detail, colour), count)]);
        row.dataset.hue = String(hues.get(label));
        this.#rows.set(label, { signature, row });
      }
      if (this.#list.children[index] !== row) this.#list.insertBefore(row, this.#list.children[index] ?? null);
    });
  }
}
