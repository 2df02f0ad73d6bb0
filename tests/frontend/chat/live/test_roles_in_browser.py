"""A chat of three, and a wizard who stays on duty, from the home page on."""

from dataclasses import replace
from itertools import pairwise

import pytest
from msgspec import structs
from playwright.sync_api import expect

from collector.models import Seat
from collector.services import queue
from studies.models import Role
from tests.support.cast import Cast
from tests.support.chatting import (
    arrive,
    configure_chat,
    message_box,
    pair_in_browsers,
    say,
    send_in_browser,
    shown_messages,
    talk,
)
from tests.support.crowd import set_pay
from tests.support.editing import annotate_and_review
from tests.support.live import button, eventually, press_button, serious_accessibility_findings
from tests.support.questionnaires import QUESTIONS, ask
from tests.support.releases import conversations_of, export
from tests.support.roles import GOALS, THREE, WizardStudy, earned

HOME = "/s/trip/"
PLANS = ["so, Friday or Saturday for the party?", "Saturday, please", "Saturday evening, then"]


@pytest.fixture
def cast(site):
    return Cast()


def test_three_people_chat_one_leaves_and_the_release_holds_all_three(cast, visit):
    set_pay(cast.study, chat_rate="1.00")
    configure_chat(cast.study, min_turns=4)
    ask(cast.study, "chat", [question for question in QUESTIONS if question["kind"] == "scale"])
    with_goal = structs.replace(THREE.roles[0], goals=("Agree on a day",))
    cast.scenario(replace(THREE, roles=(with_goal, *THREE.roles[1:])))
    pages = {member: visit(member, HOME) for member in [cast.person(Role.WORKER) for _ in "123"]}
    pair_in_browsers(*pages.values())
    members = [seat.member for seat in Seat.objects.order_by("role")]
    ines, omar, kim = (pages[member] for member in members)
    for page, own in zip((ines, omar, kim), THREE.roles, strict=True):
        assert [role for role in THREE.roles if role.notes in page.content()] == [own]

    send_in_browser(kim, "I must run for it, sorry both")
    expect(shown_messages(ines)).to_have_count(1)
    kim.get_by_text("More", exact=True).click()
    button(kim, "Leave the chat").click()
    press_button(kim, "Leave")
    expect(kim.get_by_role("heading", name="You have left the chat")).to_be_visible()
    for page in (ines, omar):
        expect(page.get_by_text("Kim has left. The chat goes on.")).to_be_visible()
    expect(ines.get_by_role("heading", name="Omar", exact=True)).to_be_visible()
    assert serious_accessibility_findings(ines) == []
    ines.get_by_label("Agree on a day").check()
    eventually(lambda: Seat.objects.get(role=0).goals_done)
    for index, text in enumerate(PLANS):
        send_in_browser((ines, omar)[index % 2], text)
        expect(shown_messages((omar, ines)[index % 2])).to_have_count(index + 2)
    button(ines, "Finish").click()
    expect(ines.get_by_text("The chat ends when Omar finishes too.")).to_be_visible()
    button(omar, "Finish").click()
    for page in (ines, omar):
        expect(page.get_by_text("You earned £1.00 for this chat.")).to_be_visible()
    ines.get_by_role("link", name="Continue").press("Enter")
    ines.get_by_role("radio", name="Hard").check()
    press_button(ines, "Send my answers")

    assert members[0].responses.get().answers == {"ease": 1}
    assert [earned(member) for member in members] == [[("chat", "1.00")]] * 2 + [[]]
    annotate_and_review(cast, visit)
    [released] = conversations_of(export(cast.study), "train")
    assert [turn.speaker for turn in released.turns] == ["kim", "ines", "omar", "ines"]
    assert [reference.entity for reference in released.turns[0].references] == ["kim"]
    assert {turn.origin for turn in released.turns} == {"typed"}
    assert all(one.time < following.time for one, following in pairwise(released.turns))
    assert released.participants[0].meta == {"goals": [{"text": "Agree on a day", "done": True}]}


def test_a_user_ticks_goals_and_the_wizard_goes_on_to_the_next_user(cast, visit):
    study, next_user = WizardStudy(cast), cast.person(Role.WORKER)
    user, wizard = visit(cast.worker, HOME), visit(study.wizard, HOME)
    user.get_by_role("button", name="Start: Chat with a partner").click()
    expect(user.get_by_text("No partner is on duty at the moment. You keep")).to_be_visible()
    wizard.get_by_role("button", name="Start: Go on duty as Wizard").click()
    for page in (user, wizard):
        button(page, "I'm ready").click()
    expect(message_box(user)).to_be_enabled()
    expect(message_box(wizard)).to_be_enabled()
    room_id = Seat.objects.get(role=0).room_id
    say(room_id, cast.worker, "hi")
    talk(room_id, cast.worker, study.wizard)

    user.get_by_label(GOALS[0]).check()
    expect(user.get_by_text("1 goal to tick")).to_be_visible()
    user.reload()
    expect(user.get_by_label(GOALS[0])).to_be_checked()
    expect(button(user, "Finish")).to_be_disabled()
    user.get_by_label(GOALS[1]).check()
    arrive(next_user)
    for page in (user, wizard):
        button(page, "Finish").click()

    expect(user.get_by_text("You earned £1.50 for this chat.")).to_be_visible()
    expect(button(wizard, "I'm ready")).to_be_visible()
    queue.leave(next_user)
    expect(wizard.get_by_role("heading", name="On duty as Wizard")).to_be_visible()
    press_button(wizard, "Go off duty")
    expect(wizard.get_by_text("You are off duty.")).to_be_visible()
    assert [work for work, _ in earned(study.wizard)] == ["chat", "duty"]
