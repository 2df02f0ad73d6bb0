// The tutorial's judge: whether a lesson is done and, if a mark is wrong, why.

import { gettext } from "../../base/gettext.js";
import { sentences } from "../../base/wording.js";
import { answered, attributesOf, labelsOf, valueIn } from "./attributes.js";
import { overlaps, sameSpan, textOf } from "./chat.js";
import { readDraft, sameMembers } from "./draft.js";
import { entitiesOf } from "./entities.js";
import { GENDERS } from "./naming.js";
import { typeOf } from "./scheme.js";

/**
 * @import {Chat} from "./chat.js"
 * @import {DraftData, Mark, Values} from "./draft.js"
 * @import {Attribute} from "./scheme.js"
 * @import {NoteData, State} from "./state.js"
 *
 * @typedef {object} Lesson
 * @property {string} title
 * @property {string} task
 * @property {string} praise
 * @property {number} turn The last turn that it shows.
 * @property {DraftData} start
 * @property {DraftData} answer
 * @property {string[]} reasons For each mark of the answer, why it is so.
 * @property {NoteData[]} warnings Those to dismiss.
 * @property {string[]} words What fills `{words}` in the task.
 */

/** @type {(state: State, lesson: Lesson) => {done: boolean, mistake?: string}} */
export function judge({ chat, draft }, lesson) {
  const { marks: wanted, labels } = readDraft(chat, lesson.answer);
  const start = readDraft(chat, lesson.start).marks;
  const given = (/** @type {Mark} */ goal) => draft.marks.find((mark) => sameSpan(mark, goal));
  // A learner's label for an entity is whatever they gave its first mention.
  const labelOf = (/** @type {string} */ entity) => {
    const first = wanted.find((goal) => goal.entity === entity);
    const speaks = chat.participants.some((p) => p.entity === entity);
    return (!speaks && first && given(first)?.entity) || entity;
  };
  const names = entitiesOf(chat, draft.marks);

  /** @type {(mark: Mark, goal: Mark) => string | undefined} */
  function fault(mark, goal) {
    const words = textOf(chat, mark);
    const isTaken = [...chat.participants, ...wanted.slice(0, wanted.indexOf(goal))].some(
      (other) => other.entity !== goal.entity && labelOf(other.entity) === mark.entity,
    );
    if (mark.type !== goal.type) {
      return gettext("The type of “{words}” is “{type}”. Choose again from the list.", { words, type: typeOf(chat.scheme, goal.type).label });
    }
    if (!mark.plural !== !goal.plural) {
      return goal.plural ? gettext("“{words}” is a group.", { words }) : gettext("“{words}” is not a group.", { words });
    }
    if (isTaken || mark.entity !== labelOf(goal.entity)) {
      const chosen = names.get(mark.entity);
      return chosen?.marks[0] === mark && !chosen.speaks
        ? gettext("“{words}” is not new to the chat. Choose again from the list.", { words })
        : gettext("“{words}” does not mean {name}. Choose again from the list.", { words, name: chosen?.name ?? "" });
    }
    const gender = goal.gender && goal.gender !== "unknown" && GENDERS[goal.gender];
    if (gender && mark.gender !== goal.gender) return gettext("Set the gender of “{words}” to “{gender}”.", { words, gender });
    if (!sameMembers(mark.members, goal.members.map(labelOf))) return gettext("Now tick just those who are in “{words}”.", { words });
    return wrongValue(attributesOf(chat.scheme, goal), mark.attributes, goal.attributes, words);
  }

  let done = wanted.every(given);
  for (const mark of draft.marks) {
    const goal = wanted.find((g) => sameSpan(g, mark));
    const problem = goal ? fault(mark, goal) : stray(chat, mark, wanted);
    if (!problem) continue;
    done = false;
    // A planted suggestion is the learner's to find.
    if (mark.suggested && start.some((planted) => sameSpan(planted, mark))) continue;
    return { done, mistake: goal ? sentences([problem, lesson.reasons[goal.id]]) : problem };
  }
  const lost = wanted.find((goal) => !given(goal) && start.some((mark) => sameSpan(mark, goal)));
  if (lost) return { done, mistake: gettext("“{words}” needs its mark. Mark it again, or undo.", { words: textOf(chat, lost) }) };
  for (let turn = 0; turn <= lesson.turn; turn++) {
    if (!labels[turn] && !draft.labels[turn]) continue;
    const problem = wrongValue(labelsOf(chat.scheme), draft.labels[turn], labels[turn], textOf(chat, chat.turns[turn]));
    if (problem) return { done: false, mistake: draft.labels[turn] ? problem : undefined };
  }
  return { done: done && lesson.warnings.every(({ key }) => draft.dismissed.includes(key)) };
}

/** @type {(asked: Attribute[], given: Values | undefined, wanted: Values | undefined, words: string) => string | undefined} */
function wrongValue(asked, given, wanted, words) {
  const meaning = (/** @type {Values | undefined} */ values, /** @type {Attribute} */ attribute) =>
    String([valueIn(values, attribute) || []].flat().sort());
  // Where the chat has no answer to a required question, any will do.
  const isJudged = (/** @type {Attribute} */ attribute) => !attribute.required || valueIn(wanted, attribute) !== undefined;
  const wrong = asked.find((attribute) => isJudged(attribute) && meaning(given, attribute) !== meaning(wanted, attribute));
  if (!wrong) return undefined;
  const answer = answered(wrong, wanted);
  return answer
    ? gettext("“{words}” needs “{answer}”.", { words, answer })
    : gettext("“{words}” should not have “{answer}”.", { words, answer: answered(wrong, given) });
}

/** @type {(chat: Chat, mark: Mark, wanted: Mark[]) => string} */
function stray(chat, mark, wanted) {
  const [near, words] = [wanted.filter((goal) => overlaps(goal, mark)), textOf(chat, mark)];
  if (!near.length) return gettext("“{words}” needs no mark here. Remove it.", { words });
  if (near.length > 1) return gettext("“{words}” takes several marks. Remove it, and mark them one by one.", { words });
  return gettext("Mark exactly “{words}”. Drag the mark's edge, or remove it and try again.", { words: textOf(chat, near[0]) });
}
