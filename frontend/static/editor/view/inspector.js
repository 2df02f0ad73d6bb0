// The panel for the selected words. It asks one question, and at most one that follows from the answer.

import { h, isTouch } from "../../base/dom.js";
import { gettext, withNodes } from "../../base/gettext.js";
import { quoted } from "../../base/wording.js";
import { labelsOf } from "../logic/attributes.js";
import { textOf } from "../logic/chat.js";
import { applies } from "../logic/commands.js";
import { isDoubtful, sameMembers } from "../logic/draft.js";
import { entitiesOf } from "../logic/entities.js";
import { newCandidate } from "../logic/marking.js";
import { questionOf, titleOf } from "../logic/naming.js";
import { offered } from "../logic/scheme.js";
import { activeEntity, activeMark, activeNotes, activeSpan } from "../logic/state.js";
import { candidatesOf, isChosen, memberChoices, selectedSpan } from "../logic/state.js";
import { attributePanel } from "./attributes.js";
import { button, keyHint, keysOf, naming, runs, typeLabel } from "./controls.js";
import { genderRow, more } from "./more.js";
import { noteText } from "./notes.js";

/**
 * @import {Candidate} from "../logic/candidates.js"
 * @import {Mark} from "../logic/draft.js"
 * @import {Hues} from "../logic/hues.js"
 * @import {Note, State} from "../logic/state.js"
 */

/** @type {(state: State, hues: Hues, showsMore: boolean) => HTMLElement[]} */
export function inspector(state, hues, showsMore) {
  const [span, mark, entity] = [activeSpan(state), activeMark(state), activeEntity(state)];
  if (!span) return [welcome(state)];
  const question = questionOf(state.chat.scheme);
  const asksGender = !!mark?.gender && entity?.marks[0] === mark && !entity.speaks;
  const candidates = candidatesOf(state);
  const moreButton = h("button", { ...runs("more"), class: "tool more", "aria-expanded": String(showsMore) }, gettext("More"));
  return [
    h(
      "header",
      { class: "inspected" },
      h("q", {}, h("bdi", {}, textOf(state.chat, span))),
      status(mark),
      h("h2", { id: "question" }, question),
      h("button", { ...runs("deselect"), class: "icon close", "aria-label": gettext("Close") }),
    ),
    h("div", { class: "notes" }, activeNotes(state).filter((note) => note.lacks !== "attribute").map((note) => noteCard(state, note))),
    h("div", { class: "choices", role: "group", "aria-labelledby": "question" }, choices(state, candidates, hues)),
    h("div", { class: "tools quick" }, quickTools(state, candidates, mark)),
    h("div", { class: "members" }, mark?.plural ? members(state, mark, hues) : []),
    h("div", { class: "follow-up" }, asksGender && genderRow(state, mark)),
    h("div", { class: "attributes" }, mark ? attributePanel(state.chat, mark) : []),
    h("div", { class: "properties" }, mark ? [moreButton, ...(showsMore ? more(state, mark, !asksGender) : [])] : []),
  ];
}

/** @param {Mark | undefined} mark */
function status(mark) {
  if (mark && isDoubtful(mark)) return h("span", { class: "badge warn" }, gettext("Unsure"));
  return (!mark || mark.suggested) && h("span", { class: "badge" }, mark ? gettext("Suggested") : gettext("Not marked"));
}

/** @param {boolean} isUsual Whether the study has only people and places. */
function howToStart(isUsual) {
  if (isUsual) {
    return isTouch
      ? gettext("Tap a word that means a person, a group or a place. Drag across several words to mark them as one.")
      : gettext("Click a word that means a person, a group or a place. Drag across several words to mark them as one.");
  }
  return isTouch
    ? gettext("Tap a word that means something of one of these types. Drag across several words to mark them as one.")
    : gettext("Click a word that means something of one of these types. Drag across several words to mark them as one.");
}

/** @param {State} state */
function welcome(state) {
  /** @type {(sample: string, text: string) => HTMLElement} */
  const legend = (sample, text) =>
    h("li", {}, h("span", { class: `pill opens closes ${sample}`, "data-hue": 0, "aria-hidden": "true" }, gettext("she")), text);
  const { scheme } = state.chat;
  const hasSuggestions = state.draft.marks.some((mark) => mark.suggested);
  const keys = { arrows: [...keysOf("previousWord"), " ", ...keysOf("nextWord")], enter: keysOf("mark"), help: keysOf("help") };
  return h(
    "div",
    { class: "welcome" },
    h("h2", {}, hasSuggestions ? gettext("Check the marks") : scheme.isUsual ? gettext("Mark who and where") : gettext("Mark who and what")),
    h("p", {}, howToStart(scheme.isUsual)),
    !scheme.isUsual &&
      h("dl", { class: "type-list" }, offered(scheme).map((type) => h("div", {}, h("dt", {}, typeLabel(type)), type.description && h("dd", { dir: "auto" }, type.description)))),
    labelsOf(scheme).length > 0 && h("p", {}, gettext("Label each message with the button under it.")),
    hasSuggestions &&
      h(
        "ul",
        { class: "legend" },
        legend("", gettext("Confirmed by you")),
        legend("suggested", gettext("Suggested. Leave it if it is right")),
        state.draft.marks.some(isDoubtful) && legend("suggested doubtful", gettext("Unsure. Look at these first")),
      ),
    h("p", { class: "keyboard-only" }, withNodes(gettext("{arrows} move, {enter} marks, {help} shows all keys."), keys).flat()),
  );
}

