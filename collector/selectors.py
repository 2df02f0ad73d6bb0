"""Reading the queue, the rooms and the scenarios that are left to play."""

from collections.abc import Iterable, Sequence
from datetime import datetime
from statistics import median
from typing import Any

from django.db.models import F, IntegerField, OuterRef, Prefetch, Q, QuerySet
from django.db.models.functions import Least, NullIf
from django.utils import timezone

from collector.casting import Casting, Player
from collector.models import ChatSettings, Report, Room, Seat, Shift, Ticket
from collector.pay import fixed_rates, top_rate
from collector.phrases import NoChat
from collector.quota import quota_is_full
from corpus.models import Chat, Status
from enref.facts import Fact
from scenarios.models import PLAIN_LINEUPS, RoleKind, Scenario
from studies.crowd.admission import obstacle
from studies.models import Member, Study, Work
from studies.remembering import read_once
from studies.rows import count_of, row_with, rows_with, same_query

RECENT_WAITS = 20
#: No member has this ID.
_NEWCOMER = 0


def playable_scenarios(study_id: int) -> QuerySet[Scenario]:
    """Those that want more chats."""
    return _with_plays(study_id).filter(played__lt=F("chats_wanted"))


def _with_plays(study_id: int) -> QuerySet[Any]:
    of_scenario = Q(scenario_version__scenario=OuterRef("pk"))
    written = Chat.objects.filter(of_scenario).exclude(status=Status.REMOVED)
    under_way = Room.objects.filter(of_scenario, state__in=Room.OPEN)
    approved = Scenario.objects.filter(study=study_id, status=Scenario.Status.APPROVED)
    return approved.alias(played=count_of(written) + count_of(under_way))


def next_scenario(
    study: Study, players: Iterable[Player], lineups: Sequence[str]
) -> tuple[int, int] | None:
    """Of those that are new to these players, how often the least played has been, and its ID."""
    found = _least_played(study.pk, tuple(lineups), _played_by(players)) if lineups else []
    return next((row for row in found if row[0] is not None), None)


def has_scenario(player: Player, casting: Casting, lineups: Sequence[str] | None = None) -> bool:
    """By default, with any lineup in which they have a role."""
    lineups = tuple(casting.lineups_for(player) if lineups is None else lineups)
    return bool(lineups and _any_playable(casting.study.pk, lineups, _played_by([player])))


def _played_by(players: Iterable[Player]) -> frozenset[int]:
    """Someone on duty may play a scenario again."""
    off_duty = {player.member_id for player in players if not player.duty} - {_NEWCOMER}
    return frozenset(scenario for pk in off_duty for _, scenario, _ in _seats_of(pk))


@same_query
def _least_played(study_id: int, lineups: Sequence[str], played: frozenset[int]) -> QuerySet[Any]:
    """A scenario with all its chats has None. A filter would count each one's chats twice."""
    plays = NullIf(Least("played", "chats_wanted"), "chats_wanted", output_field=IntegerField())
    left: QuerySet[Any] = _left(_with_plays(study_id), lineups, played).annotate(plays=plays)
    return left.order_by(F("plays").asc(nulls_last=True), "pk").values_list("plays", "pk")[:1]


@read_once
@same_query
def _any_playable(study_id: int, lineups: Sequence[str], played: frozenset[int]) -> QuerySet[Any]:
    return _left(playable_scenarios(study_id), lineups, played).values_list("pk")[:1]


def _left(of: QuerySet[Scenario], lineups: Sequence[str], played: frozenset[int]) -> QuerySet[Any]:
    return of.filter(latest__lineup__in=lineups).exclude(pk__in=played)


def chats_are_wanted(study: Study, casting: Casting | None = None) -> bool:
    """From a newcomer, whom no kind of role names."""
    casting = casting or Casting(study)
    return not quota_is_full(study) and any(
        has_scenario(player, casting) for player in ways_to_play(None, casting)
    )


def ways_to_play(member: Member | None, casting: Casting) -> list[Player]:
    """From the common queue, and on each duty that is open to them. None is a newcomer."""
    member_id = member.pk if member else _NEWCOMER
    duties = casting.duties_of(member_id)
    return [Player(member_id), *(Player(member_id, kind.pk) for kind in duties)]


def chat_obstacle(
    member: Member,
    mode: ChatSettings.Mode,
    *,
    duty: int | None = None,
    casting: Casting | None = None,
    is_reserved: bool = False,
) -> Fact | None:
    """Why they cannot start such a chat now, or None. `duty` is as in `Player`."""
    casting, player = casting or Casting(member.study), Player(member.pk, duty)
    if not casting.settings.offers(mode):
        return NoChat[f"NO_{mode}_CHATS".upper()]()
    is_solo = mode == ChatSettings.Mode.SOLO
    if is_solo:
        reason = obstacle(member, Work.CHAT)
    else:
        reason = role_obstacle(member, duty, casting, is_reserved=is_reserved)
    if reason:
        return reason
    if quota_is_full(member.study):
        return NoChat.QUOTA_IS_FULL()
    is_left = has_scenario(player, casting, PLAIN_LINEUPS if is_solo else None)
    return None if is_left else NoChat.NO_SCENARIO()


def role_obstacle(
    member: Member, duty: int | None, casting: Casting, *, is_reserved: bool = False
) -> Fact | None:
    """What bars them in person, whatever chats are wanted. Reserved pay is not looked at again."""
    kind = next((k for k in casting.duties_of(member.pk) if k.pk == duty), None) if duty else None
    if duty and kind is None:
        return NoChat.NOT_YOUR_ROLE()
    return obstacle(
        member,
        Work.CHAT,
        cost=None
        if is_reserved
        else top_rate(Player(member.pk, duty), casting, fixed_rates(member, casting)),
        is_named=bool(kind and casting.is_named(member.pk, kind)),
    )


