"""What a socket's pass is held against. Written out, like `collector.hot_queries` and as tested."""

from collections.abc import Collection
from itertools import compress
from typing import Any

from django.db import connection
from django.utils import timezone

from studies.membership.models import Role
from studies.rows import fetch

_SESSIONS = "SELECT session_key FROM django_session WHERE expire_date > %s AND session_key IN"
_MEMBERS = (
    f"SELECT m.id, u.password, {', '.join(f'm.is_{role}' for role in Role)}"
    " FROM studies_member m JOIN studies_user u ON u.id = m.user_id WHERE m.id IN"
)


def live_sessions(keys: Collection[str]) -> set[str]:
    now = connection.ops.adapt_datetimefield_value(timezone.now())
    return {key for (key,) in _rows(_SESSIONS, keys, now)}


def passwords_and_roles(member_ids: Collection[int]) -> dict[int, tuple[str, set[Role]]]:
    """An erased member is left out."""
    rows = _rows(_MEMBERS, member_ids)
    return {pk: (password, set(compress(Role, held))) for pk, password, *held in rows}


def _rows(query: str, among: Collection[Any], *before: Any) -> list[tuple[Any, ...]]:
    if not among:
        return []
    return fetch(f"{query} ({', '.join(['%s'] * len(among))})", [*before, *among])
