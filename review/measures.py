"""What a worker's record holds. Each measure is a sum divided by a sum."""

from typing import NamedTuple

from studies.models import Work


class Measure(NamedTuple):
    key: str
    label: str
    meaning: str
    work: Work
    #: What one piece of evidence is, in the singular.
    evidence: str
    higher_is_better: bool = True
    unit: str = "%"
    bounds: tuple[int, int] = (0, 100)

    def show(self, value: float) -> str:
        return f"{value:.1f}".removesuffix(".0") + self.unit

    def counted(self, count: int) -> str:
        return f"{count:,} {self.evidence}{'' if count == 1 else 's'}"


GOLD = Measure(
    "gold",
    "Gold score",
    "How much of their annotation matches the known answer, in per cent (exact F1).",
    Work.ANNOTATION,
    "gold task",
)
LEFT_STANDING = Measure(
    "left_standing",
    "Wrong suggestions left",
    "The share of wrong suggestions that they submitted unchanged.",
    Work.ANNOTATION,
    "wrong suggestion",
    higher_is_better=False,
)
AGREEMENT = Measure(
    "agreement",
    "Agreement",
    "How much of their annotation matches others' of the same chat, in per cent (exact F1).",
    Work.ANNOTATION,
    "shared chat",
)
SEND_BACKS = Measure(
    "send_backs",
    "Send-backs",
    "The share of their reviewed annotations that failed.",
    Work.ANNOTATION,
    "reviewed annotation",
    higher_is_better=False,
)
SECONDS = Measure(
    "seconds",
    "Time per task",
    "Their mean time on an annotation.",
    Work.ANNOTATION,
    "annotation",
    unit=" s",
    bounds=(0, 3600),
)
CHAT_RATING = Measure(
    "chat_rating",
    "Chat rating",
    "The mean rating of the chats that they wrote.",
    Work.CHAT,
    "rated chat",
    unit="",
    bounds=(1, 5),
)
FLAGS = Measure(
    "flags",
    "Flags",
    "The share of their chats that were flagged and not let through.",
    Work.CHAT,
    "chat",
    higher_is_better=False,
)
PASTED = Measure(
    "pasted",
    "Pasted or rushed",
    "The share of their chats in which they mostly pasted, or typed faster than anyone can.",
    Work.CHAT,
    "chat",
    higher_is_better=False,
)

MEASURES = {
    measure.key: measure
    for measure in (GOLD, LEFT_STANDING, AGREEMENT, SEND_BACKS, SECONDS, CHAT_RATING, FLAGS, PASTED)
}


class Measurement(NamedTuple):
    """One measure of one worker."""

    measure: Measure
    value: float
    pieces: int

    @property
    def shown(self) -> str:
        return self.measure.show(self.value)

    @property
    def basis(self) -> str:
        return self.measure.counted(self.pieces)


#: A worker's measurements by their measure's key. A measure with no evidence is absent.
Record = dict[str, Measurement]
