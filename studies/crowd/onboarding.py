"""The steps before the work: consent, instructions, questions, tutorial and qualification."""

from enum import StrEnum
from typing import Any

from django.db import transaction

from enref.errors import EnrefError
from studies.crowd.admission import Applicant
from studies.crowd.models.onboarding import AdmissionSettings, Consent, Onboarding
from studies.crowd.models.texts import TextVersion
from studies.crowd.texts import note_use
from studies.locking import locked
from studies.membership.models import Member, Role, Study
from studies.pay.ledger import record_work
from studies.pay.models import WORKER_TASKS, Work
from studies.rows import having, insert
from studies.wording import gettext

#: The kinds of work that can require the qualification, and who does each.
ROLE_FOR = {
    Work.CHAT: Role.WORKER,
    Work.ANNOTATION: Role.WORKER,
    Work.RATING: Role.REVIEWER,
    Work.SCENARIO: Role.AUTHOR,
}


class Step(StrEnum):
    CONSENT = "consent"
    INSTRUCTIONS = "instructions"
    QUESTIONNAIRE = "questionnaire"
    TUTORIAL = "tutorial"
    QUALIFICATION = "qualification"


def next_step(member: Member) -> Step | None:
    applicant = Applicant(member)
    if applicant.owes_consent:
        return Step.CONSENT
    if applicant.owes_instructions:
        return Step.INSTRUCTIONS
    if applicant.owes_answers:
        return Step.QUESTIONNAIRE
    theirs = (work for work, role in ROLE_FOR.items() if member.can_act_as(role))
    theirs = (work for work in theirs if work not in WORKER_TASKS or member.may_do(work))
    if any(applicant.owes_qualification(work) for work in theirs):
        return Step.QUALIFICATION if applicant.progress.did_tutorial else Step.TUTORIAL
    return None


@transaction.atomic
def publish_texts(study: Study, *, consent: str, instructions: str) -> None:
    """New words make a new version of the consent, which workers must agree to before new work."""
    locked(study)
    rules, text = AdmissionSettings.of(study), "\n".join(consent.strip().splitlines())
    if not text:
        rules.consent = None
    elif rules.consent is None or rules.consent.text != text:
        number = study.consent_versions.count() + 1
        rules.consent = study.consent_versions.create(number=number, text=text)
    if text:
        rules.consent_draft = ""
    rules.instructions = instructions.strip()
    rules.save()


def keep_consent_draft(study: Study, text: str) -> None:
    """Call with the study locked."""
    AdmissionSettings.objects.update_or_create(study=study, defaults={"consent_draft": text})


@transaction.atomic
def give_consent(member: Member, number: int) -> None:
    """`number` is the version that they read."""
    current = having(AdmissionSettings.of(member.study), "consent").consent
    if current is None or current.number != number:
        raise EnrefError(
            gettext("The consent form has just changed. Please read the new one."),
            code="consent_changed",
        )
    insert(Consent(member=member, version=current), unless_there=True)
    _update(member, consent=current)


def finish_instructions(member: Member) -> None:
    note_use(member, TextVersion.Kind.INSTRUCTIONS, AdmissionSettings.of(member.study).instructions)
    _update(member, read_instructions=True)


def require_at_entry(study: Study, questionnaire_ids: list[int]) -> None:
    """Call with the study locked."""
    wanted = {"entry_questionnaires": questionnaire_ids}
    AdmissionSettings.objects.update_or_create(study=study, defaults=wanted)


def finish_questionnaire(member: Member, questionnaire_id: int) -> None:
    """Call with the member locked."""
    _update(member, questionnaires=[*Onboarding.of(member).questionnaires, questionnaire_id])


def finish_tutorial(member: Member) -> None:
    _update(member, did_tutorial=True)


def promise_qualification(member: Member) -> None:
    """Call before locking the member. The first try is paid, so its rate is reserved."""
    applicant = Applicant(member)
    if applicant.progress.promised is None and not applicant.progress.scores:
        rate = applicant.rate_for(Work.QUALIFICATION)
        with applicant.promising(Work.QUALIFICATION, rate):
            _update(member, promised=rate)


def record_try(member: Member, score: float | None, *, seconds: float = 0) -> None:
    """Call with the member locked. With no gold chat to score, the tutorial is enough."""
    rules, progress = AdmissionSettings.of(member.study), Onboarding.of(member)
    if score is not None:
        progress.scores.append(score)
    if score is None or score >= rules.pass_mark:
        progress.result = Onboarding.Result.PASSED
    elif len(progress.scores) >= rules.tries:
        progress.result = Onboarding.Result.FAILED
    rate, progress.promised = progress.promised, None
    progress.save()
    record_work(member, Work.QUALIFICATION, "qualification", seconds=seconds, amount=rate)


def waive_qualification(member: Member) -> None:
    _update(member, result=Onboarding.Result.PASSED, promised=None)


def _update(member: Member, **fields: Any) -> None:
    Onboarding.objects.bulk_create(
        [Onboarding(member=member, **fields)],
        update_conflicts=True,
        update_fields=list(fields),
        unique_fields=["member"],
    )
