"""Queries compiled once. In a claim or a save, compiling a queryset costs more than its run."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass
from functools import cache
from typing import Any, Generic, TypeVar

from django.db import connection
from django.db.models import Model, QuerySet
from django.db.models.expressions import RawSQL

Row = TypeVar("Row", bound=Model)


@dataclass(frozen=True)
class _Slot:
    name: str


class _Prepared(Generic[Row]):
    def __init__(self, rows: QuerySet[Row]) -> None:
        compiler = rows.query.get_compiler(connection=connection)
        self._model = rows.model
        self._sql, self._parameters = compiler.as_sql()
        columns = [column for column, _, _ in compiler.select]
        self._names = [column.target.attname for column in columns]
        self._converters = compiler.get_converters(columns)

    def first(self, values: dict[str, Any]) -> Row | None:
        adapt = connection.ops.adapt_unknown_value
        bound = [adapt(values[p.name]) if isinstance(p, _Slot) else p for p in self._parameters]
        with connection.cursor() as cursor:
            cursor.execute(self._sql, bound)
            if (found := cursor.fetchone()) is None:
                return None
        row = list(found)
        for place, (converters, column) in self._converters.items():
            for convert in converters:
                row[place] = convert(row[place], column, connection)
        return self._model.from_db(connection.alias, self._names, row)


def first_row(query: Callable[..., QuerySet[Row]], *fixed: Hashable, **values: Any) -> Row | None:
    """The first row of `query(*fixed, **values)`, which is compiled once for each `fixed`.

    `query` may only filter by the values, which are IDs, texts or moments. It cannot use
    `select_related` or annotations.
    """
    try:
        return _prepare(query, fixed, tuple(values)).first(values)
    except OverflowError:  # An ID too large for SQLite names no row.
        return None


def row_by_id(model: type[Row], pk: int | str) -> Row | None:
    return first_row(_with_id, model, pk=pk)


def _with_id(model: type[Row], pk: int | str) -> QuerySet[Row]:
    return model._default_manager.filter(pk=pk)


@cache
def _prepare(
    query: Callable[..., QuerySet[Row]], fixed: tuple[Hashable, ...], names: tuple[str, ...]
) -> _Prepared[Row]:
    return _Prepared(query(*fixed, **{name: RawSQL("%s", [_Slot(name)]) for name in names})[:1])
