"""An edit changes what was asked, and says so if it changes more."""

import json

import pytest
from django.urls import reverse
from playwright.sync_api import expect

from annotation.models import Draft
from corpus.models import Chat, Status, TaskKind
from corpus.services.status import move
from corpus.services.tasks import claim
from enref.formats import from_json
from tests.support.editing import (
    chat_of,
    drag,
    expect_status,
    press,
    shown_marks,
    submit,
    task_path,
    word,
)
from tests.support.live import serious_accessibility_findings
from tests.support.releases import export, files_of


@pytest.fixture
def editor_on(cast, visit):
    def open_editor(*texts):
        cast.chat(chat_of(*texts))
        return visit(cast.worker, task_path(cast.worker))

    return open_editor


def stored_marks(page):
    expect_status(page, "Saved")
    return Draft.objects.get().document.marks


def test_a_member_who_is_marked_once_is_listed_once_and_outlasts_a_new_mark(editor_on):
    page = editor_on("Kim and Ana said they will")
    for text in ("Kim", "Ana", "they", "Kim"):
        word(page, text).click()
    press(page, "f 1")
    expect(page.locator(".choice", has_text="Kim")).to_have_text(["Kim female1"])

    press(page, "Delete")
    expect(page.locator(".effects")).to_contain_text("“they”: Kim is no longer in the group.")
    assert serious_accessibility_findings(page) == []
    word(page, "Kim").click()

    assert set(stored_marks(page)[-1].members) == {"kim", "ana"}


def test_names_of_several_tokens_are_people_and_a_new_type_is_announced(editor_on):
    page = editor_on("Dr. O'Neil left", "O'Hara is in New York", "王老师")
    for first, last in (("Dr", "Neil"), ("王", "师"), ("New", "York")):
        drag(page, word(page, first), word(page, last))
    drag(page, word(page, "O", 1), word(page, "Hara"))
    assert [mark.type for mark in stored_marks(page)] == ["person", "person", "location", "person"]

    word(page, "York").click()
    press(page, "m")
    expect(page.locator(".effects")).to_contain_text("“New York”: Changed from place to person.")
    page.locator(".effects").get_by_role("button", name="Undo").click()
    assert stored_marks(page)[2].type == "location"


def test_on_a_phone_the_bar_is_clear_of_the_sheet_and_warnings_name_their_turns(editor_on):
    page = editor_on("Kim said he left", "I saw him go")
    page.set_viewport_size({"width": 390, "height": 800})
    word(page, "he").click()
    press(page, "n")
    word(page, "him").click()
    press(page, "f")
    expect(page.locator(".effects")).to_contain_text("now “female”")
    # In one look, since a warning may arrive and make the sheet taller.
    boxes = "(parts) => parts.map((part) => part.getBoundingClientRect().toJSON())"
    bar, sheet = page.locator(".effects, .inspector").evaluate_all(boxes)
    assert bar["bottom"] <= sheet["top"]

    page.get_by_role("button", name="Submit", exact=True).click()

    expect(page.get_by_role("dialog")).to_contain_text("Message 1 “he”")
    expect(page.get_by_role("dialog")).to_contain_text("Message 2 “him”")


def test_stray_clicks_get_a_warning_and_the_top_of_a_short_word_selects_it(editor_on):
    page = editor_on("I know Kim hates it?", "Go and ask Sara")
    for text in ("I", "hates", "?", "Sara"):
        word(page, text).click()
    drag(page, word(page, "ask"), word(page, "Sara"))
    expect(page.locator(".word.is-warning")).to_have_text(["hates", "?", "ask", "Sara"])

    word(page, "I").hover()
    word(page, "I").click(
        position={"x": word(page, "I").bounding_box()["width"] / 2, "y": 1}, force=True
    )

    expect(page.locator(".inspected q")).to_have_text("I")
    assert shown_marks(page)[0] == "I=omar"


def test_a_typed_name_lasts_and_a_taken_one_offers_a_merge(editor_on, cast, visit):
    page = editor_on("Kim met Mom and Mother")

    def rename(text, name):
        word(page, text).click()
        press(page, "r")
        page.keyboard.type(f"{name}\n")

    word(page, "Mom").click()
    rename("Kim", "Dr. O'Neil")
    rename("Mother", "mom")
    page.get_by_role("button", name="Yes, merge them").click()
    expect(word(page, "Mother").locator(".tag")).to_have_attribute("data-entity", "mom")
    expect_status(page, "Saved")
    page.reload()
    expect(page.locator(".entity .name")).to_have_text(["Ines", "Omar", "Dr. O'Neil", "Mom"])
    submit(page)

    review = claim(cast.reviewer, [TaskKind.REVIEW])
    page = visit(cast.reviewer, reverse("review:task", args=[cast.study.slug, review.pk]))
    expect(word(page, "Kim").locator(".tag")).to_have_attribute("title", "Dr. O'Neil (person)")
    move(Chat.objects.get(), Status.ACCEPTED, "Reviewed")
    files = files_of(export(cast.study))
    [released] = (text for name, text in files.items() if name.endswith(".jsonl") and text)
    references = from_json(json.loads(released)).references()
    assert [r.entity for _, r in references] == ["Dr. O'Neil", "mom", "mom"]


def test_a_second_group_of_the_same_people_is_pointed_out_and_holds_up_no_submit(editor_on):
    page = editor_on("we came and we left")
    page.locator(".word", has_text="we").first.click()
    page.locator(".word", has_text="we").last.click()
    press(page, "n")

    expect(page.locator(".checklist")).to_contain_text("“we” has the same members as “we”")
    submit(page)
