import assert from "node:assert/strict";
import { afterEach, beforeEach, mock, test } from "node:test";

import { Saver } from "../../../frontend/static/editor/logic/saver.js";

const FRESH = { version: 0, writer: "", sequence: 0 };
const draft = (name) => ({ marks: [], dismissed: [name] });
const unreachable = () => Promise.reject(new Error("offline"));
const settled = () => new Promise(setImmediate);

class Store {
  getItem(key) { return this[key]; }
  setItem(key, value) { this[key] = value; }
  removeItem(key) { delete this[key]; }
}

function page(storage, answer, stamp = FRESH) {
  const sent = [];
  const send = (save) => (sent.push(save), answer(save));
  return Object.assign(new Saver({ key: "task", stamp, serverKeeps: true, storage, send, report() {} }), { sent });
}

const accept = async ({ version }) => ({ status: "saved", version: version + 1 });

beforeEach(() => mock.timers.enable({ apis: ["setTimeout"] }));
afterEach(() => mock.timers.reset());

test("a burst of edits is one save, after which the browser keeps nothing", async () => {
  const storage = new Store();
  const saver = page(storage, accept);
  for (const name of "abc") saver.change(draft(name));
  assert.equal(saver.status, "saving");
  mock.timers.tick(300);
  await settled();
  assert.deepEqual(saver.sent.map((save) => save.draft), [draft("c")]);
  assert.deepEqual([saver.status, Object.keys(storage)], ["saved", []]);
});

test("an edit made during a save follows it, on the new version", async () => {
  const saver = page(new Store(), accept);
  saver.change(draft("a"));
  const first = saver.flush();
  saver.change(draft("b"));
  assert.equal(await first, false);
  assert.equal(await saver.flush(), true);
  assert.deepEqual(saver.sent.map((save) => save.version), [0, 1]);
});

test("it tries again by itself until the server answers", async () => {
  const answers = [unreachable, async () => ({ status: "signed-out" }), accept];
  const saver = page(new Store(), (save) => answers.shift()(save));
  saver.change(draft("a"));
  for (const status of ["offline", "signed-out", "saved"]) {
    mock.timers.tick(10_000);
    await settled();
    assert.equal(saver.status, status);
  }
});

test("after a reload, unsaved edits build on the version that they came from", async () => {
  const storage = new Store();
  page(storage, unreachable).change(draft("a"));
  const reloaded = page(storage, accept, { version: 4, writer: "another tab", sequence: 9 });
  assert.deepEqual(reloaded.recover(), draft("a"));
  await reloaded.flush();
  assert.equal(reloaded.sent[0].version, 0);
});

test("after a reload, a save whose reply was lost is no conflict", async () => {
  const storage = new Store();
  const first = page(storage, unreachable);
  first.change(draft("stored"));
  first.change(draft("later"));
  const reloaded = page(storage, accept, { version: 1, writer: first.writer, sequence: 1 });
  assert.deepEqual(reloaded.recover(), draft("later"));
  assert.equal(reloaded.version, 1);
});

test("in a conflict nothing more is sent until it is settled", async () => {
  const saver = page(new Store(), async (save) => (save.version < 3 ? { status: "conflict" } : accept(save)));
  saver.change(draft("a"));
  await saver.flush();
  saver.change(draft("b"));
  await saver.flush();
  assert.deepEqual([saver.status, saver.sent.length], ["conflict", 1]);
  assert.equal(await saver.resolve(draft("b"), 3), true);
});
