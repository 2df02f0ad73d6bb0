"""The last moments of a chat: finishing, being left, and what the page says of pay."""

from django.utils import timezone
from playwright.sync_api import expect

from collector.models import Seat
from collector.services import chatting
from corpus.models import Chat
from studies.membership.studies import set_state
from tests.support.chatting import (
    LINES,
    finish,
    message_box,
    paid_work,
    pair,
    send_in_browser,
    shown_messages,
    talk,
)
from tests.support.crowd import (
    ledger_of,
    open_to_prolific,
    recruit,
    work,
)
from tests.support.live import button, serious_accessibility_findings


def open_room(visit, member, room_id):
    page = visit(member, f"/s/trip/chat/{room_id}/")
    expect(message_box(page)).to_be_enabled()
    return page


def press(page, name):
    """Wherever the pointer is: what is there by the second click may be another button."""
    box = button(page, name).bounding_box()
    page.mouse.move(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
    page.mouse.down()
    page.mouse.up()


def test_a_second_click_on_finish_does_not_withdraw_it(room, visit):
    room_id, ines, omar = room
    talk(*room)
    page = open_room(visit, ines, room_id)
    press(page, "Finish")
    expect(page.get_by_text("finishes too")).to_be_visible()
    page.mouse.down(click_count=2)
    page.mouse.up(click_count=2)
    send_in_browser(page, "bye")
    expect(shown_messages(page).last).to_have_text("bye")
    assert Seat.objects.get(member=ines).wants_to_finish

    button(page, "Keep chatting").click()
    expect(button(page, "Finish")).to_be_enabled()
    assert finish(room_id, omar) is None


def test_a_line_that_misses_the_end_is_shown_and_one_that_made_it_is_not(room, visit):
    room_id, ines, omar = room
    talk(*room)
    page, network = visit(ines, "/healthz"), {"state": "up"}

    def carry(route):
        if network["state"] == "up":
            return route.continue_()
        if network["state"] == "failing" and route.request.post_data_json["type"] == "say":
            route.fetch()
            network["state"] = "down"
        return route.abort()

    page.route_web_socket("**/live/", lambda socket: socket.close())
    page.route("**/live/", carry)
    page.goto(f"/s/trip/chat/{room_id}/")
    button(page, "Finish").click()
    expect(page.get_by_text("finishes too")).to_be_visible()
    network["state"] = "failing"
    with page.expect_event("requestfailed", lambda r: r.post_data_json["type"] == "say"):
        send_in_browser(page, "stored, but never answered")
    send_in_browser(page, "<b>one more thing")
    finish(room_id, omar)
    network["state"] = "up"

    expect(page.get_by_text("This was not sent before the end")).to_be_visible()
    page.reload()
    expect(page.locator("#not-sent .user-text")).to_have_text(["<b>one more thing"])
    assert Chat.objects.get().document.turns[-1].text == "stored, but never answered"
    assert page.evaluate("localStorage.length") == 0
    assert serious_accessibility_findings(page) == []


def test_whoever_waits_for_an_answer_is_promised_pay_and_gets_it(paid_room, visit):
    room_id, ines, omar = room = paid_room
    talk(*room, LINES[:3])
    Seat.objects.update(deadline=timezone.now())
    hers, his = open_room(visit, ines, room_id), open_room(visit, omar, room_id)
    expect(hers.locator("#partner-quiet")).to_contain_text("You are paid", use_inner_text=True)
    expect(his.locator("#idle")).to_contain_text("It is then not paid", use_inner_text=True)

    Seat.objects.update(deadline=timezone.now())
    his.reload()

    expect(his.get_by_text("This chat is not paid")).to_be_visible()
    expect(hers.locator("#partner-left")).to_contain_text("You are paid", use_inner_text=True)
    assert (ledger_of(ines), ledger_of(omar)) == ([("chat", "0.85")], [])


def test_a_new_partner_is_offered_only_to_someone_who_can_have_one(cast, visit):
    study = open_to_prolific(cast)
    first_task, last_task = recruit(study, "a"), recruit(study, "b")
    work(last_task, "annotation")
    pages = []
    for member in (first_task, last_task):
        partner = recruit(study, f"partner{member.pk}")
        room_id, *_ = room = pair(member, partner)
        talk(*room, LINES[:2])
        pages.append(page := open_room(visit, member, room_id))
        with page.expect_response(page.url):
            chatting.leave(room_id, partner.pk)
            send_in_browser(page, "hello?")
        expect(page.get_by_text("Your partner has left")).to_be_visible()

    button(pages[0], "Find a new partner").click()

    expect(pages[0].get_by_role("heading", name="Looking for a partner")).to_be_visible()
    expect(button(pages[1], "Find a new partner")).to_have_count(0)
    assert paid_work(first_task) == ["chat"]

    set_state(study, study.State.PAUSED)
    pages[0].get_by_role("link", name="See what there is to do").click()
    button(pages[0], "Finish: Get your completion code").click()
    expect(pages[0].get_by_role("heading", name="The work ran out")).to_be_visible()
    assert paid_work(first_task) == ["chat", "wait", "top_up"]
