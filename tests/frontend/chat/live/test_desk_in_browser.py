from playwright.sync_api import expect

from collector.models import Message
from tests.support.chatting import message_box, shown_messages
from tests.support.desk import REPLIES, furnish_desk, give_desk
from tests.support.live import serious_accessibility_findings


def at_the_desk(cast, room, visit, **options):
    room_id, _, wizard = room
    furnish_desk(cast.study)
    give_desk(wizard)
    return visit(wizard, f"/s/trip/chat/{room_id}/", **options)


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)


def test_a_wizard_works_by_keyboard_through_a_reload(cast, room, visit):
    page = at_the_desk(cast, room, visit)
    expect(page.get_by_text("4 rows")).to_be_visible()
    press(page, "Control+k")
    page.keyboard.type("copper")
    press(page, "Enter", "ArrowDown")
    expect(page.get_by_role("button", name="The Copper Pot", exact=True)).to_be_focused()
    press(page, "Enter")
    page.keyboard.type("booked")
    press(page, "Enter", "Enter")
    expect(page.get_by_text("Fill in {time} first")).to_be_visible()
    assert serious_accessibility_findings(page) == []

    page.reload()
    expect(page.get_by_role("button", name="The Copper Pot", pressed=True)).to_be_visible()
    message_box(page).press("Enter")
    page.keyboard.type("7 pm")
    press(page, "Enter")
    expect(shown_messages(page)).to_have_text(["I have booked The Copper Pot for 7 pm."])

    press(page, "Control+j", "Enter", "Control+a")
    page.keyboard.type("No")
    press(page, "Enter")
    expect(shown_messages(page)).to_have_count(2)
    canned, typed = Message.objects.order_by("number")
    record = canned.meta["desk"]
    assert (canned.origin, canned.meta["writing"]["typed"]) == ("canned", 4)
    assert [(one["query"], one["found"]) for one in record["lookups"]] == [("copper", 1)]
    assert [row["number"] for row in record["rows"]] == [2]
    assert record["canned"] == [{"template": REPLIES[1], "slots": {"name": "The Copper Pot"}}]
    assert (typed.origin, list(typed.meta)) == ("typed", ["writing"])


def test_on_a_laptop_the_rules_the_chat_and_the_keys_are_all_in_view(cast, room, visit):
    page = at_the_desk(cast, room, visit, viewport={"width": 1366, "height": 650})
    page.get_by_text("Filters").click()

    expect(page.get_by_text("Give no real names")).to_be_in_viewport(ratio=1)
    expect(page.locator(".desk-keys")).to_be_in_viewport(ratio=1)
    assert page.get_by_role("region", name="Messages").bounding_box()["height"] > 350


def test_on_a_phone_a_look_up_outlasts_a_lost_connection(cast, room, visit):
    page = at_the_desk(cast, room, visit, viewport={"width": 360, "height": 640})
    page.get_by_text("Tables and replies").click()
    expect(page.get_by_text("4 rows")).to_be_visible()
    page.get_by_text("Filters").click()
    page.route("**/desk/", lambda route: route.abort(), times=1)
    page.get_by_label("area", exact=True).select_option("northeast")

    page.get_by_text("1 row", exact=True).wait_for()
    page.get_by_role("button", name="Golden Heron").click()
    expect(page.get_by_role("definition").filter(has_text="960103")).to_be_attached()
    expect(page.get_by_role("button", name="Golden Heron is at")).to_be_in_viewport()
    page.get_by_role("button", name="Golden Heron is at").click()
    page.get_by_role("button", name="Send").click()

    expect(shown_messages(page)).to_have_text(["Golden Heron is at 2 Ferry Road."])
    lookups = Message.objects.get().meta["desk"]["lookups"]
    assert [one["filters"] for one in lookups] == [{"area": "northeast"}]
    assert page.evaluate("document.documentElement.scrollWidth") == 360


def test_a_heading_sorts_the_rows_through_a_reload(cast, room, visit):
    page = at_the_desk(cast, room, visit)
    first, price = page.get_by_role("rowheader").first, page.locator("button.sort[name=price]")
    price.press("Enter")
    expect(first).to_have_text("The Copper Pot")
    expect(price).to_be_focused()
    press(page, "Enter")
    expect(first).to_have_text("Golden Heron")

    page.reload()
    expect(page.locator("[aria-sort=descending]")).to_have_text("price")
    press(page, "Control+k", "ArrowDown")
    expect(page.get_by_role("button", name="Golden Heron", exact=True)).to_be_focused()
    price.click()
    expect(first).to_have_text("Café Nimbus")
