import pytest
from django.test import Client

from frontend.crowd.throttle import EntryThrottle
from studies.crowd.admission import obstacle
from studies.membership.studies import set_state
from studies.models import Ending, EntrySettings, Member, Role, Study, User, Work
from studies.pay.earnings import latest_visit
from tests.support.cast import Cast, client_for
from tests.support.crowd import (
    begin,
    code_for,
    entry_path,
    form_values,
    open_to_prolific,
    page_of,
    press_finish,
    prolific_link,
    recruit,
    save_form,
    sealed_arrival,
    set_admission,
    set_entry,
    work,
)


def is_inside(client, study):
    return client.get(page_of(study, "studies:home")).status_code == 200


def test_the_link_makes_a_worker_with_no_password(paid_study):
    page = begin(Client(), prolific_link(paid_study, "abc123"))
    member = paid_study.members.get(participant_id="abc123")
    assert "Your consent" in page.text
    assert (member.roles, member.user.has_usable_password()) == ([Role.WORKER], False)
    assert "abc123" not in member.user.username + member.pseudonym
    assert (latest_visit(member).submission_id, member.is_verified) == ("sub1", False)


def test_only_looking_at_the_link_uses_up_nothing(paid_study):
    accounts = User.objects.count()
    assert "£0.85" in Client().get(prolific_link(paid_study, "abc")).text
    assert User.objects.count() == accounts


def test_pay_for_a_qualification_is_offered_only_where_there_is_one(paid_study):
    for work_needing_it in ([], [Work.ANNOTATION]):
        set_admission(paid_study, qualification_for=work_needing_it)
        page = Client().get(prolific_link(paid_study, "abc"))
        assert ("The qualification" in page.text) == bool(work_needing_it)


def test_an_id_alone_opens_nothing_and_makes_no_second_account(paid_study):
    link = prolific_link(paid_study, "abc")
    stranger = Client()
    opened_earlier = sealed_arrival(stranger.get(link))
    recruit(paid_study, "abc")
    accounts = User.objects.count()

    for page in (
        stranger.get(link),
        stranger.get(prolific_link(paid_study, "abc", "another")),
        stranger.post(link, {"arrival": opened_earlier}),
    ):
        assert page.status_code == 403
        assert "ask for a link to resume" in page.text
    assert not is_inside(stranger, paid_study)
    assert User.objects.count() == accounts


def test_one_worker_cannot_become_another(paid_study):
    recruit(paid_study, "abc")
    other = recruit(paid_study, "xyz")
    assert other.client.get(prolific_link(paid_study, "abc")).status_code == 403


def test_an_id_that_is_a_staff_name_gives_only_a_new_worker(cast, paid_study):
    member = recruit(paid_study, cast.researcher.user.username)
    assert member.user != cast.researcher.user
    assert member.client.get(page_of(paid_study, "pay")).status_code == 403


def test_begin_pressed_twice_works_though_the_first_reply_was_lost(paid_study):
    link = prolific_link(paid_study, "abc")
    form = {"arrival": sealed_arrival(Client().get(link))}
    Client().post(link, form)
    second = Client()
    second.post(link, form)
    assert is_inside(second, paid_study)
    assert paid_study.members.get(participant_id="abc").visits.count() == 1


def test_the_same_browser_resumes_even_after_another_study(paid_study):
    member, other_study = recruit(paid_study, "abc"), open_to_prolific(Cast("other"))
    begin(member.client, prolific_link(other_study, "abc"))
    assert not is_inside(member.client, paid_study)

    member.client.get(prolific_link(paid_study, "abc"))
    assert is_inside(member.client, paid_study)
    assert member.visits.count() == 1


