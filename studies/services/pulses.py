"""Signs of life from the background processes, for the status page."""

import os
import socket
from datetime import timedelta

from django.db.models import QuerySet
from django.utils import timezone

from studies.models import Pulse

INTERVAL_SECONDS = 10
_SILENT_AFTER = timedelta(seconds=3 * INTERVAL_SECONDS)


def beat(process: Pulse.Process, broker_fault: str = "") -> None:
    now = timezone.now()
    _, is_new = Pulse.objects.update_or_create(
        process=process,
        place=f"{socket.gethostname()}, process {os.getpid()}",
        defaults={"seen_at": now, "broker_fault": broker_fault},
    )
    if is_new:
        Pulse.objects.filter(seen_at__lt=now - _SILENT_AFTER).delete()


def alive(process: Pulse.Process) -> QuerySet[Pulse]:
    recent = timezone.now() - _SILENT_AFTER
    return Pulse.objects.filter(process=process, seen_at__gte=recent).order_by("-seen_at")
