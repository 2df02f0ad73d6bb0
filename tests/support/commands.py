"""Running the real `enref` command on a data folder of its own."""

import os
import subprocess

from benchmarks.harness.server import ENREF


def embedded_in(home):
    return {"ENREF_HOME": str(home), "DATABASE_URL": "", "REDIS_URL": ""}


def run_enref(environment, *arguments, **options):
    return subprocess.run(
        [*ENREF, *map(str, arguments)],
        env={**os.environ, "DJANGO_SETTINGS_MODULE": "server.settings", **environment},
        capture_output=True,
        text=True,
        timeout=300,
        **options,
    )
