"""A worker's whole path in Firefox and in WebKit."""

import pytest
from playwright.sync_api import expect
from selenium.webdriver import Keys

from studies.models import Ending
from tests.support.chatting import configure_chat, send_in_browser, shown_messages
from tests.support.crowd import code_for, page_of, prolific_link, recruit
from tests.support.editing import chat_of
from tests.support.live import button
from tests.support.other_browsers import firefox, webkit

TYPED = "did you pack Zoë's big suitcase"


def mark(window, *words):
    for word in words:
        window.click(word, ".word")


def chat(window, partner):
    window.click("Chat with a partner")
    button(partner, "Start: Chat with a partner").click()
    button(partner, "I'm ready").click()
    window.click("I'm ready")
    window.find("#box").send_keys(TYPED, Keys.ENTER)
    expect(shown_messages(partner)).to_have_text([TYPED])
    send_in_browser(partner, "yes I packed it last night")
    window.find("#messages", "last night")
    briefing = window.find("#briefing")
    assert briefing.get_property("scrollWidth") == briefing.get_property("clientWidth")
    button(partner, "Finish").click()
    window.click("Finish")
    window.find("h1", "Chat finished")
    window.click("Continue")


def do_the_tutorial(window):
    def go_on():
        window.click("Next", ".lesson button")

    window.click("Learn the editor")
    mark(window, "you", "I"), go_on()
    mark(window, "Nadia"), window.press("f"), mark(window, "She"), go_on()
    mark(window, "my", "sister"), window.click("Nadia", ".choice"), go_on()
    window.drag(window.find(".word", "Port"), window.find(".word", "Ellen")), go_on()
    mark(window, "us"), window.click("Nadia", ".member-toggle"), go_on()
    mark(window, "him"), window.click("Show all…"), window.click("Ben", "dialog button"), go_on()
    mark(window, "Thanks"), window.press(Keys.DELETE), go_on()
    assert window.find(".is-warning").value_of_css_property("text-decoration-style") == "wavy"
    window.press("wk"), go_on()
    # By a key, or the editor's own Submit could count as the second half of a double click.
    window.find("button", "Submit").send_keys(Keys.ENTER)


def annotate(window):
    window.find("h1", "Annotate this chat")
    mark(window, "you", "I")
    window.click("Submit")


@pytest.mark.filterwarnings("ignore:setting remote_server_addr")  # Selenium's, to itself.
@pytest.mark.parametrize("start", [firefox, webkit])
def test_a_worker_goes_from_the_link_to_their_code(start, cast, paid_study, site, visit, tmp_path):
    configure_chat(paid_study, min_turns=2)
    waiting = cast.chat(chat_of("did you water the plants", "yes I did that this morning"))
    with start(tmp_path) as window:
        window.driver.get(site.url + prolific_link(paid_study, "first"))
        window.click("Begin")
        window.click("I agree")
        chat(window, visit(recruit(paid_study, "second"), page_of(paid_study, "studies:home")))
        do_the_tutorial(window)
        annotate(window)
        window.click("Finish")
        code = window.find("input[readonly]").get_property("value")

    assert code == code_for(paid_study, Ending.COMPLETED)
    marks = waiting.revisions.get().document.references()
    assert [(turn, m.start, m.entity) for turn, m in marks] == [(0, 4, "ines"), (1, 4, "ines")]
