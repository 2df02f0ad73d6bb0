// Autosave. Each edit is kept in the browser until the server has acknowledged it.

/**
 * @import {DraftData} from "./draft.js"
 * @import {NoteData} from "./state.js"
 *
 * @typedef {"saved" | "saving" | "offline" | "signed-out" | "conflict" | "refused"} SaveStatus
 * @typedef {{version: number, writer: string, sequence: number}} Stamp
 *   The version that an edit builds on, the page load that made it, and its number there.
 * @typedef {Stamp & {draft: DraftData}} Save
 *
 * @typedef {object} Reply
 * @property {"saved" | "conflict" | "signed-out" | "refused"} status
 * @property {number} [version]
 * @property {NoteData[]} [notes]
 * @property {DraftData} [draft] In a conflict, the other version.
 * @property {string} [message]
 *
 * @typedef {object} SaverOptions
 * @property {string} key Names the task among the browser's stored edits.
 * @property {Stamp} stamp Of the draft that the server holds.
 * @property {boolean} serverKeeps False where the server only checks the draft.
 * @property {Storage | null} storage
 * @property {(save: Save) => Promise<Reply>} send Rejects if the server cannot be reached.
 * @property {(status: SaveStatus, reply?: Reply) => void} report
 */

const PAUSE_MS = 300;
const RETRY_MS = [1000, 2000, 5000, 10000];

export class Saver {
  writer = crypto.getRandomValues(new Uint32Array(2)).join("-");
  /** @type {SaveStatus} */
  status = "saved";
  /** Whether the browser holds a copy of the latest edit, so that the page may close. */
  isKept = false;
  /** @type {DraftData | null} The latest edit, while the server lacks it. */
  #unsaved = null;
  /** @type {Promise<void> | null} */
  #sending = null;
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  #timer;
  #sequence = 0;
  #failures = 0;

  /** @param {SaverOptions} options */
  constructor(options) {
    this.options = options;
    this.version = options.stamp.version;
    this.prefix = `enref-draft:${options.key}:`;
  }

  /** Take over the edits that an earlier page left unsaved. @returns {DraftData | null} */
  recover() {
    const { storage, stamp } = this.options;
    const key = storage && Object.keys(storage).find((name) => name.startsWith(this.prefix));
    if (!key) return null;
    /** @type {Save} */
    const left = JSON.parse(storage.getItem(key) ?? "");
    storage.removeItem(key);
    const isSameWriter = left.writer === stamp.writer;
    if (isSameWriter && left.sequence <= stamp.sequence) return this.recover();
    if (!isSameWriter) this.version = left.version;
    this.change(left.draft);
    return left.draft;
  }

  /** @param {DraftData} draft */
  change(draft) {
    this.#unsaved = draft;
    this.#sequence++;
    this.#keep();
    if (this.status === "saved") this.report("saving");
    if (this.status === "saving" || this.status === "refused") this.#schedule(PAUSE_MS);
  }

  /** Send what is unsaved now. Resolves to whether the server has everything. */
  async flush() {
    while (this.#sending) await this.#sending;
    clearTimeout(this.#timer);
    if (this.#unsaved && this.status !== "conflict") {
      this.#sending = this.#send(this.stamped(this.#unsaved));
      await this.#sending;
      this.#sending = null;
    }
    return !this.#unsaved;
  }

  /** End a conflict by saving `draft` over the other version. */
  resolve(/** @type {DraftData} */ draft, /** @type {number} */ version) {
    this.version = version;
    this.report("saving");
    this.change(draft);
    return this.flush();
  }

  /** The task is over, and nothing of it need stay in the browser. */
  finish() {
    clearTimeout(this.#timer);
    this.#unsaved = null;
    this.options.storage?.removeItem(this.prefix + this.writer);
  }

  /** @type {(draft: DraftData) => Save} */
  stamped = (draft) => ({ version: this.version, writer: this.writer, sequence: this.#sequence, draft });

  /** @param {Save} save */
  async #send(save) {
    const reply = await this.options.send(save).catch(() => null);
    if (!reply || reply.status === "signed-out") {
      this.#schedule(RETRY_MS[Math.min(this.#failures++, RETRY_MS.length - 1)]);
      return this.report(reply ? "signed-out" : "offline");
    }
    this.#failures = 0;
    if (reply.status !== "saved") return this.report(reply.status, reply);
    this.version = reply.version ?? this.version;
    if (save.sequence < this.#sequence) {
      this.#schedule(PAUSE_MS);
      return this.report("saving");
    }
    this.#unsaved = null;
    if (this.options.serverKeeps) this.finish();
    this.report("saved", reply);
  }

  #keep() {
    if (!this.#unsaved) return;
    try {
      this.options.storage?.setItem(this.prefix + this.writer, JSON.stringify(this.stamped(this.#unsaved)));
      this.isKept = this.options.storage !== null;
    } catch {
      this.isKept = false; // The store is full.
    }
  }

  #schedule(/** @type {number} */ delay) {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.flush(), delay);
  }

  /** @param {SaveStatus} status @param {Reply} [reply] */
  report(status, reply) {
    this.status = status;
    this.options.report(status, reply);
  }
}
