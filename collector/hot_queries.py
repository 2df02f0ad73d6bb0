"""The statements that run for every message. A test holds each to its ORM twin.

One thread serves every socket, and through the ORM it cannot keep up with 1,000 workers:
a message costs 2.5 times as much CPU time.
"""

from collector.models import Message, Room, Seat
from enref.errors import EnrefError
from studies.locking import for_update
from studies.rows import rows_with


def room_with_seats(room_id: int, *, lock: bool) -> tuple[Room, list[Seat]]:
    if not (rooms := rows_with(Room, id=room_id, clause=for_update() if lock else "")):
        raise EnrefError("This chat no longer exists.", code="room_gone")
    seats = rows_with(Seat, room_id=room_id, clause="ORDER BY role")
    for seat in seats:
        seat.room = rooms[0]
    return rooms[0], seats


def messages_with_key(room: Room, key: str) -> list[Message]:
    return rows_with(Message, room_id=room.pk, key=key)
