"""Turning a room's log into a stored chat, by way of the first filter."""

from collections.abc import Sequence
from itertools import count

from collector.authorship import as_turn, note_writers, suspicions
from collector.goals import goal_record
from collector.models import Report, Room, Seat
from collector.phrases import Reported
from corpus.models import Chat
from corpus.services.chats import add_chat
from enref.checks import Finding, check_text
from enref.conversation import Conversation, Participant
from enref.tokens import words_of
from scenarios.models import Scenario, ScenarioVersion
from studies.crowd.texts import note_use
from studies.locking import locked
from studies.models import TextVersion
from studies.rows import having, rows_with


def store_chat(room: Room, seats: Sequence[Seat]) -> Chat:
    """The log goes, so that redaction and erasure have one copy of the text to reach."""
    version = having(room, "scenario_version", "study").scenario_version
    scenario = locked(Scenario(pk=version.scenario_id))
    participants = tuple(_participant(version, role, seats) for role in range(len(version.roles)))
    log = list(room.messages.order_by("number"))
    conversation = Conversation(
        id=_free_id(scenario),
        scenario=scenario.key,
        participants=participants,
        turns=tuple(as_turn(message, participants[message.role].entity) for message in log),
    )
    flags = check_text(conversation, language=room.study.language, scenario=version.full_text)
    note_writers([having(seat, "member") for seat in seats], log)
    for seat in seats:
        if seat.member and seat.kind:
            note_use(seat.member, TextVersion.Kind.ROLE, seat.kind.instructions, role=seat.kind.key)
    flags += suspicions(conversation, seats)
    for report in rows_with(Report, room_id=room.pk):
        message = Reported[f"REPORTED_{report.reason}".upper()]()
        flags.append(Finding.saying("reported", "warning", conversation.id, message))
    room.messages.all().delete()
    return add_chat(
        room.study,
        conversation,
        origin=Chat.Origin.SOLO if any(seat.plays_both for seat in seats) else Chat.Origin.PAIRED,
        scenario_version=version,
        writers=[seat.member for seat in seats if seat.member],
        flags=flags,
    )


def _participant(version: ScenarioVersion, role: int, seats: Sequence[Seat]) -> Participant:
    character = version.characters[role]
    goals = goal_record([goal for goal in version.goals if goal.role == role], seats)
    meta = {key: value for key, value in (("kind", character.kind), ("goals", goals)) if value}
    entity = "_".join(words_of(character.name.casefold()))
    return Participant(entity, character.name, character.gender, meta or None)


def _free_id(scenario: Scenario) -> str:
    """An erased chat's ID is not used again, and an import may have taken the next one."""
    finished = Room.objects.filter(scenario_version__scenario=scenario, state=Room.State.FINISHED)
    chats = Chat.objects.filter(study=scenario.study_id)
    ids = (f"{scenario.key}:aug_0:chat_{n}:chataug_0" for n in count(finished.count()))
    return next(name for name in ids if not chats.filter(public_id=name).exists())
