"""SQLite has one writer, and between two batches the others need a gap for their turn."""

import time
from collections.abc import Iterator
from contextlib import contextmanager

PAUSE_SECONDS = 0.015


def give_way() -> None:
    """Call between batches."""
    time.sleep(PAUSE_SECONDS)


class Gaps:
    """For batches that take a while to prepare, which counts towards the gap."""

    _ends_at = 0.0

    @contextmanager
    def writing(self) -> Iterator[None]:
        time.sleep(max(0, self._ends_at - time.monotonic()))
        yield
        self._ends_at = time.monotonic() + PAUSE_SECONDS
