"""Builds the demo by playing its chats through the real services, each as far as its stage."""

from importlib.resources import files
from itertools import count, cycle

import msgspec
from django.db import transaction
from django.utils import timezone

from annotation.documents import DraftDocument, Save
from annotation.models import AnnotationSettings, Revision
from annotation.notes import Comment
from annotation.services.claims import claim_task, flag_chat
from annotation.services.drafts import open_draft
from annotation.services.revisions import add_revision
from annotation.services.submission import submit
from collector.models import Room, Seat
from corpus.models import Chat, Status, Task, TaskKind
from corpus.phrases import Event
from corpus.services.chats import add_chat
from corpus.services.status import move
from corpus.services.tasks import claim
from enref.checks import check_text
from enref.conversation import Conversation
from frontend.demo.accounts import ACCOUNTS
from review.models import ReviewSettings
from review.services.adjudication import adjudicate_in_editor
from review.services.reviews import submit_review
from scenarios.models import ScenarioVersion
from scenarios.services import approve_scenario, write_scenario
from server.demo.paperwork import do_paperwork
from stewardship.folder.presets import preset
from studies.accounts.services import create_account
from studies.membership.members import add_member
from studies.membership.studies import create_study
from studies.models import Member, PaySettings, Role, Study, Work
from studies.pay.ledger import record_work

DESCRIPTION = "Everything here is model-written: the scenarios, chats, annotations and ratings."
SCENARIOS_LEFT_TO_APPROVE = 2
#: Furthest first, so that the chat being played is the only one in its queue.
PLAY_ORDER = (
    Status.GOLD,
    Status.ACCEPTED,
    Status.REMOVED,
    Status.ESCALATED,
    Status.RETURNED,
    Status.REVIEWING,
    Status.ADJUDICATING,
    Status.FLAGGED,
    Status.ANNOTATING,
)


class SampleChat(Conversation, frozen=True, kw_only=True):
    stage: Status


@transaction.atomic
def ensure_demo() -> None:
    """A demo that exists is left as its visitors left it."""
    if Study.objects.filter(is_demo=True).exists():
        return
    slug = free_slug("demo")
    players = Players(create_study(slug, "Demo study", description=DESCRIPTION, is_demo=True))
    players.write_scenarios()
    for sample in sorted(_sample_chats(), key=lambda s: PLAY_ORDER.index(s.stage)):
        players.play(sample)
    AnnotationSettings.objects.filter(study=players.study).delete()
    ReviewSettings.objects.filter(study=players.study).delete()


def free_slug(wanted: str) -> str:
    slugs = (f"{wanted}-{n}" if n > 1 else wanted for n in count(1))
    return next(slug for slug in slugs if not Study.objects.filter(slug=slug).exists())


