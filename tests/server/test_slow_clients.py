"""Slow clients hold no page's thread, and a crowd is held at the door."""

import asyncio
import socket
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import httpx
import pytest
from django.http import FileResponse, HttpResponse

from frontend import backlog
from frontend.sockets import on_thread
from server import gateway
from server.gateway import PAGE_THREADS, SMALL_BODY_BYTES, Gateway
from tests.support.live import PATIENCE_SECONDS


@pytest.mark.parametrize("length", [100, SMALL_BODY_BYTES + 1])
def test_pages_are_served_while_bodies_stall(site, length):
    head = (
        f"POST /sign-in/ HTTP/1.1\r\nHost: 127.0.0.1\r\nContent-Length: {length}\r\n"
        "Content-Type: application/x-www-form-urlencoded\r\n\r\nusername="
    )
    with ExitStack() as stack:
        for _ in range(3 * PAGE_THREADS):
            stalled = stack.enter_context(socket.create_connection(("127.0.0.1", site.port)))
            stalled.sendall(head.encode())
        for _ in range(3):
            reply = httpx.get(f"{site.url}/sign-in/", trust_env=False, timeout=PATIENCE_SECONDS)
            assert reply.status_code == 200


def serving(view):
    def application(environ, start_response):
        response = view(environ)
        start_response("200 OK", list(response.items()))
        response.close = getattr(response, "file_to_stream", response).flush
        return response

    return Gateway(application)


async def ask(server, path, *, length=0, reading=None):
    """The status and the body. With `reading`, the client reads nothing until that is set."""
    path, _, query = path.partition("?")
    scope = {"method": "POST", "path": path, "query_string": query.encode(), "http_version": "1.1"}
    scope["headers"], sent = [(b"content-length", b"%d" % length)], []

    async def send(message):
        sent.append(message)
        if reading:
            await reading.wait()

    await server(scope, asyncio.Event().wait, send)
    return sent[0]["status"], b"".join(message.get("body", b"") for message in sent)


def run(coroutine):
    return asyncio.run(asyncio.wait_for(coroutine, PATIENCE_SECONDS))


def test_pages_are_served_while_downloads_stall_and_those_then_arrive_whole(tmp_path):
    (file := tmp_path / "release.zip").write_bytes(bytes(range(256)) * 4000)

    async def play(stack):
        def view(environ):
            is_file = environ["PATH_INFO"] == "/file"
            return FileResponse(stack.enter_context(file.open("rb"))) if is_file else HttpResponse()

        server, reading = serving(view), asyncio.Event()
        downloads = asyncio.gather(*(ask(server, "/file", reading=reading) for _ in range(12)))
        await asyncio.sleep(0)
        assert await ask(server, "/page") == (200, b"")
        reading.set()
        return await downloads

    with ExitStack() as stack:
        assert set(run(play(stack))) == {(200, file.read_bytes())}


@pytest.mark.parametrize("urgent", ["/task?action=save", "/healthz", "/enter/key/"])
def test_a_save_the_health_check_and_the_door_answer_while_every_page_waits(monkeypatch, urgent):
    monkeypatch.setattr(backlog, "LONG_WAIT_SECONDS", 0)
    may_answer = threading.Event()

    def view(environ):
        if environ["PATH_INFO"] == "/page":
            assert may_answer.wait(PATIENCE_SECONDS)
        return HttpResponse()

    async def play():
        server = serving(view)
        crowd = asyncio.gather(*(ask(server, "/page") for _ in range(backlog.LONG_QUEUE)))
        await asyncio.sleep(0)
        answered = await ask(server, urgent)
        may_answer.set()
        return {answered, *await crowd}

    assert run(play()) == {(200, b"")}


def test_a_body_that_never_comes_is_given_up(monkeypatch):
    monkeypatch.setattr(gateway, "STALL_SECONDS", 0)
    assert run(ask(serving(pytest.fail), "/", length=10)) == (408, b"")


@pytest.mark.parametrize(("patience", "is_past"), [(0, True), (3600, False)])
def test_pages_and_sockets_that_wait_long_enough_put_it_past_capacity(
    db, monkeypatch, patience, is_past
):
    monkeypatch.setattr(backlog, "LONG_WAIT_SECONDS", patience)
    may_answer = threading.Event()

    def view(environ):
        may_answer.wait()
        return HttpResponse()

    async def play(thread):
        server, seen = serving(view), []
        answers = [asyncio.gather(*(ask(server, "/") for _ in range(backlog.LONG_QUEUE - 1)))]
        await asyncio.sleep(0)
        seen.append(backlog.is_past_capacity())
        answers.append(asyncio.create_task(on_thread(thread, may_answer.wait)))
        await asyncio.sleep(0)
        seen.append(backlog.is_past_capacity())
        may_answer.set()
        await asyncio.gather(*answers)
        return [*seen, backlog.is_past_capacity()]

    with ThreadPoolExecutor(1) as thread:
        assert run(play(thread)) == [False, is_past, False]
