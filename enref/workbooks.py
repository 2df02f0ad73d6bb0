"""The sheets of an Excel workbook, as rows of text."""

import re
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
_MERGED = re.compile(rb"""mergeCell\s+ref=["']([A-Z]{1,3})(\d{1,7}):[A-Z]{1,3}(\d{1,7})["']""")


class Sheet(NamedTuple):
    title: str
    #: Those that hold anything, each with its number.
    rows: Iterator[tuple[int, list[str]]]


def is_workbook(stream: IO[bytes]) -> bool:
    return stream.seekable() and head_of(stream).startswith("PK\3\4")


@contextmanager
def open_sheets(
    stream: IO[bytes], max_bytes: int, *, fill_merged: bool = False
) -> Iterator[list[Sheet]]:
    """`max_bytes` is what it may unpack to. Raises InputError, also while rows are read.

    `fill_merged` gives each row the cells that are merged down into it. It holds a sheet in memory.
    """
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
        rows_of = _filled_rows if fill_merged else _rows
        yield [Sheet(sheet.title, rows_of(sheet)) for sheet in book.worksheets]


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


def _filled_rows(sheet: Any) -> Iterator[tuple[int, list[str]]]:
    merged = _merged_down(sheet)
    above: dict[int, tuple[int, str]] = {}
    for line, cells in _rows(sheet):
        above = {column: cell for column, cell in above.items() if cell[0] >= line}
        for column, (_, text) in above.items():
            cells += [""] * (column + 1 - len(cells))
            cells[column] = text
        for column, last in merged.get(line, ()):
            if column < len(cells) and cells[column]:
                above[column] = last, cells[column]
        yield line, cells


def _merged_down(sheet: Any) -> dict[int, list[tuple[int, int]]]:
    """By their first row, the column and the last row of cells that span several."""
    from openpyxl.utils import column_index_from_string

    merged: dict[int, list[tuple[int, int]]] = {}
    # openpyxl lists them only if it builds every cell, and one merge can span millions.
    with _damage_named(), sheet._get_source() as source:
        for match in _MERGED.finditer(source.read()):
            if (first := int(match[2])) < (last := int(match[3])):
                column = column_index_from_string(match[1].decode()) - 1
                merged.setdefault(first, []).append((column, last))
    return merged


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
