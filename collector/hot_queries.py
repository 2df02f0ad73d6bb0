"""The statements that run for every message. A test holds each to its ORM twin.

One thread serves every socket, and through the ORM it cannot keep up with 1,000 workers:
a message costs 2.5 times as much CPU time.
"""

from django.db import connection, models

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


def insert(row: models.Model) -> None:
    """As `row.save()` for a new row, but it does not learn its ID."""
    fields = [field for field in row._meta.fields if not field.primary_key]
    values = [field.get_db_prep_save(getattr(row, field.attname), connection) for field in fields]
    columns, places = ", ".join(f'"{f.column}"' for f in fields), ", ".join(["%s"] * len(fields))
    with connection.cursor() as cursor:
        cursor.execute(f"INSERT INTO {row._meta.db_table} ({columns}) VALUES ({places})", values)
