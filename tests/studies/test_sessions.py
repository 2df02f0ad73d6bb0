from django.contrib.sessions.models import Session
from django.utils import timezone

from tests.support.cast import client_for


def test_expired_session_signs_nobody_in(cast):
    client = client_for(cast.worker)
    assert client.get("/s/trip/").status_code == 200

    Session.objects.update(expire_date=timezone.now())

    assert client.get("/s/trip/").url.startswith("/sign-in/")
