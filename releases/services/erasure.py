"""Erasing a worker who withdraws. It is here since it reaches every app, releases last."""

from decimal import Decimal
from typing import NamedTuple

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from annotation.services.preview import discard_preview
from collector.selectors import unfinished_chats_of
from collector.services.erasure import forget
from corpus.models import Chat, Part, Status, Task, TaskKind
from corpus.services.tasks import finish, give_up
from enref.errors import EnrefError
from releases.models import Release
from releases.selectors import releases_holding
from releases.services.releases import withdraw_releases_holding
from studies.earnings import balance_of
from studies.locking import locked
from studies.models import Member, Study
from studies.services.members import remove_identity
from studies.services.visits import abandon_visit


class Effect(NamedTuple):
    chats: int
    accepted_chats: int
    unfinished_chats: int
    #: Their annotations of other people's chats, which stay under their pseudonym.
    annotations_kept: int
    ledger_rows: int
    #: Once their ID is gone, no list can pay this.
    unpaid: Decimal
    releases: list[Release]


def effect_of_erasing(member: Member) -> Effect:
    chats = _written_by(member)
    return Effect(
        chats=chats.count(),
        accepted_chats=chats.filter(status=Status.ACCEPTED).count(),
        unfinished_chats=unfinished_chats_of(member).count(),
        annotations_kept=member.revisions.exclude(chat__in=chats).count(),
        ledger_rows=member.ledger.count(),
        unpaid=balance_of(member).unpaid,
        releases=list(releases_holding(chats)),
    )


@transaction.atomic
def erase_worker(member: Member) -> None:
    if member.is_researcher:
        raise EnrefError("A researcher cannot be erased. Take away that role first.")
    locked(member.study)
    forget(member)
    if visit := member.latest_visit():
        abandon_visit(visit)
    _return_tasks(member)
    _delete(_written_by(member))
    for preview in Study.objects.filter(preview_of=member.study):
        discard_preview(preview)  # It may hold copies of their chats.
    member.drafts.all().delete()
    member.answers.all().delete()
    member.standing_changes.update(reason="")
    remove_identity(member)


def _written_by(member: Member) -> QuerySet[Chat]:
    theirs = member.involvements.filter(part=Part.WROTE).values("chat")
    return Chat.objects.filter(pk__in=theirs)


def _return_tasks(member: Member) -> None:
    open_tasks = Task.objects.filter(study=member.study, state=Task.State.OPEN)
    hidden_tests = open_tasks.filter(reserved_for=member, chat__status=Status.GOLD)
    hidden_tests.update(state=Task.State.CANCELLED, finished_at=timezone.now())
    open_tasks.filter(reserved_for=member).update(reserved_for=None, reserved_until=None)
    for task in open_tasks.filter(assignee=member):
        give_up(task, member)


def _delete(chats: QuerySet[Chat]) -> None:
    withdraw_releases_holding(chats, "It held the text of a worker who has withdrawn.")
    begun = Task.objects.filter(
        chat__in=chats,
        kind__in=[TaskKind.ANNOTATE, TaskKind.FIX],
        state=Task.State.OPEN,
        lease_until__gt=timezone.now(),
    )
    for task in begun:
        if task.assignee:
            finish(task, task.assignee)  # They lose their work, so they are paid for it.
    chats.delete()
