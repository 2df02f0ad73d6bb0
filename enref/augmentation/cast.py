"""Which words of a conversation are people's names, and whose."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import NamedTuple

import regex

from enref.conversation import PERSON, Conversation, Gender, Reference, Turn
from enref.languages import ENGLISH
from enref.name_lookalikes import HONORIFICS, MONTHS, PLACE_NAMES, ROYAL_TITLES
from enref.names import fold, is_lookalike, name_gender, never_names
from enref.tokens import word_view

LABEL_WORD = regex.compile(r"\p{L}[\p{L}\p{M}]*")

_DETERMINERS = frozenset("the a an my your his her our their this that some no".split())
_GREETINGS = frozenset("hi hey hello dear thanks bye".split())
_AFTER_A_NAME = frozenset("s is was has and said says told".split())
_AFTER_A_VERB = frozenset("i you u he she it we they the there my your me be t".split())
_BEFORE_A_PLACE = frozenset("in at from to visit visiting near".split())
_START_OF_A_PLACE = frozenset("st saint san santa sao los las fort mount mt lake port".split())
_ARTICLES = ("the", "a", "an")
_SUBJECTS = frozenset("i you u he she it we they that who".split())
_BEFORE_A_MONTH = frozenset("in of until since last next this by on early late".split())


class Name(NamedTuple):
    """What gets one new name: a person's given name and nicknames, or a word that no one owns."""

    #: Empty for a surname, which a family shares, and for a name that has no entity.
    entity: str
    word: str = ""


class Occurrence(NamedTuple):
    start: int
    end: int
    name: Name


class Word(NamedTuple):
    """A word with its place and its folded neighbours, which are empty across a sentence break."""

    start: int
    end: int
    text: str
    key: str
    before: str
    after: str


def words_in(text: str) -> list[Word]:
    view = word_view(text)
    keys = [fold(word) for word in view.words]
    before, after = ["", *keys[:-1]], [*keys[1:], ""]
    for index in range(1, len(keys)):
        gap = text[view.ends[index - 1] : view.starts[index]]
        if (
            gap != " "
            and keys[index - 1] not in HONORIFICS
            and any(mark in gap for mark in ".!?\n")
        ):
            before[index] = after[index - 1] = ""
    return list(map(Word, view.starts, view.ends, view.words, keys, before, after))


