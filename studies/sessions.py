"""Django's database sessions and their users, read by queries that are compiled once."""

from typing import Any

from django.contrib.auth.backends import ModelBackend
from django.contrib.sessions.backends import db
from django.contrib.sessions.models import Session
from django.utils import timezone

from studies.models import User
from studies.prepared import row_by_id

BACKEND = "studies.sessions.UserBackend"


class SessionStore(db.SessionStore):
    def load(self) -> dict[str, Any]:
        row = row_by_id(Session, self.session_key or "")
        if row is None or row.expire_date <= timezone.now():
            return super().load()
        return self.decode(row.session_data)


class UserBackend(ModelBackend):
    def get_user(self, user_id: int) -> User | None:
        user = row_by_id(User, user_id)
        return user if self.user_can_authenticate(user) else None
