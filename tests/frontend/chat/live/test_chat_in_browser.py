import re
from datetime import timedelta

from django.db.models import F
from django.utils import timezone
from playwright.sync_api import expect

from benchmarks.harness.server import free_port, running_server
from collector.models import Message, Seat, Ticket
from collector.selectors import waiting_tickets
from collector.services import chatting
from corpus.models import Chat
from studies.models import Role
from tests.support.chatting import (
    LINES,
    arrive,
    configure_chat,
    message_box,
    paid_work,
    pair_in_browsers,
    say,
    send_in_browser,
    shown_messages,
    talk,
)
from tests.support.live import (
    button,
    eventually,
    serious_accessibility_findings,
    server_environment,
)

AWKWARD = ["a | b [person:x f 0-0]", "<img src=x onerror=alert(1)>", "=1+1", "👍"]
PHONE = {"viewport": {"width": 390, "height": 720}, "color_scheme": "dark"}
COUNT_SOUNDS = "window.sounds = 0; OscillatorNode.prototype.start = () => window.sounds++;"
COUNT_SOUNDS += "OscillatorNode.prototype.stop = () => {}; null"


def test_two_workers_meet_send_bursts_and_agree_to_finish(cast, visit):
    configure_chat(cast.study, min_turns=2)
    wide, phone = (
        visit(cast.worker, "/s/trip/"),
        visit(cast.person(Role.WORKER), "/s/trip/", **PHONE),
    )
    pair_in_browsers(wide, phone)
    expect(button(wide, "Finish")).to_be_disabled()
    message_box(phone).fill("h")
    expect(wide.get_by_text("is typing")).to_be_attached()
    expect(wide.locator("#typing")).to_be_visible()

    for awkward, plain in zip(AWKWARD, LINES, strict=False):
        send_in_browser(wide, awkward)
        send_in_browser(phone, plain)
    expect(shown_messages(wide)).to_have_count(8)
    order = shown_messages(wide).all_inner_texts()
    expect(shown_messages(phone)).to_have_text(order)
    assert [text for text in order if text in AWKWARD] == AWKWARD
    assert serious_accessibility_findings(phone) == []

    button(wide, "Finish").click()
    expect(phone.get_by_text("is ready to finish")).to_be_visible()
    button(phone, "Finish").click()
    for page in (wide, phone):
        expect(page.get_by_role("heading", name="Chat finished")).to_be_visible()
    assert [turn.text for turn in Chat.objects.get().document.turns] == order


def test_the_waiting_room_calls_a_worker_back_and_forgets_one_who_closed_the_tab(cast, visit):
    page = visit(cast.worker, "/s/trip/")
    button(page, "Start: Chat with a partner").click()
    expect(page.get_by_text("as soon as a partner is ready")).to_be_visible()
    Ticket.objects.update(joined_at=F("joined_at") - timedelta(minutes=5))
    expect(button(page, "Write a chat alone")).to_be_visible()
    assert paid_work(cast.worker) == ["wait"]
    assert serious_accessibility_findings(page) == []

    page.evaluate(COUNT_SOUNDS)
    arrive(cast.person(Role.WORKER))
    expect(page).to_have_title(re.compile("Your chat can begin"))
    assert page.evaluate("sounds") > 0

    page.close()
    eventually(lambda: waiting_tickets(cast.study).exists())
    assert cast.worker.pk not in waiting_tickets(cast.study).values_list("pk", flat=True)


