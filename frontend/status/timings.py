"""How long requests and jobs have lately waited."""

from collections import deque
from collections.abc import Iterable
from datetime import timedelta
from math import ceil
from time import monotonic
from typing import NamedTuple

from django.utils import timezone

from studies.models import Job

SPANS = {"5 minutes": timedelta(minutes=5), "hour": timedelta(hours=1)}

#: When each of this process's latest answers began to be sent, and the seconds that it took.
_responses: deque[tuple[float, float]] = deque(maxlen=20_000)


class Timing(NamedTuple):
    what: str
    span: str
    number: int
    #: In seconds.
    median: float
    p95: float
    is_slow: bool


def note_response(began: float) -> None:
    now = monotonic()
    _responses.append((now, now - began))


def recent_timings() -> list[Timing]:
    clock, now = monotonic(), timezone.now()
    responses = [(clock - at, seconds) for at, seconds in _responses.copy()]
    # The time since a job was made says nothing of the queue once it has been tried again.
    jobs = Job.objects.filter(started_at__gt=now - max(SPANS.values()), attempt=1)
    waits = [
        ((now - started).total_seconds(), (started - made).total_seconds())
        for made, started in jobs.values_list("created_at", "started_at")
        if started
    ]
    return [
        *_timings("Responses", responses, slow=1),
        *_timings("Time in the queue", waits, slow=30),
    ]


def _timings(what: str, aged: list[tuple[float, float]], *, slow: float) -> Iterable[Timing]:
    for name, span in SPANS.items():
        if times := sorted(seconds for age, seconds in aged if age <= span.total_seconds()):
            median, p95 = (times[ceil(len(times) * share) - 1] for share in (0.5, 0.95))
            yield Timing(what, name, len(times), median, p95, p95 > slow)