/** @type {(state: State, note: Note) => HTMLElement} */
function noteCard(state, note) {
  const { kind, key, text, lacks, turn } = note;
  return h(
    "p",
    { class: `note ${lacks ? "hint" : kind}` },
    kind === "comment" ? noteText(state.chat, note) : h("bdi", {}, text),
    lacks && h("button", { ...runs("labels", turn), class: "tool" }, gettext("Answer")),
    kind !== "error" &&
      h("button", { ...runs("dismissNote", key), class: "tool" }, kind === "comment" ? gettext("Done") : gettext("Dismiss"), keyHint("K")),
  );
}

/** @type {(state: State, candidates: Candidate[], hues: Hues) => HTMLElement[]} */
function choices(state, candidates, hues) {
  const mark = activeMark(state);
  const entities = entitiesOf(state.chat, state.draft.marks);
  const rows = !mark || candidates.some((candidate) => isChosen(state, candidate)) ? candidates : [...candidates, mark];
  /** @type {(candidate: Candidate, index?: number) => HTMLElement} */
  const row = (candidate, index) => {
    const isPresent = index === undefined || isChosen(state, candidate);
    const shown = isPresent && mark ? mark : candidate;
    const runsIt = isPresent ? runs("mark") : runs("choose", candidate);
    const isGuess = !isPresent && candidate.entity === null && candidate.members.length > 0;
    const isTwin = shown.members.length > 1 && rows.some((other) => other !== candidate && sameMembers(other.members, shown.members));
    return h(
      "button",
      { ...runsIt, class: ["choice", isGuess && "guessed-group", isTwin && "twin"].filter(Boolean).join(" "), "aria-pressed": String(isPresent), "data-hue": hues.get(shown.entity ?? "") },
      naming(state.chat.scheme, entities, shown),
      index !== undefined && !state.choosingMembers && keyHint(index + 1),
    );
  };
  return rows.map((candidate, index) => row(candidate, index < candidates.length ? index : undefined));
}

/** Such as "New person", unless the list offers just that. @type {(state: State, listed: Candidate[]) => HTMLElement[]} */
function newButton(state, listed) {
  const fresh = newCandidate(state);
  if (!fresh || listed.some((c) => c.entity === null && !c.members.length && c.type === fresh.type && c.plural === fresh.plural)) return [];
  return [button(state, "newEntity", h("bdi", {}, titleOf(state.chat.scheme, new Map(), { ...fresh, members: [] })))];
}

/** @type {(state: State, candidates: Candidate[], mark: Mark | undefined) => HTMLElement[]} */
function quickTools(state, candidates, mark) {
  const selected = selectedSpan(state);
  const extras = {
    markOthers: gettext("Mark the others"),
    markInside: gettext("Mark just {words}", { words: quoted(selected ? textOf(state.chat, selected) : "") }),
    nextOverlap: gettext("Other mark here"),
    unmerge: gettext("Undo the merge"),
  };
  return [
    button(state, "link", gettext("Show all…")),
    ...newButton(state, candidates),
    button(state, "remove", gettext("Remove")),
    ...(mark?.suggested ? [button(state, "mark", gettext("Confirm"))] : []),
    ...Object.entries(extras).flatMap(([id, text]) => (applies(state, id) ? [button(state, id, text)] : [])),
  ];
}

/** @type {(state: State, group: Mark, hues: Hues) => HTMLElement[]} */
function members(state, group, hues) {
  const toggles = memberChoices(state).map(({ entity, name }, index) => {
    const isIn = group.members.includes(entity);
    return h(
      "button",
      { ...runs("member", entity), class: "member-toggle", "aria-pressed": String(isIn), "data-hue": hues.get(entity) },
      h("bdi", {}, name),
      state.choosingMembers && index < 9 && keyHint(index + 1),
    );
  });
  return [
    h("h3", { class: "panel-title" }, gettext("Who is in this group here?"), !state.choosingMembers && keyHint("G")),
    h(
      "div",
      { class: "tools", role: "group", "aria-label": gettext("Members") },
      toggles,
      button(state, "noMembers", gettext("Not sure"), { pressed: !group.members.length, showKey: state.choosingMembers }),
      button(state, "member", gettext("Someone else…")),
      applies(state, "keepMembers") && button(state, "keepMembers", gettext("Same from here on")),
    ),
  ];
}
