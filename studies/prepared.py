"""Queries compiled once. In a claim or a save, compiling a queryset costs more than its run."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass
from functools import cache
from typing import Any, TypeVar

from django.db.models import Model, QuerySet
from django.db.models.expressions import RawSQL

Row = TypeVar("Row", bound=Model)


@dataclass(frozen=True)
class _Slot:
    name: str


def first_row(query: Callable[..., QuerySet[Row]], *fixed: Hashable, **values: Any) -> Row | None:
    """The first row of `query(*fixed, **values)`, which is compiled once for each `fixed`.

    `query` may only filter by the values, which are IDs, texts or moments. It cannot use
    `select_related`.
    """
    model, sql, parameters = _compiled(query, fixed, tuple(values))
    bound = [values[p.name] if isinstance(p, _Slot) else p for p in parameters]
    try:
        rows: list[Row] = list(model._default_manager.raw(sql, bound))
    except OverflowError:  # An ID too large for SQLite names no row.
        return None
    return rows[0] if rows else None


def row_by_id(model: type[Row], pk: int | str) -> Row | None:
    return first_row(_with_id, model, pk=pk)


def _with_id(model: type[Row], pk: int | str) -> QuerySet[Row]:
    return model._default_manager.filter(pk=pk)


@cache
def _compiled(
    query: Callable[..., QuerySet[Any]], fixed: tuple[Hashable, ...], names: tuple[str, ...]
) -> tuple[Any, str, tuple[Any, ...]]:
    rows = query(*fixed, **{name: RawSQL("%s", [_Slot(name)]) for name in names})[:1]
    return rows.model, *rows.query.sql_with_params()
