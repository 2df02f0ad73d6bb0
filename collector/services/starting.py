"""From a match to a live room. Call these under `tickets.queue_of`."""

import secrets
from datetime import datetime, timedelta

from collector.casting import Casting, Player
from collector.matching import Matcher
from collector.models import Room, Ticket
from collector.quota import quota_is_full
from collector.services import tickets
from collector.services.rooms import take_seat
from collector.waiting import with_stand_ins
from scenarios.models import Scenario
from studies.rows import having, rows_with, save_fields

TIME_TO_ANSWER = timedelta(seconds=45)


def propose(asker: Player, casting: Casting, now: datetime) -> Room | None:
    """The asker's room, if they get one. Those who have waited longer get theirs first."""
    while match := Matcher(casting, now).next_match(asker):
        room = open_room(casting, match.scenario_id, now, state=Room.State.PROPOSED)
        member_ids = [player.member_id for player in match.players]
        casting.study.tickets.filter(pk__in=member_ids).update(match=room)
        tickets.tell(*member_ids)
        if asker in match.players:
            return room
        if quota_is_full(casting.study):
            break
    return None


def propose_with_model(ticket: Ticket, casting: Casting, now: datetime) -> Room | None:
    standing_in = with_stand_ins(ticket, casting, now)
    return propose(tickets.player_of(ticket), standing_in, now) if standing_in else None


def open_room(casting: Casting, scenario_id: int, now: datetime, *, state: Room.State) -> Room:
    settings = casting.settings
    scenario = Scenario.objects.select_related("latest").get(pk=scenario_id)
    return casting.study.rooms.create(
        scenario_version=scenario.version,
        state=state,
        min_turns=settings.min_turns,
        idle_minutes=settings.idle_minutes,
        started_at=now,
        ready_by=now + TIME_TO_ANSWER if state == Room.State.PROPOSED else None,
    )


def start(room: Room, casting: Casting, now: datetime) -> bool:
    """Roles go by lot among those who may take them. False if that has changed since the match."""
    held = rows_with(Ticket, match_id=room.pk)
    lineup = having(room, "scenario_version").scenario_version.lineup
    if len(held) < len(casting.roles_for_people(lineup)):
        casting = casting.with_stand_ins or casting
    seatings = list(casting.seatings([tickets.player_of(ticket) for ticket in held], lineup))
    if not seatings or len(held) != len(casting.roles_for_people(lineup)):
        tickets.dissolve(room)
        return False
    room.state, room.started_at = Room.State.LIVE, now
    save_fields(room, ["state", "started_at"])
    holders = dict(zip(secrets.choice(seatings), held, strict=True))
    for role, kind in enumerate(casting.kinds_in(lineup)):
        if ticket := holders.get(role):
            waited = now - ticket.joined_at
            take_seat(
                room,
                ticket.pk,
                role=role,
                waited=waited,
                kind=kind,
                shift=ticket.shift,
                rates=ticket.rates,
            )
            tickets.tell(ticket.pk)
        else:
            take_seat(room, None, role=role, waited=None, kind=kind)
    room.tickets.all().delete()
    return True
