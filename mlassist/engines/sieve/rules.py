"""The rules. Each names a mention's entity, or passes."""

from collections.abc import Callable
from itertools import islice

from enref.conversation import LOCATION
from mlassist.engines.sieve.discourse import Discourse, Entity
from mlassist.engines.sieve.mentions import Kind, Mention

Rule = Callable[[Discourse, Mention], Entity | None]
_MOST_MEMBERS = 4


def speaker(discourse: Discourse, mention: Mention) -> Entity:
    return discourse.speaker


def listener(discourse: Discourse, mention: Mention) -> Entity:
    return discourse.listener


def participant(discourse: Discourse, mention: Mention) -> Entity | None:
    return discourse.participants_by_name.get(mention.key)


def exact_match(discourse: Discourse, mention: Mention) -> Entity | None:
    entity = discourse.by_words.get(mention.key)
    is_place = mention.kind in (Kind.PLACE, Kind.PLACES)
    return entity if entity and (entity.type == LOCATION) == is_place else None


def apposition(discourse: Discourse, mention: Mention) -> Entity | None:
    """In "my friend Gemma", the name is the friend's."""
    entity = discourse.entity_before(mention)
    if entity and mention.follows and mention.follows.kind is Kind.PERSON_NOUN:
        is_free = not entity.is_named and not entity.is_participant
        if is_free and mention.after != "and" and _agrees(entity, mention):
            return entity
    return None


def new_person(discourse: Discourse, mention: Mention) -> Entity:
    return discourse.new_person(mention)


def address(discourse: Discourse, mention: Mention) -> Entity | None:
    """In "thanks buddy", the noun is the listener."""
    greeted = mention.after in ("hi", "hey", "hello", "thanks", "bye", "ok", "okay", "yes", "sure")
    return discourse.listener if greeted or mention.key == "buddy" else None


def new_place(discourse: Discourse, mention: Mention) -> Entity:
    return discourse.new_place(mention)


def latest_place(discourse: Discourse, mention: Mention) -> Entity | None:
    return next((e for e in discourse.recent() if e.type == LOCATION and not e.plural), None)


def same_gender(discourse: Discourse, mention: Mention) -> Entity | None:
    return next((e for e in discourse.recent() if e.gender == mention.gender), None)


def open_gender(discourse: Discourse, mention: Mention) -> Entity | None:
    return next((e for e in discourse.recent() if e.gender == "unknown"), None)


def we_both(discourse: Discourse, mention: Mention) -> Entity:
    return discourse.group(mention, [discourse.speaker, discourse.listener])


def latest_group(discourse: Discourse, mention: Mention) -> Entity | None:
    """The latest group of others, unless two or more people were mentioned since."""
    people = 0
    for entity in discourse.recent():
        if entity.is_third_person:
            if entity.plural:
                return entity
            people += 1
            if people == 2:
                break
    return None


def latest_people(discourse: Discourse, mention: Mention) -> Entity | None:
    """The last two people mentioned, and any others of the same turns."""
    singles = (e for e in discourse.recent() if e.is_third_person and not e.plural)
    people = list(islice(singles, _MOST_MEMBERS))
    if len(people) < 2:
        return None
    return discourse.group(mention, [e for e in reversed(people) if e.turn >= people[1].turn])


def new_group(discourse: Discourse, mention: Mention) -> Entity:
    return discourse.group(mention)


def _agrees(entity: Entity, mention: Mention) -> bool:
    return "unknown" in (entity.gender, mention.gender) or entity.gender == mention.gender


#: For each kind of mention, the rules in the order tried. Beside each is the share of its
#: suggestions that are wholly right on the public train set (`python -m benchmarks sieve`).
RULES: dict[Kind, list[tuple[Rule, float]]] = {
    Kind.ME: [(speaker, 0.99)],
    Kind.YOU: [(listener, 0.96)],
    Kind.NAME: [(participant, 0.98), (exact_match, 0.9), (apposition, 0.9), (new_person, 0.85)],
    Kind.PERSON_NOUN: [(address, 0.7), (exact_match, 0.68), (new_person, 0.58)],
    Kind.SOMEONE: [(new_person, 0.45)],
    Kind.PLACE: [(exact_match, 0.77), (new_place, 0.74)],
    Kind.PLACES: [(exact_match, 0.76), (new_place, 0.79)],
    Kind.THERE: [(latest_place, 0.48)],
    Kind.HE_OR_SHE: [(same_gender, 0.89), (open_gender, 0.75), (new_person, 0.57)],
    Kind.WE: [(we_both, 0.78)],
    Kind.THEY: [(latest_group, 0.62), (latest_people, 0.71), (new_group, 0.29)],
    Kind.GROUP_NOUN: [(exact_match, 0.44), (new_group, 0.43)],
}
