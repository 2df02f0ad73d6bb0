"""The Celery worker."""

from django.utils.module_loading import autodiscover_modules

from server.celery import app, prepare_broker

# Threads share one loaded model. Training, the one long computation, has a process of its own.
THREADS = 4


def run_worker() -> None:
    autodiscover_modules("tasks")
    prepare_broker()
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
