"""Statements for a worker's path, which the ORM takes longer to build than they take to run."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache, lru_cache, partial, wraps
from typing import Any, TypeVar

from django.db import DEFAULT_DB_ALIAS, connections
from django.db.models import Func, IntegerField, Model, QuerySet, Subquery
from django.db.models.base import ModelState

_Row = TypeVar("_Row", bound=Model)
_Rows = Iterable[Sequence[Any]]


def rows_with(
    model: type[_Row], *, clause: str = "", params: Sequence[object] = (), **columns: object
) -> list[_Row]:
    """The rows whose columns equal these values, where None finds a NULL.

    `clause` is SQL that follows those tests, and `params` are its values.
    """
    values = [value for value in columns.values() if value is not None] + list(params)
    if any(isinstance(value, int) and value >= 2**63 for value in values):
        return []  # An address can hold such an ID. No row has it, and SQLite refuses it.
    select, build = _reader(model)
    return build(fetch(f"{select} WHERE {_tests(columns)} {clause}", values))


def row_with(model: type[_Row], **columns: Any) -> _Row | None:
    """Any one of them."""
    return next(iter(rows_with(model, clause="LIMIT 1", **columns)), None)


def having(row: _Row, *relations: str) -> _Row:
    """The row, with what these foreign keys point to already read."""
    for name in relations:
        field = _fields(type(row))[f"{name}_id"]
        if (pk := getattr(row, field.attname)) is not None and not field.is_cached(row):
            for related in rows_with(field.related_model, id=pk):
                field.set_cached_value(row, related)
    return row


def insert(row: Model, *, unless_there: bool = False) -> None:
    """As `row.save()` for a new row, but it does not learn its ID."""
    connection = connections[DEFAULT_DB_ALIAS]
    fields = [field for field in row._meta.fields if field is not row._meta.auto_field]
    values = [field.get_db_prep_save(field.pre_save(row, True), connection) for field in fields]
    columns, places = ", ".join(f'"{f.column}"' for f in fields), ", ".join(["%s"] * len(fields))
    sql = f"INSERT INTO {row._meta.db_table} ({columns}) VALUES ({places})"
    with _cursor() as cursor:
        cursor.execute(f"{sql} ON CONFLICT DO NOTHING" if unless_there else sql, values)


def update_rows(model: type[Model], changes: Mapping[str, object], **columns: object) -> int:
    """As `filter(**columns).update(**changes)`, with IDs in place of rows."""
    connection = connections[DEFAULT_DB_ALIAS]
    tested = ((name, value) for name, value in columns.items() if value is not None)
    fields = _fields(model)
    values = [fields[n].get_db_prep_save(v, connection) for n, v in (*changes.items(), *tested)]
    setting = ", ".join(f'"{name}" = %s' for name in changes)
    with _cursor() as cursor:
        cursor.execute(
            f"UPDATE {model._meta.db_table} SET {setting} WHERE {_tests(columns)}", values
        )
        return int(cursor.rowcount)


def save_fields(row: Model, names: Sequence[str]) -> None:
    """As `row.save(update_fields=names)`, for fields whose columns have their names."""
    changes = {name: getattr(row, name) for name in names}
    update_rows(type(row), changes, **{row._meta.pk.attname: row.pk})


def same_query(build: Callable[..., QuerySet[Any, Any]]) -> Callable[..., list[tuple[Any, ...]]]:
    """For a query that follows from its arguments alone, such as a study's ID, and not the clock.

    Its SQL is kept for those arguments. It gives the rows of a `values_list`.
    """
    kept = lru_cache(2000)(lambda *arguments: _compiled(build(*arguments)))

    @wraps(build)
    def run(*arguments: Any) -> list[tuple[Any, ...]]:
        sql, params, convert = kept(*arguments)
        return list(map(tuple, convert(fetch(sql, params))))

    return run


def count_of(rows: QuerySet[Any]) -> Subquery:
    return Subquery(rows.values(n=Func(template="COUNT(*)", output_field=IntegerField())))


def fetch(sql: str, values: Sequence[Any]) -> list[tuple[Any, ...]]:
    with _cursor() as cursor:
        cursor.execute(sql, values)
        return list(cursor.fetchall())


def _cursor() -> Any:
    connection: Any = connections[DEFAULT_DB_ALIAS]
    return connection.prepared_cursor()


def _tests(columns: Mapping[str, object]) -> str:
    return " AND ".join(
        f'"{n}" IS NULL' if v is None else f'"{n}" = %s' for n, v in columns.items()
    )


@cache
def _fields(model: type[Model]) -> dict[str, Any]:
    return {field.attname: field for field in model._meta.concrete_fields}


@cache
def _reader(model: type[Model]) -> tuple[str, Callable[[_Rows], list[Any]]]:
    """The SELECT of all its columns, and what makes instances of such rows."""
    select, _, convert = _compiled(model._base_manager.order_by())
    names = [field.attname for field in model._meta.concrete_fields]

    def instance(values: Sequence[Any]) -> Model:
        """As unpickling makes one. `from_db` would set each field through `__init__`."""
        row, state = model.__new__(model), ModelState()
        state.db, state.adding = DEFAULT_DB_ALIAS, False
        vars(row).update(zip(names, values, strict=True), _state=state)
        return row

    return select, lambda rows: list(map(instance, convert(rows)))


def _compiled(rows: QuerySet[Any]) -> tuple[str, Sequence[Any], Callable[[_Rows], _Rows]]:
    """Its SQL, its values, and what gives the database's answer its Python types."""
    compiler = rows.query.get_compiler(DEFAULT_DB_ALIAS)
    sql, params = compiler.as_sql()
    converters = compiler.get_converters([column for column, *_ in compiler.select])
    return sql, params, partial(compiler.apply_converters, converters=converters)
