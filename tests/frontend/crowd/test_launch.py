"""A crowd at the door: what each step of a visit asks of the database, and who is held."""

import re
from itertools import dropwhile
from unittest.mock import patch

import pytest
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext
from django.urls import reverse
from playwright.sync_api import expect

from annotation.models import AnnotationSettings
from benchmarks.harness.pages import editor_data, hidden_fields
from collector.models import Ticket
from collector.services import queue
from collector.services.withdrawal import finish_own_visit
from corpus.models import TaskKind
from corpus.services.tasks import claim, finish
from frontend import backlog
from frontend.annotation import offers
from frontend.chat import protocol
from frontend.crowd.throttle import EntryThrottle
from frontend.status import disk
from studies.models import Role, Visit
from tests.support.chatting import arrive, talk
from tests.support.crowd import page_of, prolific_link, recruit, set_admission
from tests.support.languages import set_language
from tests.support.live import button
from tests.support.queries import statements

#: A form's step includes the pages that it leads to.
MOST_QUERIES = {
    "welcome": 15,
    "begin": 42,
    "consent": 44,
    "join": 36,
    "first poll": 21,
    "poll": 16,
    "match": 28,
    "start": 23,
    "room": 19,
    "finish": 31,
    "ending": 21,
    "home": 25,
    "next task": 22,
    "save": 9,
    "submit": 34,
    "code": 41,
}


def busy(action, *arguments, **options):
    with patch.object(backlog, "LONG_QUEUE", 0):
        return action(*arguments, **options)


def test_each_step_from_the_link_to_the_code_makes_few_queries(cast, paid_study):
    set_admission(paid_study, budget=100, quota=50)
    AnnotationSettings.objects.create(study=paid_study, gold_percent=0, double_percent=0)
    cast.chat()
    client, link, counts = Client(), prolific_link(paid_study, "a"), {}

    def step(name, action, *arguments, **options):
        results = []
        counts[name] = statements(lambda: results.append(action(*arguments, **options)))
        return results[0]

    def press(name, page, address):
        return step(name, client.post, address, hidden_fields(page.text), follow=True)

    page = press("begin", step("welcome", client.get, link), link)
    page = press("consent", page, page_of(paid_study, "consent"))
    press("join", page, page_of(paid_study, "chat:join"))
    member, partner = paid_study.members.get(participant_id="a"), recruit(paid_study, "b")
    step("first poll", protocol.answer_in_queue, member.pk, protocol.Sync())
    step("poll", protocol.answer_in_queue, member.pk, protocol.Sync())
    queue.join(partner)
    step("match", protocol.answer_in_queue, partner.pk, protocol.Sync())
    queue.attend(partner, ready=True)
    room_id = step("start", protocol.answer_in_queue, member.pk, protocol.Ready()).room
    step("room", client.get, page_of(paid_study, "chat:queue"), follow=True)
    talk(room_id, member, partner)
    protocol.answer_in_room(room_id, partner.pk, 0, protocol.Finish())
    step("finish", protocol.answer_in_room, room_id, member.pk, 0, protocol.Finish())
    step("ending", client.get, page_of(paid_study, "chat:room", room_id))
    home = step("home", client.get, reverse("studies:home", args=[paid_study.slug]))
    editor = press("next task", home, page_of(paid_study, "annotation:start"))
    save = {"draft": editor_data(editor.text)["draft"], "despite_warnings": True, "writer": "tab"}
    for sequence, action in enumerate(["save", "submit"], 1):
        address = f"{editor['Content-Location']}?action={action}"
        step(action, client.post, address, save | {"sequence": sequence}, "application/json")
    last = press("code", home, page_of(paid_study, "finish"))

    assert Visit.objects.get(member=member, ending="completed").code in last.text
    assert {name: n for name, n in counts.items() if n > MOST_QUERIES[name]} == {}


def test_the_study_is_locked_briefly_and_not_for_work_that_a_visit_has_reserved(cast, paid_study):
    set_admission(paid_study, budget=100, quota=50)
    cast.chat()
    member = recruit(paid_study, "a")

    def under_lock(action, *arguments, **options):
        with CaptureQueriesContext(connection) as queries, patch("studies.locking.for_update") as m:
            m.return_value = "/* lock */"
            action(*arguments, **options)
        made = [query["sql"] for query in queries if "SAVEPOINT" not in query["sql"]]
        return len(list(dropwhile(lambda sql: not re.search("studies_study.*lock", sql), made)))

    assert 0 < under_lock(queue.join, member) <= 13
    assert 0 < under_lock(queue.attend, member) <= 9
    queue.leave(member)
    assert under_lock(claim, member, [TaskKind.ANNOTATE]) == 0
    finish(claim(member, [TaskKind.ANNOTATE]), member)
    assert under_lock(finish_own_visit, member, early=True, seen=None) == 0
    assert Visit.objects.get().ended_at


