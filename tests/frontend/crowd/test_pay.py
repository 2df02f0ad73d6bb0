from decimal import Decimal

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from collector.services import queue
from collector.supply import supply_for
from corpus.models import Status
from enref.errors import EnrefError
from studies.crowd.admission import obstacle
from studies.crowd.pay_report import pay_summary
from studies.crowd.visits import end_abandoned_visits, finish_visit
from studies.membership.members import set_standing
from studies.membership.studies import set_state
from studies.models import Ending, Member, Study, Work
from studies.pay.earnings import bonus_list, debts, latest_visit, payees, spent
from studies.pay.ledger import advance_subtotals, record_work
from studies.pay.payouts import discard_payout, draw_up_payouts, mark_paid
from tests.support.cast import client_for
from tests.support.chatting import arrive
from tests.support.crowd import (
    code_for,
    ledger_of,
    page_of,
    press_finish,
    prolific_link,
    record_as,
    recruit,
    save_form,
    set_admission,
    set_pay,
    version_shown,
    work,
)
from tests.support.live import at_once
from tests.support.queries import query_count


def bonus_lists(study):
    return [bonus_list(payout) for payout in draw_up_payouts(study)]


def test_work_is_paid_once_at_the_rate_then_in_force(cast, paid_study):
    record_work(cast.worker, Work.CHAT, "room:1")
    set_pay(paid_study, chat_rate="1.10")
    record_work(cast.worker, Work.CHAT, "room:1")
    record_work(cast.worker, Work.CHAT, "room:2")
    record_work(cast.researcher, Work.CHAT, "room:2")
    assert ledger_of(cast.worker) == [("chat", "0.85"), ("chat", "1.10")]
    assert spent(paid_study) == Decimal("1.95")
    assert "£1.95" in client_for(cast.worker).get(page_of(paid_study, "finish")).text


@pytest.mark.parametrize(
    ("done", "ending", "bonus", "cost"),
    [
        (["chat", "chat"], Ending.COMPLETED, "0.20", "1.70"),
        (["annotation", "annotation"], Ending.COMPLETED, None, "1.50"),
        (["chat", "wait"], Ending.NO_PARTNER, None, "1.50"),
        (["wait", "chat"], Ending.LEFT_EARLY, "1.15", "1.15"),
        ([], Ending.LEFT_EARLY, None, "0.00"),
    ],
)
def test_the_ending_decides_the_code_and_the_bonus(paid_study, done, ending, bonus, cost):
    member = recruit(paid_study, "abc")
    work(member, *done)
    code = code_for(paid_study, ending)
    assert code not in member.client.get(page_of(paid_study, "finish")).text
    assert debts(paid_study) == []

    assert code in press_finish(member).text
    record_as(member, approved=ending != Ending.LEFT_EARLY)
    assert [str(debt.amount) for debt in debts(paid_study)] == ([bonus] if bonus else [])
    assert str(spent(paid_study)) == cost
    assert str(obstacle(member, Work.CHAT)) == "Your visit has ended."


def test_declining_and_being_paused_have_their_own_codes(paid_study):
    declines, paused = recruit(paid_study, "a", consents=False), recruit(paid_study, "b")
    work(paused, "chat")
    set_standing(paused, Member.Standing.PAUSED, "Careless")
    assert code_for(paid_study, Ending.DECLINED) in press_finish(declines).text
    assert code_for(paid_study, Ending.SCREENED_OUT) in press_finish(paused).text
    record_as(paused, approved=False)
    assert bonus_lists(paid_study) == ["b,0.85\n"]


def test_finish_is_pressed_twice(transactional_db, paid_study):
    member = recruit(paid_study, "abc")
    set_state(paid_study, Study.State.CLOSED)
    visits = at_once(lambda _: finish_visit(member, supply_for(member)), range(6))
    set_state(paid_study, Study.State.OPEN)
    code = code_for(paid_study, Ending.NO_WORK)
    assert {visit.code for visit in visits} == {code}
    assert code in press_finish(member).text
    assert ledger_of(member) == [("wait", "0.30"), ("top_up", "1.20")]