def test_a_researchers_link_resumes_once_and_signs_out_the_old_browser(cast, paid_study):
    member = recruit(paid_study, "abc")
    made = client_for(cast.researcher).post(page_of(paid_study, "resume_link", member.pk))
    link, laptop = made.context["link"], Client()
    assert "Resume" in laptop.get(link).text
    laptop.post(link)
    assert is_inside(laptop, paid_study)
    assert not is_inside(member.client, paid_study)
    assert Client().post(link).status_code == 400


def test_no_resume_link_opens_an_account_with_a_password(cast, paid_study):
    path = page_of(paid_study, "resume_link", cast.reviewer.pk)
    assert client_for(cast.researcher).post(path).status_code == 400


def test_a_new_submission_is_a_new_visit_and_an_old_one_shows_its_code(paid_study):
    member = recruit(paid_study, "abc")
    press_finish(member)
    again = member.client.get(prolific_link(paid_study, "abc"), follow=True)
    assert code_for(paid_study, Ending.LEFT_EARLY) in again.text
    member.client.get(prolific_link(paid_study, "abc", "sub2"))
    assert [visit.ending for visit in member.visits.order_by("pk")] == [Ending.LEFT_EARLY, ""]


@pytest.mark.parametrize(("first", "again"), [("sub1", ""), ("", "sub1")])
def test_the_link_with_or_without_its_submission_resumes_the_visit(paid_study, first, again):
    member = recruit(paid_study, "abc", submission=first)
    work(member, "chat")
    home = member.client.get(prolific_link(paid_study, "abc", again), follow=True)
    assert "1 of 2 tasks done" in home.text
    assert list(member.visits.values_list("submission_id", "ended_at")) == [("sub1", None)]


def test_coming_in_by_the_link_renews_the_sign_in(paid_study, pass_time):
    member = recruit(paid_study, "abc")
    pass_time(days=13, hours=23)
    member.client.get(prolific_link(paid_study, "abc", "sub2"))
    pass_time(hours=2)
    assert is_inside(member.client, paid_study)


@pytest.mark.parametrize(
    "participant", ["", "{{%25PROLIFIC_PID%25}}", "a,9.99", "=1", "a%00", "a%0Ab", "x" * 101]
)
def test_an_unreadable_id_is_explained(paid_study, participant):
    page = Client().get(prolific_link(paid_study, participant))
    assert (page.status_code, "does not hold a participant ID" in page.text) == (400, True)


@pytest.mark.parametrize(
    "shut",
    [
        lambda study: set_state(study, Study.State.PAUSED),
        lambda study: set_admission(study, quota=0),
        lambda study: set_admission(study, budget=0),
    ],
)
def test_a_newcomer_to_a_full_study_gets_a_code_and_no_account(paid_study, shut):
    link, client = prolific_link(paid_study, "abc"), Client()
    form = {"arrival": sealed_arrival(client.get(link))}
    shut(paid_study)
    for page in (client.get(link), client.post(link, form)):
        assert code_for(paid_study, Ending.TURNED_AWAY) in page.text
    assert not Member.objects.filter(participant_id="abc").exists()


def test_a_study_for_trusted_workers_turns_a_stranger_away(paid_study):
    set_admission(paid_study, trusted_only=True)
    assert "No place is free" in begin(Client(), prolific_link(paid_study, "abc")).text


def test_the_link_does_not_sign_a_researcher_out(cast, paid_study):
    client = client_for(cast.researcher)
    assert "use the preview" in client.get(prolific_link(paid_study, "abc")).text
    assert client.get(page_of(paid_study, "pay")).status_code == 200


def test_a_link_that_is_switched_off_does_not_exist(paid_study):
    set_entry(paid_study, platform=EntrySettings.Platform.NONE)
    assert Client().get(prolific_link(paid_study, "abc")).status_code == 404


def test_entry_is_throttled_for_each_address(paid_study):
    link, client = prolific_link(paid_study, "abc"), Client()
    allowed = EntryThrottle().num_requests
    assert {client.get(link).status_code for _ in range(allowed)} == {200}
    refused = client.get(link)
    assert (refused.status_code, refused["Retry-After"]) == (429, "60")
    assert client.get(link, REMOTE_ADDR="127.0.0.2").status_code == 200


