"""The scheduler hands queued jobs to the broker and runs the periodic sweeps.

Only it talks to the broker, so a broker that is down delays jobs and fails no request.
"""

import logging
import signal
import threading
import time
from collections.abc import Callable

from django.db import close_old_connections
from django.utils.module_loading import autodiscover_modules

from server.celery import broker_fault, prepare_broker, run_job
from studies.background import SWEEPS, Sweep
from studies.models import Pulse
from studies.services import job_runner, pulses

TICK_SECONDS = 0.25
PAUSE_AFTER_FAILURE_SECONDS = 5

logger = logging.getLogger(__name__)


def run_scheduler(each_tick: Callable[[], None] = lambda: None) -> None:
    """Run until SIGTERM or SIGINT."""
    stopping = threading.Event()
    for number in (signal.SIGTERM, signal.SIGINT):
        signal.signal(number, lambda *_: stopping.set())

    autodiscover_modules("tasks")
    prepare_broker()
    own = [Sweep(_dispatch_jobs, every=0), Sweep(_show_life, every=pulses.INTERVAL_SECONDS)]
    due = dict.fromkeys([*own, *SWEEPS], 0.0)
    while not stopping.wait(TICK_SECONDS):
        each_tick()
        for sweep in due:
            if due[sweep] <= time.monotonic():
                due[sweep] = _attempt(sweep) + time.monotonic()


def _dispatch_jobs() -> None:
    job_runner.dispatch(run_job.delay)


def _show_life() -> None:
    pulses.beat(Pulse.Process.SCHEDULER, broker_fault())


def _attempt(sweep: Sweep) -> float:
    """Run a sweep, and return the seconds until it is next due."""
    try:
        sweep.function()
    except Exception:
        logger.exception("%s failed, and will be tried again", sweep.function.__name__)
        close_old_connections()
        return max(sweep.every, PAUSE_AFTER_FAILURE_SECONDS)
    return sweep.every