class Cast:
    """The names in one conversation, learnt from its participants, references and labels."""

    def __init__(self, conversation: Conversation) -> None:
        self._turns = [(turn, words_in(turn.text)) for turn in conversation.turns]
        self._genders: defaultdict[str, Counter[Gender]] = defaultdict(Counter)
        #: For each folded word, the names that it stands for, the likeliest first.
        self._names: dict[str, list[Name]] = {}
        #: The labels of people, and of whatever else is called by a person's name.
        self._people: set[str] = set()
        self._called_after_people: set[str] = set()
        self._learn(conversation)
        self.in_turns = [list(self._in_turn(turn, words)) for turn, words in self._turns]
        #: Folded words that a new name must differ from.
        self.words = {word.key for _, words in self._turns for word in words} | self._names.keys()

    def gender(self, name: Name) -> Gender:
        for gender, _ in self._genders[name.entity or name.word].most_common():
            if gender in ("female", "male"):
                return gender
        keys = (key for key, names in self._names.items() if name in names)
        return next(filter(None, map(name_gender, keys)), "unknown")

    def in_label(self, label: str, entity: str, *, is_person: bool) -> list[Occurrence]:
        """The names in an entity's label, or in a participant's name."""
        found = []
        for match in LABEL_WORD.finditer(label):
            possessive = label[match.end() : match.end() + 2] in ("_s", "'s")
            if is_person or possessive or entity in self._called_after_people:
                found.extend(self._occurrence(match.start(), match.group(), {entity}))
        return found

    def _in_turn(self, turn: Turn, words: list[Word]) -> Iterator[Occurrence]:
        for word in words:
            if word.key not in self._names and word.key.removesuffix("s") not in self._names:
                continue
            marks = [r for r in turn.references if r.start < word.end and word.start < r.end]
            if not self._names_a_place(word, marks) and _names_a_person(word, marks):
                entities = {mark.entity for mark in marks}
                self._called_after_people |= entities
                yield from self._occurrence(word.start, word.text, entities)

    def _names_a_place(self, word: Word, marks: list[Reference]) -> bool:
        """Whether someone's name stands here for a place: St Louis, or the town of Eugene."""
        places = [mark for mark in marks if mark.type != PERSON]
        if word.before in _START_OF_A_PLACE and (places or not marks):
            return True
        if len(places) < len(marks) or word.after == "s":
            return False
        return any(
            mark.span == (word.start, word.end)
            and (mark.entity not in self._people or word.before in _BEFORE_A_PLACE)
            for mark in places
        )

    def _occurrence(self, start: int, text: str, entities: set[str]) -> Iterator[Occurrence]:
        if fold(text) not in self._names and text[-1] in "sS":
            text = text[:-1]  # A possessive typed with no apostrophe keeps its s.
        if names := self._names.get(fold(text)):
            name = next((name for name in names if name.entity in entities), names[0])
            yield Occurrence(start, start + len(text), name)

    def _learn(self, conversation: Conversation) -> None:
        mentions = []
        for person in conversation.participants:
            # A participant's stated gender outweighs any number of references.
            self._genders[person.entity][person.gender or "unknown"] += (
                conversation.reference_count + 1
            )
            words = words_in(person.name.replace("_", " "))
            mentions.append((person.entity, [w for w in words if _may_name_a_speaker(w)]))
        certain = {(entity, word.key) for entity, words in mentions for word in words}
        self._people.update(person.entity for person in conversation.participants)
        unowned: list[str] = []
        for turn, words in self._turns:
            unowned += _unmarked_names(turn, words)
            for reference in turn.references:
                if reference.type == PERSON:
                    self._genders[reference.entity][reference.gender or "unknown"] += 1
                    own, others = _names_in(reference, words)
                    mentions.append((reference.entity, own))
                    unowned += [word.key for word in others]
                    members = (key for label in reference.members for key in _label_keys(label))
                    unowned += filter(_is_only_a_name, members)
                    if reference.entity not in self._people:
                        self._people.add(reference.entity)
                        in_label = self._names_in_label(reference)
                        if reference.plural or len(_label_keys(reference.entity)) > 1:
                            unowned += [word.key for word in in_label]
                        else:
                            mentions.append((reference.entity, in_label))
        self._assign([mention for mention in mentions if mention[1]], certain)
        for key in unowned:
            if key.removesuffix("s") not in self._names:
                self._names.setdefault(key, [Name("", key)])

    def _names_in_label(self, reference: Reference) -> list[Word]:
        """A label may hold a name that no reference covers: only `friend` in "my friend Ada"."""
        return [
            Word(0, 0, key, key, "", "")
            for key in _label_keys(reference.entity)
            if _is_only_a_name(key) or self._is_used_as_name(key, reference)
        ]

    def _is_used_as_name(self, key: str, reference: Reference) -> bool:
        known = name_gender(key) is not None
        if reference.gender not in ("female", "male") or len(key) < 3:
            return False
        if is_lookalike(key) and not known:
            return False
        uses = [word for _, words in self._turns for word in words if word.key == key]
        if known:
            return any(_names_a_person(word, []) for word in uses)
        # "Interior decorator" has no determiner before its noun either.
        alone = _label_keys(reference.entity) == [key] and not key.endswith(("er", "or", "ist"))
        return alone and bool(uses) and not any(word.before in _DETERMINERS for word in uses)

    def _assign(
        self, mentions: list[tuple[str, list[Word]]], certain: set[tuple[str, str]]
    ) -> None:
        surnames = {
            word.key: entity
            for entity, words in mentions
            for position, word in enumerate(words)
            if position or word.before in HONORIFICS
        }
        given = dict.fromkeys((entity, words[0].key) for entity, words in mentions)
        certain |= {(entity, key) for entity, key in given if key in _label_keys(entity)}
        # "Dr Ana" does not make a surname of a label's or a participant's whole name.
        for entity, key in given:
            if key in surnames and _label_keys(entity) == [key]:
                del surnames[key]
        for key, entity in surnames.items():
            self._names[key] = [Name("", key)]
            self._genders[key] = self._genders[entity]
        for entity, key in given:
            if (entity, key) in certain and key not in surnames:
                self._names.setdefault(key, []).append(Name(entity))
        # What is left is a nickname, unless it is another's name under a wrong link.
        taken = set(self._names)
        for entity, key in given:
            if key not in taken and key.removesuffix("s") not in taken:
                self._names.setdefault(key, []).append(Name(entity, "" if entity else key))


def _label_keys(label: str) -> list[str]:
    return LABEL_WORD.findall(fold(label))


def _is_only_a_name(key: str) -> bool:
    return len(key) > 2 and name_gender(key) is not None and not is_lookalike(key)


