"""The budget as a cap: what is spent, what is reserved, and what is free.

A visit reserves its ceiling, and its work draws on that. Any other work in hand reserves its own
pay, in a row that is a `Promise`. Whoever adds to either holds the study's lock, writes, and then
checks that the budget is not passed. A visit's worker is locked too, and that alone is enough for
work that its ceiling covers.
"""

from collections.abc import Iterator, Mapping
from datetime import timedelta
from decimal import Decimal
from functools import cache
from itertools import chain
from typing import Any, NamedTuple

from django.apps import apps
from django.db.models import (
    DecimalField,
    F,
    Func,
    OuterRef,
    QuerySet,
    Subquery,
    Value,
)
from django.db.models.functions import Coalesce, Greatest
from django.db.models.lookups import Exact, IsNull
from django.utils import timezone

from studies.crowd.models.onboarding import AdmissionSettings
from studies.membership.models import Member, Study
from studies.pay.earnings import earned_by, tasks_done
from studies.pay.models import WORKER_TASKS, LedgerEntry, Promise, Subtotal, Visit, Work
from studies.pay.money import in_cents
from studies.phrases import Obstacle
from studies.remembering import read_once
from studies.rows import count_of, fetch, same_query

#: An open visit, or a task whose lease has run out, keeps its reservation this long.
ABANDONED_AFTER = timedelta(hours=24)

_MONEY: "DecimalField[Decimal, Decimal]" = DecimalField(max_digits=16, decimal_places=2)
_ZERO = Value(0, _MONEY)


class Funds(NamedTuple):
    budget: Decimal | None
    spent: Decimal
    reserved: Decimal

    @property
    def free(self) -> Decimal | None:
        """None with no budget."""
        return None if self.budget is None else max(self.budget - self.committed, in_cents(None))

    @property
    def committed(self) -> Decimal:
        return self.spent + self.reserved

    @property
    def is_passed(self) -> bool:
        return not self.allows(Decimal(0))

    def allows(self, cost: Decimal) -> bool:
        return self.budget is None or self.committed + cost <= self.budget


class _Tally(NamedTuple):
    """One visit, as it is stored at this moment."""

    ceiling: Decimal
    earned: Decimal
    #: To its worker, for all that they have in hand.
    promised: Decimal
    tasks_done: int
    is_open: bool


@read_once
def funds_of(study: Study) -> Funds:
    """One statement, so that money on its way from reserved to spent is seen exactly once."""
    [(budget, spent, reserved)] = _funds(study.pk)
    return Funds(None if budget is None else _money(budget), _money(spent), _money(reserved))


def has_room(study: Study, cost: Decimal) -> bool:
    """Pay for a task whose lease has run out counts as free, since `make_room` would take it."""
    if (funds := funds_of(study)).allows(cost):
        return True
    lapsed = (rows.values_list("promised", flat=True) for rows, _ in _lapsed(study.pk))
    return funds.allows(cost - sum(chain.from_iterable(lapsed)))


def make_room(study: Study) -> bool:
    """Whether the budget holds what has just been written. If not, undo the transaction."""
    if not funds_of(study).is_passed:
        return True
    freed = sum(rows.update(**unheld) for rows, unheld in _lapsed(study.pk))
    return bool(freed) and not funds_of(study).is_passed


def free_long_lapsed_work() -> None:
    for study_id in AdmissionSettings.objects.exclude(budget=None).values_list("study", flat=True):
        for rows, unheld in _lapsed(study_id, since=ABANDONED_AFTER):
            rows.update(**unheld)


def open_visits(study_id: int) -> QuerySet[Visit]:
    return Visit.objects.filter(_is_in(study_id, "member"), ended_at=None)


def can_pay(member: Member, visit: Visit | None, work: Work, cost: Decimal) -> bool:
    """Whether such work could be reserved, if they had nothing else in hand. It writes nothing."""
    if visit and not visit.ended_at:
        tally = _Tally(visit.ceiling, earned_by(visit), cost, tasks_done(visit), is_open=True)
        lacking = _most_of(visit, work, tally) - tally.ceiling
        return lacking <= 0 or has_room(member.study, lacking)
    if has_room(member.study, cost):
        return True
    # The last of the money may be theirs.
    tables = (table for table in _promise_tables() if work in table.pays_for)
    return any(_held(table, member.pk).filter(promised__gt=0).exists() for table in tables)


def cover(member: Member, visit: Visit | None, work: Work) -> None:
    """Call with the study locked, after writing a promise. Raises if the budget cannot hold it."""
    if visit and (tally := _tally_of(visit)).is_open:
        if (most := _most_of(visit, work, tally)) <= tally.ceiling:
            return
        Visit.objects.filter(pk=visit.pk).update(ceiling=most)
    if not make_room(member.study):
        raise Obstacle.BUDGET_REACHED().error()


