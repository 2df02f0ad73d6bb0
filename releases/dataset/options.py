"""What a researcher chooses about a release. The manifest records all of it."""

import re
from typing import Literal

import msgspec

from enref.errors import EnrefError
from enref.formats import WRITABLE
from enref.formats.validation import MAX_TURNS
from enref.lines import NOT_TEXT
from enref.splits import EVAL_SHARE, check_shares

MAX_COPIES = 100
MAX_SEED = 2**53
MAX_AUTHORS_LENGTH = 1000

#: By Hugging Face's identifiers.
LICENCES = {
    "unknown": "Not stated",
    "cc-by-4.0": "CC BY 4.0",
    "cc-by-sa-4.0": "CC BY-SA 4.0",
    "cc-by-nc-4.0": "CC BY-NC 4.0",
    "cc-by-nc-sa-4.0": "CC BY-NC-SA 4.0",
    "cc0-1.0": "CC0 1.0",
    "apache-2.0": "Apache 2.0",
    "mit": "MIT",
}

#: Which splits are kept: the last version's first, the imported ones first, or none.
Keep = Literal["earlier", "imported", "none"]
_KEPT: dict[Keep, str] = {
    "earlier": "the last version's first",
    "imported": "imported ones first",
    "none": "none",
}
OnLeak = Literal["stop", "drop", "accept"]
Mode = Literal["paired", "solo", "imported"]
MethodPart = Literal["guidelines", "instructions", "consent", "scenarios", "study", "desk"]
METHOD_PARTS: dict[MethodPart, str] = {
    "guidelines": "Annotation guidelines",
    "instructions": "Instructions",
    "consent": "Consent form and debriefing",
    "scenarios": "Scenarios",
    "study": "The study's folder",
    "desk": "The desk's tables",
}


class Options(msgspec.Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    formats: tuple[str, ...] = ("contrack",)
    seed: int = 0
    eval_share: float = EVAL_SHARE
    dev_share: float = 0.0
    keep_splits: Keep = "earlier"
    on_leak: OnLeak = "stop"
    #: How many name-augmented copies each conversation gets.
    augment: int = 0
    #: The SHA-256 of the researcher's own list of names. Empty for the built-in pool.
    names: str = ""
    #: The least mean rating. Conversations that nobody rated do not reach any.
    min_rating: float | None = None
    min_turns: int = 0
    #: An empty filter lets everything through.
    modes: tuple[Mode, ...] = ()
    topics: tuple[str, ...] = ()
    licence: str = "unknown"
    authors: str = ""
    #: The parts of the method that it does not hold.
    leave_out: tuple[MethodPart, ...] = ()
    #: It holds each independent annotation and rating, and each turn's writer.
    records: bool = False
    #: No writer is in two splits, even if conversations must be left out for that.
    writers_apart: bool = False
    #: The keys of imported conversations' `meta` to release, and "time" for their times.
    meta: tuple[str, ...] = ()

    def check(self) -> None:
        if not self.formats or not set(self.formats) <= set(WRITABLE):
            raise EnrefError(
                f"Choose one or more formats from {', '.join(WRITABLE)}.", code="unknown_format"
            )
        if len(set(self.formats)) < len(self.formats):
            raise EnrefError("A format is named twice.", code="format_repeated")
        if NOT_TEXT.search("".join((self.names, self.authors, *self.topics, *self.meta))):
            raise EnrefError(
                "An option holds a NUL character or something else that is not text.",
                code="not_text",
            )
        if self.meta and not any(WRITABLE[name].holds_optional_keys for name in self.formats):
            raise EnrefError(
                "Only JSON Lines and Parquet hold times and other data. Add one of these formats.",
                code="format_holds_no_meta",
            )
        check_shares(self.eval_share, self.dev_share)
        if not 0 <= self.augment <= MAX_COPIES:
            raise EnrefError(
                f"A conversation can have from 0 to {MAX_COPIES} copies.", code="bad_copies"
            )
        if abs(self.seed) >= MAX_SEED:
            raise EnrefError("The seed can have at most 15 digits.", code="bad_seed")
        if self.min_rating is not None and not 1 <= self.min_rating <= 5:
            raise EnrefError("The minimum rating must be from 1 to 5.", code="bad_min_rating")
        if not 0 <= self.min_turns <= MAX_TURNS:
            raise EnrefError(
                f"The minimum number of turns must be from 0 to {MAX_TURNS:,}.",
                code="bad_min_turns",
            )
        if self.licence not in LICENCES:
            raise EnrefError(
                f"Choose a licence from {', '.join(LICENCES)}.", code="unknown_licence"
            )
        if len(self.authors) > MAX_AUTHORS_LENGTH:
            raise EnrefError(
                f"The authors can take at most {MAX_AUTHORS_LENGTH:,} characters.",
                code="authors_too_long",
            )

    def in_words(self) -> dict[str, str]:
        """Each option by the name under which people know it."""
        return {
            "Formats": ", ".join(sorted(WRITABLE[name].title for name in self.formats)),
            "Licence": LICENCES[self.licence],
            "Authors": self.authors or "none",
            "Eval share asked for": percent(self.eval_share),
            "Dev share asked for": percent(self.dev_share),
            "Seed": str(self.seed),
            "Splits kept": _KEPT[self.keep_splits],
            "Copies of each conversation": str(self.augment),
            "Names": f"the list {self.names[:8]}" if self.names else "built in",
            "Imported data": ", ".join(sorted(self.meta)) or "none",
            "Minimum rating": f"{self.min_rating:g}" if self.min_rating else "none",
            "Minimum turns": str(self.min_turns),
            "Origins": ", ".join(sorted(self.modes)) or "any",
            "Topics": ", ".join(sorted(self.topics)) or "any",
            "Left out of the method": ", ".join(sorted({*self.leave_out})) or "nothing",
            "Records of each person's work": "yes" if self.records else "no",
            "Writers kept apart": "yes" if self.writers_apart else "no",
        }

    @property
    def author_names(self) -> list[str]:
        return list(dict.fromkeys(filter(None, map(str.strip, re.split(r"[;\n]", self.authors)))))


def percent(share: float) -> str:
    return f"{round(share * 100, 4):g}%"
