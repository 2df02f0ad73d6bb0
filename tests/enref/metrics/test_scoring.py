import io
import json

import pytest

from enref import formats
from enref.conversation import Conversation, Participant, Reference, Turn
from enref.errors import EnrefError
from enref.metrics import Counts, count, judge, score
from enref.metrics.differences import differences, settle, with_common_labels

GOLD = """conv:a| ana bo| [person:ana f 0-0][person:bo m 1-1]
ana| I saw Kim in Rome| [person:ana f 0-0][person:kim f 2-2][location:rome s 4-4]
bo| Did she like us| [person:kim f 1-1][person:us g(ana:bo) 3-3]
"""


def chat(*changes):
    text = GOLD
    for old, new in changes:
        assert old in text
        text = text.replace(old, new)
    [conversation] = formats.read_stream(io.BytesIO(text.encode()), "a.txt")
    return conversation


def test_the_worked_example_is_matched(shared_data):
    expected = json.loads((shared_data / "scorer_example/expected.json").read_text())
    scores = score(
        formats.read(shared_data / "contrack/test/test_001.txt"),
        formats.read(shared_data / "scorer_example/predicted.txt"),
    )
    assert {name: round(scores[name], 1) for name in expected} == expected


def test_the_same_chains_under_other_labels_agree_fully():
    renamed = chat((":kim", ":x"), (":rome", ":kim"), (":us g(ana:bo)", ":we g(bo:ana)"))
    assert set(score([chat()], [renamed]).values()) == {100}


@pytest.mark.parametrize(
    ("old", "new", "fault"),
    [
        ("[location:rome s 4-4]", "", "missed"),
        ("[person:kim f 2-2]", "[person:saw u 1-1][person:kim f 2-2]", "spurious"),
        ("kim f 1-1", "kim m 1-1", "property"),
        ("[person:kim f 1-1]", "[location:kim f 1-1]", "type"),
        ("kim f 1-1", "ana f 1-1", "entity"),
        ("kim f 1-1", "other f 1-1", "entity"),
        ("g(ana:bo)", "g(ana:kim)", "members"),
        ("g(ana:bo)", "g()", "members"),
    ],
)
def test_one_mistake_is_one_fault_and_one_correction(old, new, fault):
    predicted = chat((old, new))
    assert [v.faults for v in judge(chat(), predicted) if not v.right] == [(fault,)]
    assert score([chat()], [predicted])["work_saved"] == pytest.approx(80)


def test_no_suggestions_save_no_work_and_bad_ones_add_to_it():
    assert score([chat()], [chat().without_references()])["work_saved"] == 0
    noise = chat().with_references([[Reference(2, 5, "saw")], []])
    assert score([chat()], [noise])["work_saved"] == pytest.approx(-20)


def test_the_later_of_two_references_on_a_span_counts():
    assert score([chat()], [chat(("[person:us", "[person:bo m 3-3][person:us"))])["exact"] == 100


def test_singletons_and_groups_count_only_when_asked():
    def mentions(**options):
        return count(chat(), chat(), **options)["ceafm"].gold

    assert (mentions(), mentions(singletons=True)) == (2, 4)
    assert mentions(singletons=True, groups=True) == 5


def test_counts_survive_json():
    counts = count(chat(), chat(("kim f 1-1", "ana f 1-1")))
    assert Counts.total([json.loads(json.dumps(counts))]).scores() == counts.scores()


def test_typed_text_is_scored_against_its_export_without_punctuation():
    references = (Reference(2, 5, "mom", gender="female"), Reference(16, 18, "we", plural=True))
    typed = Conversation(
        id="a",
        participants=(Participant("ana", "Ana"), Participant("bo", "Bo")),
        turns=(Turn("ana", "(…Mom's back!)  we won", references),),
    )
    stream = io.BytesIO()
    formats.write([typed], stream, "contrack")
    exported = list(formats.read_stream(io.BytesIO(stream.getvalue()), "a.txt"))
    assert exported[0].turns[0].text != typed.turns[0].text
    assert score([typed], exported)["exact"] == 100


def test_conversations_are_paired_by_id_in_any_order():
    other = chat(("conv:a", "conv:b"), ("Rome", "Oslo"))
    assert score([chat(), other], [other, chat()])["exact"] == 100


@pytest.mark.parametrize(
    ("predicted", "message"),
    [
        ([], "no prediction for conversation “a”"),
        ([(), [("conv:a", "conv:b")]], "no gold annotation for conversation “b”"),
        ([(), ()], r"“a” \(number 2 with that ID\)"),
        ([[("like", "love")]], "turn 2, word 3: the gold text has “like” where .* “love”"),
        ([[("3-3]\n", "3-3]\nana| Yes|\n")]], "gold text has 2 turns and the prediction has 3"),
    ],
)
def test_corpora_that_do_not_correspond_are_told_where(predicted, message):
    with pytest.raises(EnrefError, match=message):
        score([chat()], [chat(*changes) for changes in predicted])


def test_only_real_differences_are_left_once_labels_are_common():
    other = chat((":kim", ":x"), ("g(ana:bo)", "g(ana:x)"), ("[location:rome s 4-4]", ""))
    annotations = with_common_labels([chat(), other])
    rome, us = differences(annotations)
    assert rome.options[1] is None
    assert [option.members for option in us.options] == [("ana", "bo"), ("ana", "kim")]
    settled = settle(annotations, {rome.place: 0, us.place: 1})
    assert settled == chat(("g(ana:bo)", "g(ana:kim)"))


def test_one_label_for_two_entities_does_not_merge_them():
    other = chat(
        ("[location:rome s 4-4]", ""), ("[person:kim f 2", "[person:rome u 1-1][person:kim f 2")
    )
    annotations = with_common_labels([chat(), other])
    assert annotations[1].turns[0].references[1].entity == "rome_2"


def test_an_open_difference_is_named():
    annotations = with_common_labels([chat(), chat(("kim f 1-1", "kim m 1-1"))])
    with pytest.raises(EnrefError, match="“she” in turn 2 is not settled"):
        settle(annotations, {})
