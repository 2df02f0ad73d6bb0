"""Starts the real `enref serve` on loopback, for benchmarks and tests."""

import os
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import httpx
import psutil

ENREF = (sys.executable, "-P", "-m", "server")
START_SECONDS = 120


@dataclass
class Server:
    process: subprocess.Popen[bytes]
    port: int
    log_path: Path

    @property
    def url(self) -> str:
        return f"http://127.0.0.1:{self.port}"

    @property
    def log(self) -> str:
        """Its standard output and standard error so far."""
        return self.log_path.read_text()

    def child(self, role: str) -> psutil.Process:
        """Its web process or its worker. Raises LookupError between a death and the restart."""
        started = psutil.Process(self.process.pid)
        for process in (started, *started.children()):
            with suppress(psutil.NoSuchProcess):
                if role in process.cmdline():
                    return process
        raise LookupError(f"The {role} process is not running.")

    def wait_until_ready(self) -> None:
        deadline = time.monotonic() + START_SECONDS
        while self.process.poll() is None and time.monotonic() < deadline:
            with suppress(httpx.TransportError):
                if httpx.get(f"{self.url}/healthz", trust_env=False).status_code == 200:
                    return
            time.sleep(0.2)
        raise RuntimeError(f"The server did not start:\n{self.log}")


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return int(listener.getsockname()[1])


@contextmanager
def running_server(
    *options: str, environment: Mapping[str, str], port: int | None = None
) -> Iterator[Server]:
    """`environment` is added to this process's own, and should name an ENREF_HOME."""
    port = port or free_port()
    with tempfile.NamedTemporaryFile(suffix=".log") as log:
        process = subprocess.Popen(
            [*ENREF, "serve", "--port", str(port), *options],
            env={**os.environ, "DJANGO_SETTINGS_MODULE": "server.settings", **environment},
            stdin=subprocess.DEVNULL,
            stdout=log,
            stderr=log,
        )
        server = Server(process, port, Path(log.name))
        try:
            if not {"worker", "scheduler"} & set(options):
                server.wait_until_ready()
            yield server
        finally:
            process.terminate()
            with suppress(subprocess.TimeoutExpired):
                process.wait(15)
            process.kill()
            process.wait()
