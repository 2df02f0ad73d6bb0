"""What the linker knows about one mention."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from enref.conversation import LOCATION, PERSON, Participant, Span
from enref.languages import ENGLISH
from mlassist.engines.easy_first.finder import Finder, WordTable
from mlassist.engines.easy_first.text import GENDERED_NOUNS, Word
from mlassist.engines.sieve.mentions import first_name

PRONOUNS = frozenset("me you we he she they it".split())
_AFTER_THE_HEAD = frozenset("of in who whom whose that which with at on from to for by".split())


class Mention(NamedTuple):
    """Type, gender, number, participant and name are empty where the words do not tell."""

    #: The first and last word. None for a participant, who is known before the first turn.
    span: Span | None
    #: "participant", "name", "noun", or one of `PRONOUNS`.
    kind: str
    text: str
    head: str
    type: str
    gender: str
    number: str
    participant: str
    name: str
    #: The mention finder's guess at the property letter.
    letter: str = "u"
    opening: str = ""
    left: str = ""
    right: str = ""
    speaker: str = ""
    turn: int = -1
    sentence: int = -1
    quotation: int = 0


def describe(finder: Finder, table: WordTable, spans: Sequence[Span]) -> list[Mention]:
    """The participants, then a mention for each span."""
    return [
        *map(_of_participant, table.text.conversation.participants),
        *_of_spans(finder, table, spans),
    ]


def _of_participant(person: Participant) -> Mention:
    name, gender = first_name(person), person.gender or "unknown"
    known = PERSON, gender.replace("unknown", ""), "singular", person.entity, name
    return Mention(None, "participant", name, name, *known, letter=gender[0])


def _of_spans(finder: Finder, table: WordTable, spans: Sequence[Span]) -> Iterator[Mention]:
    words, turns = table.text.words, table.text.conversation.turns
    marks_groups = any(letter == "g" for _, letter in finder.labels)
    for (first, last), label in zip(spans, finder.label(table, spans), strict=True):
        entity_type, letter, is_sure = label
        core = _core(words[first : last + 1])
        head, kind = core[-1], _kind(core)
        is_plural = letter == "g" if marks_groups else _looks_plural(head, kind)
        person = None if is_plural else head.points_to
        guessed = {"f": "female", "m": "male"}.get(letter, "") if is_sure else ""
        gender = (person.gender or "") if person else guessed or _listed_gender(core, kind)
        yield Mention(
            span=(first, last),
            kind=kind,
            text=" ".join(word.key for word in words[first : last + 1]),
            head=head.key,
            type=entity_type,
            gender="" if is_plural or entity_type == LOCATION else gender.replace("unknown", ""),
            number="plural" if is_plural else "singular",
            participant=person.entity if person else "",
            name=head.key if kind == "name" else "",
            letter=letter,
            opening=words[first].key if last > first else "",
            left=words[first].before or words[first - 1].key,
            right=words[last].after or words[last + 1].key,
            speaker=turns[head.turn].speaker,
            turn=head.turn,
            sentence=head.sentence,
            quotation=head.quotation,
        )


def _core(words: Sequence[Word]) -> Sequence[Word]:
    """A phrase up to its head: "the old man" in "the old man of the sea"."""
    for index, word in enumerate(words[1:], 1):
        if word.key in _AFTER_THE_HEAD or "," in word.before:
            return words[:index]
    return words


def _kind(core: Sequence[Word]) -> str:
    head = core[-1]
    if head.category in PRONOUNS:
        return head.category
    could_be_name = head.text[0].isupper() and head.category in ("rare", "word")
    return "name" if "name" in head.category or could_be_name else "noun"


def _looks_plural(head: Word, kind: str) -> bool:
    ends_in_s = head.key.endswith(("s", "men")) and not head.key.endswith("ss")
    return kind in ("we", "they") or (kind == "noun" and (ends_in_s or head.category == "group"))


def _listed_gender(core: Sequence[Word], kind: str) -> str:
    if kind in ("he", "she"):
        return ENGLISH.pronouns[core[-1].key].gender or ""
    if kind != "name":
        return GENDERED_NOUNS.get(core[-1].key, "")
    titles_and_names = [word for word in core if word.text[0].isupper()] or core
    return next((w.category.partition(":")[2] for w in titles_and_names if ":" in w.category), "")
