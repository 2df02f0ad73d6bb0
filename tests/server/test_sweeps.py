"""The real supervisor, with two more sweeps: one that never ends, and one that counts its runs."""

import subprocess
import sys

import psutil

from tests.support.live import eventually

SUPERVISOR = """
import socket, threading
from pathlib import Path
from server.startup import open_database

open_database()
from server.processes.supervisor import supervise
from studies.jobs.registry import sweep

@sweep(every=0.1)
def endless():
    Path("stuck").touch()
    threading.Event().wait()

@sweep(every=0.1)
def quick():
    if Path("stuck").exists():
        with open("runs", "a") as runs:
            runs.write(".")

supervise(socket.create_server(("127.0.0.1", 0)))
"""


def test_an_endless_sweep_delays_no_other_sweep_no_restart_and_no_shutdown(
    migrated_home, tmp_path, monkeypatch
):
    monkeypatch.setenv("ENREF_HOME", str(migrated_home))
    for name in ("DJANGO_SETTINGS_MODULE", "DATABASE_URL", "REDIS_URL"):
        monkeypatch.delenv(name, raising=False)
    supervisor = subprocess.Popen([sys.executable, "-c", SUPERVISOR], cwd=tmp_path)
    children = psutil.Process(supervisor.pid).children
    runs = tmp_path / "runs"
    try:
        eventually(lambda: runs.exists() and len(runs.read_text()) >= 3)

        first = set(children())
        assert len(first) == 2
        for child in first:
            child.kill()
        eventually(lambda: len(set(children()) - first) == 2)

        supervisor.terminate()
        assert supervisor.wait(30) == 0
    finally:
        supervisor.kill()
        supervisor.wait()
