"""CSV as spreadsheets save it, and CSV that is safe to open in one."""

import csv
import io
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence, Sized
from contextlib import contextmanager, suppress
from itertools import chain, islice
from statistics import median_high
from typing import IO, NamedTuple

from enref.errors import InputError
from enref.lines import numbered_lines
from enref.workbooks import is_workbook, open_sheets

MAX_ROWS = 1_000_000
#: Unpacked. A workbook is slow to read, and someone is waiting.
MAX_WORKBOOK_BYTES = 50_000_000
#: How far down the header may stand, below titles and notes.
MAX_HEADER_LINE = 50

#: Markdown's line above and below a block, as a table copied from a chat or a README has.
FENCE = re.compile(r"(?:`{3,}|~{3,})\w*")

SEPARATORS = ",;\t|"
# Markdown's line below a header.
_RULE = re.compile(r":?-{3,}:?")
_FIGURES = re.compile(r"\d[\d\s.,:/T-]*")
# A spreadsheet runs a cell that starts so. A leading apostrophe makes it text.
_FORMULA = re.compile(r"'*(?:[\t\r]|\s*[=+\-@＝＋－＠])")


class Row(NamedTuple):
    #: Where the row starts in the file, for messages.
    line: int
    #: Trimmed text under each column that was asked for. Empty where the file has none.
    cells: dict[str, str]


class Header(NamedTuple):
    #: The optional columns that the file lacks.
    absent: list[str]
    #: The file's headings that name no column.
    ignored: list[str]


class Table(NamedTuple):
    #: The header's line.
    line: int
    header: list[str]
    #: The rows below it that hold anything, each with its first line.
    rows: Iterator[tuple[int, list[str]]]


def _raise(error: InputError) -> None:
    raise error


def find_table(
    stream: IO[bytes],
    lacking: Callable[[list[str]], Sized],
    on_fault: Callable[[InputError], None] = _raise,
) -> Table:
    """The header is the first line that lacks no column, or else the likeliest.

    It also tells the separator. `on_fault` is given the error of a row that can be left out.
    """
    lines = (line for _, line in numbered_lines(stream))
    top = list(islice(lines, MAX_HEADER_LINE))
    start, separator, header = _find_header(top, lacking)

    def rows() -> Iterator[tuple[int, list[str]]]:
        below = _rows(chain(top[start:], lines), separator, start)
        for count, (line, cells) in enumerate(below, 1):
            if count > MAX_ROWS:
                raise InputError(f"more than {MAX_ROWS:,} rows", line=line)
            if any(cells[len(header) :]):
                cause = (
                    f"the row has more cells than the header. Put double quotes around any text "
                    f"that holds {separator!r}"
                )
                on_fault(InputError(cause, line=line))
            elif cells != header:
                yield line, list(map(_unguarded, cells))

    return Table(start, header, rows())


@contextmanager
def _table_in(stream: IO[bytes], lacking: Callable[[list[str]], Sized]) -> Iterator[Table]:
    """Of a CSV file, or of the one sheet in a workbook that lacks no column."""
    if not is_workbook(stream):
        yield find_table(stream, lacking)
        return
    with open_sheets(stream, MAX_WORKBOOK_BYTES, fill_merged=True) as sheets:
        tables = {}
        for title, rows in sheets:
            if top := list(islice(rows, MAX_HEADER_LINE)):
                place = header_among([cells for _, cells in top], lacking)
                tables[title] = Table(*top[place], chain(top[place + 1 :], rows))
        if not tables:
            raise InputError("the file is empty")
        whole = [f"“{title}”" for title, table in tables.items() if not lacking(table.header)]
        if len(whole) > 1:
            raise InputError(f"the sheets {whole[0]} and {whole[1]} both fit. Keep only one")
        start, header, rows = min(tables.values(), key=lambda table: len(lacking(table.header)))
        below = ((line, [*map(_unguarded, cells)]) for line, cells in rows if cells != header)
        yield Table(start, header, below)


