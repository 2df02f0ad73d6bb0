"""Who wrote each message and how, from a browser's report to a flag."""

from collections.abc import Iterator, Sequence
from datetime import UTC
from typing import cast

import msgspec

from collector.models import Message, Seat
from collector.phrases import Suspected
from corpus.models import Chat
from enref.authorship import MAX_KEYS_PER_SECOND, Tally, Writing
from enref.checks import Finding
from enref.conversation import Conversation, Origin, Turn
from studies.rows import save_fields

MOSTLY_PASTED, TOO_FAST = CHECKS = ("mostly-pasted", "too-fast")


def believable(report: object, text: str, seconds_in_room: float) -> Writing | None:
    """A browser's numbers, cut to what can be true. A report that makes no sense is no evidence."""
    try:
        told = msgspec.convert(report, Writing)
    except (msgspec.ValidationError, OverflowError):
        return None
    pasted = min(told.pasted, len(text))
    typed = min(told.typed, len(text) - pasted)
    seconds = round(min(told.seconds, max(seconds_in_room, 0)), 1)
    return Writing(seconds, typed, pasted, min(told.assisted, typed))


def as_turn(message: Message, speaker: str) -> Turn:
    sent = message.sent_at and message.sent_at.astimezone(UTC).isoformat(timespec="milliseconds")
    return Turn(
        speaker,
        message.text,
        time=sent.replace("+00:00", "Z") if sent else None,
        origin=cast(Origin, message.origin),
        meta=message.meta,
    )


def note_writers(seats: Sequence[Seat], log: Sequence[Message]) -> None:
    """A role can change hands, so its speaker does not tell who wrote a turn."""
    for seat in seats:
        seat.wrote = [index for index, message in enumerate(log) if message.seat_id == seat.pk]
        save_fields(seat, ["wrote"])


def suspicions(conversation: Conversation, seats: Sequence[Seat]) -> Iterator[Finding]:
    """A flag for each writer whose text was mostly pasted, or typed faster than anyone can."""
    for seat in seats:
        turns = _turns_of(seat, conversation)
        if not (tally := Tally.of(turns)).is_suspect:
            continue
        speakers = {turn.speaker for turn in turns}
        names = [person.name for person in conversation.participants if person.entity in speakers]
        if tally.pasted:
            pasted = Suspected.MOSTLY_PASTED(names=names, part=tally.pasted, whole=tally.characters)
            yield Finding.saying(MOSTLY_PASTED, "warning", conversation.id, pasted)
        if tally.rushed:
            fast = Suspected.TOO_FAST(
                names=names, part=tally.rushed, whole=tally.characters, limit=MAX_KEYS_PER_SECOND
            )
            yield Finding.saying(TOO_FAST, "warning", conversation.id, fast)


def tallies_of(chat: Chat) -> dict[int, Tally]:
    """By the ID of each writer whose browser sent evidence."""
    seats = Seat.objects.filter(room__chat=chat).only("member", "wrote")
    tallies = {seat.member_id: Tally.of(_turns_of(seat, chat.document)) for seat in seats}
    return {member: tally for member, tally in tallies.items() if member and tally.characters}


def _turns_of(seat: Seat, conversation: Conversation) -> list[Turn]:
    return [conversation.turns[index] for index in seat.wrote or ()]
