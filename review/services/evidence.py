"""Deriving, from what has happened to a chat, the evidence about those who worked on it."""

from collections.abc import Iterable, Iterator, Sequence
from datetime import timedelta
from functools import partial
from itertools import combinations

from django.db import transaction
from django.utils import timezone

from annotation.gold import hidden_tests
from annotation.gold.grading import grade
from annotation.models import Revision
from annotation.selectors import current_revision
from collector import authorship
from corpus.models import Chat, Involvement, Part, Status
from corpus.selectors import not_discarded
from enref.agreement import compare
from enref.conversation import Conversation
from enref.metrics import Counts, Tally, judge
from review import measures
from review.measures import Measure
from review.models import Comparison, Evidence, Review, ReviewSettings
from review.services.standing import apply_rules
from studies.locking import locked
from studies.models import Study
from studies.rows import row_with, rows_with

_BY_WORKERS = (Revision.Source.ANNOTATION, Revision.Source.FIX, Revision.Source.TEST)


def weigh_chats(chat_ids: Sequence[int]) -> None:
    """Those of an import, which nobody has worked on, cost a query for each thousand."""
    for start in range(0, len(chat_ids), 1000):
        batch = Chat.objects.filter(pk__in=chat_ids[start : start + 1000])
        for chat in batch.filter(involvements__isnull=False).only("pk").distinct():
            weigh(chat)


def weigh_under_new_scheme(study: Study, *, merged: bool) -> None:
    """Gold is graded on what is asked today, and a merge can turn a difference into agreement.

    It waits for the commit, so that each chat holds up other writers for only a moment.
    """

    def weigh_again() -> None:
        compared = Comparison.objects.filter(chat__study=study).values("chat")
        for chat in study.chats.filter(pk__in=compared).only("pk") if merged else ():
            with transaction.atomic():
                locked(chat).comparisons.filter(not_discarded("first__created_at")).delete()
                weigh(chat)
        weigh_chats(list(study.chats.filter(status=Status.GOLD).values_list("pk", flat=True)))

    transaction.on_commit(weigh_again, robust=True)


def weigh_revision(revision: Revision, *, is_first: bool = False) -> None:
    """A chat's first annotation bears on nobody else, and nor does an answer to a gold chat."""
    weigh(revision.chat, only=revision if is_first or hidden_tests.is_answer(revision) else None)


def weigh_missed_work() -> None:
    """Catch up on the last day's annotations whose event a crash dropped."""
    now = timezone.now()
    recent = Revision.objects.filter(
        not_discarded(),
        created_at__range=(now - timedelta(days=1), now - timedelta(minutes=1)),
        source__in=[Revision.Source.ANNOTATION, Revision.Source.TEST],
        seconds__isnull=False,
    )
    for revision in recent.filter(evidence=None)[:50]:
        weigh_revision(revision)


def weigh(chat: Chat, *, only: Revision | None = None) -> None:
    """Replace the evidence from a chat, or from one revision of it, and apply the rules."""
    with transaction.atomic():
        chat = locked(chat)
        if only:
            is_weighed = row_with(Evidence, chat_id=chat.pk, revision_id=only.pk)
            replaced = chat.evidence.filter(revision=only).delete()[0] if is_weighed else 0
            rows = list(_of_annotating(chat, [only]))
        else:
            replaced, _ = chat.evidence.all().delete()
            work = _work_on(chat)
            rows = [*_of_writing(chat), *_of_annotating(chat, work), *_of_agreement(chat, work)]
        Evidence.objects.bulk_create(rows)
    if not rows:
        return
    [study] = rows_with(Study, id=chat.study_id)
    rules = ReviewSettings.of(study).rules
    deciding = {rule.measure for rule in rules if (rule.pause, rule.trust) != (None, None)}
    if replaced or any(row.measure in deciding for row in rows):
        apply_rules(study, {row.member_id for row in rows})


def _work_on(chat: Chat) -> list[Revision]:
    """By workers, since it was last sent to be annotated afresh."""
    revisions = rows_with(Revision, chat_id=chat.pk, clause="ORDER BY id")
    kept = (r for r in revisions if not chat.restarted_at or chat.restarted_at <= r.created_at)
    return [r for r in kept if r.source in _BY_WORKERS and r.author_id]