def test_a_reload_and_a_restart_keep_the_role_the_transcript_and_unsent_text(room, visit):
    room_id, ines, omar = room
    talk(*room, LINES[:2])
    options = {"environment": server_environment(), "port": free_port()}
    with running_server("--only", "web", **options) as server:
        url = f"{server.url}/s/trip/chat/{room_id}/"
        hers, his = visit(ines, url), visit(omar, url)
        message_box(hers).fill("half a thou")
        hers.reload()
        expect(message_box(hers)).to_have_value("half a thou")
        expect(message_box(his)).to_be_enabled()
        server.process.kill()
    send_in_browser(his, "sent in the dark")
    message_box(his).fill("and a draft")
    expect(his.get_by_text("The connection is lost")).to_be_visible()

    with running_server("--only", "web", **options):
        expect(shown_messages(hers)).to_have_text([*LINES[:2], "sent in the dark"])
        his.reload()
        for page, name, draft in ((hers, "Ines", "half a thou"), (his, "Omar", "and a draft")):
            expect(page.get_by_role("heading", name=f"You are {name}")).to_be_visible()
            expect(shown_messages(page)).to_have_text([*LINES[:2], "sent in the dark"])
            expect(message_box(page)).to_have_value(draft)


def test_with_sockets_blocked_the_chat_polls_and_a_lost_reply_makes_one_message(room, visit):
    room_id, ines, omar = room
    page, sends = visit(ines, "/healthz"), []

    def lose_replies_until_a_retry(route):
        if route.request.post_data_json["type"] == "say":
            sends.append(route.request.post_data_json["key"])
        if len(sends) != 1:
            return route.continue_()
        route.fetch()
        return route.abort()

    page.route_web_socket("**/live/", lambda socket: socket.close())
    page.route("**/live/", lose_replies_until_a_retry)
    page.goto(f"/s/trip/chat/{room_id}/")
    send_in_browser(page, "can you hear me")
    expect(shown_messages(page)).to_have_text(["can you hear me"])
    say(room_id, omar, "loud and clear")

    expect(shown_messages(page)).to_have_text(["can you hear me", "loud and clear"])
    assert (len(sends) > 1, len(set(sends)), Message.objects.count()) == (True, 1, 2)


def test_half_a_word_and_a_refused_message_stay_in_the_box(room, visit):
    room_id, ines, _ = room
    page = visit(ines, f"/s/trip/chat/{room_id}/")
    box, keyboard = message_box(page), page.context.new_cdp_session(page)
    box.click()
    keyboard.send("Input.imeSetComposition", {"text": "に", "selectionStart": 1, "selectionEnd": 1})
    keyboard.send("Input.dispatchKeyEvent", {"type": "rawKeyDown", "key": "Enter"})
    expect(box).to_have_value("に")
    keyboard.send("Input.insertText", {"text": "日本"})
    box.press("Enter")
    expect(shown_messages(page)).to_have_text(["日本"])

    send_in_browser(page, "x" * 1001)
    expect(page.get_by_text("can have 1,000 characters")).to_be_visible()
    expect(box).to_have_value("x" * 1001)

    Seat.objects.update(paced_until=timezone.now() + timedelta(hours=1))
    send_in_browser(page, "one too many")
    expect(page.get_by_text("too fast")).to_be_visible()
    expect(box).to_have_value("one too many")
    assert Message.objects.count() == 1


def test_a_worker_answers_the_idle_warning_is_left_and_finishes_alone(room, visit):
    room_id, ines, omar = room
    talk(*room, LINES[:8])
    Seat.objects.filter(member=ines).update(deadline=timezone.now())
    page = visit(ines, f"/s/trip/chat/{room_id}/")
    expect(page).to_have_title(re.compile("Are you still there"))
    chatting.leave(room_id, omar.pk)
    page.reload()
    expect(page.get_by_text("Your partner has left")).to_be_visible()
    expect(button(page, "Finish it alone")).to_be_visible()
    button(page, "I'm here").click()
    expect(button(page, "I'm here")).to_be_hidden()
    assert paid_work(ines) == ["chat"]

    button(page, "Finish it alone").click()
    expect(page.get_by_role("heading", name="You play both roles")).to_be_visible()
    for text in LINES[8:]:
        send_in_browser(page, text)
    button(page, "Finish").click()

    expect(page.get_by_role("heading", name="Chat finished")).to_be_visible()
    assert [turn.speaker for turn in Chat.objects.get().document.turns] == ["ines", "omar"] * 5
