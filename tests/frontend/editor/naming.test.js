import assert from "node:assert/strict";
import { test } from "node:test";

import { entitiesOf } from "../../../frontend/static/editor/logic/entities.js";
import { labelOf, questionOf } from "../../../frontend/static/editor/logic/naming.js";
import { USUAL } from "../../../frontend/static/editor/logic/scheme.js";
import { spaceOut } from "../../../frontend/static/editor/logic/spacing.js";
import { Worker, chance } from "./chats.js";

const labels = ({ state: { chat, draft } }) => draft.marks.map((mark) => labelOf(chat, entitiesOf(chat, draft.marks), mark));

test("a label is a whole name, or the members that a group has at that mark", () => {
  const worker = new Worker("Peter says we can and we will").click("Peter", "we", "we#2").run("member", "peter");
  assert.deepEqual(labels(worker), ["Peter", "Maya + Omar", "Maya + Omar + Peter"]);
});

test("a speaker's label is a first name, where that tells who it is", () => {
  const labelled = (...names) => {
    const { chat, draft } = new Worker("we").click("we").state;
    const participants = chat.participants.map((speaker, index) => ({ ...speaker, name: names[index] }));
    return labels({ state: { chat: { ...chat, participants }, draft: { marks: [...draft.marks] } } })[0];
  };
  assert.equal(labelled("Veera Knapp", "Rudra Lillo"), "Veera + Rudra");
  assert.equal(labelled("Ana Lee", "Ana Ruiz"), "Ana Lee + Ana Ruiz");
  assert.equal(labelled("Aunt Lee", "Guest 2"), "Aunt Lee + Guest 2");
});

test("an entity that a corpus only numbers goes by its first words that are no pronoun", () => {
  const worker = new Worker("He is Peter").click("He").run("newEntity").click("Peter").run("link", "he");
  const { state } = worker;
  const marks = state.draft.marks.map((mark) => ({ ...mark, entity: "e7" }));
  assert.deepEqual(labels({ state: { ...state, draft: { marks } } }), ["Peter", "Peter"]);
});

test("a pronoun is no label once there is a name, and groups of unknown members are told apart", () => {
  const worker = new Worker("he is Peter", "they know we do").click("he").run("newEntity").click("Peter").run("link", "he");
  worker.click("they").run("noMembers").click("we").run("newEntity").run("noMembers");
  assert.deepEqual(labels(worker), ["Peter", "Peter", "Group 1", "Group 2"]);
});

test("a person goes by their name once the chat gives it, unless a label was typed", () => {
  const worker = new Worker("my sister is here", "She is Lena").click("sister").run("newEntity");
  worker.click("She").run("link", "sister");
  assert.deepEqual(labels(worker), ["sister", "sister"]);
  assert.deepEqual(labels(worker.click("Lena").run("link", "sister")), ["Lena", "Lena", "Lena"]);
  assert.deepEqual(labels(worker.run("rename", "Big sis")), ["Big sis", "Big sis", "Big sis"]);
});

test("the question follows the study's types", () => {
  const ask = (...names) => questionOf({ ...USUAL, types: names.map((name) => ({ name })) });
  assert.deepEqual(
    [ask("person"), ask("person", "location"), ask("person", "location", "firm"), ask("firm")],
    ["Who is this?", "Who or where is this?", "Who or what is this?", "What is this?"],
  );
});

test("a label moves aside before it is cut short", () => {
  assert.deepEqual(spaceOut([{ centre: 10, width: 60 }, { centre: 200, width: 20 }], 0, 300), [{ left: 0, width: 60 }, { left: 190, width: 20 }]);
});

test("labels never touch, leave their line or lose their word", () => {
  for (let seed = 1; seed <= 200; seed++) {
    const any = chance(seed);
    let centre = 0;
    const row = Array.from({ length: 6 }, () => ({ centre: (centre += any([16, 25, 60, 120])), width: any([24, 40, 110]) }));
    spaceOut(row, 0, centre + 10).reduce((taken, { left, width }, index) => {
      const isOnItsWord = left <= row[index].centre && row[index].centre <= left + width;
      assert.ok(taken <= left && left + width <= centre + 10.001 && isOnItsWord, `seed ${seed}`);
      return left + width;
    }, 0);
  }
});

test("a label moves its neighbours aside before it is cut short", () => {
  const row = [40, 60, 80].map((centre) => ({ centre, width: 30 }));
  assert.deepEqual(spaceOut(row, 0, 300).map(({ width }) => width), [30, 30, 30]);
});

test("a listed noun keeps a capital that it has inside a sentence", () => {
  for (const [text, label] of [["Frag meine Schwester", "Schwester"], ["Schwester fragen", "schwester"]]) {
    const worker = new Worker(text);
    worker.state.chat.hints.set("schwester", { kind: "person", gender: "female" });
    assert.deepEqual(labels(worker.click("Schwester")), [label]);
  }
});

test("a plural “you” is not taken for a group that has the writer in it", () => {
  const worker = new Worker("Peter says we can and yall will");
  worker.state.chat.hints.set("yall", { kind: "pronoun", person: 2, plural: true });
  assert.deepEqual(labels(worker.click("Peter", "we", "yall")), ["Peter", "Maya + Omar", "Omar + Peter"]);
});