def _unmarked_names(turn: Turn, words: list[Word]) -> Iterator[str]:
    """Capitalised first names that are nothing else, and that the annotation passed over."""
    for word in words:
        if (
            word.text.istitle()
            and _is_only_a_name(word.key)
            and word.before not in _DETERMINERS
            and word.before not in ("in", "at", "near")
            and word.before not in _START_OF_A_PLACE
            and not any(r.start < word.end and word.start < r.end for r in turn.references)
        ):
            yield word.key


def _names_in(reference: Reference, words: list[Word]) -> tuple[list[Word], list[Word]]:
    """The words that name a reference's own person, and those that name others in its span."""
    inside = [i for i, w in enumerate(words) if w.start < reference.end and reference.start < w.end]
    if not inside or (len(inside) == 1 and words[inside[0]].key in never_names()):
        return [], []
    label = _label_keys(reference.entity)
    first, last = inside[0], inside[-1]
    # Only the head may be marked, while the label holds the full name.
    while last + 1 < len(words) and words[last + 1].key in label[1:] and words[last].after != "s":
        last += 1
    while first and words[first - 1].key in label[:-1] and words[first].before != "s":
        first -= 1
    own: list[Word] = []
    others = []
    for index in range(first, last + 1):
        word = words[index]
        if _is_family_name(word, reference, label):
            others.append(word._replace(key=word.key[:-1]))
            continue
        if not _is_name(word, label, follows_name=bool(own) and own[-1] is words[index - 1]):
            continue
        possessor = word.after == "s" and index + 1 < last
        apart = bool(own) and own[-1] is not words[index - 1]
        if possessor:
            others += [*own, word]
            own = []
        elif reference.plural or apart or (index > first and word.before in ("of", "with")):
            others += [word] if name_gender(word.key) else []
        elif index == first or word.before not in _BEFORE_A_PLACE:
            own.append(word)
    return own, others


def _is_family_name(word: Word, reference: Reference, label: list[str]) -> bool:
    """Whether a word is a name with an s, as in "the Parkers"."""
    stem = word.key[:-1]
    if not word.key.endswith("s") or name_gender(word.key) or not _could_be_name(word):
        return False
    if stem in never_names() or is_lookalike(word.key) or not (reference.plural or stem in label):
        return False
    if word.text.istitle():
        return bool(word.before or name_gender(stem))
    return name_gender(stem) is not None and not is_lookalike(stem)


def _may_name_a_speaker(word: Word) -> bool:
    if word.key in ROYAL_TITLES:
        return not word.after
    return _could_be_name(word) and word.key not in ENGLISH.stop_words - {"will"}


def _could_be_name(word: Word) -> bool:
    return len(word.key) > 1 and word.key.isalpha() and word.key not in never_names()


def _is_name(word: Word, label: list[str], *, follows_name: bool) -> bool:
    """Whether a word inside a reference to a person is a name."""
    if not _could_be_name(word):
        return False
    capital, labelled = word.text[0].isupper(), word.key in label
    shortened = len(word.key) > 2 and any(key.startswith(word.key) for key in label[:1])
    if (follows_name or word.before in HONORIFICS) and (labelled or word.text.istitle()):
        return True
    known = name_gender(word.key) is not None
    if is_lookalike(word.key):
        return known and (capital or labelled or shortened) and word.before not in _ARTICLES
    if known:
        return capital or labelled or word.before not in _DETERMINERS
    return capital and word.before not in _DETERMINERS


def _names_a_person(word: Word, marks: list[Reference]) -> bool:
    """Whether a word that is someone's name in this conversation is used as their name here."""
    if not is_lookalike(word.key) and not is_lookalike(word.key.removesuffix("s")):
        return True
    if marks and all(mark.type != PERSON for mark in marks):
        return word.after == "s"
    if word.key in never_names() and word.key not in ROYAL_TITLES:
        return False
    if word.text.islower() and (
        word.before in _ARTICLES or (word.key in ("will", "may") and word.before in _SUBJECTS)
    ):
        return False
    if any(mark.end - mark.start <= len(word.text) + 2 for mark in marks):
        return True
    if word.key in PLACE_NAMES:
        return word.before not in _BEFORE_A_PLACE or word.after == "s"
    if word.key in MONTHS and (word.before in _BEFORE_A_MONTH or word.after[:1].isdigit()):
        return False
    if marks and any(word.key in _label_keys(mark.entity) for mark in marks):
        return True
    if word.before in _ARTICLES or word.after == "t":
        return False
    if (word.after in _AFTER_A_VERB and word.key in ("will", "may")) or not word.before:
        return word.after in _AFTER_A_NAME or not (word.after or word.text.islower())
    return word.text.istitle() or word.before in _GREETINGS
