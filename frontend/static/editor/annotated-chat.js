// A chat with its marks, to read. Where it is selectable, words can be chosen to comment on.

import { h } from "../base/dom.js";
import { placeOf, textOf } from "./logic/chat.js";
import { SECTIONS } from "./logic/commands.js";
import { initialState, selectedSpan } from "./logic/state.js";
import { Board } from "./view/board.js";

/**
 * Show a chat in `element`, in place of what is there. A selection fires `words-selected` on the
 * element, which bubbles, with `{turn, start, end, text}` as its detail, or null for none.
 * @param {HTMLElement} element
 * @param {Parameters<typeof initialState>[0]} data From `annotation.display.chat_data`.
 * @param {{selectable?: boolean, entities?: boolean}} [options]
 */
export function showChat(element, data, { selectable = false, entities = true } = {}) {
  const frame = h("div", { class: "annotated-chat" });
  const board = new Board(frame, initialState(data), selectable ? "select" : "read");
  frame.append(board.transcript.element);
  if (entities && board.state.draft.marks.length) frame.append(board.entityList.element);
  element.replaceChildren(frame);
  if (!selectable) return board;

  board.transcript.element.addEventListener("keydown", (event) => {
    const command = board.commandFor(event);
    if (!command || !(command.id in SECTIONS.Move)) return;
    event.preventDefault();
    board.run(command.id);
  });
  board.listeners.push((state, before) => {
    if (state.selection === before.selection) return;
    const span = selectedSpan(state);
    const detail = span && { ...placeOf(state.chat, span), text: textOf(state.chat, span) };
    element.dispatchEvent(new CustomEvent("words-selected", { bubbles: true, detail }));
  });
  return board;
}

/** Show the chats that the `annotated_chat` template tag has put in the page. */
function showWaitingChats() {
  for (const script of document.querySelectorAll("[data-annotated-chat] > script")) {
    const element = /** @type {HTMLElement} */ (script.parentElement);
    const { selectable, entities } = element.dataset;
    const options = { selectable: selectable === "true", entities: entities === "true" };
    showChat(element, JSON.parse(script.textContent ?? ""), options);
  }
}

showWaitingChats();
document.addEventListener("htmx:afterSettle", showWaitingChats);
