import re

import pytest
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from annotation.services.claims import claim_task
from benchmarks.harness.pages import signed_in
from frontend.chat.sockets import socket_routes
from studies.api.tokens import issue_token
from studies.membership.members import add_member
from studies.models import Role
from tests.security.furnishing import PARAMETER, address, furnish
from tests.security.routes import EVERYONE, ROLES, WHO_MAY_CONNECT, WHO_MAY_OPEN, routes
from tests.security.walker import Walker
from tests.support.cast import Cast, client_for

METHODS = ("get", "post")
NO_SUCH_ID = 987_654


@pytest.fixture
def walker(cast):
    return Walker(cast)


def refusal_due(who, name, pattern):
    if name.startswith("api:"):
        return 401
    if who == "stranger":
        return "sign in"
    return 404 if who == "outsider" and pattern.startswith("/s/") else 403


def outcome(response):
    is_sent_to_sign_in = response.get("Location", "").startswith("/sign-in/?next=")
    return "sign in" if is_sent_to_sign_in else response.status_code


def is_replaced(response):
    """The playground answers 200 for a trial that is gone, and says so."""
    return response.context and response.context.get("is_replaced")


def test_table_has_every_route_and_socket_and_no_other():
    assert {name for name, _ in routes()} == set(WHO_MAY_OPEN)
    assert {str(route.pattern) for route in socket_routes} == set(WHO_MAY_CONNECT)


def test_each_route_opens_to_those_in_the_table_and_refuses_the_rest(walker):
    wrong = []
    for name, pattern in routes():
        path = address(name, pattern, walker.values)
        for who in sorted(EVERYONE):
            for method in METHODS:
                found = outcome(walker.ask(who, method, path))
                if who in WHO_MAY_OPEN[name]:
                    is_right = found not in {"sign in", 401, 403, 500}
                else:
                    is_right = found == refusal_due(who, name, pattern)
                if not is_right:
                    wrong.append((name, who, method, found))
    assert wrong == []


def test_a_browser_may_store_no_page_but_the_forms_that_write_a_scenario(walker):
    stored = set()
    for name, pattern in routes():
        if WHO_MAY_OPEN[name] and not pattern.startswith("/api/"):
            who = min(WHO_MAY_OPEN[name] - {"owner"}, default="owner")
            page = walker.ask(who, "get", address(name, pattern, walker.values))
            if page.status_code == 200 and "no-store" not in page.get("Cache-Control", ""):
                stored.add(name)
    assert stored == {"scenarios:write", "scenarios:edit"}


def test_id_from_another_study_is_like_one_that_does_not_exist(cast, walker):
    # The same people work in both studies, so that knowing whose row it is cannot be enough.
    other = Cast("other")
    for role in (Role.AUTHOR, Role.WORKER, Role.REVIEWER):
        setattr(other, role, add_member(other.study, getattr(cast, role).user, role))
    add_member(other.study, cast.researcher.user, Role.REVIEWER)
    theirs = furnish(other) | {"slug": cast.study.slug}

    def answers(name, path):
        people = sorted(WHO_MAY_OPEN[name] & ROLES)
        replies = [walker.ask(who, method, path) for who in people for method in METHODS]
        return [(r.status_code, r.get("HX-Refresh"), is_replaced(r)) for r in replies]

    reached, untried = [], []
    for name, pattern in routes():
        if pattern.startswith("/s/") and "<int:" in pattern:
            missing = answers(
                name, re.sub(r"<int:\w+>", str(NO_SUCH_ID), pattern).replace("<slug:slug>", "trip")
            )
            if answers(name, address(name, pattern, theirs)) != missing:
                reached.append(name)
            if answers(name, address(name, pattern, walker.values)) == missing:
                untried.append(name)
    assert (reached, untried) == ([], [])


def test_worker_cannot_open_another_workers_task_room_or_answer(cast, walker):
    cast.chat()
    colleague = cast.person(Role.WORKER)
    claim_task(colleague)
    client = client_for(colleague)
    for name, pattern in routes():
        if "worker" in WHO_MAY_OPEN[name] and pattern.startswith("/s/") and "<int:" in pattern:
            assert client.post(address(name, pattern, walker.values)).status_code == 404, name


@pytest.mark.parametrize("absurd", [2**31, 10**40, "a%00b"])
def test_absurd_part_of_an_address_is_no_server_error(cast, walker, absurd):
    token = {"Authorization": f"Bearer {issue_token(cast.researcher.user, 'absurd')}"}
    failed = []
    for name, pattern in routes():
        who = min(WHO_MAY_OPEN[name], default="stranger")
        for _, parameter in PARAMETER.findall(pattern)[-1:]:
            path = address(name, pattern, walker.values | {f"{name} {parameter}": str(absurd)})
            replies = [walker.ask(who, method, path, headers=token) for method in METHODS]
            failed += [name for reply in replies if reply.status_code >= 500]
    assert failed == []


@pytest.mark.parametrize("absurd", ["a\0b", str(10**40)], ids=["NUL", "huge"])
def test_absurd_value_in_any_field_of_any_page_is_no_server_error(walker, absurd):
    """Every field that some page shows is sent to every route: all at once, then one by one."""
    paths = {
        address(name, pattern, walker.values): min(people - {"owner"}, default="owner")
        for name, pattern in routes()
        if (people := WHO_MAY_OPEN[name])
    }
    pages = {path: walker.ask(who, "get", path) for path, who in paths.items()}
    fields = {
        path: set(re.findall(r'<(?:input|select|textarea|button)[^>]* name="([^"]+)"', page.text))
        for path, page in pages.items()
        if not page.streaming
    }
    everything = dict.fromkeys({"page", "next", "action"}.union(*fields.values()), absurd)
    failed = []
    for path, who in paths.items():
        requests = [("get", everything), ("post", everything)]
        # Of a form's numbered rows, one stands for all.
        unlike = {re.sub(r"\d+", "", field): field for field in sorted(fields.get(path, ()))}
        requests += [("get", {field: absurd}) for field in unlike.values()]
        for method, data in requests:
            if (reply := walker.ask(who, method, path, data)).status_code >= 500:
                failed.append((method, path, repr(reply.exc_info[1])))
    assert len(everything) > 50
    assert failed == []


def test_each_socket_opens_to_those_in_the_table_and_only_from_our_pages(site):
    walker = Walker(Cast())

    def connects(who, path, origin):
        headers = signed_in(walker.sessions.get(who, "")) | {"Origin": origin}
        url = f"ws://127.0.0.1:{site.port}/{path}"
        try:
            with connect(url, additional_headers=headers, proxy=None):
                return True
        except InvalidStatus as refusal:
            return {403: False}[refusal.response.status_code]

    for pattern, people in WHO_MAY_CONNECT.items():
        path = address("", pattern, walker.values)
        assert {who for who in EVERYONE if connects(who, path, site.url)} == people, pattern
        assert not connects("worker", path, "https://elsewhere.example")
    for room_id in (furnish(Cast("other"))["room_id"], 10**40):
        assert not connects("worker", f"s/trip/chat/{room_id}/live/", site.url)