def recruit_form(client, study, **changes):
    return save_form(client, page_of(study, "recruit"), **changes)


def test_another_platform_has_its_own_parameters_codes_and_links(cast, paid_study):
    recruit_form(
        client_for(cast.researcher),
        paid_study,
        platform="other",
        participant_parameter="who",
        declined_code="NO THANKS",
        declined_url="https://crowd.example/done?c={code}&p={participant}&a={submission}",
    )
    client = Client()
    begin(client, f"{entry_path(paid_study)}?who=A1&assignmentId=B2")
    page = client.post(page_of(paid_study, "finish"), {"early": ""}, follow=True)
    assert 'href="https://crowd.example/done?c=NO%20THANKS&amp;p=A1&amp;a=B2"' in page.text


def test_a_return_link_cannot_be_a_script(cast, paid_study):
    page = recruit_form(client_for(cast.researcher), paid_study, declined_url="javascript:alert(1)")
    assert "declined_url" in page.context["form"].errors


def test_the_link_is_given_only_once_there_is_a_consent_form(cast):
    client, consent = (
        client_for(cast.researcher),
        page_of(cast.study, "studies:settings", "consent"),
    )
    assert "Publish a consent form" in recruit_form(client, cast.study, platform="prolific").text
    draft = client.get(consent).context["form"].initial
    assert "Fill in each" in client.post(consent, {"consent_text": draft["consent_text"]}).text
    client.post(consent, {"consent_text": "Our own words."})
    link = recruit_form(client, cast.study, platform="prolific").context["link"]
    assert link.endswith(
        "/?PROLIFIC_PID={{%PROLIFIC_PID%}}&SESSION_ID={{%SESSION_ID%}}&STUDY_ID={{%STUDY_ID%}}"
    )


def test_the_consent_form_cannot_be_emptied_while_the_link_is_on(cast, paid_study):
    client, path = client_for(cast.researcher), page_of(paid_study, "studies:settings", "consent")
    assert "needs a consent form" in save_form(client, path, consent_text=" ").text
    recruit_form(client, paid_study, platform="none")
    assert "have been saved" in save_form(client, path, consent_text="").text


def test_with_no_consent_form_no_stranger_enters_or_works(cast, paid_study):
    inside = recruit(paid_study, "abc", consents=False)
    set_admission(paid_study, consent=None)
    assert "No place is free" in Client().get(prolific_link(paid_study, "xyz")).text
    assert "no consent form" in str(obstacle(inside, Work.CHAT))
    assert code_for(paid_study, Ending.NO_WORK) in press_finish(inside).text
    assert obstacle(cast.worker, Work.CHAT) is None


def test_an_older_recruit_page_does_not_undo_a_newer_code(cast, paid_study):
    client, path = client_for(cast.researcher), page_of(paid_study, "recruit")
    older = form_values(client, path)
    recruit_form(client, paid_study, completed_code="NEWER")

    page = client.post(path, older | {"estimated_minutes": 12})

    assert "Someone changed this after you opened it" in page.text
    assert ('value="12"' in page.text, 'value="NEWER"' in page.text) == (True, True)
    assert code_for(paid_study, Ending.COMPLETED) == "NEWER"


def test_the_old_welcome_page_does_not_undo_a_resume_link(cast, paid_study):
    impostor, link = Client(), prolific_link(paid_study, "abc")
    welcome = {"arrival": sealed_arrival(impostor.get(link))}
    impostor.post(link, welcome)
    member = paid_study.members.get(participant_id="abc")
    made = client_for(cast.researcher).post(page_of(paid_study, "resume_link", member.pk))
    Client().post(made.context["link"])

    impostor.post(link, welcome)

    assert not is_inside(impostor, paid_study)
