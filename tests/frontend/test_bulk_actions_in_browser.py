"""An action on many chats lands on those that the page listed, and says what came of it."""

import pytest
from playwright.sync_api import expect

from corpus.models import Status
from enref.conversation import Turn
from insight.services import bulk
from mlassist.services.auditing import request_disagreements
from review.services.overruling import overrule
from tests.support.annotating import edited
from tests.support.cast import ANNOTATED
from tests.support.live import run_queued_jobs, serious_accessibility_findings
from tests.support.reviewing import status_of

CHATS = "/s/trip/chats/"
WRONG_SPEAKER = edited(ANNOTATED, 1, 0, entity="omar")
MIXED_UP = "Send back for ““I” or “you” mixed up”"
DOUBTED = "Send back for “Model disagrees”"


def accepted(cast, conversation=WRONG_SPEAKER):
    return cast.annotated_chat(conversation, status=Status.ACCEPTED)


def confirm(page, button):
    """Press a button that asks first, and return its question."""
    asked = []
    page.once("dialog", lambda dialog: (asked.append(dialog.message), dialog.accept()))
    with page.expect_navigation():
        page.get_by_role("button", name=button).click()
    return asked[0]


def choose_removal(page):
    if not page.get_by_label("Decision").is_visible():  # A tick opens it too.
        page.get_by_text("Decide on many").click()
    page.get_by_label("Decision").select_option("removed")
    page.get_by_label("Reason").fill("Pilot")


def tick_the_check(page):
    page.get_by_label("Choose “I” or “you” mixed up").check()


@pytest.mark.parametrize(
    ("path", "prepare", "button", "status", "title"),
    [
        ("chats/?stage=accepted", choose_removal, "Apply to all 2", Status.REMOVED, "Remove"),
        ("chats/audit/", tick_the_check, "Send the ticked findings", Status.RETURNED, MIXED_UP),
        ("chats/audit/checks/pronoun-speaker/", None, "Send all 2", Status.RETURNED, MIXED_UP),
        ("chats/audit/model/", None, "Send all 2", Status.RETURNED, DOUBTED),
        (
            "quality/workers/{worker}/",
            None,
            "Review them all again",
            Status.REVIEWING,
            "Review again",
        ),
    ],
)
def test_all_means_the_chats_that_were_listed(visit, cast, path, prepare, button, status, title):
    def let_everything_be_read():
        request_disagreements(cast.researcher)
        run_queued_jobs()
        page.request.get(f"{CHATS}audit/")

    listed, overtaken = accepted(cast), accepted(cast)
    page = visit(cast.researcher, "/s/trip/")
    let_everything_be_read()
    page.goto(f"/s/trip/{path.format(worker=cast.worker.pk)}")
    newcomer = accepted(cast)
    let_everything_be_read()
    overrule(cast.researcher, overtaken, Status.GOLD, "A good test.")

    if prepare:
        prepare(page)
    question = confirm(page, button)

    assert " 2 " in question or prepare is tick_the_check
    expect(page.locator("[data-message]")).to_have_text(
        f"{title}: 1 chat was moved. 1 was passed over: “This chat moved after the list was shown.”"
    )
    assert [status_of(c) for c in (listed, overtaken, newcomer)] == [status, "gold", "accepted"]


def test_a_ticked_chat_that_has_moved_is_passed_over(visit, cast):
    chat = cast.annotated_chat()
    page = visit(cast.researcher, CHATS)
    overrule(cast.researcher, chat, Status.ACCEPTED, "Good.")

    page.get_by_label(f"Choose {chat.public_id}").check()
    choose_removal(page)
    page.get_by_role("button", name="Apply to the ticked").click()

    expect(page.get_by_text("0 chats were moved. 1 was passed over")).to_be_visible()
    assert status_of(chat) == Status.ACCEPTED


def test_a_background_action_can_be_stopped_and_its_result_stays_until_dismissed(visit, cast):
    for _ in range(bulk.DECIDED_AT_ONCE + 1):
        cast.chat()
    page = visit(cast.researcher, CHATS)
    choose_removal(page)
    confirm(page, "Apply to all 101")
    page.get_by_role("button", name="Stop").press("Enter")
    expect(page.get_by_text("It was stopped.")).to_contain_text("101 were not reached.")
    assert serious_accessibility_findings(page) == []
    page.get_by_role("button", name="Dismiss").press("Enter")
    expect(page.get_by_text("It was stopped.")).to_have_count(0)

    choose_removal(page)
    confirm(page, "Apply to all 101")
    expect(page.get_by_text("Waiting for the background worker")).to_be_visible()
    run_queued_jobs()

    expect(page.get_by_text("101 chats were moved.")).to_be_visible()


def test_each_finding_offers_the_action_that_mends_it(visit, cast):
    original, copy = accepted(cast, ANNOTATED), accepted(cast, ANNOTATED)
    private = accepted(
        cast, ANNOTATED.replace(turns=(Turn("omar", "Write to om@example.org now"),))
    )
    page = visit(cast.researcher, f"{CHATS}audit/")
    expect(page.get_by_role("checkbox")).to_have_count(0)
    assert serious_accessibility_findings(page) == []

    page.get_by_role("link", name="Choose chats to remove").click()
    confirm(page, "Remove all 1")
    assert [status_of(original), status_of(copy)] == [Status.ACCEPTED, Status.REMOVED]

    page.get_by_role("link", name="Redact the words").click()
    expect(page.get_by_role("button", name="Send")).to_have_count(0)
    page.get_by_role("link", name=f"Redact {private.public_id}").click()
    page.wait_for_url(f"**/{private.pk}/**")
    assert "redact" in page.url
