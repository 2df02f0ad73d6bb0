"""What every command that needs the database does first."""

import os
from collections.abc import Iterator
from contextlib import contextmanager

import django
from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from django.core.management import call_command
from django.db import DatabaseError, connection
from django.db.migrations.executor import MigrationExecutor
from filelock import FileLock

from enref.errors import EnrefError

_MIGRATION_LOCK_ID = 0x656E726566  # "enref"


def setup_django() -> None:
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "server.settings")
    try:
        django.setup()
    except ImproperlyConfigured as error:
        raise EnrefError(str(error)) from error


def open_database() -> None:
    """Set Django up, and create or migrate the database if need be."""
    setup_django()
    try:
        with _one_process_at_a_time():
            executor = MigrationExecutor(connection)
            if executor.migration_plan(executor.loader.graph.leaf_nodes()):
                call_command("migrate", verbosity=0, skip_checks=True)
    except DatabaseError as error:
        cause = str(error).strip().partition("\n")[0]
        raise EnrefError(f"The database cannot be opened: {cause}") from error


@contextmanager
def _one_process_at_a_time() -> Iterator[None]:
    if connection.vendor == "sqlite":
        with FileLock(settings.ENREF_HOME / "migrate.lock"):
            yield
        return
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_advisory_lock(%s)", [_MIGRATION_LOCK_ID])
        try:
            yield
        finally:
            cursor.execute("SELECT pg_advisory_unlock(%s)", [_MIGRATION_LOCK_ID])
