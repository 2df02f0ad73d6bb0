"""People act in any order, with stale pages and double clicks, and the loop's rules hold."""

from collections import Counter
from contextlib import suppress
from itertools import pairwise

from django.db import transaction
from django.db.models import F
from django.utils import timezone
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)

from annotation.models import Revision
from annotation.services.claims import claim_task, flag_chat, skip_task
from annotation.services.submission import submit
from corpus.models import Chat, HistoryEntry, Part, Status, Task, TaskKind
from corpus.services.tasks import claim, give_up
from corpus.workflow import AWAITED_TASK, MOVES
from enref.checks import Finding
from enref.errors import EnrefError
from review.models import Review
from review.selectors import rival_annotations
from review.services.adjudication import adjudicate
from review.services.overruling import DECISIONS, overrule
from review.services.reviews import REVIEW_KINDS, submit_review
from review.services.screening import screen
from review.wording import questions
from studies.models import LedgerEntry, Role
from tests.support.annotating import edited, save_of, set_annotation_options
from tests.support.cast import ANNOTATED, Cast
from tests.support.reviewing import WRONG_HER, set_review_options

JUDGING = (TaskKind.SCREEN, TaskKind.ADJUDICATE, *REVIEW_KINDS)
ANSWERS = [ANNOTATED, edited(ANNOTATED, 1, 2)]

picks = st.integers(0, 11)
scores = st.sampled_from([5, 5, 4, 3, 1])


class Loop(RuleBasedStateMachine):
    seen = Counter()

    def __init__(self):
        super().__init__()
        self.undo = transaction.atomic()
        self.undo.__enter__()
        self.cast = Cast()
        # Everyone may do everything, so only the rules keep people from judging their own work.
        self.people = [self.cast.person(Role.WORKER, Role.REVIEWER) for _ in range(4)]
        #: Every task that anyone was ever given, as their open tab still has it.
        self.tabs = []

    def teardown(self):
        self.seen.update(HistoryEntry.objects.values_list("moved_to", flat=True))
        transaction.set_rollback(True)
        self.undo.__exit__(None, None, None)

    @initialize(twice=st.booleans())
    def begin(self, twice):
        set_annotation_options(self.cast.study, double_percent=100 * twice, gold_percent=0)
        set_review_options(self.cast.study, send_back_limit=1)
        self.cast.chat(writers=self.people[:1])
        self.cast.chat(flags=[Finding("reported", "warning", "", "Reported.")])

    @rule(who=picks, judging=st.booleans())
    def claim_only(self, who, judging):
        self.take(self.people[who % 4], judging)

    @rule(who=picks, score=scores, approves=st.booleans(), times=st.integers(1, 4))
    def work_in_turn(self, who, score, approves, times):
        for number in range(who, who + times):
            person = self.people[number % 4]
            if task := self.take(person, judging=True) or self.take(person, judging=False):
                self.finish(person, task, score, approves, ANSWERS[number % 2])

    @precondition(lambda self: self.tabs)
    @rule(tab=picks, score=scores, approves=st.booleans())
    def submit_from_any_tab(self, tab, score, approves):
        self.finish(*self.tabs[~(tab % len(self.tabs))], score, approves, ANNOTATED)

    @precondition(lambda self: self.tabs)
    @rule(tab=picks, reports=st.booleans())
    def give_back(self, tab, reports):
        person, task = self.tabs[~(tab % len(self.tabs))]
        task = Task.objects.get(pk=task.pk)
        with suppress(EnrefError):
            if task.kind in JUDGING:
                give_up(task, person, for_good=reports)
            else:
                (flag_chat if reports else skip_task)(task, person, "Not for me")

    @rule()
    def leases_run_out(self):
        Task.objects.exclude(lease_until=None).update(lease_until=timezone.now())
        Task.objects.exclude(reserved_until=None).update(reserved_until=timezone.now())

    @rule(chat=st.integers(0, 1), to=st.sampled_from(list(DECISIONS)))
    def researcher_overrules(self, chat, to):
        with suppress(EnrefError):
            overrule(self.cast.researcher, Chat.objects.order_by("pk")[chat], to, "I know better")

    def take(self, person, judging):
        if task := claim(person, JUDGING) if judging else claim_task(person):
            self.tabs.append((person, task))
        return task

    def finish(self, person, task, score, approves, answer):
        task = Task.objects.get(pk=task.pk)
        with suppress(EnrefError):
            if task.kind == TaskKind.SCREEN:
                screen(person, task, keep=score > 1)
            elif task.kind == TaskKind.ADJUDICATE:
                asked = questions(rival_annotations(task.chat)) if task.state == "open" else []
                adjudicate(person, task, {question.place: int(approves) for question in asked})
            elif task.kind in REVIEW_KINDS:
                score = score if task.kind == TaskKind.REVIEW else None
                submit_review(person, task, score=score, passed=approves, comments=[WRONG_HER])
            else:
                submit(task, person, save_of(answer, despite_warnings=True))

    @invariant()
    def each_chat_waits_for_the_one_task_that_its_status_needs(self):
        waiting = Task.objects.filter(state=Task.State.OPEN).values_list("chat", "kind")
        found = sorted((chat, kind.replace("verify", "review")) for chat, kind in waiting)
        statuses = Chat.objects.order_by("pk").values_list("pk", "status")
        assert found == [(pk, AWAITED_TASK[s]) for pk, s in statuses if s in AWAITED_TASK]

    @invariant()
    def each_finished_task_is_paid_once_and_has_one_result(self):
        done = list(
            Task.objects.filter(state=Task.State.DONE).values_list("pk", "assignee", "kind")
        )
        paid = LedgerEntry.objects.values_list("key", "member")
        assert sorted(paid) == sorted((f"task:{pk}", who) for pk, who, _ in done)
        results = [
            *Revision.objects.values_list("task", "author"),
            *Review.objects.values_list("task", "reviewer"),
        ]
        assert sorted(results) == sorted((pk, who) for pk, who, kind in done if kind != "screen")

    @invariant()
    def nobody_holds_a_verdict_on_their_own_work(self):
        assert not Task.objects.filter(
            state=Task.State.OPEN,
            kind__in=JUDGING,
            chat__involvements__member=F("assignee"),
            chat__involvements__part__in=[Part.WROTE, Part.ANNOTATED],
        ).exists()

    @invariant()
    def nobody_rates_a_chat_twice(self):
        ratings = list(Review.objects.exclude(score=None).values_list("chat", "reviewer"))
        assert len(ratings) == len(set(ratings))

    @invariant()
    def chats_past_annotation_have_one_current_revision(self):
        current = Counter(Revision.objects.filter(is_current=True).values_list("chat", flat=True))
        past = [Status.REVIEWING, Status.RETURNED, Status.ACCEPTED, Status.GOLD]
        assert all(current[chat.pk] == 1 for chat in Chat.objects.filter(status__in=past))

    @invariant()
    def history_ends_at_the_status_and_only_a_researcher_leaves_the_loop(self):
        for chat in Chat.objects.only("status"):
            moves = list(chat.history.exclude(moved_to="").order_by("pk"))
            assert moves[-1].moved_to == chat.status
            for before, after in pairwise(moves):
                is_overruled = after.actor_id == self.cast.researcher.pk
                assert is_overruled or after.moved_to in MOVES[before.moved_to]


def test_no_order_of_actions_breaks_the_rules(db):
    run_state_machine_as_test(Loop, settings=settings(max_examples=25, stateful_step_count=25))

    assert set(Loop.seen) >= set(Status) - {Status.STAGED}
