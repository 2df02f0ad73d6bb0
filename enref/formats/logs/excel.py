"""Raw chats in an Excel workbook. Every sheet that has a header of messages is read."""

from collections.abc import Iterator
from itertools import chain, islice
from typing import IO, NamedTuple

from enref.conversation import Conversation
from enref.errors import InputError
from enref.formats.interface import Format, Reading, Steered
from enref.formats.logs.fields import lacking, no_messages
from enref.formats.logs.log import Log
from enref.formats.logs.rows import add_rows
from enref.formats.options import Field
from enref.formats.paths import name_of
from enref.formats.validation import quoted
from enref.phrases import Read
from enref.tables import MAX_HEADER_LINE, header_among
from enref.workbooks import Sheet, open_sheets

MAX_UNPACKED_BYTES = 1_000_000_000


class _Unread(NamedTuple):
    """A sheet whose likeliest header lacks a field."""

    title: str
    line: int
    header: list[str]
    missing: list[Field]


@Steered
def read(stream: IO[bytes], reading: Reading) -> Iterator[Conversation]:
    with open_sheets(stream, MAX_UNPACKED_BYTES) as sheets, Log(reading) as log:
        unread: list[_Unread] = []
        for number, sheet in enumerate(sheets, 1):
            name = name_of(reading.path, number)
            try:
                passed = _add_sheet(log, sheet, name)
            except InputError as error:
                cause = f"sheet {quoted(sheet.title)}: {error.cause}"
                raise InputError(cause, line=error.line) from None
            unread += [passed] if passed else []
        if unread and not log:
            raise _refusal(unread, reading)
        for title, *_ in unread:
            reading.report.add_choice(Read.SHEET_SKIPPED(sheet=quoted(title)))
        yield from log.conversations()


def _add_sheet(log: Log, sheet: Sheet, name: str) -> _Unread | None:
    mapping, rows = log.reading.options.mapping, sheet.rows
    if not (top := list(islice(rows, MAX_HEADER_LINE))):
        return None
    place = header_among([cells for _, cells in top], lambda cells: lacking(cells, mapping))
    line, header = top[place]
    if missing := lacking(header, mapping):
        log.report.add_keys(filter(None, header))
        return _Unread(sheet.title, line, header, missing)
    add_rows(log, header, line, _below(header, chain(top[place + 1 :], rows)), name)
    return None


def _refusal(unread: list[_Unread], reading: Reading) -> InputError:
    """About the sheet that is most like a log, since a sheet of notes often comes first."""
    title, line, header, missing = min(unread, key=lambda s: (len(s.missing), -len(s.header)))
    error = no_messages(header, missing, reading, line)
    return InputError(f"sheet {quoted(title)}: {error.cause}", line=line, code=error.code)


def _below(
    header: list[str], rows: Iterator[tuple[int, list[str]]]
) -> Iterator[tuple[int, list[str]]]:
    return ((line, cells) for line, cells in rows if cells != header)


FORMAT = Format("xlsx", "Excel workbook of raw chats", (".xlsx", ".xlsm"), read)
