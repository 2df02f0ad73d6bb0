import html
import re
from datetime import timedelta

import pytest
from django.utils import timezone

from annotation.models import Revision
from corpus.models import Status, Task
from corpus.selectors import count_by_status
from insight.holdups import holdups
from insight.services import snapshots
from review.services.overruling import overrule
from server.demo.study import ensure_demo
from studies.models import Role, Study
from tests.support.annotating import annotate, set_annotation_options
from tests.support.cast import client_for
from tests.support.live import run_queued_jobs
from tests.support.queries import query_count
from tests.support.reviewing import review, status_of

DASHBOARD = "/s/trip/dashboard/"


def advice(study):
    return [(holdup.status, holdup.text) for holdup in holdups(study, count_by_status(study))]


def test_every_number_leads_to_its_chats(db, settings):
    settings.DEMO = True
    ensure_demo()
    Revision.objects.update(seconds=40)
    client = client_for(Study.objects.get().members.get(is_researcher=True))
    page = client.get("/s/demo/dashboard/")
    shown, overview = page.context, page.context["overview"]

    def found(query):
        return (
            client.get(f"/s/demo/chats/?{query.partition('?')[2]}").context["page"].paginator.count
        )

    expected = {f"?stage={status}": count for status, count in shown["stages"].items()}
    expected |= {f"?stage=accepted&topic={t.name}": t.accepted for t in overview.topics}
    for accord in overview.agreement:  # The first release's links hold the label's words.
        expected |= {
            f"?compared={name}": accord.chats for name in (accord.label.code, accord.label)
        }
    expected |= {f"?finding={check}": chats for check, (_, chats) in overview.hits.items()}
    charts = {figure.name: bars for figure, bars in shown["figures"]}
    today = [bars[-1] for _, bars in shown["throughput"]]
    expected |= {bar.url: bar.value for bar in [*charts["turns"], *today]}
    assert {query: found(query) for query in expected} == expected
    # These bars count what a chat can have several of.
    for bar in [*shown["scores"], *charts["spans"][:3], *charts["references"]]:
        assert bool(bar.value) <= found(bar.url) <= bar.value
    assert found("?had_suggestions=False") > 0 == found("?had_suggestions=True")

    tables = set(re.findall(r'href="([^"]+\.csv)"', page.text))
    assert len(tables) == 8
    for table in tables:
        assert len(client.get(html.unescape(table)).text.splitlines()) > 1


def test_queue_that_nobody_may_take_says_what_would_clear_it(cast):
    cast.annotated_chat(by=cast.reviewer)
    assert advice(cast.study) == [
        (
            Status.REVIEWING,
            "Each reviewer has had a part in it already, and so may not take it. "
            "Invite another, or review them yourself.",
        )
    ]
    cast.study.members.update(is_reviewer=False)
    assert "has no reviewer who can take it. Invite one" in advice(cast.study)[0][1]

    cast.person(Role.REVIEWER)
    assert advice(cast.study) == []

    Task.objects.update(created_at=timezone.now() - timedelta(days=2))
    assert "not being taken" in advice(cast.study)[0][1]


def test_chat_that_lacks_a_second_annotator_can_be_sent_on_as_advised(cast):
    set_annotation_options(cast.study, double_percent=100)
    chat = cast.chat()
    annotate(cast.worker)
    assert "“Review again”" in advice(cast.study)[0][1]

    overrule(cast.researcher, chat, Status.REVIEWING, "We have one annotator")
    review(cast.reviewer, 5, passed=True)

    assert (status_of(chat), advice(cast.study)) == (Status.ACCEPTED, [])


def test_study_that_has_run_out_of_scenarios_says_so(cast):
    cast.chat(scenario_version=cast.scenario(chats_wanted=1).version)
    assert "No scenario wants another chat" in client_for(cast.researcher).get(DASHBOARD).text


def test_large_study_is_counted_on_the_worker_and_again_only_after_a_change(cast, monkeypatch):
    monkeypatch.setattr(snapshots, "COUNTED_AT_ONCE", 0)
    monkeypatch.setattr(snapshots, "RESTS_FOR", timedelta(0))
    cast.annotated_chat(status=Status.ACCEPTED)
    client = client_for(cast.researcher)
    assert "Waiting for the background worker" in client.get(DASHBOARD).text

    run_queued_jobs()
    page = client.get(DASHBOARD)
    assert (page.context["job"], page.context["overview"].figures[0].bars[0]) == (None, ("her", 2))

    cast.chat()
    assert client.get(DASHBOARD).context["job"].is_active


def test_chats_are_audited_again_when_an_upgrade_brings_a_check(cast, monkeypatch):
    chat = cast.chat()
    snapshots.take_snapshot(cast.study)
    assert not snapshots._unread(cast.study)

    monkeypatch.setattr(snapshots, "CHECKS", [*snapshots.CHECKS, "new-check"])
    assert list(snapshots._unread(cast.study)) == [chat.pk]


@pytest.mark.parametrize("path", ["dashboard/", "chats/", "chats/audit/checks/duplicate-text/"])
def test_query_count_does_not_grow_with_rows(cast, path):
    client, counts = client_for(cast.researcher), []
    for chats in (2, 5):
        for _ in range(chats):
            cast.annotated_chat(status=Status.ACCEPTED, scenario_version=cast.scenario().version)
            cast.annotated_chat(by=cast.person(Role.WORKER))
        client.get(DASHBOARD)
        counts.append(query_count(client, f"/s/trip/{path}"))
    assert counts[0] == counts[1]
