// The editor on a task: it saves as the worker goes, and submits, skips or reports the chat.

import { find, h, pageData } from "../base/dom.js";
import { postJson } from "../base/http.js";
import { textOf } from "./logic/chat.js";
import { differingSpans, readDraft, writeDraft } from "./logic/draft.js";
import { recorded } from "./logic/history.js";
import { Saver } from "./logic/saver.js";
import { initialState, openNotes, withNotes, withSelection } from "./logic/state.js";
import { counted } from "./view/controls.js";
import { ask, askReason } from "./view/dialogs.js";
import { Editor } from "./view/editor.js";

/**
 * @import {Child} from "../base/dom.js"
 * @import {DraftData} from "./logic/draft.js"
 * @import {Reply, SaveStatus} from "./logic/saver.js"
 * @import {NoteData} from "./logic/state.js"
 */

/** @type {Record<SaveStatus, string>} */
const STATUS_TEXT = {
  saved: "Saved",
  saving: "Saving…",
  offline: "Offline: kept on this device",
  "signed-out": "Signed out: kept on this device",
  conflict: "Two versions",
  refused: "Not saved",
};
const SKIP_REASONS = ["I cannot tell who is meant", "I do not know the language", "It is too long", "Another reason"];
const FLAG_REASONS = ["It is offensive", "It holds personal details", "It is nonsense or spam", "Another reason"];

/** @type {any} What frontend/annotation/embedding.py put in the page. */
let data;
/** @type {Saver} */
let saver;
/** @type {Editor} */
let editor;

const notice = () => find(".page-notice", HTMLElement);
const written = () => writeDraft(editor.state.chat, editor.state.draft);

begin();
addEventListener("online", () => saver.flush());
document.addEventListener("visibilitychange", () => {
  editor.settle();
  saver.flush();
});
addEventListener("beforeunload", (event) => {
  editor.settle();
  if (saver.status !== "saved" && !saver.isKept && !editor.element.inert) event.preventDefault();
});

function begin() {
  data = pageData("editor-data");
  if (data.address) history.replaceState(null, "", data.address);
  saver = new Saver({ ...data.saving, storage: browserStorage(), send: (save) => post("save", save), report });
  editor = new Editor(
    find(".editor", HTMLElement),
    initialState({ ...data, draft: saver.recover() ?? data.draft, notes: [...data.notes, ...data.comments] }),
    data.isTask ? { submit, skip, flag } : { submit },
  );
  editor.listeners.push((state, before) => {
    if (state.draft !== before.draft) saver.change(written());
  });
  report(saver.status, { status: "saved", message: data.message });
  if (data.otherVersion) offerOtherVersion(data.otherVersion);
}

/** Put the next task in this one's place, which spares loading the editor again. @param {string} address */
async function openTask(address) {
  const html = await fetch(address).then((response) => response.text(), () => "");
  const next = new DOMParser().parseFromString(html, "text/html");
  if (!next.querySelector(".editor")) return location.assign(address);
  editor.close();
  find("main", HTMLElement).replaceWith(find("main", HTMLElement, next));
  document.title = next.title;
  scrollTo(0, 0);
  begin();
}

function browserStorage() {
  try {
    return localStorage;
  } catch {
    return null; // The browser's privacy settings forbid it.
  }
}

/** Rejects if no answer comes. @type {(action: string, body: object) => Promise<Reply & {next?: string, isTask?: boolean}>} */
async function post(action, body) {
  const reply = await postJson(`${location.pathname}?action=${action}`, body);
  if (reply.body.status) return reply.body;
  if (reply.status === 0 || reply.status >= 500) throw new Error(reply.body.error);
  return reply.status === 401 ? { status: "signed-out" } : { status: "refused", message: reply.body.error };
}

/** @type {(status: SaveStatus, reply?: Reply) => void} */
function report(status, reply) {
  const statusLine = find(".save-status", HTMLElement);
  statusLine.dataset.status = status;
  statusLine.textContent = status === "saved" && !data.saving.serverKeeps ? "Kept on this device" : STATUS_TEXT[status];
  if (reply?.notes) showNotes(reply.notes);
  if (status === "conflict") showConflict(/** @type {Required<Reply>} */ (reply));
  else if (status === "signed-out") showSignedOut();
  else if (reply?.message) tell("bad", reply.message, " ", h("a", { href: data.home }, "Find other work"));
  else if (status === "saved" && notice().querySelector(".bad")) notice().replaceChildren();
}

