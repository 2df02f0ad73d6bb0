"""Raw chats in an Excel workbook. Every sheet that has a header of messages is read."""

from collections.abc import Iterator
from itertools import chain, islice
from typing import IO

from enref.conversation import Conversation
from enref.errors import InputError
from enref.formats.interface import Format, Reading, Steered
from enref.formats.logs.fields import lacking, no_messages
from enref.formats.logs.log import Log
from enref.formats.logs.rows import add_rows
from enref.formats.paths import name_of
from enref.formats.validation import quoted
from enref.phrases import Read
from enref.tables import MAX_HEADER_LINE, header_among
from enref.workbooks import Sheet, open_sheets

MAX_UNPACKED_BYTES = 1_000_000_000


@Steered
def read(stream: IO[bytes], reading: Reading) -> Iterator[Conversation]:
    with open_sheets(stream, MAX_UNPACKED_BYTES) as sheets, Log(reading) as log:
        refusals = []
        for number, sheet in enumerate(sheets, 1):
            name = name_of(reading.path, number)
            try:
                refusal = _add_sheet(log, sheet, name)
            except InputError as error:
                cause = f"sheet {quoted(sheet.title)}: {error.cause}"
                raise InputError(cause, line=error.line) from None
            refusals += [(sheet.title, refusal)] if refusal else []
        if refusals and not log:
            raise refusals[0][1]
        for title, _ in refusals:
            reading.report.add_choice(Read.SHEET_SKIPPED(sheet=quoted(title)))
        yield from log.conversations()


def _add_sheet(log: Log, sheet: Sheet, name: str) -> InputError | None:
    """Returns why it was not read, unless it is empty."""
    mapping, rows = log.reading.options.mapping, sheet.rows
    if not (top := list(islice(rows, MAX_HEADER_LINE))):
        return None
    place = header_among([cells for _, cells in top], lambda cells: lacking(cells, mapping))
    line, header = top[place]
    if missing := lacking(header, mapping):
        log.report.add_keys(filter(None, header))
        return no_messages(header, missing, log.reading, line)
    add_rows(log, header, line, _below(header, chain(top[place + 1 :], rows)), name)
    return None


def _below(
    header: list[str], rows: Iterator[tuple[int, list[str]]]
) -> Iterator[tuple[int, list[str]]]:
    return ((line, cells) for line, cells in rows if cells != header)


FORMAT = Format("xlsx", "Excel workbook of raw chats", (".xlsx", ".xlsm"), read)