@read_once
def open_seat(member: Member) -> Seat | None:
    held = (row_with(Seat, id=pk) for pk, _, deadline in _seats_of(member.pk) if deadline)
    return next((seat for seat in held if seat and seat.deadline), None)


@read_once
@same_query
def _seats_of(member_id: int) -> QuerySet[Any]:
    return Seat.objects.filter(member=member_id).values_list("pk", "scenario", "deadline")


def ticket_of(member: Member) -> Ticket | None:
    if ticket := row_with(Ticket, member_id=member.pk):
        ticket.member = member
        if ticket.match_id:  # Without the lock, the match may just have been dissolved.
            ticket.match = row_with(Room, id=ticket.match_id)
    return ticket


@read_once
def open_shift(member: Member) -> Shift | None:
    if shift := row_with(Shift, member_id=member.pk, ended_at=None):
        shift.member = member
    return shift


def open_shifts(study: Study) -> QuerySet[Shift]:
    return Shift.objects.filter(kind__study=study, ended_at=None).order_by("pk")


def nobody_is_on_duty(member: Member, casting: Casting) -> bool:
    """Whether every chat that they could have lacks someone who must be on duty for it."""
    covered = casting.with_stand_ins.stand_ins if casting.with_stand_ins else ()
    duties = {k.pk for k in casting.kinds.values() if k.stays_on_duty and k.key not in covered}
    if not duties:
        return False
    unstaffed = duties - set(open_shifts(member.study).values_list("kind", flat=True))
    player = Player(member.pk)
    staffed = [
        lineup
        for lineup in casting.lineups_for(player)
        if not any(kind and kind.pk in unstaffed for kind in casting.kinds_in(lineup))
    ]
    return bool(unstaffed) and not has_scenario(player, casting, staffed)


def users_waiting(kind: RoleKind, casting: Casting) -> int:
    """Those in the queue who could have a chat with this kind of role."""
    lineups = [lineup for lineup in casting.lineups if kind in casting.kinds_in(lineup)]
    waiting = waiting_tickets(casting.study).filter(shift=None).values_list("member", flat=True)
    return sum(any(casting.roles_for(Player(pk), lineup) for lineup in lineups) for pk in waiting)


def waiting_tickets(study: Study) -> QuerySet[Ticket]:
    """The workers who can be matched now, the longest waiting first."""
    return _unmatched(study.pk).filter(present_until__gt=timezone.now())


@read_once
def waiting_players(study: Study) -> list[tuple[int, int | None, datetime]]:
    """Of those tickets, each one's member, duty and time of joining."""
    now, rows = timezone.now(), _unmatched_players(study.pk)
    return [(member, duty, joined) for member, duty, joined, until in rows if until > now]


def _unmatched(study_id: int) -> QuerySet[Ticket]:
    return Ticket.objects.filter(study=study_id, match=None, has_missed=False).order_by("joined_at")


@same_query
def _unmatched_players(study_id: int) -> QuerySet[Ticket, Any]:
    return _unmatched(study_id).values_list("member", "shift__kind", "joined_at", "present_until")


def unanswered_rooms(study: Study) -> list[Room]:
    proposed, now = rows_with(Room, study_id=study.pk, state=Room.State.PROPOSED), timezone.now()
    return [room for room in proposed if room.ready_by and room.ready_by <= now]


def past_partners(member_id: int) -> set[int | None]:
    met = Seat.objects.filter(room__seats__member=member_id).values_list("member", flat=True)
    return {pk for pk in met if pk != member_id}


def barred_partners(member_id: int) -> set[int]:
    reports = Report.objects.filter(Q(reporter=member_id) | Q(reported=member_id))
    return {pk for pair in reports.values_list("reporter", "reported") for pk in pair} - {member_id}


def usual_wait(study: Study) -> float | None:
    """The median of the latest waits in seconds, once there have been a few."""
    waits = [wait for (wait,) in _recent_waits(study.pk)]
    return median(waits) if len(waits) >= 6 else None


@same_query
def _recent_waits(study_id: int) -> QuerySet[Any]:
    seats = Seat.objects.filter(room__study=study_id, waited_seconds__isnull=False, shift=None)
    return seats.order_by("-pk").values_list("waited_seconds")[:RECENT_WAITS]


def live_rooms(study: Study) -> QuerySet[Room]:
    return study.rooms.filter(state=Room.State.LIVE)


def unfinished_rooms(study: Study) -> QuerySet[Room]:
    return study.rooms.filter(state__in=[Room.State.EXPIRED, Room.State.STOPPED])


def with_writers(rooms: QuerySet[Room]) -> QuerySet[Room]:
    seats = Seat.objects.select_related("member__user", "kind").order_by("role")
    return (
        rooms.select_related("scenario_version")
        .prefetch_related(Prefetch("seats", seats))
        .order_by("-pk")
    )


def reports_in(study: Study) -> QuerySet[Report]:
    reports = Report.objects.filter(room__study=study)
    return reports.select_related("reporter__user", "reported__user").order_by("-pk")


def unfinished_chats_of(member: Member) -> QuerySet[Room]:
    """The rooms that still hold text which this worker had a part in."""
    return Room.objects.filter(seats__member=member, messages__number=1)


def transcript(room: Room) -> list[tuple[int, str]]:
    """Each message's role and text, from wherever the text now is."""
    if room.chat is None:
        return list(room.messages.order_by("number").values_list("role", "text"))
    roles = {one.entity: role for role, one in enumerate(room.chat.document.participants)}
    return [(roles[turn.speaker], turn.text) for turn in room.chat.document.turns]
