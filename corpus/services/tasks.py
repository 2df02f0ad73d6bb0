"""The queue: opening, claiming, holding and finishing tasks."""

from collections.abc import Sequence
from datetime import datetime, timedelta
from functools import partial
from typing import Any

from django.db import IntegrityError, transaction
from django.utils import timezone

from corpus.hot_queries import next_task
from corpus.models import UNHELD, Chat, Involvement, Part, Task, TaskKind
from corpus.selectors import locked_status, task_in_hand
from corpus.workflow import TASK_RULES
from enref.errors import EnrefError
from studies.crowd.admission import Applicant, admit
from studies.models import Member
from studies.pay.ledger import record_work
from studies.rows import insert, update_rows
from studies.wording import gettext

_OPEN = Task.State.OPEN
_UNRESERVED = {"reserved_for_id": None, "reserved_until": None}


class TaskLost(EnrefError):
    code = "task_lost"

    def __init__(self, message: str = "") -> None:
        super().__init__(
            message
            or gettext("This task is no longer yours: someone else took it, or it was withdrawn.")
        )


def loss_of(task: Task, member: Member) -> TaskLost:
    """Says what became of a task that is not in their hands."""
    stored = Task.objects.filter(pk=task.pk).values_list("state", "assignee").first()
    state, assignee = stored or (Task.State.CANCELLED, None)
    if (state, assignee) == (Task.State.DONE, member.pk):
        return TaskLost(
            gettext("This task is no longer yours: you have finished it, and your work is stored.")
        )
    if member.involvements.filter(chat=task.chat_id, part=Part.SKIPPED).exists():
        return TaskLost(gettext("This task is no longer yours: you skipped this chat."))
    if state == Task.State.CANCELLED:
        return TaskLost(gettext("This task is no longer yours: it was withdrawn."))
    if assignee:
        return TaskLost(gettext("This task is no longer yours: someone else took it."))
    return TaskLost(gettext("This task is no longer yours: it went back to the queue."))


def open_task(chat: Chat, kind: TaskKind) -> Task:
    return Task.objects.create(study_id=chat.study_id, chat=chat, kind=kind)


def reserve(task: Task, member: Member, period: timedelta | None) -> None:
    """Keep the task for one person, for a while or, with no period, for good."""
    task.reserved_for = member
    task.reserved_until = None if period is None else timezone.now() + period
    task.save(update_fields=["reserved_for", "reserved_until"])


def claim(member: Member, kinds: Sequence[TaskKind]) -> Task | None:
    """The task that they have in hand, or else the oldest chat's, of the first kind that has any.

    Raises EnrefError where they may not start such work. A claim fixes and reserves its pay.
    """
    if (held := task_in_hand(member, kinds)) and _renew(held, member):
        return held
    rules = [TASK_RULES[kind] for kind in kinds]
    if not all(member.can_act_as(rule.role) for rule in rules):
        raise EnrefError(
            gettext("Your role in this study does not include these tasks."), code="wrong_role"
        )
    admitted = {work: admit(member, work) for work in {rule.work for rule in rules}}
    try:
        claims = (_claim_oldest(admitted[TASK_RULES[kind].work], kind) for kind in kinds)
        return next(filter(None, claims), None)
    except IntegrityError:  # Their other click or tab has just claimed one.
        return task_in_hand(member, kinds)


def hold(task: Task, member: Member) -> None:
    """Renew the lease. It works after the lease has run out, if nobody has taken the task."""
    if not _renew(task, member):
        raise loss_of(task, member)


@transaction.atomic
def give_up(task: Task, member: Member, *, for_good: bool = False) -> None:
    """Return the task to the queue. With `for_good` they are never offered this chat again."""
    if not _change_in_hand(task, member, **UNHELD, **_UNRESERVED):
        raise loss_of(task, member)
    if for_good:
        involve(task.chat, member, Part.SKIPPED)


@transaction.atomic
def take_back_tasks(member: Member) -> None:
    """Return to the queue the tasks, held or kept for them, that their roles do not allow."""
    kinds = [kind for kind, rule in TASK_RULES.items() if not member.can_act_as(rule.role)]
    tasks = Task.objects.filter(study=member.study_id, state=Task.State.OPEN, kind__in=kinds)
    tasks.filter(assignee=member).update(**UNHELD)
    tasks.filter(reserved_for=member).update(**_UNRESERVED)


def finish(task: Task, member: Member, *, paid: bool = True) -> bool:
    """Call first in the transaction that stores the work. It locks the chat and pays.

    Returns False if they have finished it already, so that a repeated submit stores nothing.
    """
    locked_status(task.chat_id)
    now = timezone.now()
    if not _change_in_hand(task, member, state=Task.State.DONE, finished_at=now):
        if Task.objects.filter(pk=task.pk, assignee=member, state=Task.State.DONE).exists():
            return False
        raise loss_of(task, member)
    task.state, task.finished_at = Task.State.DONE, now
    rule = TASK_RULES[TaskKind(task.kind)]
    if rule.gives:
        involve(task.chat, member, rule.gives)
    if paid:
        seconds = (now - (task.claimed_at or now)).total_seconds()
        record_work(member, rule.work, f"task:{task.pk}", seconds=seconds, amount=task.promised)
    return True


def involve(chat: Chat, member: Member, part: Part) -> None:
    insert(Involvement(chat=chat, member=member, part=part), unless_there=True)


def _claim_oldest(applicant: Applicant, kind: TaskKind) -> Task | None:
    member, work = applicant.member, TASK_RULES[kind].work
    while task := next_task(member, kind):
        now, rate = timezone.now(), applicant.rate_for(work)
        lease = {"assignee_id": member.pk, "claimed_at": now, "promised": rate}
        lease["lease_until"] = _lease_end(member, now)
        # Succeeds only if the task is as it was read, so two people never win one task.
        as_read = {"id": task.pk, "state": _OPEN, "lease_until": task.lease_until}
        if applicant.promise(work, rate, partial(update_rows, Task, lease, **as_read)):
            return _with(task, lease)
    return None


def _renew(task: Task, member: Member) -> bool:
    task.lease_until = _lease_end(member, timezone.now())
    return _change_in_hand(task, member, lease_until=task.lease_until)


def _change_in_hand(task: Task, member: Member, **changes: object) -> bool:
    return bool(update_rows(Task, changes, id=task.pk, assignee_id=member.pk, state=_OPEN))


def _lease_end(member: Member, now: datetime) -> datetime:
    return now + timedelta(minutes=member.study.lease_minutes)


def _with(task: Task, fields: dict[str, Any]) -> Task:
    for name, value in fields.items():
        setattr(task, name, value)
    return task