def read_table(
    stream: IO[bytes],
    required: Sequence[str],
    optional: Sequence[str] = (),
    aliases: Mapping[str, str] | None = None,
    on_header: Callable[[Header], object] = lambda header: None,
) -> Iterator[Row]:
    """Yield the rows of a CSV file or a workbook. Raises InputError with the line and the cause.

    The header is the first line that names every required column, in any order, letter case
    and spacing. It also tells the separator. `aliases` maps other headings to column names.
    `on_header` is called once, before the first row.
    """
    columns = [*required, *optional]
    names = {_key(name): name for name in columns}
    others = {_key(alias): name for alias, name in (aliases or {}).items()}

    def lacking(header: list[str]) -> list[str]:
        return [name for name in required if name not in _places(header, names, others)]

    with _table_in(stream, lacking) as (start, header, rows):
        if missing := lacking(header):
            raise InputError(
                f"a header row must name the columns {', '.join(required)}. "
                f"Missing: {', '.join(missing)}",
                line=start,
            )
        places = _places(header, names, others)
        for name, index in places.items():
            if sum(_key(cell) == _key(header[index]) for cell in header) > 1:
                raise InputError(f'two columns are headed "{name}"', line=start)
        ignored = [
            cell for index, cell in enumerate(header) if cell and index not in places.values()
        ]
        on_header(Header([name for name in columns if name not in places], ignored))
        for line, cells in rows:
            found = {name: cells[index] for name, index in places.items() if index < len(cells)}
            if any(found.values()):  # Or it is only a note beside the table.
                yield Row(line, dict.fromkeys(columns, "") | found)


def read_whole_table(stream: IO[bytes]) -> tuple[list[str], Iterator[list[str]]]:
    """The headings and rows of a table whose columns are not known beforehand.

    The header is the first line that fills more than half of the table's width. A first column
    without a heading, in which pandas and R name the rows, is called `index`.
    """
    lines = (line for _, line in numbered_lines(stream))
    top = list(islice(lines, 2 * MAX_HEADER_LINE))
    separator, width = _shape_of(top)
    rows = _rows(chain(top, lines), separator, 0)
    start, header = next((r for r in rows if _could_head(r[1], width)), (0, []))
    if not header:
        raise InputError("the file is empty, or has no header row")
    first = list(islice(rows, 1))
    if first and all(map(_RULE.fullmatch, filter(None, first[0][1]))) and separator == "|":
        first = []
    headings = [header[0] or ("index" if first and first[0][1][0] else ""), *header[1:]]
    places = [index for index, heading in enumerate(headings) if heading]
    names = [" ".join(_unguarded(headings[index]).split()) for index in places]
    for name, times in Counter(map(str.casefold, names)).items():
        if times > 1:
            raise InputError(f'two columns are headed "{name}"', line=start)

    def below() -> Iterator[list[str]]:
        for line, cells in chain(first, rows):
            cells += [""] * (len(header) - len(cells))
            kept = [_unguarded(cells[index]) for index in places]
            if kept.count("") + len(cells) - len(kept) != cells.count(""):
                stray = next(i for i, cell in enumerate(cells) if cell and i not in places)
                raise InputError(
                    f"column {stray + 1} has no heading in line {start}. Give it one, or put "
                    f"double quotes around any text that holds {separator!r}",
                    line=line,
                )
            if cells[: len(header)] != header:
                yield kept

    return names, below()


def write_table(header: Sequence[str], rows: Iterable[Iterable[object]]) -> bytes:
    """CSV in which no text runs as a formula. Numbers stay numbers, and None is an empty cell."""
    text = io.StringIO()
    csv.writer(text).writerows(map(_guarded, row) for row in chain([header], rows))
    # Without the byte-order mark, Excel garbles accents.
    return text.getvalue().encode("utf-8-sig")


def _could_head(cells: list[str], width: int) -> bool:
    return sum(map(bool, cells)) > width / 2 or (len(cells) == width > 1 and all(cells[1:]))


