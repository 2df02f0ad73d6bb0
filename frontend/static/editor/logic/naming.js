// What a worker reads for a referent: a name, and a few words about it.

import { gettext, isolated, pgettext } from "../../base/gettext.js";
import { quoted } from "../../base/wording.js";
import { fold } from "./chat.js";
import { offered, typeOf } from "./scheme.js";

/**
 * @import {Chat} from "./chat.js"
 * @import {Properties} from "./draft.js"
 * @import {Entities} from "./entities.js"
 * @import {Scheme} from "./scheme.js"
 *
 * @typedef {Properties & {entity: string | null}} Described With no entity, a new one.
 */

export const GENDERS = {
  female: gettext("female"),
  male: gettext("male"),
  neuter: pgettext("gender", "neither"),
  unknown: gettext("not sure"),
};

/** The panel's one question. @param {Scheme} scheme */
export function questionOf(scheme) {
  const types = offered(scheme).map(({ name }) => name);
  if (types.every((type) => type === scheme.person)) return gettext("Who is this?");
  if (types.every((type) => type === scheme.person || type === scheme.place)) return gettext("Who or where is this?");
  return types.includes(scheme.person) ? gettext("Who or what is this?") : gettext("What is this?");
}

/** Such as "place" or "group". @type {(scheme: Scheme, properties: Properties) => string} */
export function kindOf(scheme, { type, plural }) {
  const { label } = typeOf(scheme, type);
  if (plural === null) return gettext("{type}, one or several", { type: label });
  if (!plural) return label;
  return type === scheme.person ? gettext("group") : gettext("{type}, several", { type: label });
}

/** Such as "Nadia", "Omar + Inès" or "New place". @type {(s: Scheme, e: Entities, d: Described, nameOf?: (label: string) => string) => string} */
export function titleOf(scheme, entities, described, nameOf = (/** @type {string} */ label) => entities.get(label)?.name ?? label) {
  const { entity, type, plural, members } = described;
  if (members.length > 1) return members.map((member) => isolated(nameOf(member))).join(" + ");
  if (members.length) return `${isolated(nameOf(members[0]))} + …`;
  if (entity === null) {
    return plural && type === scheme.person ? gettext("New group") : gettext("New {type}", { type: kindOf(scheme, described) });
  }
  const number = plural && entities.get(entity)?.groupNumber;
  return number ? gettext("Group {number}", { number }) : nameOf(entity);
}

/** Under a word there is little room, so a speaker goes by a first name that nobody shares. @type {(c: Chat, e: Entities, d: Described) => string} */
export const labelOf = (chat, entities, described) =>
  titleOf(chat.scheme, entities, described, (label) => {
    const entity = entities.get(label);
    const first = entity?.speaks && /^(\p{Lu}\p{Ll}{2,}) \p{Lu}\p{L}/u.exec(entity.name)?.[1];
    const isTelling = first && !chat.hints.has(fold(first)) && [...entities.values()].every((other) => other === entity || other.name.split(" ")[0] !== first);
    return isTelling ? first : (entity?.name ?? label);
  });

/** What its title does not say, such as "female" or "place". @type {typeof titleOf} */
export function detailOf(scheme, entities, described) {
  const { entity, type, gender, plural, members } = described;
  const isPerson = type === scheme.person;
  const known = entity === null ? undefined : entities.get(entity);
  if (members.length) return known ? quoted(known.name) : gettext("new group");
  if (gender && gender !== "unknown") {
    return isPerson || !known ? GENDERS[gender] : gettext("{type}, {gender}", { type: typeOf(scheme, type).label, gender: GENDERS[gender] });
  }
  if (!known) return "";
  return plural && known.groupNumber ? quoted(known.name) : kindOf(scheme, described);
}

/** Both together, for a tooltip or a screen reader. @type {typeof titleOf} */
export const inFull = (scheme, entities, described) =>
  gettext("{name} ({detail})", { name: titleOf(scheme, entities, described), detail: detailOf(scheme, entities, described) });
