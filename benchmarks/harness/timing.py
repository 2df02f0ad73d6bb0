"""Times requests to a server on loopback, in the same way whichever product it is."""

import time
from collections import defaultdict
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager
from http.client import HTTPConnection
from typing import NamedTuple

import click
import psutil

from benchmarks.harness.report import percentile


class Reply(NamedTuple):
    body: bytes
    address: str


class TimedServer:
    def __init__(self, port: int, process: psutil.Process) -> None:
        self.port, self.process = port, process
        self.seconds: dict[str, list[float]] = defaultdict(list)
        self.cpu_seconds: dict[str, float] = defaultdict(float)

    def ask(self, path: str, headers: Mapping[str, str], body: bytes | None = None) -> Reply:
        """A GET, or with a body a POST, on a new connection."""
        with closing(HTTPConnection("127.0.0.1", self.port, timeout=600)) as connection:
            method = "GET" if body is None else "POST"
            connection.request(method, path, body, {"Content-Type": "application/json", **headers})
            response = connection.getresponse()
            content = response.read()
        if response.status >= 400:
            raise click.ClickException(f"{path} gave {response.status}: {content[:500]!r}")
        return Reply(content, response.getheader("Content-Location", ""))

    @contextmanager
    def timing(self, step: str) -> Iterator[None]:
        cpu_before, started = self._cpu(), time.perf_counter()
        yield
        self.seconds[step].append(time.perf_counter() - started)
        self.cpu_seconds[step] += self._cpu() - cpu_before

    def latency(self, step: str) -> dict[str, float]:
        samples = self.seconds[step]
        return {
            f"{step}_p50_ms": round(1000 * percentile(samples, 0.5), 1),
            f"{step}_p95_ms": round(1000 * percentile(samples, 0.95), 1),
            f"{step}_cpu_ms": round(1000 * self.cpu_seconds[step] / len(samples), 1),
        }

    def rss_mib(self) -> int:
        return round(self.process.memory_info().rss / 2**20)

    def _cpu(self) -> float:
        return sum(self.process.cpu_times()[:2])
