from contextlib import suppress
from datetime import timedelta

import pytest
from django.utils import timezone
from msgspec.structs import replace

from annotation.documents import DraftDocument, Save
from annotation.events import revision_submitted
from annotation.models import Revision
from annotation.notes import NotReady
from annotation.selectors import current_revision
from annotation.services.claims import claim_task, flag_chat, skip_task
from annotation.services.drafts import Conflict, NotStored, open_draft, save_draft
from annotation.services.revisions import add_suggestion
from annotation.services.submission import submit
from corpus.models import Status, Task, TaskKind
from corpus.phrases import Event
from enref.conversation import Reference
from enref.errors import EnrefError
from studies.models import LedgerEntry, Role
from tests.support.annotating import annotate, edited, save_of, set_annotation_options
from tests.support.cast import ANNOTATED
from tests.support.live import at_once

RELABELLED = edited(ANNOTATED, 1, 2, entity="capital")
DIFFERENT = edited(ANNOTATED, 1, 2)


def status_of(chat):
    chat.refresh_from_db()
    return chat.status


def test_a_submit_stores_the_revision_and_sends_the_chat_to_review(
    cast, django_capture_on_commit_callbacks
):
    chat, heard = cast.chat(), []

    def listen(revision, **_):
        heard.append(revision)

    revision_submitted.connect(listen)
    with django_capture_on_commit_callbacks(execute=True):
        annotate(cast.worker)
    revision_submitted.disconnect(listen)

    assert heard == [current_revision(chat)]
    assert heard[0].document.turns == ANNOTATED.turns
    assert status_of(chat) == Status.REVIEWING


def test_a_submit_sent_many_times_makes_one_revision_and_one_payment(transactional_db, cast):
    cast.chat()
    task = claim_task(cast.worker)

    revisions = at_once(lambda _: submit(task, cast.worker, save_of()), range(4))

    assert set(revisions) == {submit(task, cast.worker, save_of())} == {Revision.objects.get()}
    assert LedgerEntry.objects.count() == 1


def test_of_two_tabs_that_submit_other_marks_at_once_one_is_refused(transactional_db, cast):
    cast.chat()
    task = claim_task(cast.worker)

    def send(conversation):
        save = save_of(conversation, writer=f"tab {conversation.reference_count}")
        with suppress(Conflict, NotStored):
            return submit(task, cast.worker, save) and conversation

    [acknowledged] = filter(None, at_once(send, [ANNOTATED, DIFFERENT]))

    assert Revision.objects.get().document.turns == acknowledged.turns


def test_a_submit_of_the_saved_marks_counts_the_time_since_that_save(cast):
    cast.chat()
    task = claim_task(cast.worker)
    save_draft(task, cast.worker, save_of())
    task.drafts.update(seconds=10, saved_at=timezone.now() - timedelta(seconds=50))

    assert 60 <= submit(task, cast.worker, save_of()).seconds < 90


def test_other_marks_after_a_submit_are_refused(cast):
    cast.chat()
    revision = annotate(cast.worker)

    with pytest.raises(NotStored, match="was not stored"):
        submit(revision.task, cast.worker, save_of(DIFFERENT, writer="another tab"))


def test_an_error_blocks_a_submit_whatever_is_dismissed(cast):
    cast.chat()
    task = claim_task(cast.worker)
    save = save_of(edited(ANNOTATED, 0, 1, members=("we", "omar")), despite_warnings=True)
    keys = tuple(note.key for note in save_draft(task, cast.worker, save).notes)

    with pytest.raises(NotReady) as refusal:
        submit(
            task, cast.worker, replace(save, draft=replace(save.draft, dismissed=keys), sequence=2)
        )

    assert "contains itself" in refusal.value.notes[0].text
    assert not Revision.objects.exists()


def test_a_warning_holds_a_submit_back_until_it_is_dismissed(cast):
    cast.chat()
    task = claim_task(cast.worker)
    draft = DraftDocument.of(edited(ANNOTATED, 1, 0))
    with pytest.raises(NotReady) as refusal:
        submit(task, cast.worker, Save(draft, 0, "tab", 1))
    [note] = refusal.value.notes

    assert (note.turn, note.start, note.end) == (1, 0, 1)
    assert submit(task, cast.worker, Save(replace(draft, dismissed=(note.key,)), 1, "tab", 2))


def test_what_became_of_each_suggestion_is_recorded(cast):
    first, second = (turn.references for turn in ANNOTATED.turns)
    suggested = ANNOTATED.with_references(
        [
            [first[0], Reference(6, 10, "back"), first[1].replace(members=("omar",)), first[2]],
            [second[1], second[2].replace(start=11, entity="about_lisbon")],
        ]
    )
    suggestion = add_suggestion(cast.chat(), suggested, model="sieve")
    task = claim_task(cast.worker)
    open_draft(task, cast.worker)
    [untouched, *others] = DraftDocument.of(ANNOTATED).marks

    draft = DraftDocument((replace(untouched, suggested=True), *others))
    revision = submit(task, cast.worker, Save(draft))

    assert revision.suggestion == suggestion
    assert [(o["turn"], o["start"], o["fate"], o["confirmed"]) for o in revision.outcomes] == [
        (0, 0, "kept", False),
        (0, 6, "removed", False),
        (0, 16, "changed", False),
        (0, 24, "kept", True),
        (1, 0, "added", False),
        (1, 7, "kept", True),
        (1, 11, "changed", False),
    ]
    assert revision.document.turns == ANNOTATED.turns


