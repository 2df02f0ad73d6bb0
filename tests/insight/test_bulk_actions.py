import pytest

from corpus.listings import Listing
from corpus.models import Status, Task
from enref.checks import CHECKS, check_annotation
from enref.conversation import Turn
from enref.errors import EnrefError
from insight.phrases import PassedOver
from insight.remedies import REMEDIES, Remedy
from insight.services import bulk
from insight.services.actions import Decision, Discard, Repair
from review.services.overruling import overrule
from studies.jobs.services import cancel, enqueue, retry
from studies.membership.members import set_roles
from studies.models import Job, Role
from tests.support.annotating import edited
from tests.support.cast import ANNOTATED, client_for
from tests.support.live import run_queued_jobs
from tests.support.reviewing import status_of

CHATS = "/s/trip/chats/"
REMOVE = Decision(Status.REMOVED, "Pilot")
WRONG_SPEAKER = edited(ANNOTATED, 1, 0, entity="omar")
MOVED = "This chat moved after the list was shown."


@pytest.fixture
def in_the_background(monkeypatch):
    monkeypatch.setattr(bulk, "DECIDED_AT_ONCE", 1)


def listed(cast):
    return Listing.of(cast.study.chats.all())


def page_of(member):
    return " ".join(client_for(member).get(CHATS).text.split())


def after_each_chat(monkeypatch, event):
    apply_to = Decision.apply_to
    monkeypatch.setattr(Decision, "apply_to", lambda *given: (apply_to(*given), event()))


def test_a_listing_of_a_large_study_fits_a_hidden_field(cast):
    statuses = {pk: "accepted" if pk % 7 else "removed" for pk in range(1, 40_000)}
    listing = listed(cast)._replace(statuses=statuses)

    assert Listing.unpacked(listing.packed()) == listing
    assert len(listing.packed()) < 2000
    with pytest.raises(EnrefError, match="out of date"):
        Listing.unpacked("3 chats")


def test_a_chat_that_moved_away_and_back_is_passed_over(cast):
    chat = cast.annotated_chat(status=Status.ACCEPTED)
    shown = listed(cast)
    for to in (Status.REVIEWING, Status.ACCEPTED):
        overrule(cast.researcher, chat, to, "Checked again.")

    result = bulk.carry_out(cast.researcher, REMOVE, shown)

    assert (result.moved, result.refusals, status_of(chat)) == (
        0,
        {PassedOver.CHAT_MOVED(): 1},
        Status.ACCEPTED,
    )


def test_a_job_says_how_many_moved_and_why_the_others_did_not(cast, in_the_background):
    cast.chat(), cast.chat(), cast.annotated_chat()
    overtaken = cast.annotated_chat()
    bulk.carry_out(cast.researcher, Decision(Status.ACCEPTED, "Fine"), listed(cast))
    overrule(cast.researcher, overtaken, Status.REMOVED, "Not this one.")

    run_queued_jobs()

    page = page_of(cast.researcher)
    assert "1 chat was moved." in page
    assert "2 were passed over: “This chat has no finished annotation yet.”" in page
    assert f"1 was passed over: “{MOVED}”" in page
    assert status_of(overtaken) == Status.REMOVED


def test_a_stopped_job_counts_only_what_it_stored(cast, in_the_background, monkeypatch):
    chats = [cast.chat() for _ in range(3)]
    job = bulk.carry_out(cast.researcher, REMOVE, listed(cast)).job
    monkeypatch.setattr(bulk.JobRun, "progress", lambda _, done, total: done == 1 and cancel(job))

    run_queued_jobs()

    assert list(map(status_of, chats)) == [Status.REMOVED, Status.ANNOTATING, Status.ANNOTATING]
    page = page_of(cast.researcher)
    assert "It was stopped.<br> 1 chat was moved.<br>2 were not reached." in page


def test_a_running_job_stops_when_its_researcher_loses_the_role_and_can_resume(
    cast, in_the_background, monkeypatch
):
    chats, leaver = [cast.chat() for _ in range(3)], cast.person(Role.RESEARCHER)
    result = bulk.carry_out(leaver, REMOVE, listed(cast))
    with monkeypatch.context() as patch:
        after_each_chat(patch, lambda: set_roles(leaver, [Role.WORKER], by=cast.researcher))
        run_queued_jobs()

    assert list(map(status_of, chats)) == [Status.REMOVED, Status.ANNOTATING, Status.ANNOTATING]
    page = page_of(cast.researcher)
    assert "no longer a researcher in this study.<br> 1 chat was moved.<br>2 were not" in page

    set_roles(leaver, [Role.RESEARCHER], by=cast.researcher)
    retry(result.job)
    run_queued_jobs()
    result.refresh_from_db()
    assert (result.moved, result.refusals) == (3, {})


def test_a_queued_job_of_someone_who_was_removed_moves_nothing(cast, in_the_background):
    chats, leaver = [cast.chat(), cast.chat()], cast.person(Role.RESEARCHER)
    bulk.carry_out(leaver, REMOVE, listed(cast))
    set_roles(leaver, [], by=cast.researcher)

    run_queued_jobs()

    assert set(map(status_of, chats)) == {Status.ANNOTATING}
    assert "no longer a researcher" in page_of(cast.researcher)


def test_a_job_that_holds_only_chat_ids_still_runs(cast):
    chat, action = cast.chat(), {"type": "Decision", "to": "removed", "reason": "Pilot"}
    enqueue(cast.study, bulk.JOB, by=cast.researcher, action=action, chat_ids=[chat.pk])

    run_queued_jobs()

    assert (status_of(chat), Job.objects.get(kind=bulk.JOB).result) == (Status.REMOVED, 1)


def test_a_notice_names_checks_by_their_titles(cast, monkeypatch):
    monkeypatch.setattr(bulk, "DECIDED_AT_ONCE", 0)
    cast.chat()
    bulk.carry_out(cast.researcher, Discard(["link", "model-disagrees"]), listed(cast))
    assert "Remove for “Web address”, “Model disagrees”: 1 chat<" in page_of(cast.researcher)


def test_every_check_has_a_remedy():
    assert CHECKS.keys() - REMEDIES.keys() == set(), "List its module in insight/remedies.py."


def test_what_the_editor_warns_of_is_for_workers():
    faulty = edited(edited(WRONG_SPEAKER, 1, 2, entity=""), 0, 2)
    assert {REMEDIES[finding.check] for finding in check_annotation(faulty)} == {Remedy.FIX}


@pytest.mark.parametrize(
    "check",
    ["duplicate-text", "split-leak", "phone-number", "repeated-turn", "too-little-text"],
)
def test_what_no_worker_can_mend_is_never_a_paid_task(cast, check):
    turns = (Turn("omar", "Call 020 7946 0321"), *[Turn("ines", "ok")] * 3)
    cast.annotated_chat(ANNOTATED.replace(turns=turns), status=Status.ACCEPTED)

    with pytest.raises(EnrefError, match=f"No worker can mend “{CHECKS[check].title}”"):
        bulk.apply(cast.researcher, Repair([check]), list(listed(cast).statuses))

    assert not Task.objects.filter(state=Task.State.OPEN)
