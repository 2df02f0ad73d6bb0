"""The one gate in front of all new work.

Every claim passes through it, so a rule that the study does not use costs no query, and no rule
reads more as the corpus grows.
"""

from enref.errors import EnrefError
from studies.earnings import spent, tasks_done
from studies.models import AdmissionSettings, Member, Onboarding, PaySettings, Study, Work
from studies.models.pay import WORKER_TASKS


def obstacle(member: Member, work: Work) -> str | None:
    """Why this person cannot start such work now, as a sentence for them, or None."""
    if member.study.state != Study.State.OPEN:
        return f"This study is {member.study.state}, so it gives out no new tasks."
    rules = AdmissionSettings.of(member.study)
    return (
        exclusion(member, work, rules)
        or _visit_is_over(member)
        or _step_to_take(member, work, rules)
        or cap_reached(member, work, rules)
        or _budget_reached(member, work, rules)
    )


def admit(member: Member, work: Work) -> None:
    if reason := obstacle(member, work):
        raise EnrefError(reason)


def exclusion(member: Member, work: Work, rules: AdmissionSettings) -> str | None:
    """What bars this person from such work until a researcher decides otherwise."""
    if member.standing == Member.Standing.PAUSED:
        return "Your work in this study is paused. What you have earned stays yours."
    if member.is_researcher:
        return None
    if rules.trusted_only and work in WORKER_TASKS and member.standing != Member.Standing.TRUSTED:
        return "This study is open only to workers who have done good work for us before."
    if rules.needs_qualification(work) and Onboarding.of(member).result == Onboarding.Result.FAILED:
        return "This needs the qualification, and you have used all your tries."
    return None


def cap_reached(member: Member, work: Work, rules: AdmissionSettings) -> str | None:
    if rules.cap and work in WORKER_TASKS and tasks_done(member) >= rules.cap:
        return "You have done as many tasks as one person may do in this study. Thank you."
    return None


def budget_allows(study: Study, work: Work, rules: AdmissionSettings) -> bool:
    if rules.budget is None:
        return True
    left = rules.budget - spent(study)
    return left > 0 and left >= PaySettings.of(study).rate_for(work)


def owes_consent(member: Member, rules: AdmissionSettings) -> bool:
    if rules.consent_id is None or not member.is_worker or member.is_researcher:
        return False
    return not member.consents.filter(version=rules.consent_id).exists()


def owes_instructions(member: Member, rules: AdmissionSettings) -> bool:
    if not rules.instructions or not member.is_worker or member.is_researcher:
        return False
    return not Onboarding.of(member).read_instructions


def owes_qualification(member: Member, work: Work, rules: AdmissionSettings) -> bool:
    if not rules.needs_qualification(work) or member.is_researcher:
        return False
    return Onboarding.of(member).result == Onboarding.Result.NONE


def _step_to_take(member: Member, work: Work, rules: AdmissionSettings) -> str | None:
    if owes_consent(member, rules):
        return "Read the consent form first."
    if owes_instructions(member, rules):
        return "Read the instructions first."
    if owes_qualification(member, work, rules):
        return "Take the qualification first."
    return None


def _visit_is_over(member: Member) -> str | None:
    if (visit := member.latest_visit()) is None:
        return None
    if visit.ended_at:
        return "Your visit has ended."
    if tasks_done(visit) >= visit.tasks_wanted:
        return "You have done all the tasks of this visit. Finish to get your code."
    return None


def _budget_reached(member: Member, work: Work, rules: AdmissionSettings) -> str | None:
    if budget_allows(member.study, work, rules) or member.is_researcher:
        return None
    if not member.participant_id and not PaySettings.of(member.study).rate_for(work):
        return None  # It costs nothing.
    return "This study has reached its budget, so it gives out no new tasks."