def _guarded(cell: object) -> object:
    return f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) else cell


def _unguarded(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell


def _key(heading: str) -> str:
    return re.sub(r"[\W_]+", "", heading).casefold()


def _places(header: list[str], names: dict[str, str], others: dict[str, str]) -> dict[str, int]:
    """Each column's index. A column under its own name wins over one under an alias."""
    keys = list(enumerate(map(_key, header)))
    return {
        known[key]: index for known in (others, names) for index, key in keys[::-1] if key in known
    }


def header_among(rows: Sequence[list[str]], lacking: Callable[[list[str]], Sized]) -> int:
    """The place of the first row that lacks no column, or else of the likeliest header.

    A row of data may hold a column's usual name, as when the speaker is "Agent".
    """
    ranks, widest = [], 0
    for place, row in enumerate(rows):
        filled = [index for index, cell in enumerate(row) if cell]
        width = filled[-1] + 1 if len(filled) > 1 else 0
        missing, is_under_another = len(lacking(row)), 0 < width <= widest
        if not missing and not (is_under_another and _is_like_data(row, rows[place:])):
            return place
        ranks.append((is_under_another, missing, -width, place))
        widest = max(widest, width)
    return min(ranks)[-1]


def _is_like_data(row: list[str], below: Sequence[list[str]]) -> bool:
    """Headings are not numbers or dates, and do not come again in their columns."""
    pairs = (pair for other in below if other != row for pair in zip(row, other, strict=False))
    return any(map(_FIGURES.fullmatch, row)) or any(mine and mine == its for mine, its in pairs)


def _find_header(
    top: list[str], lacking: Callable[[list[str]], Sized]
) -> tuple[int, str, list[str]]:
    if all(line.isspace() for line in top) and len(top) < MAX_HEADER_LINE:
        raise InputError("the file is empty")
    evenest, width = _shape_of(top)
    found = []
    for separator in SEPARATORS:
        parsed = (csv.reader([line[: csv.field_size_limit()]], delimiter=separator) for line in top)
        rows = [[cell.strip() for cell in next(cells)] for cells in parsed]
        place = header_among(rows, lacking)
        missing = len(lacking(rows[place]))
        doubts = (width > 1 and separator != evenest, missing, len(rows[place]) < 2)
        rank = (doubts if missing else ()), place, -top[place].count(separator)
        found.append((rank, place + 1, separator, rows[place]))
    return min(found, key=lambda each: each[0])[1:]


def _shape_of(top: list[str]) -> tuple[str, int]:
    """The separator that cuts the first lines most evenly, and how many cells a row fills."""

    def shape(separator: str) -> tuple[int, str, int]:
        rows: list[list[str]] = []
        with suppress(csv.Error):  # Reading it in earnest will name the line.
            rows.extend(row for row in csv.reader(top, delimiter=separator) if any(row))
        divided = [row for row in rows if len(row) > 1]
        if not divided or len(divided) < len(rows) / 2:
            return 0, separator, 1
        evenness = max(Counter(map(len, divided)).values())
        return evenness, separator, median_high(sum(map(bool, row)) for row in divided)

    _, separator, width = max(map(shape, SEPARATORS), key=lambda found: (found[0], found[2]))
    return separator, width


def _rows(lines: Iterable[str], separator: str, above: int) -> Iterator[tuple[int, list[str]]]:
    """The rows that hold anything, each with its first line."""
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
    line = above + 1
    try:
        for row in reader:
            cells = [cell.strip().replace("\r\n", "\n").replace("\r", "\n") for cell in row]
            if any(cells) and not (len(cells) == 1 and FENCE.fullmatch(cells[0])):
                yield line, cells
            line = above + reader.line_num + 1
    except csv.Error as error:
        raise InputError(
            f"a double quote is unclosed or out of place, or a cell is too long ({error})",
            line=line,
        ) from None