class Players:
    """The accounts that a visitor can use, and some more that have done the work so far."""

    def __init__(self, study: Study) -> None:
        self.study = study
        self.visitors = {key: self._person(*account) for key, account in ACCOUNTS.items()}
        workers = [self._person(f"Sample worker {n}", Role.WORKER) for n in range(1, 15)]
        reviewers = [self._person(f"Sample reviewer {n}", Role.REVIEWER) for n in (1, 2, 3)]
        do_paperwork(study, workers)
        self.workers, self.reviewers = cycle(workers), cycle(reviewers)
        self.scores = cycle([(5, 5), (4, 4), (4, 5), (4, 4), (5, 5), (5, 4), (4, 4)])
        #: The slip that each accepted chat's second annotator makes, if it has one.
        self.slips = cycle([_without_last_mark, lambda s: _with_a_slip(s)[0], None])
        rates = {"chat_rate": "1.20", "annotation_rate": "0.60", "rating_rate": "0.25"}
        PaySettings.objects.create(study=study, **rates)

    def write_scenarios(self) -> None:
        texts = [entry.text for entry in preset("crowd").design.scenarios or ()]
        scenarios = [
            write_scenario(self.visitors["author"], text, chats_wanted=6) for text in texts
        ]
        for scenario in scenarios[:-SCENARIOS_LEFT_TO_APPROVE]:
            approve_scenario(scenario)

    def play(self, sample: SampleChat) -> None:
        chat, stage = self._chat(sample), sample.stage
        if stage in (Status.FLAGGED, Status.ANNOTATING):
            return
        if stage == Status.GOLD:
            add_revision(chat, sample, author=None, source=Revision.Source.IMPORT)
            move(chat, stage, Event.MADE_GOLD(), by=self.visitors["researcher"], overrule=True)
            return

        second_slip = next(self.slips) if stage == Status.ACCEPTED else None
        is_double = stage == Status.ADJUDICATING or second_slip is not None
        options = {"double_percent": 100 * is_double, "gold_percent": 0}
        AnnotationSettings.objects.update_or_create(study=self.study, defaults=options)
        # The annotator of a chat that goes back is the visitor's partner, who then has it to fix.
        goes_back = stage in (Status.RETURNED, Status.ESCALATED)
        annotator = self.visitors["partner"] if goes_back else next(self.workers)
        slip, comment = _with_a_slip(sample)
        _annotate(annotator, slip if goes_back else sample)

        if is_double:
            _annotate(next(self.workers), second_slip(sample) if second_slip else slip)
        if second_slip:
            judge = next(self.reviewers)
            task = _claimed(claim(judge, [TaskKind.ADJUDICATE]))
            adjudicate_in_editor(judge, task, _plain(sample))
        if stage not in (Status.ADJUDICATING, Status.REVIEWING):
            scores = (2, 2) if stage == Status.REMOVED else next(self.scores)
            self._review(scores[:1] if goes_back else scores, [comment] if goes_back else [])
        if stage == Status.ESCALATED:
            flag_chat(
                _claimed(claim_task(annotator)), annotator, "I do not see what is wrong here."
            )

    def _review(self, scores: tuple[int, ...], faults: list[Comment]) -> None:
        options = {"second_rating_percent": 100 * (len(scores) > 1)}
        ReviewSettings.objects.update_or_create(study=self.study, defaults=options)
        for score in scores:
            reviewer = next(self.reviewers)
            task = _claimed(claim(reviewer, [TaskKind.REVIEW]))
            submit_review(reviewer, task, score=score, passed=not faults, comments=faults)

    def _chat(self, sample: SampleChat) -> Chat:
        version = self.study.scenarios.get(key=sample.scenario).version
        conversation = _plain(sample)
        new_to_it = (
            w for w in self.workers if not w.seats.filter(scenario=version.scenario).exists()
        )
        writers = [next(new_to_it), next(new_to_it)]
        for writer in writers:
            record_work(writer, Work.CHAT, f"demo:{sample.id}", seconds=300)
        chat = add_chat(
            self.study,
            conversation,
            origin=Chat.Origin.PAIRED,
            scenario_version=version,
            writers=writers,
            flags=check_text(conversation, scenario=version.full_text),
        )
        _seat(chat, version, writers)
        return chat

    def _person(self, name: str, role: Role) -> Member:
        return add_member(self.study, create_account(name, None, is_demo=True), role)


def _sample_chats() -> list[SampleChat]:
    data = files(__package__).joinpath("chats.jsonl").read_bytes()
    return msgspec.json.Decoder(SampleChat).decode_lines(data)


def _plain(sample: SampleChat) -> Conversation:
    plain = msgspec.convert(sample, Conversation, from_attributes=True)
    return plain.replace(turns=tuple(turn.replace(origin="model") for turn in plain.turns))


def _seat(chat: Chat, version: ScenarioVersion, writers: list[Member]) -> None:
    """The room that the chat would have come from, which tells who wrote each turn."""
    now, text = timezone.now(), chat.document
    room = chat.study.rooms.create(
        scenario_version=version,
        state=Room.State.FINISHED,
        min_turns=chat.turn_count,
        idle_minutes=5,
        chat=chat,
        started_at=now,
    )
    for role, (writer, person) in enumerate(zip(writers, text.participants, strict=True)):
        room.seats.create(
            member=writer,
            scenario=version.scenario,
            role=role,
            state=Seat.State.STAYED,
            paced_until=now,
            is_paid=True,
            wrote=[n for n, turn in enumerate(text.turns) if turn.speaker == person.entity],
        )


def _claimed(task: Task | None) -> Task:
    assert task is not None
    return task


def _annotate(worker: Member, annotated: Conversation) -> None:
    task = _claimed(claim_task(worker))
    open_draft(task, worker)
    document = DraftDocument.of(annotated)
    submit(task, worker, Save(document, writer="demo", sequence=1, despite_warnings=True))


def _without_last_mark(sample: Conversation) -> Conversation:
    *_, (last, _) = sample.references()
    return sample.with_references(
        turn.references[: -1 if n == last else None] for n, turn in enumerate(sample.turns)
    )


def _with_a_slip(sample: Conversation) -> tuple[Conversation, Comment]:
    """The annotation with a member missing from its last group, and what a reviewer would say."""
    groups = [(turn, found) for turn, found in sample.references() if found.plural]
    turn, group = max(reversed(groups), key=lambda item: bool(item[1].members))
    by_turn = [list(each.references) for each in sample.turns]
    by_turn[turn][by_turn[turn].index(group)] = group.replace(members=group.members[:-1])
    comment = Comment(
        text="Someone is missing from this group.", turn=turn, start=group.start, end=group.end
    )
    return sample.with_references(by_turn), comment
