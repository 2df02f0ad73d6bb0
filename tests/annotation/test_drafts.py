from datetime import timedelta

import pytest
from django.utils import timezone

from annotation.documents import DraftDocument
from annotation.models import Draft
from annotation.services.claims import claim_task
from annotation.services.drafts import AlreadySubmitted, Conflict, open_draft, save_draft
from annotation.services.revisions import add_suggestion
from annotation.services.submission import submit
from corpus.models import Task
from corpus.services.tasks import TaskLost
from enref.errors import EnrefError
from studies.models import Role
from tests.support.annotating import edited, save_of, set_annotation_options
from tests.support.cast import ANNOTATED
from tests.support.live import at_once

CORRECTED = edited(ANNOTATED, 1, 2, entity="lisboa")
SHORTER = edited(ANNOTATED, 1, 2)


@pytest.fixture
def task(cast):
    cast.chat()
    return claim_task(cast.worker)


def stored(task, member):
    return open_draft(task, member).draft.document.applied_to(ANNOTATED)


def let_leases_run_out():
    Task.objects.update(lease_until=timezone.now() - timedelta(seconds=1))


def test_without_suggestions_a_draft_starts_blank(cast, task):
    assert stored(task, cast.worker).reference_count == 0


def test_an_untouched_draft_takes_up_suggestions_that_come_late(cast, task):
    open_draft(task, cast.worker)
    add_suggestion(task.chat, ANNOTATED, model="sieve")

    marks = open_draft(task, cast.worker).draft.document.marks

    assert [mark.suggested for mark in marks] == [True] * ANNOTATED.reference_count


def test_a_model_result_that_arrives_after_a_correction_changes_nothing(cast, task):
    save_draft(task, cast.worker, save_of(CORRECTED))
    add_suggestion(task.chat, ANNOTATED, model="sieve")

    assert stored(task, cast.worker) == CORRECTED


def test_a_delayed_autosave_does_not_undo_a_correction(cast, task):
    save_draft(task, cast.worker, save_of(CORRECTED, sequence=2))
    save_draft(task, cast.worker, save_of(ANNOTATED, sequence=1))

    assert stored(task, cast.worker) == CORRECTED


def test_a_page_that_missed_a_reply_does_not_conflict_with_itself(cast, task):
    save_draft(task, cast.worker, save_of(ANNOTATED))
    save_draft(task, cast.worker, save_of(CORRECTED, version=0, sequence=2))

    assert stored(task, cast.worker) == CORRECTED


@pytest.mark.parametrize(("chosen", "other"), [(SHORTER, CORRECTED), (CORRECTED, SHORTER)])
def test_two_tabs_conflict_and_both_versions_outlive_the_choice(cast, task, chosen, other):
    save_draft(task, cast.worker, save_of(CORRECTED, writer="first"))

    with pytest.raises(Conflict) as conflict:
        save_draft(task, cast.worker, save_of(SHORTER, writer="second"))
    version = conflict.value.draft.version
    save_draft(task, cast.worker, save_of(chosen, writer="second", version=version, sequence=2))

    assert stored(task, cast.worker) == chosen
    assert Draft.objects.get().other_content == DraftDocument.of(other).as_json()


def test_withheld_suggestions_stay_withheld_and_the_revision_says_so(cast, task):
    set_annotation_options(cast.study, withheld_percent=100)
    add_suggestion(task.chat, ANNOTATED, model="sieve")
    open_draft(task, cast.worker)
    set_annotation_options(cast.study, withheld_percent=0)

    assert stored(task, cast.worker).reference_count == 0
    revision = submit(task, cast.worker, save_of())
    assert (revision.suggestions_withheld, revision.suggestion) == (True, None)


def test_work_goes_on_after_the_lease_has_run_out(cast, task):
    let_leases_run_out()

    assert save_draft(task, cast.worker, save_of()).is_held
    assert claim_task(cast.person(Role.WORKER)) is None


def test_edits_are_kept_when_someone_else_has_taken_the_task(cast, task):
    open_draft(task, cast.worker)
    let_leases_run_out()
    rival = cast.person(Role.WORKER)
    assert claim_task(rival) == task

    assert not save_draft(task, cast.worker, save_of()).is_held
    with pytest.raises(TaskLost):
        submit(task, cast.worker, save_of())
    assert stored(task, rival).reference_count == 0

    let_leases_run_out()
    assert stored(claim_task(cast.worker), cast.worker) == ANNOTATED


def test_an_autosave_after_the_submit_is_refused(cast, task):
    revision = submit(task, cast.worker, save_of())

    with pytest.raises(AlreadySubmitted):
        save_draft(task, cast.worker, save_of(SHORTER, sequence=2))

    revision.refresh_from_db()
    assert revision.document.turns == ANNOTATED.turns
    assert not Draft.objects.exists()


def test_a_mark_outside_the_text_is_refused_and_the_draft_stays(cast, task):
    save_draft(task, cast.worker, save_of())

    with pytest.raises(EnrefError, match="outside the text"):
        save_draft(task, cast.worker, save_of(edited(ANNOTATED, 1, 2, end=99), sequence=2))

    assert stored(task, cast.worker) == ANNOTATED


def test_a_long_pause_is_not_counted_as_work(cast, task):
    open_draft(task, cast.worker)
    Draft.objects.update(saved_at=timezone.now() - timedelta(hours=3))

    assert submit(task, cast.worker, save_of()).seconds == 120


def test_twenty_workers_claim_and_save_at_once(transactional_db, cast):
    workers = [cast.person(Role.WORKER) for _ in range(20)]
    for _ in workers:
        cast.chat()

    def work(worker):
        task = claim_task(worker)
        for sequence, conversation in enumerate([ANNOTATED, SHORTER, CORRECTED], 1):
            saved = save_draft(task, worker, save_of(conversation, sequence=sequence))
        return saved.draft.pk

    acknowledged = at_once(work, workers)

    drafts = Draft.objects.filter(pk__in=acknowledged)
    assert [d.document.applied_to(ANNOTATED) for d in drafts] == [CORRECTED] * 20
