"""Places and costs. A chat pays 0.85, an annotation 0.62, a wait 0.30 and a visit 1.50."""

from decimal import Decimal

import pytest
from django.test import Client

from collector.forecast import forecast_of
from collector.models import ChatSettings
from collector.services import queue
from corpus.models import Status
from scenarios.kinds import add_kind
from scenarios.models import Character
from scenarios.services import ScenarioText
from stewardship.estimate import estimate_to_finish
from studies.api.tokens import issue_token
from studies.models import Role
from tests.support.annotating import set_annotation_options
from tests.support.cast import client_for
from tests.support.chatting import arrive
from tests.support.crowd import (
    let_in,
    page_of,
    set_admission,
    set_pay,
)
from tests.support.roles import WizardStudy


def test_the_door_lets_in_only_as_many_as_the_quota_has_work_for(cast, paid_study, pass_time):
    cast.scenario(chats_wanted=50)
    set_admission(paid_study, quota=5)
    assert "Offer 5 places" in client_for(cast.researcher).get(page_of(paid_study, "recruit")).text

    inside = [member for n in range(12) if (member := let_in(paid_study, f"w{n}"))]

    assert len(inside) == 5
    assert paid_study.members.exclude(participant_id="").count() == 5
    pass_time(minutes=31)
    assert let_in(paid_study, "late")


@pytest.mark.parametrize(("quota", "places"), [(0, 0), (1, 2), (2, 2), (3, 3)])
def test_a_small_quota_still_lets_partners_in(cast, paid_study, quota, places):
    cast.scenario()
    set_admission(paid_study, quota=quota)
    assert sum(bool(let_in(paid_study, f"w{n}")) for n in range(5)) == places


def test_the_forecast_gives_the_places_that_the_door_then_has(cast, paid_study):
    cast.scenario(chats_wanted=50)
    set_admission(paid_study, quota=5, budget=Decimal(10))
    api = Client(headers={"Authorization": f"Bearer {issue_token(cast.researcher.user, 'pay')}"})
    assert api.get("/api/studies/trip/pay/budget/").json() == {
        "currency": "GBP",
        "budget": "10.00",
        "spent": "0.00",
        "reserved": "0.00",
        "free": "10.00",
        "most_for_a_visit": "2.30",
        "places": 4,
        "usual_cost": "6.80",
        "most_cost": "9.20",
        "cost_to_finish": "13.00",
    }
    page = client_for(cast.researcher).get(page_of(paid_study, "recruit"))
    assert "raise the budget</a> to £11.50" in page.text
    assert sum(bool(let_in(paid_study, f"w{n}")) for n in range(8)) == 4


def test_the_forecast_counts_each_scenario_at_its_own_size(cast, paid_study):
    six = tuple(Character(name, "unknown") for name in ("Al", "Bo", "Cy", "Di", "Ed", "Flo"))
    cast.scenario(ScenarioText("Six friends pick a film.", six), chats_wanted=1)
    cast.scenario(chats_wanted=20)
    assert forecast_of(paid_study).places_with_work == (3 * 2 + 6 + 20 * 2) / 2


def test_the_forecast_says_that_time_on_duty_comes_on_top(cast, paid_study):
    add_kind(paid_study, name="Wizard", stays_on_duty=True, paid_for="hour", rate=Decimal(18))
    page = client_for(cast.researcher).get(page_of(paid_study, "recruit"))
    assert "as Wizard is not included. It costs £18.00 an hour" in page.text


def test_the_estimate_counts_annotation_and_review_too(cast, paid_study):
    cast.scenario(chats_wanted=47)  # The study has one that wants three.
    cast.chat(), cast.chat(), cast.annotated_chat(), cast.annotated_chat(status=Status.GOLD)
    set_pay(paid_study, rating_rate="0.10")
    set_annotation_options(paid_study, double_percent=50, gold_percent=20)

    estimate = estimate_to_finish(paid_study, forecast_of(paid_study))

    # 52 chats, half of them annotated twice, and one task in five a test.
    assert estimate[:4] == (50, 98, 53, 50 + 49)
    assert estimate.cost == 50 * Decimal("1.70") + 49 * Decimal("1.50") + 53 * Decimal("0.10")


def test_the_page_says_when_those_inside_have_taken_the_work(cast, paid_study):
    cast.scenario(chats_wanted=50)
    set_admission(paid_study, quota=2)
    let_in(paid_study, "a"), let_in(paid_study, "b")
    page = client_for(cast.researcher).get(page_of(paid_study, "recruit"))
    assert "0 visits now. Those inside have 4 tasks kept for them" in page.text


@pytest.mark.parametrize(
    ("wizard", "cost"),
    [
        ({"paid_for": "chat", "rate": Decimal(5)}, 20 * 1.5 + 20 * 5),
        ({"paid_for": "chat", "rate": Decimal(5), "taken_by": "anyone", "members": []}, 130),
        ({"rate": Decimal(18)}, 30),
    ],
)
def test_the_estimate_prices_each_role_at_its_own_rate(cast, wizard, cost):
    WizardStudy(cast, **wizard)
    assert estimate_to_finish(cast.study, forecast_of(cast.study)).cost == cost


def test_the_estimate_of_solo_chats_has_one_writer_each(cast):
    ChatSettings.objects.create(study=cast.study, mode="solo")
    cast.scenario(chats_wanted=100)
    set_pay(cast.study, chat_rate="0.50", annotation_rate="2.00")
    assert estimate_to_finish(cast.study, forecast_of(cast.study)).cost == 250


def test_a_match_that_nobody_answered_leaves_its_place_in_the_quota(cast, pass_time):
    cast.scenario()
    set_admission(cast.study, quota=1)
    arrive(cast.worker), arrive(cast.person(Role.WORKER))
    pass_time(seconds=46)
    assert arrive(cast.person(Role.WORKER)).status == "waiting"


def test_one_poll_opens_no_more_rooms_than_the_quota_has_left(cast):
    five = tuple(Character(name, "unknown") for name in ("Al", "Bo", "Cy", "Di", "Ed"))
    cast.scenario(ScenarioText("Five friends pick a film.", five))
    set_admission(cast.study, quota=1)
    for last in [cast.person(Role.WORKER) for _ in range(4)]:
        arrive(last)
    cast.scenario(chats_wanted=10)
    queue.attend(last)
    assert cast.study.rooms.count() == 1
