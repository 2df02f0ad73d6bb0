"""Django's database sessions, read by a query that is compiled once."""

from typing import Any

from django.contrib.sessions.backends import db
from django.contrib.sessions.models import Session
from django.utils import timezone

from studies.prepared import row_by_id


class SessionStore(db.SessionStore):
    def load(self) -> dict[str, Any]:
        row = row_by_id(Session, self.session_key or "")
        if row is None or row.expire_date <= timezone.now():
            return super().load()
        return self.decode(row.session_data)
