"""Word lists by language. A language that has none gets no word-based rule."""

from enref.languages.english import ENGLISH
from enref.languages.lexicon import Lexicon, Pronoun

__all__ = ["ENGLISH", "Lexicon", "Pronoun", "lexicon_for"]

_LEXICONS = {"en": ENGLISH}


def lexicon_for(language: str) -> Lexicon:
    """The word lists for a language tag such as `en` or `en-GB`."""
    return _LEXICONS.get(language.lower().replace("_", "-").partition("-")[0], Lexicon())
