"""Telling open sockets of a change.

A push only saves time. The database is the truth, and a browser asks again after a gap, a silence
or a deadline. So a process with no sockets, such as the scheduler, pushes nothing.
"""

import asyncio
import logging
import time
from functools import partial

import msgspec
from channels.layers import InMemoryChannelLayer, get_channel_layer
from django.db import transaction

logger = logging.getLogger(__name__)

_loop: asyncio.AbstractEventLoop | None = None


class EmbeddedLayer(InMemoryChannelLayer):  # type: ignore[misc]
    """Looks for expired messages once a second. Its parent walks every channel on every call."""

    _swept_at = 0.0

    def _clean_expired(self) -> None:
        if time.monotonic() - self._swept_at >= 1:
            self._swept_at = time.monotonic()
            super()._clean_expired()


def use_running_loop() -> None:
    """Called in the web process. The layer may be touched from its event loop alone."""
    global _loop
    _loop = asyncio.get_running_loop()


def room_group(room_id: int) -> str:
    return f"room.{room_id}"


def queue_group(member_id: int) -> str:
    return f"queue.{member_id}"


def push(group: str, news: object) -> None:
    """Send once the transaction has committed."""
    transaction.on_commit(partial(push_now, group, news))


def push_now(group: str, news: object) -> None:
    if _loop is not None and not _loop.is_closed():
        asyncio.run_coroutine_threadsafe(_send(group, msgspec.json.encode(news).decode()), _loop)


async def _send(group: str, text: str) -> None:
    try:
        await get_channel_layer().group_send(group, {"type": "forward", "text": text})
    except Exception as error:
        logger.warning("A chat update was not pushed, so browsers will fetch it: %s", error)
