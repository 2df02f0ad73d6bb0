import pytest

from annotation.services.claims import claim_task
from annotation.services.revisions import add_suggestion
from corpus.models import Chat, Status
from enref.checks import check_corpus
from enref.conversation import Turn
from insight.services import bulk
from releases.services.imports import import_conversations
from review.selectors import comments_for
from studies.models import Role
from tests.support.annotating import annotate, edited
from tests.support.cast import ANNOTATED, Cast, client_for
from tests.support.live import run_queued_jobs
from tests.support.reviewing import review, status_of

CHATS = "/s/trip/chats/"
WRONG_SPEAKER = edited(ANNOTATED, 1, 0, entity="omar")


@pytest.fixture
def researcher(cast):
    return client_for(cast.researcher)


def saying(text):
    return ANNOTATED.replace(turns=(Turn("omar", text),))


def found(client, **filters):
    return [chat for chat, *_ in client.get(CHATS, filters).context["rows"]]


def test_search_ignores_case_in_any_script_and_takes_wildcards_as_text(cast, researcher):
    summer, discount = cast.chat(saying("Un ÉTÉ à Nîmes")), cast.chat(saying("100% <b>off</b>"))

    assert found(researcher, q="été") == [summer]
    assert found(researcher, q="%") == [discount]
    assert "&lt;b&gt;off" in researcher.get(CHATS).text


def test_filters_narrow_by_person_scenario_and_rating(cast, researcher):
    other = cast.person(Role.WORKER)
    rated = cast.annotated_chat(ANNOTATED.replace(scenario="=trip"))
    review(cast.reviewer, 5, True)
    theirs = cast.annotated_chat(by=other)

    assert found(researcher, worker=other.pk) == [theirs]
    assert found(researcher, score=5) == found(researcher, scenario="=trip") == [rated]
    assert found(researcher, score=5, stage="reviewing") == []
    _, row = researcher.get(CHATS, {"score": 5, "csv": 1}).text.splitlines()
    assert ",'=trip," in row


def test_rarer_filters_are_folded_until_one_is_in_use(researcher):
    assert "<details open>" not in researcher.get(CHATS, {"q": "Omar", "score": ""}).text
    assert "<details open>" in researcher.get(CHATS, {"score": 5}).text


def test_unusable_filter_is_named(researcher):
    assert "“Turns” cannot be used" in researcher.get(CHATS, {"turns": "9-2"}).text


def test_decision_applies_to_ticked_chats_of_this_study_alone(cast, researcher):
    ticked, unticked, foreign = cast.chat(), cast.chat(), Cast("other").chat()
    decision = {"to": "removed", "reason": "Pilot", "chat": [ticked.pk, foreign.pk]}

    researcher.post(f"{CHATS}decide/", decision)

    assert [status_of(c) for c in (ticked, unticked, foreign)] == ["removed", *["annotating"] * 2]


def test_decision_on_very_many_matches_runs_as_a_job(cast, researcher, monkeypatch):
    monkeypatch.setattr(bulk, "DECIDED_AT_ONCE", 1)
    chats = [cast.chat(saying(text)) for text in ("pilot one", "pilot two", "real")]

    researcher.post(f"{CHATS}decide/?q=pilot", {"to": "removed", "reason": "Pilot", "all": ""})
    assert not Chat.objects.filter(status=Status.REMOVED)
    run_queued_jobs()

    assert [status_of(chat) for chat in chats] == ["removed", "removed", "annotating"]


def test_imported_corpus_is_audited_as_by_the_command_and_can_be_repaired(cast, researcher):
    corpus = [WRONG_SPEAKER.replace(id="a", split="train"), ANNOTATED.replace(id="b", split="eval")]
    import_conversations(cast.study, corpus, name="corpus")

    def audit():
        return {check.id: n for check, n, _ in researcher.get(f"{CHATS}audit/").context["rows"]}

    by_command = [finding.check for finding in check_corpus(corpus)]
    assert audit() == {check: by_command.count(check) for check in by_command}
    assert {"pronoun-speaker", "duplicate-text", "split-leak"} <= set(by_command)
    assert "also in train" in researcher.get(f"{CHATS}audit/checks/split-leak/?csv").text

    researcher.post(f"{CHATS}audit/repair/", {"check": "pronoun-speaker", "all": ""})
    [comment] = comments_for(claim_task(cast.worker))
    assert (comment.turn, comment.start, comment.end) == (1, 0, 1)
    annotate(cast.worker)
    review(cast.reviewer, None, True)

    assert "pronoun-speaker" not in audit()
    assert set(Chat.objects.values_list("status", flat=True)) == {Status.ACCEPTED}


def test_conversation_page_has_the_history_and_what_each_revision_changed(cast, researcher):
    chat = cast.annotated_chat(WRONG_SPEAKER, status=Status.RETURNED)
    fix = annotate(cast.worker)

    page = researcher.get(f"{CHATS}{chat.pk}/", {"revision": fix.pk})

    assert [str(entry.action) for entry in page.context["history"]][::3] == ["Written", "Fixed"]
    [remark] = page.context["chat_data"]["remarks"]
    assert (remark["kind"], remark["turn"]) == ("Changed", 1)


def test_conversation_page_shows_suggestions_until_someone_annotates(cast, researcher):
    chat = cast.chat()
    add_suggestion(chat, WRONG_SPEAKER, model="sieve")
    address = f"{CHATS}{chat.pk}/"

    page = researcher.get(address)
    assert "suggestions from <bdi>sieve" in page.text
    assert len(page.context["chat_data"]["draft"]["marks"]) == WRONG_SPEAKER.reference_count
    annotate(cast.worker)
    assert "suggestions from" not in researcher.get(address).text


def test_the_models_doubts_are_asked_for_listed_and_sent_back(cast, researcher):
    doubts = f"{CHATS}audit/model/"
    sound = cast.annotated_chat(status=Status.ACCEPTED)
    faulty = cast.annotated_chat(WRONG_SPEAKER, status=Status.ACCEPTED)
    assert "has not read the accepted chats" in researcher.get(doubts).text
    assert "Waiting for the background worker" in researcher.post(doubts, follow=True).text

    run_queued_jobs()
    page = researcher.get(doubts)
    assert [chat for chat, _ in page.context["rows"]] == [faulty]
    assert "“I” refers to ines" in page.text

    researcher.post(f"{CHATS}audit/repair/", {"check": page.context["check_id"], "all": ""})
    assert (status_of(sound), status_of(faulty)) == (Status.ACCEPTED, Status.RETURNED)
    assert "no confident objection" in researcher.get(doubts).text