def test_work_that_returns_does_not_turn_a_paid_way_out_into_an_unpaid_one(paid_study):
    member, path = recruit(paid_study, "abc"), page_of(paid_study, "finish")
    set_admission(paid_study, quota=0)
    assert "Finish and get my code" in member.client.get(path).text
    set_admission(paid_study, quota=5)
    assert 'data-message="info">New work has just' in member.client.post(path, follow=True).text
    assert latest_visit(member).ended_at is None


def test_finishing_on_terms_that_have_changed_since_the_page_is_refused(paid_study):
    member, path = recruit(paid_study, "abc"), page_of(paid_study, "finish")
    work(member, "wait")
    page = member.client.get(path)
    assert "you get <strong>£1.50" in page.text
    work(member, "chat")
    assert member.client.post(path, {"early": "", "seen": version_shown(page)}).status_code == 409
    assert latest_visit(member).ended_at is None


def test_a_pause_during_a_wait_is_the_work_running_out_and_pays_one_wait(paid_study):
    member = recruit(paid_study, "abc")
    arrive(member)
    set_state(member.study, Study.State.PAUSED)
    queue.attend(member)
    assert code_for(paid_study, Ending.NO_WORK) in press_finish(member).text
    assert ledger_of(member) == [("wait", "0.30"), ("top_up", "1.20")]


def test_a_visit_keeps_the_terms_on_which_it_began(paid_study):
    member = recruit(paid_study, "abc")
    set_pay(paid_study, base_reward="9.00", tasks_per_visit=5)
    work(member, "chat", "chat")
    assert "Finish to get your code" in str(obstacle(member, Work.ANNOTATION))
    press_finish(member)
    assert bonus_lists(paid_study) == ["abc,0.20\n"]


def test_a_worker_who_never_finishes_is_still_paid(paid_study, pass_time):
    work(recruit(paid_study, "abc"), "chat")
    end_abandoned_visits()
    assert debts(paid_study) == []
    pass_time(hours=25)
    end_abandoned_visits()
    assert bonus_lists(paid_study) == ["abc,0.85\n"]


def test_nothing_is_on_two_lists(cast, paid_study):
    member = recruit(paid_study, "abc")
    work(member, "chat", "chat")
    press_finish(member)
    [discarded] = draw_up_payouts(paid_study)
    with pytest.raises(EnrefError, match="already on a list"):
        draw_up_payouts(paid_study)
    discard_payout(discarded)
    [first] = draw_up_payouts(paid_study)
    mark_paid(first)
    with pytest.raises(EnrefError, match="has been paid"):
        discard_payout(first)

    work(member, "annotation")  # It was in hand when they finished.
    member.client.get(prolific_link(paid_study, "abc", "sub2"))
    work(member, "qualification", "chat", "annotation")
    press_finish(member)
    assert (bonus_list(first), bonus_lists(paid_study)) == ("abc,0.20\n", ["abc,1.00\n"])
    name = client_for(cast.researcher).get(page_of(paid_study, "payout_file", first.pk))
    assert "ALREADY-PAID" in name["Content-Disposition"]


def test_two_researchers_at_once_make_one_list(transactional_db, cast, paid_study):
    work(cast.worker, "chat")

    def draw_up(_):
        try:
            return len(draw_up_payouts(paid_study))
        except EnrefError:
            return 0

    assert sorted(at_once(draw_up, range(4))) == [0, 0, 0, 1]


