"""The budget is a cap. A chat pays 0.85, an annotation 0.62, a wait 0.30 and a visit 1.50."""

import random
import threading
import time
from contextlib import suppress
from decimal import Decimal
from importlib import import_module

import pytest
from django.apps import apps
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext

from annotation.gold.qualification import next_question, submit_answer
from annotation.services.claims import claim_task, skip_task
from collector.door import Door
from collector.models import ChatSettings
from collector.selectors import open_seat
from collector.services import chatting, queue, rooms, tickets
from collector.services.withdrawal import finish_own_visit
from collector.tasks import enforce_chat_deadlines
from corpus.models import Status, TaskKind
from corpus.selectors import task_in_hand
from corpus.services.tasks import claim, finish
from enref.errors import EnrefError
from scenarios.kinds import add_kind
from scenarios.models import Character
from scenarios.services import ScenarioText, approve_scenario, retire_scenario, write_scenario
from studies.crowd import budget
from studies.crowd.admission import obstacle
from studies.crowd.arrivals import Arrival
from studies.crowd.budget import funds_of
from studies.crowd.entry import enter
from studies.crowd.onboarding import finish_tutorial, give_consent
from studies.models import Member, Role, Visit, Work
from studies.pay.earnings import spent, total
from studies.pay.ledger import advance_subtotals
from tests.support.cast import ANNOTATED, SCENARIO, client_for
from tests.support.chatting import arrive, pair, say
from tests.support.crowd import (
    ledger_of,
    let_in,
    open_to_prolific,
    page_of,
    press_finish,
    prolific_link,
    recruit,
    set_admission,
    set_pay,
    work,
)
from tests.support.forms import form_in
from tests.support.live import PATIENCE_SECONDS, at_once
from tests.support.queries import plan_of, statements
from tests.support.roles import WizardStudy, start


def set_budget(study, amount):
    set_admission(study, budget=Decimal(amount))


def money(study):
    """Spent, reserved and free."""
    funds = funds_of(study)
    assert funds.spent == spent(study)
    return str(funds.spent), str(funds.reserved), str(funds.free)


def invited(cast, role=Role.WORKER):
    member = cast.person(role)
    give_consent(member, 1)
    return member


def annotate(member):
    finish(claim_task(member), member)


def test_entry_reserves_what_a_visit_can_cost_and_its_end_frees_the_rest(cast, paid_study):
    set_budget(paid_study, "4.00")
    member = recruit(paid_study, "a")
    assert money(paid_study) == ("0.00", "2.30", "1.70")
    assert "No place" in Client().get(prolific_link(paid_study, "b")).text

    for _ in range(2):
        cast.chat()
        annotate(member)
    assert money(paid_study) == ("1.24", "1.06", "1.70")
    page = client_for(cast.researcher).get(page_of(paid_study, "pay"))
    assert all(amount in page.text for amount in ("£1.24", "£1.06", "£1.70"))

    press_finish(member)
    assert money(paid_study) == ("1.50", "0.00", "2.50")
    assert let_in(paid_study, "b")


def test_a_visit_that_is_open_at_the_upgrade_reserves_what_it_can_still_cost(paid_study):
    set_budget(paid_study, "5.00")
    rates = recruit(paid_study, "a").visits.get().rates
    work(recruit(paid_study, "b"), "annotation")
    Visit.objects.update(ceiling=0, rates={})

    import_module("studies.migrations.0011_promised_pay").reserve_open_visits(apps, None)

    assert money(paid_study) == ("0.62", "3.45", "0.93")
    assert [visit.rates for visit in Visit.objects.all()] == [rates, rates]
    assert not let_in(paid_study, "c")


def test_a_lower_budget_or_rate_takes_nothing_back(cast, paid_study):
    set_budget(paid_study, "10")
    visitor, annotator, chatter = recruit(paid_study, "a"), invited(cast), invited(cast)
    for _ in range(3):
        cast.chat()
    task = claim_task(annotator)
    arrive(chatter)

    set_budget(paid_study, "0")
    set_pay(paid_study, chat_rate="0.01", annotation_rate="0.01", wait_rate="0.01")

    finish(task, annotator)
    assert "£0.62" in visitor.client.get(page_of(paid_study, "finish")).text
    annotate(visitor)
    room_id, *seated = pair(visitor, chatter)
    for member in seated:
        say(room_id, member, "hello")
    rooms.stop(room_id)
    assert ledger_of(visitor) == [("annotation", "0.62"), ("chat", "0.85")]
    assert ledger_of(annotator) + ledger_of(chatter) == ledger_of(visitor)
    with pytest.raises(EnrefError, match="reached its budget"):
        claim_task(annotator)
    assert obstacle(cast.reviewer, Work.RATING) is None  # Ratings are unpaid here.


