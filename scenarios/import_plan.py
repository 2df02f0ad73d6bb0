"""What the rows of a file would do to a study's scenarios, and doing it."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from enum import StrEnum
from itertools import count, zip_longest
from typing import NamedTuple
from unicodedata import normalize

import msgspec
from django.db import transaction
from django.db.models import OuterRef, Subquery
from msgspec.structs import replace

from enref.errors import EnrefError
from scenarios.models import PLACES, Character, Scenario, ScenarioVersion
from scenarios.selectors import stories_of
from scenarios.services import ScenarioText, revise_scenario, unchecked_version
from scenarios.stories import Stories
from studies.locking import locked
from studies.models import Member, Study
from studies.versions import Stale, require_version, version_of

#: The choice that leaves a row out. A `target` in its place makes the row change that scenario.
SKIP = "skip"
#: Each has a column for every place, such as `third_notes`.
ROLE_PARTS = Character.__struct_fields__
_CHANGED_MEANWHILE = "The study's scenarios have changed since the preview, so nothing was stored."


class Entry(NamedTuple):
    """One row of a file."""

    line: int
    key: str
    #: The study that exported it. Empty for a row that someone wrote.
    study: str
    #: The scenario's `stamp` when it was exported.
    exported_as: str
    version: ScenarioVersion
    chats_wanted: int | None
    status: Scenario.Status | None
    #: The columns that the file lacks.
    absent: Sequence[str] = ()

    def over(self, stored: Scenario) -> ScenarioVersion:
        """The row as a change of that scenario, which keeps what the file has no column for."""
        new, old = ScenarioText.of(self.version), ScenarioText.of(stored.version)
        roles = []
        for place, role, before in zip_longest(PLACES, new.roles, old.roles):
            if role and before:
                parts = (part for part in ROLE_PARTS if f"{place}_{part}" in self.absent)
                roles.append(replace(role, **{part: getattr(before, part) for part in parts}))
            elif role or (before and f"{place}_name" in self.absent):
                roles.append(role or before)
        topics = old.topics if "topics" in self.absent else new.topics
        return unchecked_version(ScenarioText(new.summary, roles, topics), number=1)


class Fate(StrEnum):
    ADDED = "added"
    CHANGED = "changed"
    UNCHANGED = "unchanged"
    #: It would undo a change that was made after the file.
    CONFLICT = "conflict"


class Step(NamedTuple):
    entry: Entry
    fate: Fate
    key: str
    #: The scenario that it changes or, for a lookalike, that it could replace.
    stored: Scenario | None = None
    #: For a lookalike, the earlier row that it is close to.
    earlier: Entry | None = None

    @property
    def version(self) -> ScenarioVersion:
        """What it would store."""
        if self.stored and self.fate != Fate.ADDED:
            return self.entry.over(self.stored)
        return self.entry.version

    @property
    def target(self) -> str:
        return target(self.stored) if self.stored else ""


class Imported(NamedTuple):
    added: int
    changed: int
    unchanged: int


def stamp(scenario: Scenario) -> str:
    """Changes with all that a row can change. No spreadsheet takes it for a number or a date."""
    return f"v{scenario.version.number} x{scenario.chats_wanted}"


def target(scenario: Scenario) -> str:
    return f"{scenario.key} {stamp(scenario)}"


class Plan:
    def __init__(self, study: Study, entries: Sequence[Entry]) -> None:
        self.study = study
        scenarios = study.scenarios.select_related("latest").order_by("pk")
        self.known = {scenario.key: scenario for scenario in scenarios}
        self._by_text = {_wording(s.version): s for s in self.known.values()}
        self._keys_given = set(self.known)
        taken = self._keys_given | {usable_key(entry.key) for entry in entries}
        numbered = (f"scenario_{n}" for n in count(len(self.known) + 1))
        self._new_keys = (key for key in numbered if key not in taken)
        self._texts_met: set[str] = set()
        self._keys_met = {entry.key for entry in entries if entry.study == study.slug}
        self.steps = [self._step(entry) for entry in entries]

    @property
    def version(self) -> str:
        return version_of([(step.fate, step.target) for step in self.steps])

    def with_fate(self, fate: Fate) -> list[Step]:
        return [step for step in self.steps if step.fate == fate]

    def lookalikes(self) -> Iterator[Step]:
        """The new rows that are close to a scenario or an earlier row, or have a scenario's key."""
        stories, rows = stories_of(self.study), dict[str, Entry]()
        for step in self.with_fate(Fate.ADDED):
            story = _story(step.entry.version)
            closest = next(iter(stories.close_to(*story)), "")
            own_key = "" if step.entry.study else usable_key(step.entry.key)
            stored = self.known.get(closest) or self.known.get(own_key)
            if stored or closest:
                yield step._replace(stored=stored, earlier=rows.get(closest))
            stories.add(step.key, *story)
            rows[step.key] = step.entry

    def lines_without_kinds(self) -> list[int]:
        """The new rows that name none of the study's kinds of role, or none where others do."""
        if not self.study.role_kinds.exists():
            return []
        entries = (step.entry for step in self.with_fate(Fate.ADDED))
        kinds_by_line = {e.line: [role.kind for role in e.version.characters] for e in entries}
        usual = {n for kinds in kinds_by_line.values() for n, kind in enumerate(kinds) if kind}
        return [
            line
            for line, kinds in kinds_by_line.items()
            if not any(kinds) or any(n in usual for n, kind in enumerate(kinds) if not kind)
        ]

    def _step(self, entry: Entry) -> Step:
        text = _wording(entry.version)
        is_repeat = text in self._texts_met
        self._texts_met.add(text)
        if entry.study == self.study.slug and (stored := self.known.get(entry.key)):
            _require_same_status(entry, stored)
        elif is_repeat:
            return Step(entry, Fate.UNCHANGED, "")
        elif (stored := self._by_text.get(text) or self._retold(entry)) is None:
            return self._added(entry)
        elif stored.key in self._keys_met:  # Another row decides what becomes of it.
            is_same = text in self._by_text
            return Step(entry, Fate.UNCHANGED, "") if is_same else self._added(entry)
        self._keys_met.add(stored.key)
        return Step(entry, self._fate(entry, stored), stored.key, stored)

    def _retold(self, entry: Entry) -> Scenario | None:
        """Two files may both number their rows from 1, so a key of one's own is not enough."""
        if entry.study or (stored := self.known.get(usable_key(entry.key))) is None:
            return None
        stories = Stories(self.study.language)
        stories.add(stored.key, *_story(stored.version))
        return stored if stories.close_to(*_story(entry.version)) else None

    def _added(self, entry: Entry) -> Step:
        own = usable_key(entry.key)
        key = own if own and own not in self._keys_given else next(self._new_keys)
        self._keys_given.add(key)
        return Step(entry, Fate.ADDED, key)

    def _fate(self, entry: Entry, stored: Scenario) -> Fate:
        text, wanted = _wording(entry.over(stored)), entry.chats_wanted or stored.chats_wanted
        is_reworded = text != _wording(stored.version)
        if not is_reworded and wanted == stored.chats_wanted:
            return Fate.UNCHANGED
        if entry.study == self.study.slug and entry.exported_as:
            is_older = entry.exported_as.lower() != stamp(stored)
        else:
            is_older = is_reworded and text in map(_wording, stored.versions.all())
        return Fate.CONFLICT if is_older else Fate.CHANGED