/** @type {(tone: string, ...content: Child[]) => void} */
function tell(tone, ...content) {
  notice().replaceChildren(h("div", { class: `notice ${tone}` }, content));
}

/** @param {NoteData[]} notes */
function showNotes(notes) {
  editor.update(withNotes(editor.state, [...notes, ...data.comments]));
}

function showSignedOut() {
  const link = h("a", { href: location.href, target: "_blank" }, "Sign in again in a new tab");
  if (!notice().querySelector("a[target]")) tell("bad", "Your sign-in has expired. ", link, ". Your marks are safe.");
}

/** Change to another version, in a way that undo takes back. @param {DraftData} version */
function adopt(version) {
  const { state } = editor;
  editor.update(recorded(state, withSelection({ ...state, draft: readDraft(state.chat, version) }, null)));
}

/** @type {(text: string, onclick: () => void) => HTMLElement} */
function choice(text, onclick) {
  return h("button", { class: "button small", type: "button", onclick }, text);
}

/** @param {{draft: DraftData, version: number}} theirs */
function showConflict({ draft, version }) {
  const { chat, draft: mine } = editor.state;
  const words = differingSpans(mine, readDraft(chat, draft)).map((span) => `“${textOf(chat, span)}”`);
  const where = words.length ? ` They differ at ${words.slice(0, 6).join(", ")}${words.length > 6 ? " and more" : ""}.` : "";
  const settle = (/** @type {boolean} */ keepMine) => () => {
    const other = keepMine ? draft : written();
    if (!keepMine) adopt(draft);
    saver.resolve(written(), version);
    offerOtherVersion(other);
  };
  tell(
    "warn",
    h("p", {}, h("strong", {}, "This chat was also changed in another tab. "), `Both versions are kept.${where}`),
    h("p", { class: "row" }, choice("Go on with this version", settle(true)), choice("Use the other version", settle(false))),
  );
}

/** @param {DraftData} version */
function offerOtherVersion(version) {
  const swap = () => {
    const present = written();
    adopt(version);
    offerOtherVersion(present);
  };
  const close = choice("Hide", () => notice().replaceChildren());
  tell("info row", "Another version of your marks is kept too.", choice("Switch to it", swap), close);
}

async function submit(despiteWarnings = false) {
  const reply = await leave("submit", () => ({ ...saver.stamped(written()), despite_warnings: despiteWarnings }));
  if (!reply?.notes) return;
  showNotes(reply.notes);
  const open = openNotes(editor.state).filter((note) => note.kind !== "comment");
  const errors = open.filter((note) => note.kind === "error");
  const shown = errors.length ? errors : open;
  const list = h("div", { class: "notes", tabindex: 0 }, shown.map((note) => h("p", { class: `note ${note.kind}` }, note.text)));
  const answer = errors.length
    ? await ask(`Mend ${counted(errors.length, "error")} first`, [list], { cancel: "Show me" })
    : await ask(`${counted(open.length, "warning")} left`, [list], { actions: { ok: "Submit anyway" }, cancel: "Show me" });
  if (answer) await submit(true);
  else editor.run("nextNote", shown[0]?.key);
}

async function skip() {
  const reason = await askReason("Skip this chat", "It goes to someone else, and you get another.", SKIP_REASONS, "Skip");
  if (reason) await leave("skip", () => ({ reason }));
}

async function flag() {
  const reason = await askReason("Report this chat", "A reviewer will look at it, and you get another.", FLAG_REASONS, "Report");
  if (reason) await leave("flag", () => ({ reason }));
}

/** End the task and open the next. Resolves to the reply if it asks for another look. */
async function leave(/** @type {string} */ action, /** @type {() => object} */ body) {
  editor.element.inert = true;
  await saver.flush();
  const isBlocked = action === "submit" && saver.status === "conflict";
  const reply = isBlocked ? null : await post(action, body()).catch(() => null);
  if (reply?.next) {
    saver.finish();
    if (reply.isTask) await openTask(reply.next);
    else location.assign(reply.next);
    return null;
  }
  editor.element.inert = false;
  if (reply?.status === "saved") return reply;
  if (reply) saver.report(reply.status, reply);
  else if (!isBlocked) tell("bad", "The server cannot be reached. Your marks are safe: try again in a moment.");
  return null;
}
