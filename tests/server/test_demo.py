import pytest
from django.test import Client

from corpus.models import Chat
from corpus.selectors import count_by_status
from enref.errors import EnrefError
from frontend.demo.accounts import ACCOUNTS
from server.demo.study import ensure_demo
from server.demo.wizard_study import ensure_wizard_demo
from studies.membership.invitations import accept_invitation, invite
from studies.membership.studies import create_study
from studies.models import Role, Study, User
from tests.support.releases import card_of, export
from tests.support.roles import start


@pytest.fixture
def demo(db, settings):
    settings.DEMO = True
    ensure_demo()
    return Study.objects.get(is_demo=True)


def visitor_as(role):
    client = Client(SERVER_NAME="localhost")
    client.get(client.get("/").context["links"][role])
    return client


def test_demo_has_chats_at_every_stage_and_is_made_once(demo):
    chats = Chat.objects.count()
    ensure_demo()

    assert all(count_by_status(demo).values()), count_by_status(demo)
    assert Chat.objects.count() == chats


def test_demos_card_says_who_wrote_who_consented_and_how_far_to_trust_it(demo):
    card = card_of(export(demo))
    for expected in (
        "| Written by a language model | model | 72 | 100% |",
        "14 of the 18 people agreed to a consent form",
        "those of the 18 people who answered",
        "An interval from fewer than 30 conversations tends to be too narrow",
    ):
        assert expected in card


def test_one_click_gives_each_role_something_to_do(demo):
    for key, (name, _) in ACCOUNTS.items():
        home = visitor_as(key).get("/s/demo/")
        assert home.context["user"].username == name
        assert any(offer.url for offer in home.context["offers"]), key


def test_each_button_lands_on_the_work_that_it_names(demo):
    client = Client(SERVER_NAME="localhost")
    links = client.get("/").context["links"]
    roles = ("author", "annotator", "reviewer", "worker")
    landed = [client.get(links[role], follow=True).resolver_match.view_name for role in roles]
    assert landed == ["scenarios:write", "annotation:task", "review:task", "chat:queue"]


def test_demo_opens_no_other_study(demo, cast):
    researcher = visitor_as("researcher")

    assert researcher.get("/s/trip/").status_code == 404
    assert researcher.post("/new-study/", {"name": "Mine"}).status_code == 403
    with pytest.raises(EnrefError, match="demo account"):
        accept_invitation(invite(cast.study, Role.WORKER), User.objects.get(username="Demo worker"))


@pytest.mark.parametrize(
    "origin", [{"REMOTE_ADDR": "192.0.2.1"}, {"HTTP_X_FORWARDED_FOR": "192.0.2.1"}]
)
def test_demo_is_shut_to_other_machines(demo, origin):
    link = Client().get("/").context["links"]["researcher"]
    assert Client().get(link, **origin).status_code == 404


def test_demo_is_shut_when_served_without_it(demo, settings):
    worker = visitor_as("worker")
    settings.DEMO = False

    assert worker.get("/demo/").status_code == worker.get("/s/demo/").status_code == 404


def test_study_that_is_called_demo_is_left_alone(db):
    own = create_study("demo")
    ensure_demo()
    assert (own.chats.count(), Study.objects.get(is_demo=True).slug) == (0, "demo-2")


def test_one_person_can_be_the_user_and_the_wizard(demo):
    ensure_wizard_demo()
    ensure_wizard_demo()
    study = Study.objects.get(name="Restaurant assistant")
    user, wizard = visitor_as("user"), visitor_as("wizard")

    for visitor, title in ((wizard, "Go on duty as Wizard"), (user, "Chat with a partner")):
        offers = visitor.get("/s/demo-wizard/").context["offers"]
        visitor.post(next(offer.url for offer in offers if offer.title == title))
    room = f"/s/demo-wizard/chat/{start(*study.members.filter(is_worker=True))}/"

    assert wizard.get(room).context["desk"]["tables"][0]["name"] == "restaurants"
    assert user.get(room).context["desk"] is None
    assert "24 rows" in visitor_as("experimenter").get("/s/demo-wizard/scenarios/desk/").text
