"""Django's own, in which a process's writers take turns."""

from collections import defaultdict
from functools import lru_cache

from django.db.backends.sqlite3 import base
from django.db.backends.utils import CursorWrapper

from frontend.backlog import is_live_chat
from server.sqlite.turns import Turns

#: For each database's file.
_turns: defaultdict[str, Turns] = defaultdict(Turns)


class _RepeatingCursor(base.SQLiteCursorWrapper):
    def convert_query(self, query: str, **_: object) -> str:
        return _in_sqlites_style(query)


@lru_cache(1000)
def _in_sqlites_style(query: str) -> str:
    return base.FORMAT_QMARK_REGEX.sub("?", query).replace("%%", "%")


class DatabaseWrapper(base.DatabaseWrapper):
    _turn: Turns | None = None

    def prepared_cursor(self) -> CursorWrapper:
        """For a statement that will come again."""
        cursor = self.cursor()
        cursor.cursor = self.connection.cursor(_RepeatingCursor)
        return cursor

    def _start_transaction_under_autocommit(self) -> None:
        turn = _turns[str(self.settings_dict["NAME"])]
        timeout = self.settings_dict["OPTIONS"].get("timeout", 5)
        # SQLite's lock still decides, so one who waits in vain here may go on to it.
        if turn.take(timeout, goes_first=is_live_chat.get()):
            self._turn = turn
        try:
            super()._start_transaction_under_autocommit()  # type: ignore[misc]
        except BaseException:
            self._end_turn()
            raise

    def _commit(self) -> None:
        super()._commit()  # type: ignore[misc]
        self._end_turn()

    def _rollback(self) -> None:
        try:
            super()._rollback()  # type: ignore[misc]
        finally:
            self._end_turn()

    def _close(self) -> None:
        try:
            super()._close()  # type: ignore[misc]
        finally:
            self._end_turn()

    def _end_turn(self) -> None:
        if turn := self._turn:
            self._turn = None
            turn.pass_on()
