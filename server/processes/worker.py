"""The Celery worker."""

import threading
import time
from contextlib import suppress

from django.db import DatabaseError, connection
from django.utils.module_loading import autodiscover_modules

from server.celery import app, prepare_broker
from studies.models import Pulse
from studies.services import pulses

# Threads share one loaded model. Training, the one long computation, has a process of its own.
THREADS = 4


def run_worker() -> None:
    autodiscover_modules("tasks")
    prepare_broker()
    threading.Thread(target=_show_life, daemon=True).start()
    app.worker_main(
        [
            "--quiet",
            "worker",
            "--pool=threads",
            f"--concurrency={THREADS}",
            "--loglevel=WARNING",
            "--without-gossip",
            "--without-mingle",
            "--without-heartbeat",
        ]
    )


def _show_life() -> None:
    while True:
        with suppress(DatabaseError):
            pulses.beat(Pulse.Process.WORKER)
        connection.close()
        time.sleep(pulses.INTERVAL_SECONDS)
