"""The lines of a text file."""

import io
import re
from collections.abc import Iterator
from typing import IO

from enref.errors import InputError

MAX_LINE_LENGTH = 32_000_000

#: What no database can store. Undecodable bytes arrive here as lone surrogates.
NOT_TEXT = re.compile("[\0\ud800-\udfff]")


def numbered_lines(stream: IO[bytes]) -> Iterator[tuple[int, str]]:
    """Each line of a UTF-8 file with its ending, numbered from 1. The stream is left open."""
    text = io.TextIOWrapper(stream, "utf-8-sig", errors="surrogateescape", newline="")
    try:
        for number, line in enumerate(iter(lambda: text.readline(MAX_LINE_LENGTH + 1), ""), 1):
            if "\0" in line or (not line.isascii() and NOT_TEXT.search(line)):
                raise InputError(
                    "this is not UTF-8 text. If it is text in UTF-16 or another encoding, save it "
                    "as UTF-8. A picture, workbook or other binary file cannot be read",
                    line=number,
                )
            if len(line) > MAX_LINE_LENGTH:
                raise InputError(f"the line has over {MAX_LINE_LENGTH:,} characters", line=number)
            yield number, line
    finally:
        if not stream.closed:
            text.detach()
