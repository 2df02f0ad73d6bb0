"""The sheets of an Excel workbook, as rows of text."""

import warnings
from collections.abc import Iterator
from contextlib import closing, contextmanager
from datetime import date, time
from itertools import islice
from typing import IO, Any, NamedTuple

from enref.archives import open_zip
from enref.errors import InputError
from enref.lines import head_of

#: openpyxl streams the sheets, but holds the workbook's texts in memory.
MAX_OTHER_BYTES = 150_000_000
MAX_ROWS, MAX_COLUMNS = 1_048_576, 1_000
_KIND = "Excel workbook"


class Sheet(NamedTuple):
    title: str
    #: Those that hold anything, each with its number.
    rows: Iterator[tuple[int, list[str]]]


def is_workbook(stream: IO[bytes]) -> bool:
    return stream.seekable() and head_of(stream).startswith("PK\3\4")


@contextmanager
def open_sheets(stream: IO[bytes], max_bytes: int) -> Iterator[list[Sheet]]:
    """`max_bytes` is what it may unpack to. Raises InputError, also while rows are read."""
    import openpyxl

    with open_zip(stream, "", kind=_KIND, max_files=20_000, max_bytes=max_bytes) as archive:
        held = sum(e.file_size for e in archive.infolist() if "worksheets/" not in e.filename)
        if held > MAX_OTHER_BYTES:
            raise InputError(
                f"more than {MAX_OTHER_BYTES:,} bytes of text in one workbook. Save it as CSV"
            )
    with _damage_named():
        book = openpyxl.load_workbook(stream, read_only=True, data_only=True, keep_links=False)
    with closing(book):
        yield [Sheet(sheet.title, _rows(sheet)) for sheet in book.worksheets]


def _rows(sheet: Any) -> Iterator[tuple[int, list[str]]]:
    sheet.reset_dimensions()  # Some programs state a wrong size.
    rows = enumerate(sheet.iter_rows(values_only=True), 1)
    while True:
        with _damage_named():
            batch = list(islice(rows, 200))
        if not batch:
            return
        for line, values in batch:
            if line > MAX_ROWS:
                raise InputError(f"more than {MAX_ROWS:,} rows")
            cells = list(map(_text, values[:MAX_COLUMNS]))
            while cells and not cells[-1]:
                cells.pop()
            if cells:
                yield line, cells


def _text(value: object) -> str:
    if isinstance(value, date | time):
        return value.isoformat()
    if isinstance(value, str):
        # Excel spells out a carriage return.
        return value.replace("_x000D_", "").replace("\r\n", "\n").strip()
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return "" if value is None else str(value)


@contextmanager
def _damage_named() -> Iterator[None]:
    try:
        with warnings.catch_warnings(action="ignore"):  # They are about styles and extensions.
            yield
    except Exception as error:  # openpyxl raises whatever its parsers do.
        cause = str(error).partition("\n")[0][:100]
        raise InputError(f"this is not a whole {_KIND} ({cause})") from None
