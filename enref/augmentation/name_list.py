"""A researcher's own list of names: a table with a name, a gender and perhaps a count."""

import re
from collections.abc import Iterator
from typing import IO

from enref.conversation import Gender
from enref.errors import InputError
from enref.formats.validation import MAX_NAME_LENGTH, quoted
from enref.names import NamePool
from enref.tables import read_table

_ALIASES = {
    **dict.fromkeys(("names", "first name", "given name", "forename"), "name"),
    "sex": "gender",
    **dict.fromkeys(("frequency", "number", "births"), "count"),
}
_GENDERS: dict[str, Gender] = {
    **dict.fromkeys(("f", "female", "girl", "w", "woman"), "female"),
    **dict.fromkeys(("m", "male", "boy", "man"), "male"),
    **dict.fromkeys(("", "u", "unisex", "unknown", "x", "n", "neutral", "both"), "unknown"),
}
# A count is whole, so a mark before three digits groups thousands in any locale.
_COUNT = re.compile(r"([0-9]{1,15}|[0-9]{1,3}(?:[,.'’\s][0-9]{3}){1,4})(?:[.,]0{1,2})?")
_EXPONENT = re.compile(r"[0-9](?:[.,][0-9]{1,15})?[Ee]\+?[0-9]{1,2}")


def read_names(stream: IO[bytes], file_name: str = "") -> NamePool:
    """The usable names in a CSV file. Raises InputError with the line and the cause.

    The counts only settle the gender of a name that is listed under both. Draws stay even.
    """
    try:
        pool = NamePool.of(_entries(stream))
        if not pool:
            raise InputError(
                "no name is usable. A name must be one word of three or more letters, "
                "mostly of one gender, and neither an ordinary word nor a place"
            )
    except InputError as error:
        raise InputError(error.cause, path=file_name, line=error.line) from None
    return pool


def _entries(stream: IO[bytes]) -> Iterator[tuple[str, Gender, int]]:
    for line, cells in read_table(stream, ("name", "gender"), ("count",), _ALIASES):
        name, gender = cells["name"].rstrip("."), _GENDERS.get(cells["gender"].lower().rstrip("."))
        count = _count(cells["count"] or "1")
        if gender is None:
            raise InputError(f"the gender {quoted(cells['gender'])} is not F, M or U", line=line)
        if count is None:
            raise InputError(f"the count {quoted(cells['count'])} is no whole number", line=line)
        if gender != "unknown" and len(name) <= MAX_NAME_LENGTH:
            spelling = name.capitalize() if name.isupper() or name.islower() else name
            yield spelling, gender, max(1, count)


def _count(cell: str) -> int | None:
    if match := _COUNT.fullmatch(cell):
        return int(re.sub(r"\D", "", match[1]))
    return round(float(cell.replace(",", "."))) if _EXPONENT.fullmatch(cell) else None
