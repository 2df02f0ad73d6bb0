"""What the rules remember of a conversation so far."""

from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import count

from enref.conversation import LOCATION, PERSON, Conversation, Gender, Reference
from mlassist.engines.sieve.mentions import Kind, Mention, first_name

#: How many entities back a pronoun may reach.
_MEMORY = 30
_PRONOUNS = Kind.ME, Kind.YOU, Kind.WE, Kind.HE_OR_SHE, Kind.THEY, Kind.THERE


@dataclass(eq=False)
class Entity:
    label: str
    type: str = PERSON
    gender: Gender | None = None
    plural: bool = False
    members: tuple["Entity", ...] = ()
    is_participant: bool = False
    is_named: bool = False
    #: The turn that last referred to it.
    turn: int = -1

    @property
    def is_third_person(self) -> bool:
        """A person or group with neither speaker nor listener in it."""
        return self.type == PERSON and not any(e.is_participant for e in (self, *self.members))


@dataclass(frozen=True)
class Link:
    mention: Mention
    entity: Entity
    rule: str
    confidence: float

    def reference(self) -> Reference:
        """Made last, because a later "she" may settle the gender of an earlier "friend"."""
        entity = self.entity
        return Reference(
            self.mention.start,
            self.mention.end,
            entity.label,
            entity.type,
            entity.gender,
            entity.plural,
            tuple(member.label for member in entity.members),
            self.confidence,
        )


class Discourse:
    def __init__(self, conversation: Conversation) -> None:
        self.links: list[Link] = []
        self._people = {
            p.entity: Entity(p.entity, gender=p.gender or "unknown", is_participant=True)
            for p in conversation.participants
        }
        self.participants_by_name = {
            first_name(p): self._people[p.entity] for p in conversation.participants
        }
        #: The entity that each name or noun last stood for.
        self.by_words: dict[str, Entity] = {}
        self._labels = {*self._people, *(turn.speaker for turn in conversation.turns)}
        self._suffixes: dict[str, Iterator[int]] = {}
        self._groups: dict[frozenset[Entity], Entity] = {}
        self._recent: deque[Entity] = deque(maxlen=_MEMORY)
        # Before anyone speaks, the first two participants face each other.
        pair = [*self._people.values()][:2]
        pair += [self._stranger(role) for role in ("speaker", "listener")[len(pair) :]]
        self.speaker, self.listener = pair

    def begin_turn(self, speaker: str) -> None:
        """The listener is whoever else spoke last."""
        if speaker and speaker not in self._people:
            self._people[speaker] = Entity(speaker, gender="unknown", is_participant=True)
        if speaker and self._people[speaker] is not self.speaker:
            self.speaker, self.listener = self._people[speaker], self.speaker

    def recent(self) -> Iterator[Entity]:
        """The entities beside the participants, the latest mentioned first."""
        return reversed(self._recent)

    def entity_before(self, mention: Mention) -> Entity | None:
        """The entity of `mention.follows`."""
        latest = self.links[-1] if self.links else None
        return latest.entity if latest and latest.mention is mention.follows else None

    def new_person(self, mention: Mention) -> Entity:
        return Entity(self._label(mention.key), gender=mention.gender)

    def new_place(self, mention: Mention) -> Entity:
        return Entity(self._label(mention.key), LOCATION, plural=mention.kind is Kind.PLACES)

    def group(self, mention: Mention, members: Sequence[Entity] = ()) -> Entity:
        """The one group of these members, or a new group of unknown ones."""
        key = frozenset(members)
        if not key or key not in self._groups:
            unique = tuple(dict.fromkeys(members))
            self._groups[key] = Entity(self._label(mention.key), plural=True, members=unique)
        return self._groups[key]

    def add(self, link: Link) -> None:
        mention, entity = link.mention, link.entity
        self.links.append(link)
        entity.turn = mention.turn
        entity.is_named |= mention.kind is Kind.NAME
        if entity.gender == "unknown" and not entity.is_participant:
            entity.gender = mention.gender
        if mention.kind not in _PRONOUNS:
            self.by_words[mention.key] = entity
        if entity in self._recent:
            self._recent.remove(entity)
        if not entity.is_participant:
            self._recent.append(entity)

    def _stranger(self, role: str) -> Entity:
        return Entity(self._label(role), gender="unknown", is_participant=True)

    def _label(self, words: str) -> str:
        label = stem = words.replace(" ", "_")[:40]
        while label in self._labels:
            label = f"{stem}{next(self._suffixes.setdefault(stem, count(2)))}"
        self._labels.add(label)
        return label
