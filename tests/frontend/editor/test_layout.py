"""The editor shows little at first, and what it shows fits a laptop and a phone in any language."""

from itertools import pairwise

import pytest
from playwright.sync_api import expect

from studies.models import Study
from tests.support.editing import centre, chat_of, press, shown_marks, task_path, word
from tests.support.live import button, serious_accessibility_findings

LAPTOP = {"viewport": {"width": 1366, "height": 650}}
PHONE = {"viewport": {"width": 360, "height": 720}, "has_touch": True, "is_mobile": True}
NAMES = "Ana Ben Cy Dee Eve Flo Gus Hal Ida Jo Kim Lee Max Ned".split()
#: Once the next frame has placed them.
LABELS = """async () => {
  await new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
  return [...document.querySelectorAll(".tag")].map((tag) => {
    const { left, right } = tag.getBoundingClientRect();
    return { text: tag.dataset.label, left, right, isWhole: tag.scrollWidth <= tag.clientWidth };
  });
}"""


@pytest.fixture
def editor_on(cast, visit):
    def open_editor(*texts, language="en", **options):
        Study.objects.update(language=language)
        cast.chat(chat_of(*texts))
        return visit(cast.worker, task_path(cast.worker), **options)

    return open_editor


def test_the_panel_asks_one_question_and_keeps_the_rest_one_step_away(editor_on):
    page = editor_on("Peter said I must go to New York, with us", **LAPTOP)
    groups = page.locator(".inspector").get_by_role("group")

    word(page, "I").click()
    expect(groups).to_have_accessible_name("Who or where is this?")
    word(page, "Peter").click()
    expect(groups).to_have_count(2)
    button(page, "male").click()
    word(page, "York").click()
    button(page, "More").click()
    button(page, "Add “New”").click()
    word(page, "us").click()

    expect(page.get_by_role("group", name="How many")).to_be_visible()
    assert serious_accessibility_findings(page) == []
    assert shown_marks(page)[2] == "New York=york"
    labels = page.evaluate(LABELS)
    assert [label["text"] for label in labels] == ["Peter", "Omar", "york", "Omar + Ines"]
    assert all(label["isWhole"] for label in labels)
    york, comma = (word(page, text).bounding_box() for text in ("York", ","))
    assert abs(york["x"] + york["width"] - comma["x"]) <= 1


def test_someone_new_is_offered_once_whether_or_not_the_list_has_room(editor_on):
    page = editor_on("she and her", " ".join([*NAMES[:7], "herself"]), **LAPTOP)
    new_person = page.locator(".inspector").get_by_role("button", name="New person")

    word(page, "she").click(), word(page, "her").click()
    expect(new_person).to_have_class("choice")
    for name in (*NAMES[:7], "herself"):
        word(page, name).click()
    expect(new_person).to_have_class("tool")
    new_person.click()

    assert shown_marks(page)[-1] == "herself=herself"


def test_a_new_name_reaches_the_labels_of_marks_that_did_not_change(editor_on):
    page = editor_on("he and we", "Peter", **LAPTOP)
    word(page, "he").click(), press(page, "n")
    word(page, "we").click()
    page.locator(".member-toggle[aria-pressed=false]").click()

    word(page, "Peter").click()
    press(page, "l")
    page.get_by_role("dialog").locator(".choice[value=he]").click()
    expect(page.locator(".entities")).to_contain_text("Omar + Ines + Peter")

    labels = [label["text"] for label in page.evaluate(LABELS)]
    assert labels == ["Peter", "Omar + Ines + Peter", "Peter"]


def test_what_is_left_to_check_stays_in_view_beside_many_names(editor_on):
    page = editor_on(" ".join(NAMES), "I knew", **LAPTOP)

    for name in NAMES:
        word(page, name).click()

    expect(page.get_by_role("button", name="1 word may need a mark")).to_be_in_viewport(ratio=1)


def test_a_phones_sheet_shows_what_it_asks_and_starts_each_word_at_its_top(editor_on):
    page = editor_on("Kim: we I us", "I see", **PHONE)
    expect(page.locator(".inspector")).to_contain_text("Tap a word")

    word(page, "Kim").tap()
    expect(button(page, "female")).to_be_in_viewport(ratio=1)
    word(page, "we").tap()
    expect(page.locator(".members").get_by_role("button", name="Kim")).to_be_in_viewport(ratio=1)
    expect(page.locator(".choice:visible", has_text="Omar + Kim")).to_have_count(0)
    button(page, "More").tap()
    expect(page.locator(".inspected")).not_to_be_in_viewport()
    word(page, "I").tap(), word(page, "us").tap()

    expect(page.locator(".inspected")).to_be_in_viewport(ratio=1)
    assert page.locator(".inspector").bounding_box()["y"] > 400
    labels = page.evaluate(LABELS)
    assert all(one["right"] <= other["left"] for one, other in pairwise(labels))
    page.get_by_role("button", name="1 to check").tap()
    expect(page.locator(".inspected")).to_contain_text("INot marked")
    page.locator(".toolbar summary").tap()
    button(page, "Skip").tap()
    expect(page.get_by_role("dialog")).to_contain_text("Skip this chat")


@pytest.mark.parametrize("language", ["de", "es", "ar"])
def test_the_toolbar_fits_a_phone(editor_on, language):
    page = editor_on("ich yo أنا", language=language, **PHONE)

    word(page, "yo").tap()

    expect(page.locator(".submit")).to_be_in_viewport(ratio=1)
    assert page.evaluate("document.documentElement.scrollWidth") == 360


def test_arabic_runs_right_to_left_and_its_keyboard_has_the_same_shortcuts(editor_on):
    page = editor_on("قالت ليلى إن سامي وصل", language="ar", **LAPTOP)
    keyboard = page.context.new_cdp_session(page)
    expect(button(page, "تسليم")).to_be_visible()

    press(page, "ArrowLeft ArrowLeft")
    keyboard.send("Input.dispatchKeyEvent", {"type": "keyDown", "key": "ب", "code": "KeyF"})

    expect(page.locator(".inspected q")).to_have_text("ليلى")
    expect(button(page, "مؤنث")).to_have_attribute("aria-pressed", "true")
    assert centre(page.locator(".inspector"))[0] < centre(page.locator(".side"))[0]
    assert serious_accessibility_findings(page) == []