def test_a_rate_that_changes_in_mid_task_is_for_the_next_one_with_no_budget_too(cast, paid_study):
    set_pay(paid_study, scenario_rate="0.40")
    worker = invited(cast)
    cast.chat(), cast.chat()
    task, room_id = claim_task(worker), queue.start_solo(worker)
    scenario = write_scenario(cast.author, SCENARIO)
    say(room_id, worker, "hello", role=0)

    set_pay(paid_study, chat_rate="5", annotation_rate="5", scenario_rate="5")

    finish(task, worker)
    rooms.stop(room_id)
    approve_scenario(scenario)
    annotate(worker)
    assert [amount for _, amount in ledger_of(worker)] == ["0.62", "0.85", "5.00"]
    assert ledger_of(cast.author) == [("scenario", "0.40")]


def test_a_visit_keeps_the_rate_of_a_kind_of_role(cast, paid_study):
    study = WizardStudy(cast)
    give_consent(study.wizard, 1)
    user = let_in(paid_study, "a")
    study.user_kind.rate = Decimal("0.10")
    study.user_kind.save()
    room_id, *_ = study.chat(user)
    say(room_id, user, "hello")
    rooms.stop(room_id)
    assert ledger_of(user) == [("chat", "1.50")]


def test_pay_that_changes_on_the_welcome_page_is_shown_again(paid_study):
    welcome = Client().get(prolific_link(paid_study, "a"))
    set_pay(paid_study, annotation_rate="0.10")
    again = form_in(welcome, "Begin").send()
    assert ("have just changed" in again.text, Visit.objects.count()) == (True, 0)
    form_in(again, "Begin").send()
    assert Visit.objects.get().rates["annotation"] == "0.10"


def test_invited_people_reserve_each_piece_until_it_is_paid_or_given_up(cast, paid_study):
    set_budget(paid_study, "1.10")
    set_pay(paid_study, scenario_rate="0.40")
    one, other = invited(cast), invited(cast)
    cast.chat(), cast.chat()
    task, scenario = claim_task(one), write_scenario(cast.author, SCENARIO)
    assert money(paid_study) == ("0.00", "1.02", "0.08")
    for refused in (claim_task, queue.join, queue.start_solo):
        with pytest.raises(EnrefError, match="reached its budget"):
            refused(other)
    assert "budget" in str(obstacle(other, Work.ANNOTATION))
    assert obstacle(one, Work.ANNOTATION) is None

    skip_task(task, one, "Too hard")
    retire_scenario(scenario)
    arrive(other)  # There is enough for the chat, and not for a wait as well.
    assert money(paid_study) == ("0.00", "0.85", "0.25")
    assert "£0.30" not in client_for(other).get(page_of(paid_study, "chat:queue")).text


def test_the_qualification_is_reserved_when_it_begins(cast, paid_study):
    set_admission(
        paid_study, budget=Decimal("0.50"), qualification_for=["annotation"], gold_chats=1
    )
    cast.annotated_chat(status=Status.GOLD)
    first, second = invited(cast), invited(cast)
    for member in (first, second):
        finish_tutorial(member)
    question = next_question(first)
    with pytest.raises(EnrefError, match="reached its budget"):
        next_question(second)
    set_pay(paid_study, qualification_rate="2")
    submit_answer(question, ANNOTATED)
    assert money(paid_study) == ("0.41", "0.00", "0.09")


def test_a_visit_cannot_end_with_a_task_that_the_budget_could_not_pay_as_well(cast, paid_study):
    paid_study.scenarios.update(chats_wanted=0)
    set_budget(paid_study, "1.50")
    cast.chat()
    member = recruit(paid_study, "a")
    task = claim_task(member)
    type(paid_study).objects.update(state="paused")

    assert "Finish or leave that first" in press_finish(member).text
    finish(task, member)
    press_finish(member)
    assert money(paid_study) == ("1.50", "0.00", "0.00")


def test_time_on_duty_is_reserved_ahead_and_ends_with_the_money(cast, pass_time):
    study = WizardStudy(cast)
    set_budget(cast.study, "20")
    room_id, user, wizard = study.chat()
    assert money(cast.study) == ("0.00", "7.70", "12.30")

    set_budget(cast.study, "9")
    minutes = 0
    while open_seat(wizard):
        for member in (user, wizard):
            say(room_id, member, "and then?")
        pass_time(minutes=3 if minutes < 30 else 1)
        minutes += 3 if minutes < 30 else 1
        enforce_chat_deadlines()
        assert not funds_of(cast.study).is_passed
        assert minutes <= 36

    assert minutes >= 33
    assert ledger_of(user) == [("chat", "1.50")]
    assert total(wizard.ledger.all()) >= minutes * Decimal("0.20")
    with pytest.raises(EnrefError, match="reached its budget"):
        study.go_on_duty()


