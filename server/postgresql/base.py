"""Django's own, with prepared statements, and with no test query before each request."""

import select
from typing import Any

import psycopg
from django.db.backends.postgresql import base, operations


class _Operations(operations.DatabaseOperations):
    def last_executed_query(self, cursor: Any, sql: str, params: Any) -> str:
        """For the log of queries. A prepared statement's own text lacks its values."""
        return str(self.compose_sql(sql, params))


class DatabaseWrapper(base.DatabaseWrapper):
    ops_class = _Operations

    def init_connection_state(self) -> None:
        super().init_connection_state()
        [(process,)] = self.connection.execute("SELECT pg_backend_pid()")
        # A pooler names a process of its own, and would lend our statements to other clients.
        if process == self.connection.info.backend_pid:
            self.connection.prepare_threshold, self.connection.prepared_max = 2, 500

    def prepared_cursor(self) -> Any:
        """Django's cursor puts the values into the SQL, which is then parsed and planned anew."""
        cursor = self.cursor()
        cursor.cursor = psycopg.Cursor(self.connection)
        return cursor

    def is_usable(self) -> bool:
        """An idle connection that has been closed, or has timed out, has news on its socket."""
        if self.connection is None or self.connection.closed or self.errors_occurred:
            return super().is_usable()
        news = select.poll()
        news.register(self.connection, select.POLLIN)
        return not news.poll(0)
