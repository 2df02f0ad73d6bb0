"""What every form gets, tried as a person would: double clicks, reloads and ended sign-ins."""

from django.contrib.auth.hashers import make_password
from django.contrib.sessions.models import Session
from playwright.sync_api import expect

from scenarios import services
from scenarios.models import Scenario
from studies.membership import invitations
from studies.models import ApiToken, Invitation, Role, User
from tests.support.cast import PASSWORD, SCENARIO, Cast
from tests.support.live import press_button

STORY = "Kim asks Lee\nto help with a move."
#: The browser's requests to it are answered in the test, and never sent.
PROXY = "https://localhost:8443"


def fill_in_a_scenario(page):
    page.get_by_label("Summary").fill(STORY)
    for role, name in [("first", "Kim"), ("second", "Lee")]:
        page.locator(f"[name={role}_name]").fill(name)
        page.locator(f"[name={role}_gender]").select_option("female")


def send_with_its_answer_lost(page, button):
    """The server gets the form twice, and the browser only the second answer."""

    def twice(route):
        if route.request.method == "POST":
            headers = route.request.all_headers()
            other = page.context.browser.new_context()
            other.request.post(
                route.request.url, headers=headers, data=route.request.post_data, max_redirects=0
            )
            other.close()
        route.continue_()

    page.route(page.url, twice)
    page.get_by_role("button", name=button).click()


def test_scenario_that_is_sent_twice_is_stored_once(visit):
    page = visit(Cast().author, "/s/trip/scenarios/new/")
    fill_in_a_scenario(page)

    send_with_its_answer_lost(page, "Send for approval")

    expect(page.get_by_text("Awaiting approval")).to_be_visible()
    assert Scenario.objects.count() == 1


def test_account_that_is_sent_twice_is_made_once_and_signed_in(visit):
    page = visit(None, f"/invitation/{invitations.invite(Cast().study, Role.WORKER)}/")
    page.get_by_label("Username").fill("kim")
    page.locator("[name=password]").fill(PASSWORD)
    page.locator("[name=password_again]").fill(PASSWORD)

    send_with_its_answer_lost(page, "Create an account and join")

    expect(page.get_by_role("heading", name="Trip study")).to_be_visible()
    assert User.objects.filter(username="kim").count() == 1


def test_reload_shows_the_same_link_or_token_and_makes_no_second(visit):
    cast = Cast()
    page = visit(cast.researcher, "/s/trip/people/")
    page.get_by_role("button", name="Make a link").click()
    link = page.locator(".copy input").input_value()
    page.reload()
    assert (page.locator(".copy input").input_value(), Invitation.objects.count()) == (link, 1)
    Invitation.objects.update(uses_left=0)
    newcomer = cast.person(Role.WORKER)
    page.reload()
    expect(page.get_by_role("link", name=newcomer.name)).to_be_visible()
    expect(page.get_by_text("Links that work")).to_be_hidden()

    page.goto("/api-tokens/")
    page.get_by_label("What it is for").fill("nightly")
    page.get_by_label("What it is for").press("Enter")
    token = page.locator(".copy input").input_value()
    page.reload()
    assert (page.locator(".copy input").input_value(), ApiToken.objects.count()) == (token, 1)


def test_second_half_of_a_double_click_does_not_approve_the_next_scenario(visit):
    cast = Cast()
    first, _ = (services.write_scenario(cast.author, SCENARIO) for _ in range(2))
    page = visit(cast.researcher, f"/s/trip/scenarios/{first.pk}/")
    # With the clock stopped, the next page is always there in time for the second click.
    page.clock.set_fixed_time(0)
    approve = page.get_by_role("button", name="Approve")
    approve.click()
    expect(page.get_by_text("scenario_2", exact=True)).to_be_visible()
    page.evaluate("document.querySelector('[data-message]').remove()")

    approve.click()
    page.get_by_role("button", name="Retire").click()

    expect(page.get_by_text("…” is now retired")).to_be_visible()
    assert cast.author.ledger.count() == 1


def test_scenario_that_is_sent_after_the_sign_in_has_ended_is_kept(visit):
    author = Cast().author
    # The real server knows no test hasher.
    author.user.password = make_password(PASSWORD, hasher="pbkdf2_sha256")
    author.user.save()
    page = visit(author, "/s/trip/scenarios/new/")
    fill_in_a_scenario(page)
    Session.objects.all().delete()

    page.get_by_role("button", name="Send for approval").click()
    page.get_by_label("Username").fill(author.name)
    page.get_by_label("Password").fill(PASSWORD)
    page.get_by_label("Password").press("Enter")

    expect(page.get_by_text("did not get through")).to_be_visible()
    page.get_by_role("button", name="Send for approval").press("Enter")
    expect(page.get_by_text("Awaiting approval")).to_be_visible()
    assert Scenario.objects.get().version.summary == STORY


def test_refused_decision_keeps_its_comment_and_works_once_the_change_is_seen(visit):
    cast = Cast()
    scenario = services.write_scenario(cast.author, SCENARIO)
    page = visit(cast.researcher, f"/s/trip/scenarios/{scenario.pk}/")
    page.get_by_label("What to change").fill("Leave more open.")
    services.revise_scenario(scenario, SCENARIO, chats_wanted=1000, by=cast.author)

    page.get_by_role("button", name="Return to the author").click()

    expect(page.get_by_text("went from 3 to 1000")).to_be_visible()
    expect(page.get_by_label("What to change")).to_have_value("Leave more open.")
    page.get_by_role("button", name="Return to the author").press("Enter")
    expect(page.get_by_text("…” is now returned")).to_be_visible()


def test_form_behind_a_proxy_that_enref_was_not_told_of_names_the_setting(visit, site):
    def forward(route):
        request = route.request
        address, headers = request.url.replace(PROXY, site.url), request.all_headers()
        route.fulfill(response=route.fetch(url=address, headers=headers, max_redirects=0))

    page = visit(None, "/healthz")
    page.route(f"{PROXY}/**", forward)
    page.goto(f"{PROXY}/sign-in/")
    page.get_by_label("Username").fill("kim")
    page.get_by_label("Password").fill(PASSWORD)
    page.get_by_label("Password").press("Enter")

    expect(page.get_by_text(f"set ENREF_PUBLIC_URL={PROXY}")).to_be_visible()
    # A request that is still being forwarded would fail in the next test.
    page.wait_for_load_state()
    page.unroute_all(behavior="wait")


def test_studies_in_other_scripts_stay_apart(visit):
    page = visit(Cast().researcher, "/healthz")
    for name in ("旅行", "Поездка"):
        page.goto("/new-study/")
        page.get_by_label("Name", exact=True).fill(name)
        press_button(page, "Create the study")
        expect(page.get_by_role("heading", name=name)).to_be_visible()
