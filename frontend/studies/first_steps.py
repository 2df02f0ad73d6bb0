"""What a study still needs from its researcher. It follows from the study, not from its preset."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from django.db.models import Q
from django.urls import reverse

from annotation.gold.chats import gold_chats
from collector.models import ChatSettings
from corpus.models import Status
from enref.checks.summary import counted
from frontend.languages.loading import is_readable_in
from review.models import ReusedList
from scenarios.models import PLAIN_LINEUPS, RoleKind
from scenarios.selectors import approved_scenarios
from stewardship.folder.untranslated import untranslated
from stewardship.settings.sections import Settings
from studies.models import AdmissionSettings, EntrySettings, Study, Visit
from studies.wording import listed

#: A chat in any other status has been worked on, here or before it was imported.
_UNTOUCHED = (Status.STAGED, Status.GOLD, Status.ANNOTATING)
#: The page for each place of a preset's texts that is no section of the settings.
_PAGES = {
    "scenarios": "scenarios:list",
    "role_kinds": "studies:kinds",
    "questionnaires": "questionnaires:list",
    "desk": "desk:overview",
}
_COUNTED = ("scenarios", "role_kinds", "questionnaires")


class Step(NamedTuple):
    action: str
    reason: str
    url: str


def steps_left(study: Study) -> list[Step]:
    """Once work has begun, the list keeps only what the study's own design is waiting for."""
    steps = _Steps(study)
    if study.ledger.exists() or study.chats.exclude(status__in=_UNTOUCHED).exists():
        return list(steps.for_design())
    return [*steps.for_work(), *steps.for_design(), *steps.for_people()]


def translation_steps(study: Study) -> Iterator[Step]:
    """One for each page that has a preset's English, in a study of another language."""
    nouns: dict[str, Counter[str]] = {}
    for text in untranslated(study):
        nouns.setdefault(text.place, Counter())[text.noun] += 1
    for place, counts in nouns.items():
        names = (counted(n, noun) if place in _COUNTED else noun for noun, n in counts.items())
        action = f"Translate {'' if place in _COUNTED else 'the '}{listed(names)}"
        route, *args = [_PAGES[place]] if place in _PAGES else ["studies:settings", place]
        url = reverse(route, args=[study.slug, *args])
        yield Step(action, "Workers would read the preset's English.", url)


class _Steps:
    def __init__(self, study: Study) -> None:
        self.study, self.settings = study, Settings.of(study)
        self.kinds = list(study.role_kinds.order_by("pk"))
        self.has_draft = bool(AdmissionSettings.of(study).consent_draft)
        pay = self.settings.pay
        self.is_paid = any([pay.chat_rate, pay.annotation_rate, *(k.rate for k in self.kinds)])

    def for_work(self) -> Iterator[Step]:
        if self.study.chats.filter(status=Status.ANNOTATING).exists():
            return
        if self.settings.chat.mode == ChatSettings.Mode.NONE:
            reason = "A CSV file with the columns conversation, speaker and text is enough."
            yield self._step("Import your chats", reason, "releases:imports")
        elif not approved_scenarios(self.study).exists():
            reason = "Or invite authors to. Workers chat from the approved ones."
            yield self._step("Write scenarios", reason, "scenarios:list")

    def for_design(self) -> Iterator[Step]:
        if self.has_draft:
            reason = (
                "It is a draft with blanks. Until you do, invited workers begin without "
                "consenting, and a platform's cannot enter."
            )
            yield self._step("Fill in the consent form", reason, "studies:settings", "consent")
        yield from translation_steps(self.study)
        for kind in self.kinds:
            if kind.taken_by == RoleKind.TakenBy.MEMBERS and not kind.members.exists():
                reason = "Invite them as workers under People, and then tick their names."
                yield self._step(f"Name who plays {kind.name}", reason, "studies:kind", kind.pk)
        if not self.settings.pay.chat_rate and any(kind.rate for kind in self.kinds):
            plain = approved_scenarios(self.study).filter(latest__lineup__in=PLAIN_LINEUPS)
            if plain.exists():
                reason = "Some scenarios have no kinds of role, so their chats would be unpaid."
                yield self._step("Set the rate for a chat", reason, "studies:settings", "pay")
        has_desk = any(kind.has_desk for kind in self.kinds)
        if has_desk and not (self.settings.desk.replies or self.study.desk_tables.exists()):
            yield self._step("Furnish the desk", "It has no table or reply.", "desk:overview")
        test = self.settings.qualification
        if test.qualification_for and (gold := gold_chats(self.study).count()) < test.gold_chats:
            wanted = counted(test.gold_chats, "gold chat")
            reason = f"The qualification asks for {wanted}, and the study has {gold}."
            yield self._step("Import gold chats", reason, "releases:imports")

    def for_people(self) -> Iterator[Step]:
        members, limits = self.study.members, self.settings.limits
        if not is_readable_in(self.study.language):
            reason = (
                f"Enref has no pages in “{self.study.language}”, so workers would read English. "
                "Its host can add a language."
            )
            yield self._step("Check the language", reason, "studies:settings", "general")
        if self.is_paid and not (self.has_draft or self.settings.consent.consent_text):
            reason = "A platform's workers cannot enter without one."
            yield self._step("Publish a consent form", reason, "studies:settings", "consent")
        if self.is_paid and limits.budget is None:
            reason = "No task starts that would go past it. The rates are under People → Rates."
            yield self._step("Set a budget", reason, "studies:settings", "limits")
        if limits.trusted_only and not ReusedList.objects.filter(study=self.study).exists():
            reason = "This study gives tasks to trusted workers only."
            yield self._step("Reuse a list of trusted workers", reason, "quality:workers")
        yield from self._recruiting()
        if members.filter(Q(is_reviewer=True) | Q(is_researcher=True)).count() < 2:
            reason = "You can review too, but a rating of 3 needs a second person."
            yield self._step("Invite a reviewer", reason, "studies:people")

    def _recruiting(self) -> Iterator[Step]:
        if self.settings.entry.platform != EntrySettings.Platform.NONE:
            if not Visit.objects.filter(member__study=self.study).exists():
                reason = "Nobody has come through the link yet."
                yield self._step("Give the platform its link and codes", reason, "crowd:recruit")
        elif not self.study.members.filter(is_worker=True, role_kinds=None).exists():
            if self.is_paid:
                reason = "Or invite workers with a link, under People."
                yield self._step("Recruit from Prolific", reason, "crowd:recruit")
            else:
                yield self._step("Invite workers", "Send them a link.", "studies:people")

    def _step(self, action: str, reason: str, route: str, *args: object) -> Step:
        return Step(action, reason, reverse(route, args=[self.study.slug, *args]))