@pytest.mark.parametrize(
    ("second", "status"), [(RELABELLED, Status.REVIEWING), (DIFFERENT, Status.ADJUDICATING)]
)
def test_a_chat_drawn_for_two_annotations_is_adjudicated_only_if_they_differ(cast, second, status):
    set_annotation_options(cast.study, double_percent=100)
    chat, other = cast.chat(), cast.person(Role.WORKER)
    first = annotate(cast.worker)

    assert claim_task(cast.worker) is None
    assert open_draft(claim_task(other), other).draft.document.marks == ()
    annotate(other, second)
    assert (status_of(chat), current_revision(chat)) == (status, first)


def test_a_chat_waits_for_as_many_annotators_as_the_study_asks(cast):
    set_annotation_options(cast.study, double_percent=100, annotators=3)
    chat, statuses = cast.chat(), []
    for conversation in (ANNOTATED, ANNOTATED, DIFFERENT):
        annotate(cast.person(Role.WORKER), conversation)
        statuses.append(status_of(chat))

    assert statuses == [Status.ANNOTATING, Status.ANNOTATING, Status.ADJUDICATING]


def test_a_second_annotation_does_not_wait_behind_newer_chats(cast):
    set_annotation_options(cast.study, double_percent=100)
    older, _ = cast.chat(), cast.chat()
    annotate(cast.worker)

    assert claim_task(cast.person(Role.WORKER)).chat == older


def test_a_fix_comes_first_starts_from_the_annotation_and_goes_to_be_verified(cast):
    cast.chat()
    chat = cast.annotated_chat(DIFFERENT, status=Status.RETURNED)
    task = claim_task(cast.worker)

    assert open_draft(task, cast.worker).draft.document == DraftDocument.of(DIFFERENT)
    assert submit(task, cast.worker, save_of()) == current_revision(chat)
    assert chat.tasks.get(state=Task.State.OPEN).kind == TaskKind.VERIFY


class TestHiddenTests:
    @pytest.fixture
    def gold(self, cast):
        set_annotation_options(cast.study, gold_percent=100)
        return cast.annotated_chat(by=cast.person(Role.WORKER), status=Status.GOLD)

    def test_a_worker_gets_each_once_and_the_answer_stays(self, cast, gold):
        real, answer = cast.chat(), current_revision(gold)
        assert open_draft(claim_task(cast.worker), cast.worker).draft.document.marks == ()

        revision = annotate(cast.worker, DIFFERENT)

        assert (revision.chat, revision.source) == (gold, Revision.Source.TEST)
        assert (status_of(gold), current_revision(gold)) == (Status.GOLD, answer)
        assert claim_task(cast.worker).chat == real

    def test_none_is_given_when_there_is_no_real_work(self, cast, gold):
        assert claim_task(cast.worker) is None

    def test_none_is_given_at_a_rate_of_zero(self, cast, gold):
        set_annotation_options(cast.study, gold_percent=0)
        real = cast.chat()
        assert claim_task(cast.worker).chat == real

    @pytest.mark.parametrize("give_back", [skip_task, flag_chat])
    def test_one_that_is_given_back_does_not_enter_the_queue(self, cast, gold, give_back):
        cast.chat()
        give_back(claim_task(cast.worker), cast.worker, "Unclear")

        assert status_of(gold) == Status.GOLD
        assert not gold.tasks.filter(state=Task.State.OPEN).exists()


def test_a_skipped_chat_goes_to_others_with_the_reason_logged(cast):
    chat = cast.chat()
    skip_task(claim_task(cast.worker), cast.worker, "Too long")

    assert claim_task(cast.worker) is None
    assert claim_task(cast.person(Role.WORKER)).chat == chat
    assert chat.history.get(action=Event.SKIPPED()).note == "Too long"


def test_a_skip_needs_a_reason(cast):
    cast.chat()
    with pytest.raises(EnrefError, match="Give a reason"):
        skip_task(claim_task(cast.worker), cast.worker, "  ")


def test_a_reported_chat_waits_for_a_reviewer(cast):
    chat = cast.chat()
    flag_chat(claim_task(cast.worker), cast.worker, "It is spam")

    assert (status_of(chat), chat.status_reason) == (Status.FLAGGED, "It is spam")


def test_a_chat_reported_while_being_mended_goes_to_a_researcher(cast):
    chat = cast.annotated_chat(status=Status.RETURNED)
    flag_chat(claim_task(cast.worker), cast.worker, "It is offensive")

    assert status_of(chat) == Status.ESCALATED
