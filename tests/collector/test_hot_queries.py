"""Each hand-written statement gives what the ORM gives."""

from datetime import timedelta

import pytest
from django.contrib.sessions.backends.db import SessionStore
from django.contrib.sessions.models import Session
from django.db import connection
from django.forms import model_to_dict
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from collector.hot_queries import messages_with_key, room_with_seats
from collector.models import Message, Room, Seat
from collector.services import chatting
from studies.membership.hot_queries import live_sessions, passwords_and_roles
from studies.membership.members import remove_identity
from studies.models import Member, Role
from studies.rows import insert, save_fields
from tests.support.chatting import pair


@pytest.fixture
def room(cast):
    cast.scenario()
    for key in ("a", "b"):
        room_id, *writers = pair(cast.person(Role.WORKER), cast.person(Role.WORKER))
        chatting.say(room_id, writers[0].pk, key="shared", text="hello")
        chatting.say(room_id, writers[1].pk, key=key, text="hi")
    Seat.objects.filter(role=0).update(rate="1.50", goals_done=[1], is_optional=True)
    return Room.objects.get(pk=room_id)


def values(rows):
    return list(map(model_to_dict, rows))


@pytest.mark.parametrize("lock", [False, True])
def test_a_room_and_its_seats(room, lock):
    rooms = Room.objects.select_for_update(no_key=True) if lock else Room.objects
    with CaptureQueriesContext(connection) as queries:
        twin, (found, seats) = rooms.get(pk=room.pk), room_with_seats(room.pk, lock=lock)

    assert values([found, *seats]) == values([twin, *room.seats.order_by("role")])
    assert len({query["sql"].endswith("FOR NO KEY UPDATE") for query in queries[:2]}) == 1


@pytest.mark.parametrize("key", ["shared", "a", "b", "' OR ''='"])
def test_the_messages_with_a_key(room, key):
    assert values(messages_with_key(room, key)) == values(room.messages.filter(key=key))


@pytest.mark.parametrize("meta", [None, {"writing": {"typed": 3}, "note": "é '%s'"}])
def test_inserting_a_message(room, meta):
    given = {"room": room, "seat": room.seats.first(), "sent_at": timezone.now(), "meta": meta}
    stored = []
    for save in (insert, Message.save):
        save(Message(number=3, role=1, key="new", text="'; %s", origin="canned", **given))
        added = room.messages.filter(key="new", meta__isnull=meta is None)
        stored.append(model_to_dict(added.get(), exclude=["id"]))
        added.delete()

    assert stored[0] == stored[1]


def test_saving_some_fields(room):
    before, names = values(Seat.objects.order_by("pk")), ["state", "deadline", "last_key"]
    moment, stored = timezone.now() + timedelta(hours=1), []
    for save in (save_fields, lambda row, names: row.save(update_fields=names)):
        seat = room.seats.get(role=0)
        original = {name: getattr(seat, name) for name in names}
        seat.state, seat.deadline, seat.last_key, seat.is_paid = Seat.State.AWAY, moment, "'", True
        save(seat, names)
        stored.append(values(Seat.objects.order_by("pk")))
        room.seats.filter(role=0).update(**original)

    assert stored[0] == stored[1] != before


def test_live_sessions(db):
    for key, hours in (("expired-key", -1), ("live-key", 1), ("unasked-key", 1)):
        Session.objects.create(pk=key, expire_date=timezone.now() + timedelta(hours=hours))
    asked = ["expired-key", "live-key", "unknown-key"]

    def is_live(key):
        session = SessionStore(key)
        session.load()
        return session.session_key == key

    assert live_sessions(asked) == set(filter(is_live, asked)) == {"live-key"}


def test_passwords_and_roles(cast):
    asked = [cast.researcher, cast.person(Role.WORKER, Role.REVIEWER), cast.worker]
    remove_identity(cast.worker)
    assert cast.author not in asked
    twins = Member.objects.filter(pk__in=[m.pk for m in asked], user__isnull=False)

    found = passwords_and_roles([member.pk for member in asked])

    assert found == {m.pk: (m.user.password, set(m.roles)) for m in twins}
    assert len(found) == 2
