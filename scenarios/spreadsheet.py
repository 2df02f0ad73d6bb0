"""A study's scenarios as CSV, out and in."""

import re
from difflib import get_close_matches
from typing import IO, NamedTuple
from unicodedata import normalize

from msgspec.structs import asdict

from enref.conversation import Gender
from enref.errors import EnrefError, InputError
from enref.formats.validation import quoted
from enref.tables import Header, Row, read_table, write_table
from scenarios.import_plan import ROLE_PARTS, Entry, Imported, apply_entries, stamp
from scenarios.models import MAX_CHATS_WANTED, MIN_ROLES, PLACES, Character, Scenario
from scenarios.services import ScenarioText, checked_version
from studies.models import Member, Study

MAX_SCENARIOS = 10_000
MAX_FILE_BYTES = 16_000_000

REQUIRED = ["summary", "first_name", "second_name"]
#: Every export has these, in this order. Any other column follows them, if the study uses it.
USUAL_COLUMNS = [
    "summary",
    *(f"{place}_{part}" for place in PLACES[:2] for part in ("name", "gender", "notes")),
    *("topics", "chats_wanted", "status", "study", "key", "exported_as"),
]
COLUMNS = list(
    dict.fromkeys([*USUAL_COLUMNS, *(f"{place}_{part}" for place in PLACES for part in ROLE_PARTS)])
)
_ALIASES = {"scenario": "summary", "topic": "topics", "chats": "chats_wanted"} | {
    alias: f"{place}_{part}"
    for number, place in enumerate(PLACES, 1)
    for part in ROLE_PARTS
    for word in (part, f"private {part}")
    for alias in (
        *(f"{word} {number}", f"role {number} {word}"),
        *(f"{place} {word}", f"{place} role {word}"),
    )
}
_TICKS = dict.fromkeys(["yes", "y", "true", "1", "x"], True) | dict.fromkeys(
    ["no", "n", "false", "0", "-", ""], False
)
_GENDERS: dict[str, Gender] = {
    **dict.fromkeys(["female", "f", "woman"], "female"),
    **dict.fromkeys(["male", "m", "man"], "male"),
    **dict.fromkeys(["unknown", "u", "not stated", "n/a", "-", ""], "unknown"),
}
_STATUSES = {word: status for status in Scenario.Status for word in (status, status.label.lower())}


class Sheet(NamedTuple):
    name: str
    entries: list[Entry]
    #: Each heading that is not read, with the column that it may have meant, if any.
    ignored: dict[str, str]


def export_scenarios(study: Study) -> bytes:
    rows = [_cells(s, study) for s in study.scenarios.select_related("latest").order_by("pk")]
    used = {*USUAL_COLUMNS, *(column for row in rows for column in row if row[column])}
    if study.role_kinds.exists():
        used |= {f"{place}_{part}" for place in PLACES[:2] for part in ("kind", "goals")}
    columns = [column for column in COLUMNS if column in used]
    return write_table(columns, (map(row.get, columns) for row in rows))


def _cells(scenario: Scenario, study: Study) -> dict[str, object]:
    version = scenario.version
    cells: dict[str, object] = {
        "summary": version.summary,
        "topics": ", ".join(version.topics),
        "chats_wanted": scenario.chats_wanted,
        "status": scenario.status,
        "study": study.slug,
        "key": scenario.key,
        "exported_as": stamp(scenario),
    }
    for place, role in zip(PLACES, version.characters, strict=False):
        parts = asdict(role) | {"goals": "\n".join(role.goals), "optional": "yes" * role.optional}
        cells |= {f"{place}_{part}": cell for part, cell in parts.items()}
    return cells


def import_scenarios(researcher: Member, stream: IO[bytes], name: str) -> Imported:
    """All rows or none, with no preview."""
    return apply_entries(researcher, read_sheet(stream, name, researcher.study).entries)


def read_sheet(stream: IO[bytes], name: str, study: Study) -> Sheet:
    headers: list[Header] = []
    try:
        entries = _read(stream, study, headers)
    except InputError as error:
        raise InputError(error.cause, path=name, line=error.line, code=error.code) from None
    [(absent, ignored)] = headers
    meant = {h: "".join(get_close_matches(h.lower(), absent, 1, cutoff=0.75)) for h in ignored}
    return Sheet(name, [entry._replace(absent=absent) for entry in entries], meant)


