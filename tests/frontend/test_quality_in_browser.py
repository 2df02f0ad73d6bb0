"""A researcher's decisions on chats, workers and rules, and who is told of them."""

from playwright.sync_api import expect

from corpus.models import Status
from review.models import ReviewSettings
from review.rules import Rule
from review.services.standing import decide_standing
from studies.models import Member, Role
from tests.support.annotating import annotate, edited, set_annotation_options
from tests.support.cast import ANNOTATED
from tests.support.reviewing import change_rules, review, status_of

MISTAKEN = edited(ANNOTATED, 0, 2, entity="ines")


def decide(page, decision, reason="My reason"):
    page.get_by_label(decision, exact=True).check()
    page.get_by_label("Reason").fill(reason)
    page.get_by_role("button", name="Decide").press("Enter")


def a_gold_chat_is_next(cast):
    set_annotation_options(cast.study, gold_percent=100)
    cast.annotated_chat(by=cast.person(Role.WORKER), status=Status.GOLD)
    cast.chat()


def test_overruling_from_a_chats_page_returns_to_that_chat(visit, cast):
    cast.annotated_chat(status=Status.ESCALATED)
    chat = cast.annotated_chat(status=Status.ACCEPTED)
    page = visit(cast.researcher, f"/s/trip/chats/{chat.pk}/")

    page.get_by_role("link", name="Change its stage").click()
    decide(page, "Remove")

    expect(page.get_by_text("is now at “Removed”")).to_be_visible()
    assert page.url.endswith(f"/chats/{chat.pk}/")


def test_an_overruling_waits_for_a_second_look_at_a_chat_that_has_changed(visit, cast):
    chat = cast.annotated_chat()
    page = visit(cast.researcher, f"/s/trip/quality/decide/{chat.pk}/")
    review(cast.reviewer, 4, passed=False)

    decide(page, "Accept")

    expect(page.get_by_role("alert")).to_contain_text("after you opened it")
    expect(page.get_by_label("Reason")).to_have_value("My reason")
    expect(page.locator("[data-kind=Asked]")).to_contain_text("This is the mother.")
    assert status_of(chat) == Status.RETURNED
    decide(page, "Accept")
    expect(page.get_by_text("is now at “Accepted”")).to_be_visible()


def test_trust_does_not_lift_a_pause_that_the_researcher_has_not_seen(visit, cast):
    page = visit(cast.researcher, f"/s/trip/quality/workers/{cast.worker.pk}/")
    decide_standing(cast.researcher, cast.worker, Member.Standing.PAUSED, "Pasted text.")

    page.get_by_label("Reason").fill("A colleague")
    page.get_by_role("button", name="Trust").click()

    expect(page.get_by_role("alert")).to_contain_text("changed after you opened")
    expect(page.get_by_label("Reason")).to_have_value("A colleague")
    expect(page.get_by_role("button", name="Resume")).to_be_visible()


def test_saving_the_rules_does_not_undo_a_change_made_meanwhile(visit, cast):
    page = visit(cast.researcher, "/s/trip/quality/rules/")
    theirs = Rule("gold", 6, pause=60, trust=90)
    change_rules(cast.study, [theirs])

    page.get_by_label("Flags: pause").fill("40")
    page.get_by_role("button", name="Save and apply").press("Enter")
    expect(page.get_by_role("alert").first).to_contain_text("Someone changed this")
    page.get_by_role("button", name="Save and apply").press("Enter")

    expect(page.get_by_text("The rules have been saved")).to_be_visible()
    assert {theirs, Rule("flags", 5, pause=40)} <= set(ReviewSettings.of(cast.study).rules)


def test_a_record_links_to_each_hidden_test_beside_the_gold(visit, cast):
    a_gold_chat_is_next(cast)
    annotate(cast.person(Role.WORKER), edited(ANNOTATED, 1, 2))
    annotate(cast.worker, MISTAKEN)
    page = visit(cast.researcher, f"/s/trip/quality/workers/{cast.worker.pk}/")

    page.get_by_role("link", name="against the gold").click()

    expect(page.get_by_text("what differs from the gold answer")).to_be_visible()
    expect(page.locator(".remark q")).to_have_text(["her"])


def test_a_worker_and_the_researcher_are_both_told_of_a_pause(visit, cast):
    change_rules(cast.study, [Rule("gold", 1, pause=90)])
    a_gold_chat_is_next(cast)
    annotate(cast.worker, MISTAKEN)

    home = visit(cast.worker, "/s/trip/")
    notice = home.locator(".offer", has_text="Your work is paused")
    expect(notice).to_contain_text("Gold score: 83.3% over 1 gold task")
    expect(notice).to_contain_text("The researchers have been told")

    page = visit(cast.researcher, "/s/trip/")
    page.get_by_role("link", name="Decide on paused workers").click()
    page.get_by_label("Reason").fill("Too many slips.")
    with page.expect_navigation():
        page.get_by_role("button", name="Keep paused").click()
    page.goto("/s/trip/")
    expect(page.get_by_text("Decide on paused workers")).to_have_count(0)
    home.reload()
    expect(notice).to_contain_text("Too many slips.")