def _of_writing(chat: Chat) -> Iterator[Evidence]:
    writers = [row.member_id for row in rows_with(Involvement, chat_id=chat.pk, part=Part.WROTE)]
    tallies = authorship.tallies_of(chat) if writers else {}
    was_stopped = bool(chat.flags) and chat.status == Status.REMOVED and chat.rating is None
    # One writer's pasting is no fault of the other's.
    is_shared = any(flag["check"] not in authorship.CHECKS for flag in chat.flags)
    for writer in writers:
        row = partial(
            Evidence, member_id=writer, chat=chat, weight=1, pieces=1, worked_at=chat.created_at
        )
        is_suspect = writer in tallies and tallies[writer].is_suspect
        if writer in tallies:
            yield row(measure=measures.PASTED.key, total=100 * is_suspect)
        if chat.status == Status.FLAGGED:
            continue
        is_to_blame = was_stopped and (is_shared or is_suspect)
        yield row(measure=measures.FLAGS.key, total=100 * is_to_blame)
        if chat.rating is not None:
            yield row(measure=measures.CHAT_RATING.key, total=chat.rating)


def _of_annotating(chat: Chat, revisions: Iterable[Revision]) -> Iterator[Evidence]:
    answer = current_revision(chat) if chat.status in {Status.GOLD, Status.ACCEPTED} else None
    judged = [review for review in rows_with(Review, chat_id=chat.pk) if review.passed is not None]
    failed: dict[int, bool] = {}
    for review in judged:
        has_failed = not review.passed and not review.is_fail_cleared
        failed[review.revision_id] = failed.get(review.revision_id, False) or has_failed
    for revision in revisions:
        if revision.seconds is not None and revision.source != Revision.Source.FIX:
            yield _row(revision, measures.SECONDS, revision.seconds)
        if revision.pk in failed:
            yield _row(revision, measures.SEND_BACKS, 100 * failed[revision.pk])
        if answer is None:
            continue
        if hidden_tests.is_answer(revision):
            exact = grade(chat.study.scheme, answer.document, revision.document).exact
            yield from _f1_row(revision, measures.GOLD, exact)
        if revision.suggestion:
            documents = answer.document, revision.suggestion.document, revision.document
            left, wrong = _left_standing(*map(chat.study.scheme.as_offered, documents))
            if wrong:
                yield _row(revision, measures.LEFT_STANDING, 100 * left, wrong, pieces=wrong)


def _left_standing(
    answer: Conversation, suggested: Conversation, submitted: Conversation
) -> tuple[int, int]:
    """How many wrong suggestions were submitted as they were, and how many there were."""
    wrong = {v.place for v in judge(answer, suggested) if v.predicted and not v.right}
    unchanged = {v.place for v in judge(submitted, suggested) if v.right}
    still_wrong = {v.place for v in judge(answer, submitted) if not v.right}
    return len(wrong & unchanged & still_wrong), len(wrong)


def _of_agreement(chat: Chat, revisions: Sequence[Revision]) -> Iterator[Evidence]:
    independent = [r for r in revisions if r.source == Revision.Source.ANNOTATION]
    compared = [(pair, _compared(chat, *pair)) for pair in combinations(independent, 2)]
    for revision in independent:
        if theirs := [counts for pair, counts in compared if revision in pair]:
            yield from _f1_row(revision, measures.AGREEMENT, Counts.total(theirs)["exact"])


def _compared(chat: Chat, first: Revision, second: Revision) -> dict[str, Sequence[float]]:
    counts = partial(compare, first.document, second.document)
    helped = sum(revision.suggestion_id is not None for revision in (first, second))
    defaults = {"chat": chat, "helped": helped, "counts": counts}
    comparison, _ = Comparison.objects.get_or_create(defaults, first=first, second=second)
    return dict(comparison.counts)


def _f1_row(revision: Revision, measure: Measure, tally: Tally) -> Iterator[Evidence]:
    if references := tally.gold + tally.predicted:
        yield _row(revision, measure, 200 * tally.correct, references)


def _row(
    revision: Revision, measure: Measure, total: float, weight: float = 1, *, pieces: int = 1
) -> Evidence:
    assert revision.author_id is not None
    return Evidence(
        member_id=revision.author_id,
        measure=measure.key,
        chat_id=revision.chat_id,
        revision=revision,
        total=total,
        weight=weight,
        pieces=pieces,
        worked_at=revision.created_at,
    )
