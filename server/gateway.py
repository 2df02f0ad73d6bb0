"""Between the event loop and Django's threads. No page waits for a thread that a slow client holds.

A small body is gathered before its request takes a thread, and an answer is sent after it has left
one. A large body is read as it comes, since Django may refuse it unread, and has other threads.
So have the editor's saves, which then never wait behind a crowd that queues for the study's lock.
So have the health check and, past capacity, the door, which must then answer at once.
"""

import asyncio
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import nullcontext
from contextvars import copy_context
from io import BytesIO
from typing import Any
from wsgiref.util import FileWrapper

from a2wsgi.wsgi import Body, build_environ

from frontend.backlog import is_past_capacity, unanswered

# Django's own ASGI handler takes a thread and a connection for each request. A small pool with
# lasting connections is what lets one process hold a large study.
PAGE_THREADS, UPLOAD_THREADS, SAVE_THREADS, DOOR_THREADS = 4, 4, 2, 2
SMALL_BODY_BYTES = 2**20
PART_BYTES = 2**18
#: A body that sends nothing for this long is given up.
STALL_SECONDS = 60


class Gateway:
    def __init__(self, application: Callable[..., Iterable[bytes]]) -> None:
        self._application = application
        self._pages = ThreadPoolExecutor(PAGE_THREADS, "page")
        self._uploads = ThreadPoolExecutor(UPLOAD_THREADS, "upload")
        self._saves = ThreadPoolExecutor(SAVE_THREADS, "save")
        self._door = ThreadPoolExecutor(DOOR_THREADS, "door")

    async def __call__(self, scope: Any, receive: Any, send: Any) -> None:
        loop = asyncio.get_running_loop()

        async def receive_in_time() -> Any:
            try:
                async with asyncio.timeout(STALL_SECONDS):
                    message = await receive()
            except TimeoutError:
                message = {}
            if message.get("type") != "http.request":
                raise ConnectionError("The request's body did not arrive.")
            return message

        environ: Any = build_environ(scope, Body(loop, receive_in_time))
        environ["wsgi.file_wrapper"] = lambda file, _: FileWrapper(file, PART_BYTES)
        length = int(environ.get("CONTENT_LENGTH") or 0)
        if 0 < length <= SMALL_BODY_BYTES:
            try:
                environ["wsgi.input"] = await _gathered(receive_in_time)
            except ConnectionError:
                headers = [(b"connection", b"close")]
                await send({"type": "http.response.start", "status": 408, "headers": headers})
                await send({"type": "http.response.body"})
                return

        threads = self._threads_for(scope) if length <= SMALL_BODY_BYTES else self._uploads
        answer, context = _Answer(), copy_context()
        with nullcontext() if threads is self._uploads else unanswered():
            part = await loop.run_in_executor(threads, context.run, self._begin, answer, environ)
        try:
            await send(answer.start)
            while not answer.is_whole:
                await send({"type": "http.response.body", "body": part, "more_body": True})
                part = await loop.run_in_executor(threads, context.run, answer.next_part)
            await send({"type": "http.response.body", "body": part})
        finally:
            if not answer.is_whole:
                threads.submit(answer.close)

    def _threads_for(self, scope: Any) -> ThreadPoolExecutor:
        path = scope["path"]
        if path == "/healthz" or (path.startswith("/enter/") and is_past_capacity()):
            return self._door
        return self._saves if scope["query_string"] == b"action=save" else self._pages

    def _begin(self, answer: "_Answer", environ: dict[str, Any]) -> bytes:
        answer.take(self._application(environ, answer.start_response))
        return answer.next_part()


async def _gathered(receive: Any) -> BytesIO:
    body, has_more = bytearray(), True
    while has_more:
        message = await receive()
        body += message.get("body", b"")
        has_more = message.get("more_body", False)
    return BytesIO(body)


class _Answer:
    """A WSGI response, read a part at a time on whichever thread is free."""

    start: dict[str, Any]
    is_whole = False
    _chunks: Iterator[bytes]

    def start_response(self, status: str, headers: list[tuple[str, str]]) -> None:
        encoded = [(k.lower().encode("latin-1"), v.strip().encode("latin-1")) for k, v in headers]
        self.start = {"type": "http.response.start", "status": int(status[:3]), "headers": encoded}

    def take(self, response: Any) -> None:
        self.close, self._chunks = response.close, iter(response)

    def next_part(self) -> bytes:
        part = b""
        for chunk in self._chunks:
            part += chunk
            if len(part) >= PART_BYTES:
                return part
        self.is_whole = True
        self.close()
        return part
