import assert from "node:assert/strict";
import { test } from "node:test";

import { entitiesOf } from "../../../frontend/static/editor/logic/entities.js";
import { huesFor } from "../../../frontend/static/editor/logic/hues.js";
import { lanesOf } from "../../../frontend/static/editor/logic/lanes.js";
import { activeMark, candidatesOf, isChosen, openNotes, withNotes } from "../../../frontend/static/editor/logic/state.js";
import { Worker } from "./chats.js";

test("one click gives each common word its referent", () => {
  const worker = new Worker("I saw dad and aunt at the park", "you and Omar think she and he were there", "we agree");
  worker.click("I", "dad", "aunt", "park", "you", "Omar", "she", "he", "there", "we");
  assert.equal(
    worker.marks,
    "I=maya dad=dad aunt=aunt park=park you=maya Omar=omar she=aunt he=dad there=park we=we(maya,omar)",
  );
});

test("a digit chooses another candidate, and the list holds still", () => {
  const worker = new Worker("Kim met Zoe and she left").click("Kim", "Zoe", "she");
  const offered = candidatesOf(worker.state);
  assert.equal(worker.run("pick", 1).marks, "Kim=kim Zoe=zoe she=kim");
  assert.deepEqual(candidatesOf(worker.state), offered);
});

test("the keyboard alone selects and marks several words", () => {
  const worker = new Worker("hello", "to New York");
  for (const id of ["nextWord", "nextLine", "nextWord", "extendForward", "extendForward", "mark"]) worker.run(id);
  assert.equal(worker.marks, "New York=new_york");
});

test("a click and then a shift-click mark the words between", () => {
  const worker = new Worker("to New York City").click("New");
  assert.equal(worker.run("pointFurther", worker.token("City")).marks, "New York City=new_york_city");
});

test("members are toggled on one mark, and carried on only when asked", () => {
  const worker = new Worker("Kim says we can", "we will", "we did").click("Kim", "we", "we#2", "we#3");
  worker.click("we#2").run("member", "kim");
  assert.deepEqual(worker.each("members").map(String), ["", "maya,omar", "maya,omar,kim", "maya,omar"]);
  worker.run("keepMembers");
  assert.deepEqual(worker.each("members").map(String), ["", "maya,omar", "maya,omar,kim", "maya,omar,kim"]);
  assert.deepEqual(activeMark(worker.run("noMembers").state).members, []);
});

test("a plural “you” becomes a group around the listener, whose digits choose members", () => {
  const worker = new Worker("Kim and you").click("Kim", "you").run("group").run("pick", 2);
  assert.equal(worker.marks, "Kim=kim you=you(omar,kim)");
});

test("a property goes to the whole entity, unless it is for this mark only", () => {
  const worker = new Worker("Kim and Kim and Kim").click("Kim").run("markOthers").run("female");
  assert.deepEqual(worker.each("gender"), ["female", "female", "female"]);
  worker.click("Kim#3").run("onlyHere").run("type");
  assert.deepEqual(worker.each("type"), ["person", "person", "location"]);
  assert.deepEqual(worker.each("gender"), ["female", "female", null]);
});

test("the other occurrences of “I” are only the same speaker's", () => {
  assert.equal(new Worker("I go", "I stay", "i see").click("I").run("markOthers").marks, "I=maya i=maya");
});

test("nested marks get their own lanes, and clicks go through them", () => {
  const worker = new Worker("my aunt and Kim").drag("my", "Kim").click("aunt").run("markInside");
  worker.click("my").run("markInside");
  assert.deepEqual([...lanesOf(worker.state.draft.marks).values()], [0, 0, 1]);
  assert.equal(activeMark(worker.click("my").state).entity, "my_aunt_and_kim");
  assert.equal(activeMark(worker.click("my").state).entity, "maya");
});

test("a mark is resized within its turn, and never onto another", () => {
  const worker = new Worker("in New York", "ok").click("York").run("growEnd").run("growStart");
  assert.equal(worker.marks, "New York=york");
  worker.click("New").run("markInside").run("growEnd");
  assert.equal(worker.marks, "New=york New York=york");
});

test("a merge, a reload and undoing the merge give the first state again", () => {
  const worker = new Worker("aunt and Kim said they will", "Kim did").click("aunt", "Kim", "they", "Kim#2");
  const before = worker.saved;
  assert.equal(worker.run("merge", "aunt").marks, "aunt=aunt Kim=aunt they=they(aunt) Kim=aunt");
  assert.deepEqual(worker.load(worker.saved).click("aunt").run("unmerge").saved, before);
});

test("merges come apart in reverse order, through a rename", () => {
  const worker = new Worker("Ann Bea Cat").click("Ann", "Bea").run("merge", "ann").click("Cat").run("merge", "ann");
  worker.run("rename", "Big Ann").click("Ann");
  assert.equal(worker.run("unmerge").marks, "Ann=Big Ann Bea=Big Ann Cat=cat");
  assert.equal(worker.run("unmerge").marks, "Ann=Big Ann Bea=bea Cat=cat");
});

test("a speaker survives a merge, and a split takes the marks from here on", () => {
  const worker = new Worker("I am Kim", "Zoe Zoe Zoe").click("Kim", "I").run("merge", "kim");
  worker.click("Zoe").run("markOthers").click("Zoe#2").run("split");
  assert.equal(worker.marks, "I=maya Kim=maya Zoe=zoe Zoe=zoe_2 Zoe=zoe_2");
});

