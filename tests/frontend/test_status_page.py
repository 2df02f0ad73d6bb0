from datetime import timedelta

import httpx
import pytest

from frontend.status import disk
from studies.accounts.services import create_account
from studies.models import Job
from tests.support.cast import PASSWORD, client_for
from tests.support.live import eventually


@pytest.fixture
def owner(db):
    return client_for(create_account("owner", PASSWORD, is_owner=True))


def test_page_names_what_is_not_running_and_retries_a_failed_job(cast, owner):
    job = cast.study.jobs.create(kind="train", state=Job.State.FAILED, message="The disk is full.")
    page = owner.get("/status/").text
    assert all(part in page for part in ("--only scheduler", "--only worker", "The disk is full."))

    page = owner.post(f"/status/jobs/{job.pk}/retry/", follow=True).text

    assert "1 waiting" in page
    assert "No job has failed" in page


def test_page_blames_a_full_disk_and_not_the_silent_processes(owner, monkeypatch):
    monkeypatch.setattr(disk, "free_bytes", lambda: 0)
    page = owner.get("/status/").text
    assert (">Full<" in page, "enref serve" in page) == (True, False)


def test_page_sees_the_real_worker_scheduler_and_broker(celery_worker, owner):
    def all_well(status):
        return status["workers"] and status["scheduler"] and not status["scheduler"].broker_fault

    assert eventually(lambda: all_well(owner.get("/status/").context))


def test_page_shows_recent_responses_and_waits(site, cast, owner):
    job = cast.study.jobs.create(kind="train", attempt=1)
    cast.study.jobs.update(started_at=job.created_at + timedelta(seconds=45))
    cookies = {name: cookie.value for name, cookie in owner.cookies.items()}
    with httpx.Client(base_url=site.url, cookies=cookies, trust_env=False, timeout=45) as client:
        client.get("/healthz")
        page = client.get("/status/").text
    assert "<td>Responses<br>" in page
    assert "Slow</span> 45.00 s" in page
