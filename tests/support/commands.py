"""Running the real `enref` command on a data folder of its own."""

import os
import sqlite3
import subprocess
from contextlib import closing

import pytest
from django.db import connection

from benchmarks.harness.server import ENREF


def embedded_in(home):
    return {"ENREF_HOME": str(home), "DATABASE_URL": "", "REDIS_URL": ""}


@pytest.fixture
def migrated_home(django_db_setup, tmp_path):
    """A data folder of its own. A copy of the tests' empty database spares it the migrations."""
    (home := tmp_path / "home").mkdir()
    if connection.vendor == "sqlite":
        with closing(sqlite3.connect(connection.settings_dict["NAME"])) as empty:
            empty.execute("VACUUM INTO ?", [str(home / "enref.sqlite3")])
    return home


def run_enref(environment, *arguments, **options):
    return subprocess.run(
        [*ENREF, *map(str, arguments)],
        env={**os.environ, "DJANGO_SETTINGS_MODULE": "server.settings", **environment},
        capture_output=True,
        text=True,
        timeout=300,
        **options,
    )