def is_within_ceiling(visit: Visit, work: Work) -> bool:
    """Call with its worker locked, after writing a promise."""
    tally = _tally_of(visit)
    return tally.is_open and _most_of(visit, work, tally) <= tally.ceiling


def has_promises(visit: Visit) -> bool:
    return _tally_of(visit).promised > 0


def outgrows_ceiling(visit: Visit) -> bool:
    """For one that has just ended. Work in hand is now paid on top of its reward."""
    tally = _tally_of(visit)
    return tally.promised > 0 and tally.earned + tally.promised > tally.ceiling


def _lapsed(
    study_id: int, since: timedelta = timedelta()
) -> Iterator[tuple[QuerySet[Any], Mapping[str, None]]]:
    """Work within a visit is left out, as it draws on the visit's reservation."""
    visiting = open_visits(study_id).values("member")
    for table in _promise_tables():
        if table.lease:
            end, unheld = table.lease
            ended = {"study": study_id, f"{end}__lte": timezone.now() - since}
            rows = table._default_manager.filter(table.in_hand, promised__gt=0, **ended)
            yield rows.exclude(**{f"{table.payee}__in": visiting}), unheld


def _most_of(visit: Visit, work: Work, tally: _Tally) -> Decimal:
    """Unless this task completes it, the work may yet run out, which pays for a wait."""
    way_out = Decimal(visit.rates.get(Work.WAIT, 0))
    is_last = work in WORKER_TASKS and tally.tasks_done + 1 >= visit.tasks_wanted
    to_come = max(tally.promised, way_out) if is_last else tally.promised + way_out
    return max(visit.base_reward, visit.screen_out_reward, tally.earned + to_come)


def _tally_of(visit: Visit) -> _Tally:
    sql, params = _tallies()
    found = fetch(f"{sql} WHERE {Visit._meta.db_table}.id = %s", [*params, visit.pk])
    [(ceiling, earned, promised, done, ended_at)] = found
    return _Tally(_money(ceiling), _money(earned), _money(promised), done, ended_at is None)


@same_query
def _funds(study_id: int) -> QuerySet[Any]:
    subtotal = Subtotal.objects.filter(study=study_id)
    since = Coalesce(Subquery(subtotal.values("until")), Value(Subtotal().until))
    recent = LedgerEntry.objects.filter(study=study_id, created_at__gt=since)
    spent = _sum(subtotal, "amount") + _sum(recent, "amount")
    unearned = F("ceiling") - _sum(LedgerEntry.objects.filter(visit=OuterRef("pk")), "amount")
    reserved = _sum(open_visits(study_id), Greatest(unearned, _ZERO))
    for table in _promise_tables():
        visit = Visit.objects.filter(member=OuterRef(table.payee), ended_at=None).values("pk")
        outside = IsNull(Subquery(visit), True), _is_in(study_id, table.payee)
        reserved += _sum(table._default_manager.filter(table.in_hand, *outside), "promised")
    budget = Subquery(AdmissionSettings.objects.filter(study=study_id).values("budget"))
    return Study.objects.filter(pk=study_id).values_list(budget, spent, reserved)


def _is_in(study_id: int, member: str) -> "Exact[Any]":
    """No join and no EXISTS, so that the database starts from the few rows that are open.

    When a crowd has just filled empty tables, PostgreSQL would test every pair of their rows.
    """
    return Exact(Subquery(Member.objects.filter(pk=OuterRef(member)).values("study")), study_id)


@cache
def _tallies() -> tuple[str, tuple[Any, ...]]:
    """The SQL for every visit's. It is kept, since each claim needs it under the study's lock."""
    entries = LedgerEntry.objects.filter(visit=OuterRef("pk"))
    done = count_of(entries.filter(work__in=WORKER_TASKS))
    held = (_sum(_held(table, OuterRef("member")), "promised") for table in _promise_tables())
    columns = "ceiling", _sum(entries, "amount"), sum(held, _ZERO), done, "ended_at"
    return Visit.objects.values_list(*columns).query.sql_with_params()


def _held(table: type[Promise], member: int | OuterRef) -> QuerySet[Any]:
    return table._default_manager.filter(table.in_hand, **{table.payee: member})


def _money(stored: Decimal | float) -> Decimal:
    return in_cents(Decimal(stored))


def _promise_tables() -> list[type[Promise]]:
    return [table for table in apps.get_models() if issubclass(table, Promise)]


def _sum(rows: QuerySet[Any], amount: Any) -> Any:
    added = Func(amount, template="COALESCE(SUM(%(expressions)s), 0)", output_field=_MONEY)
    return Subquery(rows.values(sum=added))