@transaction.atomic
def apply_entries(
    researcher: Member,
    entries: Sequence[Entry],
    *,
    seen: str | None = None,
    choices: Mapping[int, str] | None = None,
    trial: bool = False,
) -> Imported:
    """All rows or none. After a preview, `seen` is its version, and `choices` are by line.

    A trial gives the counts or the refusal, and stores nothing.
    """
    plan = Plan(locked(researcher.study), entries)
    require_version(seen, plan.version, _CHANGED_MEANWHILE)
    if not seen:
        _refuse_conflicts(plan)
    targets = {target(scenario): scenario for scenario in plan.known.values()}
    added, changed = [], Counter[str]()
    for step in plan.steps:
        entry = step.entry
        choice = (choices or {}).get(
            entry.line, SKIP if seen and step.fate == Fate.CONFLICT else ""
        )
        if choice == SKIP or step.fate == Fate.UNCHANGED:
            continue
        if choice and choice not in targets:
            raise Stale(_CHANGED_MEANWHILE)
        if stored := targets.get(choice, step.stored):
            wanted = entry.chats_wanted or stored.chats_wanted
            text = ScenarioText.of(entry.over(stored))
            revise_scenario(stored, text, chats_wanted=wanted, by=researcher)
            changed[stored.key] += 1
        else:
            added.append(_new_scenario(researcher, step))
    if twice := [key for key, rows in changed.items() if rows > 1]:
        raise EnrefError(
            f"Two rows would both replace {twice[0]}. Choose one of them.", code="replaced_twice"
        )
    _store(plan.study, added)
    transaction.set_rollback(trial)
    return Imported(len(added), len(changed), len(entries) - len(added) - len(changed))


def _refuse_conflicts(plan: Plan) -> None:
    """With no preview, only a row that names the version it was made from is held to it."""
    for entry, _, key, stored, _ in plan.with_fate(Fate.CONFLICT):
        if stored and entry.exported_as:
            raise Stale(
                f"Line {entry.line}: {key} has changed since this file was exported, from "
                f"“{entry.exported_as}” to “{stamp(stored)}”. Export it again, or empty that "
                "row's exported_as to overwrite the change.",
                code="stale_export",
            )


def _require_same_status(entry: Entry, stored: Scenario) -> None:
    if entry.status and entry.status != stored.status:
        raise EnrefError(
            f"Line {entry.line}: {stored.key} is {stored.status}, but the file says "
            f"{entry.status}. Change a status on the scenario's page, and empty that cell.",
            code="status_differs",
        )


def usable_key(key: str) -> str:
    """A key is the first part of its chats' IDs, in every format."""
    return re.sub(r"[^\w.-]+", "_", key).strip("_")[:60]


def _wording(version: ScenarioVersion) -> str:
    """Equal for two that read the same, however their accents are composed."""
    return normalize("NFC", msgspec.json.encode(ScenarioText.of(version)).decode())


def _story(version: ScenarioVersion) -> tuple[str, list[str]]:
    return version.summary, [character.name for character in version.characters]


def _new_scenario(researcher: Member, step: Step) -> ScenarioVersion:
    scenario = Scenario(study=researcher.study, key=step.key, author=researcher)
    scenario.status = step.entry.status or Scenario.Status.APPROVED
    scenario.chats_wanted = step.entry.chats_wanted or scenario.chats_wanted
    step.entry.version.scenario = scenario
    return step.entry.version


def _store(study: Study, versions: list[ScenarioVersion]) -> None:
    """In bulk, since chat waits while this transaction holds an embedded database."""
    Scenario.objects.bulk_create([version.scenario for version in versions], 500)
    ScenarioVersion.objects.bulk_create(versions, 500)
    first = ScenarioVersion.objects.filter(scenario=OuterRef("pk")).values("pk")
    study.scenarios.filter(latest=None).update(latest=Subquery(first))
