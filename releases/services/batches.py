"""SQLite has one writer, and between two batches the others need a gap for their turn."""

import time
from collections.abc import Iterator
from contextlib import contextmanager

PAUSE_SECONDS = 0.015


class Gaps:
    """The time that a batch takes to prepare counts towards the gap before it."""

    _ends_at = 0.0

    @contextmanager
    def writing(self) -> Iterator[None]:
        time.sleep(max(0, self._ends_at - time.monotonic()))
        yield
        self._ends_at = time.monotonic() + PAUSE_SECONDS
