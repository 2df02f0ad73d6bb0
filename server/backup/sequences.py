"""The counter behind a table's IDs, on either database."""

from django.db import connection, models

_POSTGRESQL_SEQUENCE = "pg_get_serial_sequence(%s, %s)"


def last_id(model: type[models.Model]) -> int:
    if not (key := model._meta.auto_field):
        return 0
    with connection.cursor() as cursor:
        if connection.vendor == "sqlite":
            cursor.execute(
                "SELECT seq FROM sqlite_sequence WHERE name = %s", [model._meta.db_table]
            )
        else:
            sql = f"SELECT pg_sequence_last_value({_POSTGRESQL_SEQUENCE})"
            cursor.execute(sql, [model._meta.db_table, key.column])
        return (cursor.fetchone() or [0])[0] or 0


def set_last_id(model: type[models.Model], value: int) -> None:
    table, key = model._meta.db_table, model._meta.pk
    with connection.cursor() as cursor:
        if connection.vendor == "sqlite":
            cursor.execute("DELETE FROM sqlite_sequence WHERE name = %s", [table])
            cursor.execute("INSERT INTO sqlite_sequence VALUES (%s, %s)", [table, value])
        else:
            cursor.execute(f"SELECT setval({_POSTGRESQL_SEQUENCE}, %s)", [table, key.column, value])
