"""Where a study's chats are waiting, and what would move them on."""

from datetime import datetime, timedelta
from typing import Literal, NamedTuple

from django.db.models import QuerySet
from django.utils import timezone

from annotation.gold import hidden_tests
from annotation.selectors import independent_annotations
from collector.quota import quota_is_full
from collector.selectors import playable_scenarios
from corpus.models import Status, Task, TaskKind
from corpus.workflow import AWAITED_TASK, TASK_RULES
from review.selectors import escalated_chats
from scenarios.models import Scenario
from studies.crowd.budget import has_room
from studies.models import AdmissionSettings, Member, PaySettings, Role, Study
from studies.pay.money import CENT

#: A task that people could take counts as stuck once it has waited this long.
STUCK_AFTER = timedelta(hours=24)

Remedy = Literal["open", "budget", "scenarios", "people", "decide"]


class Holdup(NamedTuple):
    text: str
    remedy: Remedy
    #: None where it is not about the chats at one stage.
    status: Status | None = None
    since: datetime | None = None


def holdups(study: Study, by_status: dict[Status, int]) -> list[Holdup]:
    """What stops everything first, then the stages with the most chats."""
    rules = AdmissionSettings.of(study)
    found = []
    if study.state != Study.State.OPEN:
        found.append(Holdup(f"The study is {study.state}, so nobody gets new tasks.", "open"))
    elif rules.budget is not None and not _can_pay_a_task(study):
        text = "The budget is spent or reserved, so no other task can be paid."
        found.append(Holdup(text, "budget"))
    for status in sorted(AWAITED_TASK, key=lambda status: -by_status[status]):
        if by_status[status] and (holdup := _in_queue(study, status, rules)):
            found.append(holdup)
    if by_status[Status.ESCALATED]:
        since = escalated_chats(study).values_list("status_since", flat=True).first()
        found.append(Holdup("Only a researcher can move these.", "decide", Status.ESCALATED, since))
    if study.scenarios.exists() and not (
        playable_scenarios(study.pk).exists() or quota_is_full(study)
    ):
        pending = study.scenarios.filter(status=Scenario.Status.PENDING).exists()
        cure = "Approve those that wait." if pending else "Write more, or raise their chats wanted."
        found.append(Holdup(f"No scenario wants another chat. {cure}", "scenarios"))
    return found


def _can_pay_a_task(study: Study) -> bool:
    pay = PaySettings.of(study)
    return has_room(study, max(pay.chat_rate, pay.annotation_rate, CENT))


def _in_queue(study: Study, status: Status, rules: AdmissionSettings) -> Holdup | None:
    """Judged by the stage's oldest task."""
    kinds = [AWAITED_TASK[status], *([TaskKind.VERIFY] if status == Status.REVIEWING else [])]
    waiting = study.tasks.filter(state=Task.State.OPEN).exclude(hidden_tests.TESTS)
    firsts = filter(None, (waiting.filter(kind=kind).order_by("pk").first() for kind in kinds))
    if (oldest := min(firsts, key=lambda task: task.pk, default=None)) is None:
        return None
    rule = TASK_RULES[TaskKind(oldest.kind)]
    people = _in_role(study, rule.role, rules)
    barred = oldest.chat.involvements.filter(part__in=rule.barred_by).values("member")
    if not people.exclude(pk__in=barred).exists():
        lack = (
            f"Each {rule.role} has had a part in it already, and so may not take it. Invite another"
            if people.exists()
            else f"The study has no {rule.role} who can take it. Invite one"
        )
        text = f"{lack}{_or_else(oldest)}."
    elif timezone.now() - oldest.created_at > STUCK_AFTER:
        text = f"These are not being taken. Remind the {rule.role}s, or invite more."
    else:
        return None
    return Holdup(text, "people", status, oldest.created_at)


def _or_else(task: Task) -> str:
    if TASK_RULES[TaskKind(task.kind)].role == Role.REVIEWER:
        return ", or review them yourself"
    if task.kind == TaskKind.ANNOTATE and independent_annotations(task.chat):
        return ", or choose “Review again” for those that are annotated already"
    return ""


def _in_role(study: Study, role: Role, rules: AdmissionSettings) -> QuerySet[Member]:
    people = study.members.filter(user__isnull=False, **{f"is_{role}": True})
    if role == Role.WORKER:
        people = people.exclude(limited_to=Member.Limit.CHAT)
    if role == Role.WORKER and rules.trusted_only:
        return people.filter(standing=Member.Standing.TRUSTED)
    return people.exclude(standing=Member.Standing.PAUSED)
