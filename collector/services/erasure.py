"""The collector's part in erasing a worker. Finished chats are the corpus's to erase."""

from django.db import transaction
from django.db.models import Q

from collector.models import Message, Report, Room
from collector.services import queue, rooms
from studies.models import Member


@transaction.atomic
def forget(member: Member) -> None:
    """End their chat, paying the partner, and delete unfinished text that they had a part in."""
    queue.leave(member)
    theirs = Room.objects.filter(seats__member=member)
    for room_id in theirs.filter(state=Room.State.LIVE).values_list("pk", flat=True):
        rooms.stop(room_id)
    Message.objects.filter(room__in=theirs).delete()
    Report.objects.filter(Q(reporter=member) | Q(reported=member)).update(comment="")