def test_each_platform_study_and_the_invited_have_their_own_list(cast, paid_study):
    for participant, platform_study in (("a", "pilot"), ("b", "main"), ("c", "main")):
        member = recruit(paid_study, participant, platform_study=platform_study)
        work(member, "chat")
        press_finish(member)
        record_as(member, approved=False)
    set_pay(paid_study, chat_rate="0.10")
    work(cast.worker, *["chat"] * 33)
    invited, main, pilot = draw_up_payouts(paid_study)
    assert payees(invited) == [(cast.worker.user.username, Decimal("3.30"))]
    assert (bonus_list(main), bonus_list(pilot)) == ("b,0.85\nc,0.85\n", "a,0.85\n")


def test_the_cap_holds_over_visits(paid_study):
    set_admission(paid_study, cap=3)
    member = recruit(paid_study, "abc")
    work(member, "chat", "annotation")
    press_finish(member)
    member.client.get(prolific_link(paid_study, "abc", "sub2"))
    work(member, "chat")
    assert "as many tasks as one person may" in str(obstacle(member, Work.ANNOTATION))
    assert code_for(paid_study, Ending.COMPLETED) in press_finish(member).text
    assert "No place" in member.client.get(prolific_link(paid_study, "abc", "sub3")).text


def test_subtotals_never_change_what_was_spent(cast, paid_study, pass_time):
    for number in range(1, 5):
        work(cast.worker, "chat")
        pass_time(minutes=3)
        advance_subtotals()
        assert spent(paid_study) == Decimal("0.85") * number


def test_the_gate_makes_one_query_where_a_study_sets_no_rules(cast):
    with CaptureQueriesContext(connection) as queries:
        assert obstacle(cast.worker, Work.ANNOTATION) is None
    assert len(queries) == 1


def test_the_pay_page_gives_time_hourly_pay_and_cost(cast, paid_study):
    fast, slow = recruit(paid_study, "a"), recruit(paid_study, "b")
    work(fast, "chat", seconds=300)
    work(slow, "chat", seconds=900)
    work(fast, "annotation", seconds=120)
    for _ in range(2):
        cast.annotated_chat(status=Status.ACCEPTED)
    page = client_for(cast.researcher).get(page_of(paid_study, "pay"))
    rows = [(row.label, row.median_seconds, str(row.hourly)) for row in page.context["rows"]]
    assert rows == [("Chat", 600, "5.10"), ("Annotation", 120, "18.60")]
    assert page.context["per_accepted"] == Decimal("1.16")
    assert "1 of 2 people earned less than the minimum of £6.00" in page.text
    assert page.text.count(">Low<") == 1
    rates = {"annotation": ("0.62", "0.62"), "chat": ("0.85", "0.85")}
    assert pay_summary(paid_study) == ("GBP", rates, 2, "8.00")


def test_time_between_tasks_counts_toward_the_warning(cast, paid_study, pass_time):
    member = recruit(paid_study, "abc")
    work(member, "chat", "chat", seconds=60)
    home = member.client.get(page_of(paid_study, "studies:home"))
    assert [offer.title for offer in home.context["offers"]] == ["Get your completion code"]
    pass_time(hours=2)
    press_finish(member)
    page = client_for(cast.researcher).get(page_of(paid_study, "pay"))
    assert "a visit pays £0.85 an hour" in page.text


def test_the_currency_is_fixed_once_money_is_earned(cast, paid_study):
    work(cast.worker, "chat")
    client, path = client_for(cast.researcher), page_of(paid_study, "studies:settings", "pay")
    assert "already earned money" in save_form(client, path, currency="USD").text
    assert set(save_form(client, path, chat_rate="-1").context["form"].errors) == {"chat_rate"}


def test_the_pay_page_makes_no_more_queries_for_more_workers(cast, paid_study):
    client, counts = client_for(cast.researcher), []
    for participant in "abc":
        member = recruit(paid_study, participant)
        work(member, "chat", "chat", seconds=60)
        press_finish(member)
        draw_up_payouts(paid_study)
        counts.append(query_count(client, page_of(paid_study, "pay")))
    assert len(set(counts)) == 1
    assert client.get(page_of(paid_study, "ledger_file")).text.count(",60,0.85") == 6