def test_a_home_page_stops_counting_the_chats_that_wait(cast, client, monkeypatch):
    monkeypatch.setattr(offers, "MOST_COUNTED", 3)
    client.force_login(cast.worker.user)
    home = reverse("studies:home", args=[cast.study.slug])
    cast.chat(), cast.chat()
    assert "2 chats<" in client.get(home).text
    cast.chat(), cast.chat()
    assert "3 chats or more" in client.get(home).text


@pytest.mark.parametrize("others", [0, 1])
def test_a_poll_that_changes_nothing_writes_nothing_and_takes_no_lock(cast, others):
    cast.scenario()
    arrive(cast.worker)
    for _ in range(others):
        arrive(cast.person(Role.WORKER))
    with CaptureQueriesContext(connection) as queries:
        assert queue.attend(cast.worker).status == ("matched" if others else "waiting")
    assert {query["sql"].split()[0] for query in queries} == {"SELECT"}
    assert not any("UPDATE" in query["sql"] for query in queries)


def test_polls_without_the_lock_keep_a_worker_present(cast, pass_time):
    cast.scenario()
    arrive(cast.worker)
    first = Ticket.objects.get().present_until
    for _ in range(4):
        pass_time(seconds=6)
        queue.attend(cast.worker)
    assert (Ticket.objects.get().present_until - first).total_seconds() >= 14


def test_past_capacity_a_newcomer_is_held_and_then_goes_on_from_where_they_were(paid_study):
    client, link = Client(), prolific_link(paid_study, "a")
    bare = link.partition("?")[0]  # As if its signature had expired.

    held = busy(client.get, link)
    assert (held.status_code, "cannot take more people" in held.text) == (503, True)
    assert 5 <= int(held["Retry-After"]) <= 15
    held = busy(client.post, bare, hidden_fields(held.text))
    welcome = client.post(bare, hidden_fields(held.text))
    assert "Begin" in welcome.text
    assert "just changed" not in welcome.text

    held = busy(client.post, bare, hidden_fields(welcome.text))
    assert (held.status_code, Visit.objects.count()) == (503, 0)
    assert "Your consent" in client.post(bare, hidden_fields(held.text), follow=True).text


def test_a_full_disk_holds_newcomers_too(paid_study, monkeypatch):
    monkeypatch.setattr(disk, "free_bytes", lambda: 0)
    assert Client().get(prolific_link(paid_study, "a")).status_code == 503


def test_holding_a_newcomer_writes_nothing(paid_study):
    client, link = Client(), prolific_link(paid_study, "a")
    form = hidden_fields(client.get(link).text)
    with CaptureQueriesContext(connection) as queries:
        assert busy(client.post, link, form).status_code == 503
    assert {query["sql"].split()[0] for query in queries} == {"SELECT"}


def test_one_who_is_held_keeps_trying_past_the_limit_of_their_network(paid_study):
    client, link = Client(), prolific_link(paid_study, "a")
    held = busy(client.get, link)
    with patch.object(EntryThrottle, "allow_request", return_value=False):
        held = client.post(link, hidden_fields(held.text))
    assert (held.status_code, "tries again by itself" in held.text) == (429, True)
    assert "Begin" in client.post(link, hidden_fields(held.text)).text


def test_changing_language_at_the_door_needs_no_fresh_link(paid_study):
    set_language(paid_study, "de")
    client, link = Client(), prolific_link(paid_study, "a")
    switch = hidden_fields(client.get(link).text) | {"to": "en"}
    bare = {"Referer": f"http://testserver{link.partition('?')[0]}"}
    welcome = client.post(reverse("switch_language"), switch, headers=bare, follow=True)
    assert (">Begin<" in welcome.text, Visit.objects.count()) == (True, 0)


def test_past_capacity_those_inside_are_still_served(paid_study):
    inside = recruit(paid_study, "a").client
    page = busy(inside.get, prolific_link(paid_study, "a"), follow=True)
    assert "Chat with a partner" in page.text


def test_the_page_that_holds_a_newcomer_tries_again_by_itself(paid_study, site, visit):
    client, link = Client(), prolific_link(paid_study, "a")
    held = busy(client.get, link)
    page = visit(None, "/healthz")
    cookie = {"name": "enref_csrf", "value": client.cookies["enref_csrf"].value, "url": site.url}
    page.context.add_cookies([cookie])
    page.clock.install()
    page.route(
        "**/*PROLIFIC_PID*",
        lambda r: r.fulfill(status=503, body=held.content, content_type="text/html"),
        times=1,
    )
    page.goto(link)
    page.clock.fast_forward(15_000)
    expect(button(page, "Begin")).to_be_visible()
