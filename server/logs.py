"""Logs that hold no secret and no chat text."""

import logging
import re
import traceback
from typing import Any

from django.db import DatabaseError

#: Long enough for Enref's tokens, and longer than any name in its code.
_TOKEN = re.compile(r"(?<=/)[\w:-]{40,}")


class DiscreetFormatter(logging.Formatter):
    def formatMessage(self, record: logging.LogRecord) -> str:
        return _TOKEN.sub("[hidden]", super().formatMessage(record))

    def formatException(self, ei: Any) -> str:
        """Where it happened and what kind it was. Most errors' own words may quote their input."""
        kind, error, frames = ei
        cause = brief(error) if isinstance(error, DatabaseError | OSError | ImportError) else ""
        lines = ["Traceback (most recent call last):\n", *traceback.format_tb(frames)]
        return "".join(lines) + f"{kind.__name__}{cause and ': '}{cause}"


def brief(error: Exception) -> str:
    # PostgreSQL quotes the failing row on later lines.
    return str(error).strip().partition("\n")[0]
