"""A study's scenarios as CSV, out and in."""

import re
from itertools import count
from typing import IO, NamedTuple

from django.db import transaction
from django.db.models import OuterRef, Subquery

from enref.conversation import Gender
from enref.errors import EnrefError, InputError
from enref.formats.validation import quoted
from enref.tables import Row, read_table, write_table
from scenarios.models import MAX_CHATS_WANTED, Character, Scenario, ScenarioVersion
from scenarios.services import ScenarioText, checked_version, revise_scenario
from studies.locking import locked
from studies.models import Member, Study

MAX_SCENARIOS = 10_000
MAX_FILE_BYTES = 16_000_000

ROLES = ("first", "second")
REQUIRED = ["summary", "first_name", "second_name"]
COLUMNS = [
    "summary",
    *(f"{role}_{part}" for role in ROLES for part in ("name", "gender", "notes")),
    *("topics", "chats_wanted", "status", "study", "key"),
]
_ALIASES = {"scenario": "summary", "topic": "topics", "chats": "chats_wanted"} | {
    alias: f"{role}_{part}"
    for number, role in enumerate(ROLES, 1)
    for part in ("name", "gender", "notes")
    for alias in (f"{part} {number}", f"role {number} {part}", f"{role} role {part}")
}
_GENDERS: dict[str, Gender] = {
    **dict.fromkeys(["female", "f", "woman"], "female"),
    **dict.fromkeys(["male", "m", "man"], "male"),
    **dict.fromkeys(["unknown", "u", "not stated", "n/a", "-", ""], "unknown"),
}
_STATUSES = {word: status for status in Scenario.Status for word in (status, status.label.lower())}


class Imported(NamedTuple):
    added: int
    changed: int
    unchanged: int


class _Entry(NamedTuple):
    #: Empty unless the row came from this study's own export.
    key: str
    version: ScenarioVersion
    chats_wanted: int | None
    status: Scenario.Status | None


def export_scenarios(study: Study) -> bytes:
    rows = (
        [
            scenario.version.summary,
            *scenario.version.characters[0],
            *scenario.version.characters[1],
            ", ".join(scenario.version.topics),
            *(scenario.chats_wanted, scenario.status, study.slug, scenario.key),
        ]
        for scenario in study.scenarios.select_related("latest").order_by("pk")
    )
    return write_table(COLUMNS, rows)


def import_scenarios(researcher: Member, stream: IO[bytes], name: str) -> Imported:
    """All rows or none. A row from this study's export changes its scenario. No text is doubled."""
    try:
        entries = _read(stream, researcher.study)
    except InputError as error:
        raise InputError(error.cause, path=name, line=error.line) from None
    with transaction.atomic():
        study = locked(researcher.study)
        known = {scenario.key: scenario for scenario in study.scenarios.select_related("latest")}
        texts = {ScenarioText.of(scenario.version) for scenario in known.values()}
        keys = (key for n in count(len(known) + 1) if (key := f"scenario_{n}") not in known)
        added, changed = [], 0
        for key, version, wanted, status in entries:
            text = ScenarioText.of(version)
            if scenario := known.get(key):
                if status and status != scenario.status:
                    raise EnrefError(
                        f"{key} is {scenario.status}, but the file says {status}. "
                        "Change a status on the scenario's page, and empty that cell."
                    )
                wanted = wanted or scenario.chats_wanted
                if (text, wanted) != (ScenarioText.of(scenario.version), scenario.chats_wanted):
                    revise_scenario(scenario, text, chats_wanted=wanted, by=researcher)
                    changed += 1
            elif text not in texts:
                scenario = Scenario(study=study, key=next(keys), author=researcher)
                scenario.status = status or Scenario.Status.APPROVED
                scenario.chats_wanted = wanted or scenario.chats_wanted
                version.scenario = scenario
                added.append(version)
            texts.add(text)
        _store(study, added)
    return Imported(len(added), changed, len(entries) - len(added) - changed)


def _store(study: Study, versions: list[ScenarioVersion]) -> None:
    """In bulk, since chat waits while this transaction holds an embedded database."""
    Scenario.objects.bulk_create([version.scenario for version in versions], 500)
    ScenarioVersion.objects.bulk_create(versions, 500)
    first = ScenarioVersion.objects.filter(scenario=OuterRef("pk")).values("pk")
    study.scenarios.filter(latest=None).update(latest=Subquery(first))


def _read(stream: IO[bytes], study: Study) -> list[_Entry]:
    if stream.seek(0, 2) > MAX_FILE_BYTES:
        raise InputError(f"the file is over the limit of {MAX_FILE_BYTES // 10**6} MB")
    stream.seek(0)
    entries: list[_Entry] = []
    keys = set()
    for row in read_table(stream, REQUIRED, [c for c in COLUMNS if c not in REQUIRED], _ALIASES):
        if len(entries) == MAX_SCENARIOS:
            raise InputError(f"more than {MAX_SCENARIOS:,} scenarios", line=row.line)
        try:
            entry = _entry(row, study)
            if entry.key and entry.key in keys:
                raise EnrefError(f"{entry.key} is there twice. Empty the key of a new scenario.")
        except EnrefError as error:
            raise InputError(str(error), line=row.line) from None
        keys.add(entry.key)
        entries.append(entry)
    if not entries:
        raise InputError("there are no scenarios below the header")
    return entries


def _entry(row: Row, study: Study) -> _Entry:
    cells = row.cells
    first, second = (
        Character(cells[f"{role}_name"], _gender(cells[f"{role}_gender"]), cells[f"{role}_notes"])
        for role in ROLES
    )
    text = ScenarioText(cells["summary"], first, second, re.split("[,;\n]", cells["topics"]))
    status = _STATUSES.get(cells["status"].lower())
    if cells["status"] and status is None:
        raise EnrefError(f"The status must be one of {', '.join(Scenario.Status.values)}.")
    key = cells["key"] if cells["study"] == study.slug else ""
    return _Entry(key, checked_version(text, number=1), _wanted(cells["chats_wanted"]), status)


def _gender(cell: str) -> Gender:
    if gender := _GENDERS.get(cell.lower().rstrip(".")):
        return gender
    raise EnrefError(f"The gender {quoted(cell)} must be female, male or empty.")


def _wanted(cell: str) -> int | None:
    # "1,000" and "1.000" are 1 or 1000 by country, so only one or two zeros count as decimals.
    match = re.fullmatch(r"(\d{1,4})(?:[.,]00?)?", cell)
    if cell and not (match and 1 <= int(match[1]) <= MAX_CHATS_WANTED):
        raise EnrefError(
            f"Chats wanted must be a whole number from 1 to {MAX_CHATS_WANTED}, not {quoted(cell)}."
        )
    return int(match[1]) if match else None
