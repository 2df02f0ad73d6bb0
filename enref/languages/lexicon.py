"""The shape of a language's word lists. Every word in them is in lower case."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from enref.conversation import Gender


@dataclass(frozen=True)
class Pronoun:
    person: Literal[1, 2, 3]
    #: None where the word serves for one or several, as "you" does.
    plural: bool | None
    gender: Gender | None = None


@dataclass(frozen=True)
class Lexicon:
    pronouns: Mapping[str, Pronoun] = field(default_factory=dict)
    #: Nouns for one person, kinship words among them, with the gender that they imply.
    person_nouns: Mapping[str, Gender] = field(default_factory=dict)
    #: Nouns for several people.
    group_nouns: frozenset[str] = frozenset()
    place_nouns: frozenset[str] = frozenset()
    #: Words such as "there" that point back to a place.
    place_adverbs: frozenset[str] = frozenset()
    #: Words too common to show that two texts are alike.
    stop_words: frozenset[str] = frozenset()
