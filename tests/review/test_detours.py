"""Chats that leave the usual path, and must still come out right."""

import pytest

from annotation.services.claims import claim_task, flag_chat
from corpus.models import Status, TaskKind
from corpus.services.tasks import claim
from enref.errors import EnrefError
from review.services.overruling import overrule
from review.services.screening import screen
from studies.models import Role
from tests.support.annotating import annotate, edited, set_annotation_options
from tests.support.cast import ANNOTATED
from tests.support.reviewing import review, set_review_options, status_of


def test_unrated_chat_cannot_be_sent_back_past_its_rating(cast):
    with pytest.raises(EnrefError, match="no rating yet"):
        overrule(cast.researcher, cast.annotated_chat(), Status.RETURNED, "Check it")


def test_report_that_is_let_through_keeps_the_first_annotation(cast):
    set_annotation_options(cast.study, double_percent=100)
    chat, reporter = cast.chat(), cast.person(Role.WORKER)
    annotate(cast.worker)
    flag_chat(claim_task(reporter), reporter, "It seems rude")
    screen(cast.reviewer, claim(cast.reviewer, [TaskKind.SCREEN]), keep=True)

    annotate(cast.person(Role.WORKER), edited(ANNOTATED, 1, 2))

    assert status_of(chat) == Status.ADJUDICATING


def test_fix_is_not_kept_for_an_annotator_who_has_refused_it(cast):
    chat = cast.annotated_chat()
    review(cast.reviewer, 4, passed=False)
    flag_chat(claim_task(cast.worker), cast.worker, "I see no fault")

    overrule(cast.researcher, chat, Status.RETURNED, "There is one")

    assert claim_task(cast.person(Role.WORKER)).chat == chat


def test_fail_without_a_comment_still_sends_a_kept_chat_back(cast):
    set_review_options(cast.study, second_rating_percent=100)
    chat = cast.annotated_chat()

    review(cast.reviewer, 4)
    review(cast.person(Role.REVIEWER), 2, passed=False, comments=[])

    assert status_of(chat) == Status.RETURNED
