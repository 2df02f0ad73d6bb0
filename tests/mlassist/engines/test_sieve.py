import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from enref import formats
from enref.conversation import Conversation, Participant, Turn
from enref.metrics import score
from mlassist.engines import load_tracker

CAST = Participant("ines", "Inès", "female"), Participant("omar", "Omar", "male")


def track(*texts, speakers=("ines", "omar"), participants=CAST):
    turns = tuple(Turn(speakers[i % len(speakers)], text) for i, text in enumerate(texts))
    [tracked] = load_tracker("sieve").predict(
        [Conversation(participants=participants, turns=turns)]
    )
    return tracked


def by_words(conversation):
    return {conversation.turns[t].text[r.start : r.end]: r for t, r in conversation.references()}


def test_i_you_and_we_follow_the_speaker():
    found = by_words(track("I missed you, Omar!", "Me too, ines. Shall we eat?"))
    assert [found[w].entity for w in ("I", "you", "Omar", "Me", "ines")] == [
        *("ines", "omar", "omar", "omar", "ines")
    ]
    assert set(found["we"].members) == {"ines", "omar"}


def test_pronouns_take_the_latest_person_who_agrees():
    found = by_words(track("Mom's back, and so is Peter.", "Did she see him? Call them."))
    assert (found["she"].entity, found["him"].entity) == ("mom", "peter")
    assert found["them"].members == ("mom", "peter")


def test_a_name_after_a_noun_names_that_person():
    found = by_words(track("My friend Laura called."))
    assert found["friend"].entity == found["Laura"].entity
    assert found["friend"].gender == "female"


def test_a_later_pronoun_settles_an_open_gender():
    found = by_words(track("My cousin is coming.", "Is he?"))
    assert (found["cousin"].gender, found["he"].entity) == ("male", "cousin")


def test_there_is_the_latest_place_unless_it_says_that_something_exists():
    found = by_words(track("Come to New York.", "There is no time, but we could meet there."))
    assert found["there"].entity == found["New York"].entity
    assert found["there"].type == "location"
    assert "There" not in found


def test_an_unlisted_word_with_a_capital_is_a_place_after_a_preposition():
    tracked = track("Take the train from Porto to Lisbon.", "Lisbon is lovely.")
    found = [(r.entity, r.type) for _, r in tracked.references()]
    assert found == [("porto", "location"), ("lisbon", "location"), ("lisbon", "location")]


@pytest.mark.parametrize(
    ("text", "names"),
    [("Will you come in May?", set()), ("Don't go.", set()), ("Maybe ask Will.", {"Will"})],
)
def test_words_that_look_like_names(text, names):
    assert set(by_words(track(text))) - {"you"} == names


def test_among_three_you_is_whoever_else_spoke_last():
    cast = (*CAST, Participant("kai", "Kai"))
    tracked = track(
        "Hi", "Hello", "Are you well?", speakers=("ines", "omar", "kai"), participants=cast
    )
    assert by_words(tracked)["you"].entity == "omar"


def test_a_surer_rule_gives_a_higher_confidence():
    found = by_words(track("I saw Peter.", "Where are they?"))
    assert 1 > found["I"].confidence > found["Peter"].confidence > found["they"].confidence > 0


WORDS = "I you we they he she it there mom friend Peter Omar and in New York the Smiths 😀 . é 東京"


@given(st.lists(st.lists(st.sampled_from(WORDS.split())).map(" ".join), min_size=1), st.booleans())
def test_any_text_gets_valid_references(texts, has_speakers):
    cast = {} if has_speakers else {"speakers": ("",), "participants": ()}
    tracked = track(*texts, **cast)
    assert [turn.text for turn in tracked.turns] == texts
    assert formats.validated(tracked).turns == tracked.turns


def test_it_loads_neither_torch_nor_numpy():
    program = """
import sys
from enref.conversation import Conversation, Turn
from mlassist.engines import load_tracker
list(load_tracker("sieve").predict([Conversation(turns=(Turn("a", "I saw Will in Paris"),))]))
print({"torch", "numpy"} & set(sys.modules))
"""
    assert subprocess.check_output([sys.executable, "-c", program], text=True).strip() == "set()"


def test_it_meets_its_targets_on_the_public_test_set(shared_data):
    gold = list(formats.read(shared_data / "contrack" / "test"))
    scores = score(gold, load_tracker("sieve").predict(gold))
    assert scores["exact"] >= 85
    assert scores["conll"] >= 91
