// The editor: a board with its toolbar, its inspector and its keys.

import { find, h } from "../../base/dom.js";
import { gettext } from "../../base/gettext.js";
import { attributesOf, labelsOf } from "../logic/attributes.js";
import { sameSpan, textOf } from "../logic/chat.js";
import { COMMANDS, applies } from "../logic/commands.js";
import { activeMark, activeSpan } from "../logic/state.js";
import { askValues } from "./attributes.js";
import { Board } from "./board.js";
import { checklist } from "./checklist.js";
import { askFor, showKeys, showText } from "./dialogs.js";
import "./echoes.js";
import { effectsBar } from "./effects.js";
import { inspector } from "./inspector.js";
import { patch } from "./patch.js";
import { toolbar } from "./toolbar.js";

/**
 * @import {State} from "../logic/state.js"
 * @typedef {Partial<Record<"submit" | "skip" | "flag", () => unknown>>} PageActions
 */

/** It stays open from chat to chat, so that it costs a worker who needs it one click in all. */
let showsMore = false;

export class Editor extends Board {
  #inspector = h("section", { class: "inspector shaded", "aria-label": gettext("The selected words") });
  #checklist = h("section", { class: "checklist shaded" });
  #effects = h("div", { class: "effects", "aria-live": "polite" });
  /** Asking the panel itself would lay the page out. */
  #isScrolled = false;

  /**
   * @param {HTMLElement} element The frame that annotation/frame.html renders.
   * @param {State} state
   * @param {PageActions} actions The commands that this page carries out.
   */
  constructor(element, state, actions) {
    super(element, state, "edit");
    const guide = find("template.guide", HTMLTemplateElement, element);
    /** @type {Record<string, ((argument?: any) => unknown) | undefined>} */
    this.actions = {
      help: () => showKeys(state.chat.scheme),
      more: () => this.#toggleMore(),
      attributes: (name) => this.#askAttributes(name),
      labels: (turn) => this.#askLabels(turn),
      guide: () => showText(guide.dataset.title ?? "", [guide.content.cloneNode(true)], "wide"),
      ...actions,
    };
    this.toolbar = find(".toolbar-buttons", HTMLElement, element);
    this.toolbar.addEventListener("click", ({ target }) => /** @type {Element} */ (target).closest(".menu-items")?.parentElement?.removeAttribute("open"));
    this.#inspector.addEventListener("scroll", () => (this.#isScrolled = this.#inspector.scrollTop > 0));
    const side = h("div", { class: "side" }, this.entityList.element, this.#checklist);
    const dock = h("div", { class: "dock" }, this.#effects, this.#inspector);
    find(".workspace", HTMLElement, element).replaceChildren(this.transcript.element, dock, side);
    this.listeners.push((now, before) => this.#paintPanels(now, before));
    this.#paintPanels(state);
    document.addEventListener("keydown", (event) => this.#press(event), this.whileOpen);
    // For scripts that drive the page, such as the benchmark, to read the state.
    Object.assign(element, { editor: this });
  }

  /** @param {string} id @param {unknown} [argument] */
  run(id, argument) {
    const command = COMMANDS[id];
    if (!command.run) this.actions[id]?.(argument);
    else if (!command.asks || argument !== undefined) super.run(id, argument);
    else if (applies(this.state, id)) {
      askFor(this, id).then((answer) => answer && super.run(answer.id, answer.argument));
    }
  }

  #toggleMore() {
    showsMore = !showsMore;
    this.#paintPanels(this.state, this.state);
    if (showsMore) this.#inspector.scrollTop += topOf(find(".more", HTMLElement, this.#inspector)) - topOf(this.#inspector);
  }

  /** @param {string} [only] The name of the one attribute to ask for. */
  async #askAttributes(only) {
    const [{ chat }, mark] = [this.state, activeMark(this.state)];
    if (!mark) return;
    const asked = attributesOf(chat.scheme, mark).filter(({ name }) => name === (only ?? name));
    const changes = await askValues(gettext("Details"), textOf(chat, mark), asked, mark.attributes);
    if (changes) this.run("setAttributes", changes);
  }

  /** @param {number} [given] The turn, if it is not the selected word's. */
  async #askLabels(given) {
    const { chat, draft, selection } = this.state;
    const turn = given ?? chat.tokens[selection?.head ?? 0].turn;
    const changes = await askValues(gettext("Label the message"), textOf(chat, chat.turns[turn]), labelsOf(chat.scheme), draft.labels[turn]);
    if (changes) this.run("setLabels", { turn, changes });
  }

  /** @param {KeyboardEvent} event */
  #press(event) {
    const target = /** @type {HTMLElement} */ (event.target);
    const isBusy = this.element.inert || document.querySelector("dialog[open]");
    if (isBusy || event.isComposing || target.closest("input, textarea, select")) return;
    const command = this.commandFor(event);
    if (!command || !applies(this.state, command.id)) return;
    if (command.id === "mark" && target.closest("button, a, summary")) return;
    event.preventDefault();
    if (event.key.startsWith("Arrow")) this.transcript.element.focus({ preventScroll: true });
    this.wordsFirst(() => this.run(command.id, command.argument));
  }

  /** @param {State} state @param {State} [before] */
  #paintPanels(state, before) {
    patch(this.#inspector, inspector(state, this.hues, showsMore));
    if (this.#isScrolled && before && !isOnSameWords(state, before)) this.#inspector.scrollTop = 0;
    if (state.effects !== before?.effects) patch(this.#effects, effectsBar(state));
    if (state.draft === before?.draft && state.notes === before.notes) return;
    patch(this.#checklist, checklist(state));
    patch(this.toolbar, toolbar(state, this.actions, !!this.toolbar.querySelector(".menu[open]")));
  }
}

const topOf = (/** @type {Element} */ element) => element.getBoundingClientRect().top;

/** A mark that is being resized counts as the same. @type {(a: State, b: State) => boolean} */
function isOnSameWords(a, b) {
  const [here, there] = [activeSpan(a), activeSpan(b)];
  return !!here && !!there && (sameSpan(here, there) || (!!activeMark(a) && a.selection?.mark === b.selection?.mark));
}
