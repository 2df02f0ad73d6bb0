"""The sockets of the waiting room and of a chat. Each has the address that its polling uses."""

import logging
import time
from abc import ABC, abstractmethod
from contextlib import suppress
from typing import Any, ClassVar

import msgspec
from channels.consumer import get_handler_name
from channels.db import database_sync_to_async
from channels.generic.websocket import AsyncWebsocketConsumer
from django.conf import settings
from django.db import DatabaseError
from django.http.request import split_domain_port, validate_host
from django.urls import path, re_path

from collector.push import queue_group, room_group
from collector.selectors import open_seat
from enref.errors import EnrefError
from frontend.access import Access
from frontend.chat import protocol
from studies.models import Member, Role
from studies.selectors import find_member

#: A socket may send this many frames at once, and then so many a second.
FRAME_BURST, FRAMES_PER_SECOND = 200, 20
PAGE_CLOSED, POLICY_VIOLATION, TRY_AGAIN_LATER = 1001, 1008, 1013

logger = logging.getLogger(__name__)


def is_from_our_page(headers: dict[bytes, bytes]) -> bool:
    """Browsers send cookies with any site's socket, so the origin must be our own, port and all."""
    origin, host = (headers.get(name, b"").decode("latin-1") for name in (b"origin", b"host"))
    if origin and origin == settings.PUBLIC_URL:
        return True
    is_our_host = validate_host(split_domain_port(host)[0], settings.ALLOWED_HOSTS)
    return is_our_host and origin in (f"http://{host}", f"https://{host}")


class WorkerSocket(AsyncWebsocketConsumer, ABC):  # type: ignore[misc]
    """Lets in a study's worker, answers their requests in order, and passes on pushes."""

    #: As on a view: see `frontend.access`.
    access: ClassVar[Access] = (Role.WORKER,)
    decoder: ClassVar[msgspec.json.Decoder[Any]]
    member_id: int
    group: str | None = None
    _paced_until = 0.0

    @abstractmethod
    def enter(self, member: Member) -> str | None:
        """The group to listen to, or None to refuse them."""

    @abstractmethod
    async def answer(self, request: Any) -> object: ...

    @abstractmethod
    def has_gone(self, close_code: int) -> bool: ...

    async def dispatch(self, message: dict[str, Any]) -> None:
        # Channels would first visit the database's thread, though most events need no database.
        await getattr(self, get_handler_name(message))(message)

    async def connect(self) -> None:
        if is_from_our_page(dict(self.scope["headers"])) and self.scope["user"].is_authenticated:
            self.group = await database_sync_to_async(self._authorise)()
        if self.group is None:
            await self.close()
            return
        await self.channel_layer.group_add(self.group, self.channel_name)
        await self.accept()

    def _authorise(self) -> str | None:
        member = find_member(self.scope["user"], self.scope["url_route"]["kwargs"]["slug"])
        if member is None or not member.can_act_as(Role.WORKER):
            return None
        self.member_id = member.pk
        return self.enter(member)

    async def receive(self, text_data: str | None = None, bytes_data: bytes | None = None) -> None:
        now = time.monotonic()
        self._paced_until = max(self._paced_until, now) + 1 / FRAMES_PER_SECOND
        if self._paced_until > now + FRAME_BURST / FRAMES_PER_SECOND:
            await self.close(POLICY_VIOLATION, "Too many requests.")
            return
        try:
            request = self.decoder.decode(text_data or bytes_data or "")
        except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
            await self._reply({"error": f"The request cannot be read: {error}"})
            return
        try:
            await self._reply({"id": request.id, "result": await self.answer(request)})
        except EnrefError as error:
            await self._reply({"id": request.id, "error": str(error)})
        except DatabaseError as error:
            logger.warning("A chat request failed, so the browser will repeat it", exc_info=error)
            await self.close(TRY_AGAIN_LATER)

    async def _reply(self, reply: object) -> None:
        await self.send(msgspec.json.encode(reply).decode())

    async def forward(self, event: dict[str, str]) -> None:
        await self.send(event["text"])

    async def send(self, text_data: str) -> None:
        # A socket can close while its answer is on the way. The browser will ask again.
        with suppress(OSError, RuntimeError):
            await super().send(text_data)

    async def close(self, code: int | None = None, reason: str | None = None) -> None:
        # Frames that were already queued still arrive after a close, and may ask for another.
        with suppress(OSError, RuntimeError):
            await super().close(code, reason)

    async def disconnect(self, code: int) -> None:
        if self.group is None:
            return
        await self.channel_layer.group_discard(self.group, self.channel_name)
        if self.has_gone(code):
            with suppress(EnrefError):
                await self.answer(protocol.Away())


class QueueSocket(WorkerSocket):
    decoder = msgspec.json.Decoder(protocol.QueueRequest)

    def enter(self, member: Member) -> str:
        return queue_group(member.pk)

    async def answer(self, request: protocol.QueueRequest) -> object:
        return await database_sync_to_async(protocol.answer_in_queue)(self.member_id, request)

    def has_gone(self, close_code: int) -> bool:
        return True


class RoomSocket(WorkerSocket):
    decoder = msgspec.json.Decoder(protocol.RoomRequest)

    def enter(self, member: Member) -> str | None:
        self.room_id = self.scope["url_route"]["kwargs"]["room_id"]
        seat = open_seat(member)
        if seat is None or seat.room_id != self.room_id:
            return None
        self.role = seat.role
        return room_group(self.room_id)

    async def answer(self, request: protocol.RoomRequest) -> object:
        arguments = (self.room_id, self.member_id, self.role, request)
        if isinstance(request, protocol.Typing):
            return protocol.answer_in_room(*arguments)
        return await database_sync_to_async(protocol.answer_in_room)(*arguments)

    def has_gone(self, close_code: int) -> bool:
        # A phone drops its sockets when a tab is hidden, and that is no departure.
        return close_code == PAGE_CLOSED


class NoSuchSocket(AsyncWebsocketConsumer):  # type: ignore[misc]
    access: ClassVar[Access] = "public"

    async def connect(self) -> None:
        await self.close()


#: A route's access is `route.callback.consumer_class.access`.
socket_routes = [
    path("s/<slug:slug>/chat/queue/live/", QueueSocket.as_asgi()),
    path("s/<slug:slug>/chat/<int:room_id>/live/", RoomSocket.as_asgi()),
    re_path("", NoSuchSocket.as_asgi()),
]
