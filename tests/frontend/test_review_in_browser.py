from playwright.sync_api import expect

from annotation.notes import Comment
from annotation.selectors import current_revision
from annotation.services.claims import claim_task
from corpus.models import Status
from enref.checks import Finding
from enref.conversation import Turn
from review.selectors import comments_for
from studies.models import Role
from tests.support.annotating import annotate, edited, set_annotation_options
from tests.support.cast import ANNOTATED
from tests.support.live import serious_accessibility_findings
from tests.support.reviewing import status_of

MARKUP = "<img src=x onerror=alert(1)> 1 p"


def begin(visit, reviewer, offer):
    page = visit(reviewer, "/s/trip/")
    page.get_by_role("button", name=offer).click()
    expect(page.locator(".transcript")).to_be_attached()
    return page


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)


def finish_with(page, key):
    press(page, key)
    expect(page.get_by_text("No more of these")).to_be_visible()


def test_a_chat_is_sent_back_and_verified_by_keyboard(visit, cast):
    chat = cast.annotated_chat(edited(ANNOTATED, 0, 2, entity="ines"))
    page = begin(visit, cast.reviewer, "Review chats")
    press(page, "4", "f", "Enter")
    expect(page.get_by_role("alert")).to_contain_text("Add a comment")
    press(page, "ArrowRight", "n")
    page.keyboard.type(MARKUP)
    press(page, "Enter", "ArrowDown", "t")
    page.keyboard.type("Check this turn")
    page.reload()
    expect(page.get_by_role("textbox", name="Comment").first).to_have_value(MARKUP)
    assert serious_accessibility_findings(page) == []
    finish_with(page, "Enter")
    assert (status_of(chat), chat.rating) == (Status.RETURNED, 4)
    asked = comments_for(claim_task(cast.worker))
    assert asked == [Comment(MARKUP, 0, 0, 3), Comment("Check this turn", 1)]

    annotate(cast.worker)
    page = begin(visit, cast.reviewer, "Review chats")
    expect(page.locator("[data-kind=Asked]").first).to_contain_text(MARKUP)
    expect(page.locator("[data-kind=Changed]")).to_contain_text("Ines (person, female) → “Mom”")
    press(page, "p")
    finish_with(page, "Enter")
    assert status_of(chat) == Status.ACCEPTED


def test_a_reviewer_fixes_a_small_error_and_keeps_their_rating(visit, cast):
    chat = cast.annotated_chat()
    page = begin(visit, cast.reviewer, "Review chats")
    press(page, "5", "e")
    page.wait_for_url("**/fix/")
    page.locator(".word", has_text="Lisbon").click()
    press(page, "Delete")
    page.get_by_role("button", name="Submit").click()
    expect(page.get_by_text("Your fix is saved")).to_be_visible()
    expect(page.get_by_role("radio", name="Natural.")).to_be_checked()
    press(page, "p")
    finish_with(page, "Enter")
    revision = current_revision(chat)
    assert (revision.author, revision.document.reference_count) == (cast.reviewer, 5)


def test_each_difference_is_settled_with_one_key(visit, cast):
    set_annotation_options(cast.study, double_percent=100)
    chat = cast.chat()
    annotate(cast.worker, edited(ANNOTATED, 0, 1, members=("omar",)))
    annotate(cast.person(Role.WORKER), edited(ANNOTATED, 1, 2))
    page = begin(visit, cast.reviewer, "Settle differences")
    expect(page.locator("mark")).to_have_text(["we", "Lisbon"])
    assert serious_accessibility_findings(page) == []
    press(page, "2", "2", "ArrowUp", "1")
    finish_with(page, "Enter")
    assert current_revision(chat).document.turns == ANNOTATED.turns


def test_a_flagged_chat_shows_its_reason_and_goes_with_one_key(visit, cast):
    chat = cast.chat(flags=[Finding("repeated-turn", "warning", "", "A turn is said twice.", 1)])
    page = begin(visit, cast.reviewer, "flagged chats")
    expect(page.locator("[data-message='1'] .remark")).to_contain_text("A turn is said twice.")
    assert serious_accessibility_findings(page) == []
    finish_with(page, "r")
    assert status_of(chat) == Status.REMOVED


def test_a_remark_quotes_its_words_as_they_were_typed(visit, cast):
    turns = (Turn(ANNOTATED.turns[0].speaker, "Is Grace's daughter here?"),)
    flag = Finding("personal-data", "warning", "", "A real name?", 0, 3, 19)
    cast.chat(ANNOTATED.replace(turns=turns), flags=[flag])
    page = begin(visit, cast.reviewer, "flagged chats")
    expect(page.locator(".remark q")).to_have_text("Grace's daughter")
