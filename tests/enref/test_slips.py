import pytest

from enref.checks import check_conversation, check_slips
from enref.conversation import Conversation, Reference, Turn


def marking(text, *marked):
    spans = ((text.index(words), text.index(words) + len(words), words) for words in marked)
    return Conversation(turns=(Turn("", text, tuple(Reference(*span) for span in spans)),))


@pytest.mark.parametrize(
    ("text", "marked", "found"),
    [
        ("Kim hates him?", ["hates"], ["unlikely-word"]),
        ("Kim adores him?", ["adores"], ["unlikely-word"]),
        ("Thanks a lot", ["Thanks"], ["unlikely-word"]),
        ("Kim hates him?", ["?"], ["wordless-mark"]),
        ("Ann met Sara", ["met Sara", "Sara"], ["covering-mark"]),
        ("the old landlord rang Hope", ["landlord", "Hope"], []),
        ("someone saw mom 👍", ["someone", "mom", "👍"], []),
    ],
)
def test_a_likely_slip_is_found_for_the_editor_and_not_in_an_audit(text, marked, found):
    conversation = marking(text, *marked)

    assert [finding.check for finding in check_slips(conversation)] == found
    assert not set(found) & {finding.check for finding in check_conversation(conversation)}


def test_words_are_not_judged_in_a_language_without_lists():
    assert check_slips(marking("vedo nonna", "nonna"), language="it") == []


def test_where_marks_nest_on_purpose_only_those_that_cross_are_found():
    nested = marking("her Ann", "her", "her Ann").turns * 6
    conversation = Conversation(turns=nested + marking("A B C", "A B", "B C").turns)

    assert [(f.check, f.turn) for f in check_slips(conversation)] == [("covering-mark", 6)]


def test_a_second_group_with_the_same_known_members_is_found_once():
    groups = [("a", "xy"), ("a", "yx"), ("b", "x"), ("c", "x"), ("d", "yx"), ("d", "xy")]
    marks = (Reference(0, 4, label, plural=True, members=tuple(them)) for label, them in groups)
    conversation = Conversation(turns=tuple(Turn("", "they", (mark,)) for mark in marks))

    assert [(f.check, f.turn) for f in check_slips(conversation)] == [("twin-group", 4)]
