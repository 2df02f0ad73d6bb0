import pytest

from annotation.models import Revision
from annotation.services.revisions import add_revision
from corpus.models import Chat, Status
from mlassist.disagreements import as_finding, ranked_disagreements
from mlassist.services.auditing import request_disagreements
from tests.support.cast import ANNOTATED
from tests.support.live import run_queued_jobs


@pytest.fixture
def faulty(cast):
    first, (speaker, *rest) = (turn.references for turn in ANNOTATED.turns)
    wrong = ANNOTATED.with_references(
        [first, [speaker.replace(entity="omar", gender="male"), *rest]]
    )
    cast.annotated_chat(status=Status.ACCEPTED)
    chat = cast.annotated_chat(wrong, status=Status.ACCEPTED)
    for _ in range(2):
        request_disagreements(cast.researcher)
        run_queued_jobs()
    return chat


def test_a_wrong_link_is_listed_once_with_what_the_model_thinks(cast, faulty):
    [finding] = map(as_finding, ranked_disagreements(cast.study))
    assert (finding.conversation, finding.turn, finding.start) == (faulty.public_id, 1, 0)
    assert finding.message.endswith("sure that “I” refers to ines.")


def test_it_drops_out_when_the_chat_is_annotated_again(cast, faulty):
    add_revision(faulty, ANNOTATED, author=cast.reviewer, source=Revision.Source.REVIEW)
    assert not ranked_disagreements(cast.study)


def test_it_drops_out_when_the_text_changes(cast, faulty):
    Chat.objects.update(text_key="redacted")
    assert not ranked_disagreements(cast.study)
