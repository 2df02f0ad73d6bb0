from typing import TypeVar

from django.db import models

Row = TypeVar("Row", bound=models.Model)


def locked(row: Row) -> Row:
    """Read the row again, and hold it against other writers until the transaction ends.

    On SQLite the transaction itself is the lock. Take locks in one order: study, chat, the rest.
    """
    return type(row)._default_manager.select_for_update(no_key=True).get(pk=row.pk)
