"""The texts and the settings that a reader needs to run the study again."""

from collections import Counter, defaultdict
from typing import Any, cast

import msgspec
from django.db.models import QuerySet

from annotation.guidelines import guidelines_of
from collector.models import Seat
from releases.dataset.facts import MethodFile
from releases.dataset.options import MethodPart, Options
from releases.events import study_folder_wanted
from releases.gathering.masking import Masking
from releases.gathering.work import Work, people_in
from review.rubric import RUBRIC
from scenarios.models import ScenarioVersion
from studies.models import (
    AdmissionSettings,
    Consent,
    Onboarding,
    TextUse,
    TextVersion,
)

FOLDER = "method"


class Method:
    """Empty for conversations that nobody worked on here."""

    def __init__(self, work: Work, options: Options, masking: Masking) -> None:
        self.masking = masking
        self._work, self._study, self._people = work, work.study, work.people
        #: By path.
        self.files: dict[str, bytes] = {}
        self.listing: list[MethodFile] = []
        self.scenarios = self._played_scenarios()
        steps: dict[MethodPart, Any] = {
            "consent": self._add_consent,
            "instructions": self._add_instructions,
            "guidelines": self._add_guidelines,
            "scenarios": self._add_scenarios,
            "study": lambda: self._add_study(options),
        }
        for part, add in steps.items():
            if part not in options.leave_out and (self._people or self.scenarios):
                add()

    def _add_consent(self) -> None:
        for number, (text, people) in enumerate(self._versions(Consent.objects.all()), 1):
            self._add_text(
                f"consent-{number}", f"Consent form, wording {number}", text, len(people)
            )

    def _add_instructions(self) -> None:
        read = Onboarding.objects.filter(member__study=self._study, read_instructions=True)
        readers = self._people.intersection(read.values_list("member", flat=True))
        today = AdmissionSettings.of(self._study).instructions
        self._add_versions(
            "instructions", "Instructions", TextVersion.Kind.INSTRUCTIONS, readers, today
        )
        for kind in self._study.role_kinds.order_by("pk"):
            seats = Seat.objects.filter(kind=kind).exclude(member=None)
            players = {
                member
                for member, chat in seats.values_list("member", "room__chat")
                if chat in self._work.released
            }
            stem, title = f"role-{kind.key}", f"Instructions for {kind.name}"
            if not kind.is_model:
                self._add_versions(
                    stem, title, TextVersion.Kind.ROLE, players, kind.instructions, kind.key
                )
        if self._work.reviewing:
            scores = (f"- {score}, {name}: {text}" for score, (name, text) in RUBRIC.items())
            self._add_text("rating-scale", "The reviewers' scale", "\n".join(scores))

    def _add_guidelines(self) -> None:
        annotators, today = people_in(self._work.annotating), guidelines_of(self._study)
        kind = TextVersion.Kind.GUIDELINES
        self._add_versions("guidelines", "Annotation guidelines", kind, annotators, today)

    def _add_versions(
        self, stem: str, title: str, kind: str, readers: set[int], today: str, role: str = ""
    ) -> None:
        """Enref 0.1 kept no versions, so today's text is all there is for those who used it."""
        uses = TextUse.objects.filter(version__kind=kind, version__role=role)
        versions = [(t, people & readers) for t, people in self._versions(uses) if people & readers]
        for number, (text, people) in enumerate(versions, 1):
            self._add_text(f"{stem}-{number}", f"{title}, wording {number}", text, len(people))
        if today and (unknown := readers.difference(*(people for _, people in versions))):
            holds = f"{title} at the time of release. For {len(unknown):,} of the people, "
            self._add_text(f"{stem}-at-release", holds + "the wording is not recorded", today)

    def _versions(self, uses: QuerySet[Any]) -> list[tuple[str, set[int]]]:
        """Oldest first, each with those of the release's people who had it."""
        people = defaultdict(set)
        rows = uses.filter(version__study=self._study).order_by("version")
        for version, member in rows.values_list("version", "member"):
            if member in self._people:
                people[version].add(member)
        texts = uses.model.version.field.related_model.objects.in_bulk(people)
        return [(texts[version].text, members) for version, members in people.items()]

    def _add_text(self, stem: str, holds: str, text: str, people: int | None = None) -> None:
        self._add(f"{stem}.md", holds, f"{self.masking.clean(text)}\n".encode(), people)

    def _add(self, name: str, holds: str, content: bytes, people: int | None = None) -> None:
        self.files[f"{FOLDER}/{name}"] = content
        self.listing.append(MethodFile(f"{FOLDER}/{name}", self.masking.clean(holds), people))

    def _played_scenarios(self) -> dict[ScenarioVersion, list[str]]:
        """Each version with the IDs of the released conversations that were played from it."""
        played = defaultdict(list)
        chats = self._study.chats.exclude(scenario_version=None).order_by("pk")
        for chat, version in chats.values_list("pk", "scenario_version"):
            if chat in self._work.released:
                played[version].append(self._work.released[chat].id)
        versions = ScenarioVersion.objects.filter(scenario__study=self._study).order_by("pk")
        return {v: played[v.pk] for v in versions.select_related("scenario") if v.pk in played}

    @property
    def topics(self) -> dict[str, int]:
        pairs = {(self.masking.clean(t), v.scenario_id) for v in self.scenarios for t in v.topics}
        sizes = Counter(topic for topic, _ in pairs)
        return dict(sorted(sizes.items(), key=lambda item: (-item[1], item[0])))

    def _add_scenarios(self) -> None:
        lines = [
            {
                "scenario": version.scenario.key,
                "version": version.number,
                "summary": self.masking.clean(version.summary),
                "topics": self.masking.throughout(version.topics),
                "roles": self.masking.throughout(version.characters),
                "conversations": conversations,
            }
            for version, conversations in self.scenarios.items()
        ]
        if lines:
            holds = "Each scenario as it was played, with its private notes and its conversations"
            # Not JSON Lines: scripts take every such file of a plain release for conversations.
            self._add("scenarios.json", holds, msgspec.json.format(msgspec.json.encode(lines)))

    def _add_study(self, options: Options) -> None:
        [(_, answer)] = study_folder_wanted.send(
            Method, study=self._study, leave_out=options.leave_out, masking=self.masking
        )
        files = cast(dict[str, bytes], answer)
        self.files |= {f"{FOLDER}/study/{path}": content for path, content in files.items()}
        holds = "The study's settings and questionnaires at the time of release"
        if any(path.startswith("tables/") for path in files):
            holds += ", and every row of the desk's tables"
        self.listing.append(MethodFile(f"{FOLDER}/study/", holds))