test("deleting an entity takes it out of its groups, and undo puts it back", () => {
  const worker = new Worker("Kim and Zoe said they will").click("Kim", "Zoe", "they", "Kim");
  assert.equal(worker.run("removeEntity").marks, "Zoe=zoe they=they(zoe)");
  assert.equal(worker.run("undo").marks, "Kim=kim Zoe=zoe they=they(kim,zoe)");
  assert.equal(activeMark(worker.state).entity, "kim");
});

test("one key goes from doubt to doubt, and looking confirms nothing", () => {
  const worker = new Worker("Ann Bea Cat").click("Ann", "Bea", "Cat");
  const marks = worker.saved.marks.map((mark, n) => ({ ...mark, suggested: true, confidence: [0.5, 0.99, 0.3][n] }));
  worker.load({ marks });
  assert.deepEqual([1, 2, 3].map(() => activeMark(worker.run("nextDoubt").state).entity), ["ann", "cat", "ann"]);
  assert.deepEqual(worker.run("mark").each("suggested"), [false, true, true]);
});

test("a warning can be dismissed and an error cannot", () => {
  const worker = new Worker("they left").click("they");
  const notes = ["warning", "error"].map((kind) => ({ kind, key: kind, text: "", turn: 0, start: 0, end: 4 }));
  worker.state = withNotes(worker.state, notes);
  assert.deepEqual(openNotes(worker.run("dismiss").run("dismiss").state).map((n) => n.kind), ["error"]);
  assert.equal(openNotes(worker.run("undo").state).length, 2);
});

test("colours differ, and an entity keeps its colour when another goes", () => {
  const worker = new Worker("Martha Marta Martin").click("Martha", "Marta", "Martin");
  const hues = (before) => huesFor(entitiesOf(worker.state.chat, worker.state.draft.marks), before);
  const all = hues();
  assert.equal(new Set(all.values()).size, 5);
  worker.click("Martha").run("remove");
  assert.deepEqual(hues(all).get("martin"), all.get("martin"));
});

test("a split after a merge is at the selected mark", () => {
  const worker = new Worker("Ann Bea Ann Bea").click("Ann", "Bea", "Ann#2", "Bea#2").run("merge", "ann");
  assert.equal(worker.click("Ann#2").run("split").marks, "Ann=ann Bea=ann Ann=ann_2 Bea=ann_2");
});

test("groups lose a removed name out loud, and have it back when its words are marked again", () => {
  const worker = new Worker("Kim Lee and Zoe said they will").click("Kim", "Zoe", "they", "Kim").run("remove");
  assert.deepEqual(worker.effects, ["“they”: Kim is no longer in the group."]);
  assert.equal(worker.click("Kim").marks, "Kim=kim Zoe=zoe they=they(zoe,kim)");
  assert.deepEqual(worker.effects, ["“they”: Kim is now in the group."]);
  assert.equal(worker.run("remove").click("Lee").marks, "Lee=lee Zoe=zoe they=they(zoe)");
});

test("a member who is marked once is listed once, and choosing them again changes nothing", () => {
  const worker = new Worker("Kim and Zoe said they will").click("Kim").run("female").run("rename", "Kim Lee");
  const before = worker.click("Zoe", "they", "Kim").saved;
  const listed = candidatesOf(worker.state);
  assert.deepEqual(listed.map((c) => c.entity === "Kim Lee" || isChosen(worker.state, c)).filter(Boolean), [true]);
  assert.deepEqual(worker.run("pick", listed.findIndex((c) => isChosen(worker.state, c))).saved, before);
});

test("a gender on a place says that it has become a person", () => {
  const worker = new Worker("to New York").drag("New", "York").run("male");
  assert.deepEqual(worker.effects, ["“New York”: Changed from place to person."]);
  assert.deepEqual(worker.run("type").effects, []);
});

test("a typed name is the label, and never another entity's", () => {
  const worker = new Worker("Ann Bea Cat").click("Ann").run("rename", " Dr.  O'Neil_B ").click("Bea");
  const names = () => [...entitiesOf(worker.state.chat, worker.state.draft.marks).values()].map((e) => e.name);
  worker.run("rename", "dr. o'neil_b").click("Cat").run("rename", "Omar").load(worker.saved);
  assert.deepEqual(names(), ["Maya", "Omar", "Dr. O'Neil_B", "dr. o'neil_b 2", "Omar 2"]);
});

test("a group with the same members is on offer, however unlikely for the word", () => {
  const worker = new Worker("Kim and Zoe said they met Al Bo Cy Di Ed and Flo the odd ones");
  worker.click("Kim", "Zoe", "they", "Al", "Bo", "Cy", "Di", "Ed", "Flo", "odd");
  const isOffered = () => candidatesOf(worker.state).some((c) => c.entity === "they");
  assert.equal(isOffered(), false);
  const { draft } = worker.state;
  const marks = draft.marks.with(-1, { ...draft.marks.at(-1), type: "person", plural: true, members: ["kim", "zoe"] });
  worker.state = { ...worker.state, draft: { ...draft, marks } };
  assert.equal(isOffered(), true);
});