def _read(stream: IO[bytes], study: Study, headers: list[Header]) -> list[Entry]:
    if stream.seek(0, 2) > MAX_FILE_BYTES:
        raise InputError(
            f"the file is over the limit of {MAX_FILE_BYTES // 10**6} MB", code="too_large"
        )
    stream.seek(0)
    entries: list[Entry] = []
    keys = set()
    kinds = {_folded(word): k.key for k in study.role_kinds.all() for word in (k.name, k.key)}
    optional = [column for column in COLUMNS if column not in REQUIRED]
    for row in read_table(stream, REQUIRED, optional, _ALIASES, headers.append):
        if len(entries) == MAX_SCENARIOS:
            raise InputError(
                f"more than {MAX_SCENARIOS:,} scenarios", line=row.line, code="too_many_scenarios"
            )
        try:
            entry = _entry(row, kinds)
            if entry.key and entry.study == study.slug and (entry.study, entry.key) in keys:
                raise EnrefError(
                    f"{entry.key} is there twice. Empty the key of a new scenario.",
                    code="key_repeated",
                )
        except EnrefError as error:
            raise InputError(str(error), line=row.line, code=error.code) from None
        keys.add((entry.study, entry.key))
        entries.append(entry)
    if not entries:
        raise InputError("there are no scenarios below the header", code="no_scenarios")
    return entries


def _entry(row: Row, kinds: dict[str, str]) -> Entry:
    # Some programs save “é” as two characters.
    cells = {column: normalize("NFC", cell) for column, cell in row.cells.items()}
    if empty := [column for column in REQUIRED if not cells[column]]:
        raise EnrefError(f"Fill in {' and '.join(empty)}, or delete the row.", code="cell_missing")
    text = ScenarioText(cells["summary"], _roles(cells, kinds), re.split("[,;\n]", cells["topics"]))
    status = _STATUSES.get(cells["status"].lower())
    if cells["status"] and status is None:
        raise EnrefError(
            f"The status {quoted(cells['status'])} must be one of "
            f"{', '.join(Scenario.Status.values)}.",
            code="unknown_status",
        )
    origin = cells["key"], cells["study"], cells["exported_as"]
    version = checked_version(text, number=1)
    return Entry(row.line, *origin, version, _wanted(cells["chats_wanted"]), status)


def _roles(cells: dict[str, str], kinds: dict[str, str]) -> list[Character]:
    roles = [
        Character(
            cells[f"{place}_name"],
            _gender(cells[f"{place}_gender"]),
            cells[f"{place}_notes"],
            _kind(cells[f"{place}_kind"], kinds),
            tuple(cells[f"{place}_goals"].splitlines()),
            _tick(cells[f"{place}_optional"]),
        )
        for place in PLACES
    ]
    while len(roles) > MIN_ROLES and roles[-1] == Character("", "unknown"):
        roles.pop()
    return roles


def _folded(word: str) -> str:
    return normalize("NFC", " ".join(word.split())).casefold()


def _kind(cell: str, kinds: dict[str, str]) -> str:
    if cell and _folded(cell) not in kinds:
        raise EnrefError(
            f"This study has no kind of role called {quoted(cell)}. "
            "Add it under Set up → Chat roles.",
            code="unknown_kind",
        )
    return kinds.get(_folded(cell), "")


def _tick(cell: str) -> bool:
    if cell.lower() not in _TICKS:
        raise EnrefError(
            f"Whether a role is optional must be yes, no or empty, not {quoted(cell)}.",
            code="bad_optional",
        )
    return _TICKS[cell.lower()]


def _gender(cell: str) -> Gender:
    if gender := _GENDERS.get(cell.lower().rstrip(".")):
        return gender
    raise EnrefError(
        f"The gender {quoted(cell)} must be female, male or empty.", code="unknown_gender"
    )


def _wanted(cell: str) -> int | None:
    # "1,000" and "1.000" are 1 or 1000 by country, so only one or two zeros count as decimals.
    match = re.fullmatch(r"(\d{1,4})(?:[.,]00?)?", cell)
    if cell and not (match and 1 <= int(match[1]) <= MAX_CHATS_WANTED):
        raise EnrefError(
            f"Chats wanted must be a whole number from 1 to {MAX_CHATS_WANTED}, "
            f"in digits alone, not {quoted(cell)}.",
            code="bad_chats_wanted",
        )
    return int(match[1]) if match else None