def test_someone_who_waits_on_duty_goes_off_when_no_chat_could_be_paid(cast, pass_time):
    study = WizardStudy(cast)
    set_budget(cast.study, "4.30")
    study.go_on_duty()
    for _ in range(6):
        pass_time(minutes=1)
        assert queue.attend(study.wizard).status == "waiting"
    pass_time(minutes=1)
    assert "budget" in queue.attend(study.wizard).reason
    assert funds_of(cast.study).reserved == 0


def test_a_lapsed_claim_gives_up_its_pay_when_another_needs_it(cast, paid_study, pass_time):
    set_budget(paid_study, "2.50")
    gone, other = invited(cast), invited(cast)
    cast.chat(), cast.chat(), claim_task(gone)
    assert not let_in(paid_study, "early")

    pass_time(minutes=31)
    assert "Begin" in Client().get(prolific_link(paid_study, "late")).text
    assert task_in_hand(gone, [TaskKind.ANNOTATE])
    assert let_in(paid_study, "late")
    assert money(paid_study) == ("0.00", "2.30", "0.20")
    assert not task_in_hand(gone, [TaskKind.ANNOTATE])

    set_budget(paid_study, "3.00")
    claim_task(gone)
    assert "budget" in str(obstacle(other, Work.ANNOTATION))
    pass_time(minutes=31)
    assert obstacle(other, Work.ANNOTATION) is None
    annotate(other)
    assert money(paid_study) == ("0.62", "2.30", "0.08")


@pytest.mark.parametrize("later", ["10.00", "0.10"])
def test_a_lapsed_claim_otherwise_keeps_its_pay_for_a_day(cast, paid_study, pass_time, later):
    set_budget(paid_study, "10.00")
    cast.chat(), claim_task(invited(cast))
    set_budget(paid_study, later)
    for hours, reserved in ((23, "0.62"), (2, "0.00")):
        pass_time(hours=hours)
        budget.free_long_lapsed_work()
        assert money(paid_study)[1] == reserved


def test_joining_while_another_tab_finishes_earns_no_wait(paid_study, monkeypatch):
    set_budget(paid_study, "10.00")
    member, queue_of = let_in(paid_study, "a"), tickets.queue_of

    def finish_first(study):
        finish_own_visit(member, early=True, seen=None)
        return queue_of(study)

    with monkeypatch.context() as patch:
        patch.setattr(tickets, "queue_of", finish_first)
        queue.join(member)
    assert queue.attend(member).status == "out"
    assert money(paid_study) == ("0.00", "0.00", "10.00")


def test_no_race_takes_what_is_reserved_past_the_budget(transactional_db, cast):
    study = open_to_prolific(cast)
    on_duty = {"stays_on_duty": True, "paid_for": "hour", "rate": Decimal(4)}
    kind = add_kind(study, name="Wizard", **on_duty)
    roles = (Character("Ada", "female", kind=kind.key), Character("Omar", "male"))
    cast.scenario(ScenarioText("Omar asks the way.", roles))
    for _ in range(12):
        cast.chat()
    ways = [
        lambda member: let_in(study, f"w{member.pk}"),
        claim_task,
        queue.join,
        lambda member: queue.go_on_duty(member, kind),
    ]

    def ask(turn):
        with suppress(EnrefError):
            turn[0](Member.objects.get(pk=turn[1].pk))

    def race(amount, racing):
        set_budget(study, amount)
        at_once(ask, [(racing[n % len(racing)], invited(cast)) for n in range(8)])
        return funds_of(study).committed

    assert race("3.00", ways[:1]) == Decimal("2.60")
    assert race("3.50", ways[1:2]) == Decimal("3.22")
    assert Decimal("4.50") < race("7.00", ways) <= 7


def test_two_claims_of_different_tasks_cannot_share_the_last_money(
    transactional_db, cast, monkeypatch
):
    set_pay(cast.study, annotation_rate="0.62", rating_rate="0.62")
    set_budget(cast.study, "1.00")
    cast.chat(), cast.annotated_chat()
    cover = budget.cover

    def cover_and_commit_late(*arguments):
        cover(*arguments)
        time.sleep(0.3)

    def ask(turn):
        with suppress(EnrefError):
            return claim(*turn)

    monkeypatch.setattr(budget, "cover", cover_and_commit_late)
    at_once(ask, [(cast.worker, [TaskKind.ANNOTATE]), (cast.reviewer, [TaskKind.REVIEW])])
    assert money(cast.study) == ("0.00", "0.62", "0.38")


def test_a_claim_within_a_visit_and_its_workers_other_tab_cannot_share_its_reservation(
    transactional_db, cast, monkeypatch
):
    study = open_to_prolific(cast)
    set_pay(study, tasks_per_visit=1, chat_rate="1.00", annotation_rate="1.00", wait_rate=0)
    set_admission(study, budget=Decimal("1.50"))
    ChatSettings.objects.update_or_create(study=study, defaults={"mode": "both"})
    cast.chat()
    member, has_checked, check = let_in(study, "a"), threading.Event(), budget.is_within_ceiling

    def check_and_commit_late(*arguments):
        is_within = check(*arguments)
        has_checked.set()
        time.sleep(0.3)
        return is_within

    def ask(action):
        if action is queue.start_solo:
            assert has_checked.wait(PATIENCE_SECONDS)
        with suppress(EnrefError):
            action(Member.objects.get(pk=member.pk))

    monkeypatch.setattr(budget, "is_within_ceiling", check_and_commit_late)
    at_once(ask, [claim_task, queue.start_solo])
    assert task_in_hand(member, [TaskKind.ANNOTATE])
    assert not open_seat(member)
    assert not funds_of(study).is_passed


@pytest.mark.parametrize("seed", range(2))
def test_no_order_of_events_passes_the_budget(cast, paid_study, pass_time, seed):
    draw, study = random.Random(seed), paid_study
    set_budget(study, "11")
    for _ in range(8):
        cast.chat(), cast.scenario()
    people = [invited(cast), invited(cast)]

    def in_room(action):
        return lambda member: (seat := open_seat(member)) and action(seat.room_id, member)

    def wait(member):
        for _ in range(6):
            queue.attend(member)
            pass_time(seconds=55)
        queue.attend(member)

    def hand_in(member):
        return (task := task_in_hand(member, [TaskKind.ANNOTATE])) and finish(task, member)

    events = [
        lambda _: people.extend(filter(None, [let_in(study, f"w{len(people)}")])),
        lambda member: (queue.join(member), start(*people)),
        lambda member: (queue.join(member), wait(member)),
        lambda member: finish_own_visit(member, early=True, seen=None),
        lambda _: set_pay(study, **{f"{draw.choice(['chat', 'wait'])}_rate": draw.choice("012")}),
        lambda _: (enforce_chat_deadlines(), advance_subtotals()),
        in_room(lambda room_id, member: say(room_id, member, "hello", role=0)),
        in_room(lambda room_id, member: chatting.leave(room_id, member.pk)),
        in_room(lambda room_id, _: rooms.stop(room_id)),
        *(claim_task, hand_in, queue.start_solo),
    ]
    for _ in range(90):
        with suppress(EnrefError):
            draw.choice(events)(draw.choice(people))
        assert not funds_of(study).is_passed
    assert funds_of(study).spent > 2
    assert funds_of(study).committed > 8


@pytest.mark.parametrize(
    ("limits", "expected"),
    [({}, (15, 7, 6)), ({"budget": 100}, (16, 9, 8)), ({"budget": 100, "quota": 50}, (22, 9, 8))],
)
def test_entry_and_claim_make_few_queries(cast, paid_study, limits, expected):
    set_admission(paid_study, **limits)
    cast.chat(), cast.chat()
    visitor, worker = let_in(paid_study, "a"), invited(cast)
    arrival = Arrival("b", "s-b", "", False, "b")
    counts = (
        statements(lambda: enter(paid_study, arrival, Door(paid_study), proven=())),
        statements(lambda: claim(visitor, [TaskKind.ANNOTATE])),
        statements(lambda: claim(worker, [TaskKind.ANNOTATE])),
    )
    assert counts == expected


def test_adding_up_the_funds_does_not_test_every_pair_of_visits(paid_study):
    """PostgreSQL would, while it takes the tables for empty."""
    set_admission(paid_study, budget=100)
    for name in "abc":
        let_in(paid_study, name)
    with CaptureQueriesContext(connection) as queries:
        funds_of(paid_study)
    plan = plan_of(queries[-1]["sql"])
    assert "one_visit_at_a_time" in plan
    assert "Join" not in plan
    assert "Nested Loop" not in plan
