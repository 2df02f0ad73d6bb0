import re
from itertools import islice

import pytest

from enref import formats
from enref.checks import check_annotation
from enref.conversation import Conversation, Participant, Turn
from enref.metrics import score
from mlassist.engines import load_tracker
from mlassist.engines.registry import STARTER_FOLDER
from mlassist.engines.saved import WEIGHTS

PEOPLE = (Participant("ines", "Inès", "female"), Participant("omar", "Omar", "male"))


@pytest.fixture(scope="module")
def starter():
    return load_tracker(precision="float32")


@pytest.fixture(scope="module")
def public_sample(shared_data):
    return list(islice(formats.read(shared_data / "contrack" / "test"), 0, None, 25))


def chat(*texts):
    turns = (Turn(PEOPLE[index % 2].entity, text) for index, text in enumerate(texts))
    return Conversation(participants=PEOPLE, turns=tuple(turns))


def marked(tracker, conversation):
    [predicted] = tracker.predict([conversation])
    return [
        (
            predicted.turns[turn].text[r.start : r.end],
            r.entity,
            r.property_letter,
            *sorted(r.members),
        )
        for turn, r in predicted.references()
    ]


def test_the_weights_fit_the_package():
    assert (STARTER_FOLDER / WEIGHTS).stat().st_size <= 25_000_000


@pytest.fixture(scope="module")
def in_a_study():
    return load_tracker(precision="float32", person_nouns=True)


@pytest.mark.parametrize(
    ("first", "noun", "pronoun", "letter"),
    [
        ("Mum rang twice", "Mum", "She", "f"),
        ("Gran left the stove on", "Gran", "She", "f"),
        ("I saw my old uncle today", "uncle", "He", "m"),
        ("Have you told Mrs. Novak?", "Novak", "She", "f"),
    ],
)
def test_a_person_noun_is_marked_and_takes_the_next_pronoun(
    in_a_study, first, noun, pronoun, letter
):
    *_, named, referred = marked(in_a_study, chat(first, f"{pronoun} is fine"))
    assert (named, referred) == ((noun, noun.lower(), letter), (pronoun, noun.lower(), letter))


def test_a_noun_for_nobody_in_particular_is_not_added(starter, in_a_study):
    conversation = chat("I am a teacher, and a mother", "Get her a nurse", "Tell her, bro")
    assert marked(in_a_study, conversation) == marked(starter, conversation)


def test_it_tracks_people_places_and_groups(starter):
    assert marked(
        starter, chat("Did Mom and Dad like Lisbon?", "They did. I want to see Lisbon")
    ) == [
        ("Mom", "mom", "f"),
        ("Dad", "dad", "m"),
        ("Lisbon", "lisbon", "s"),
        ("They", "they", "g", "dad", "mom"),
        ("I", "omar", "m"),
        ("Lisbon", "lisbon", "s"),
    ]


def test_a_pronoun_finds_a_name_in_its_own_turn(starter):
    assert marked(starter, chat("🎉 Siddharth says he’s coming, Omar!")) == [
        ("Siddharth", "siddharth", "m"),
        ("he", "siddharth", "m"),
        ("Omar", "omar", "m"),
    ]


def test_case_accents_punctuation_and_emoji_change_nothing(starter):
    typed = chat("Hi Omar!!! 😀 I’m with Zoé… she's GREAT", "👍", "Tell her we're on, Inès.")
    plain = chat("hi omar i m with zoe she s great", "", "tell her we re on ines")
    assert [found[1:] for found in marked(starter, typed)] == [
        found[1:] for found in marked(starter, plain)
    ]
    assert len(marked(starter, typed)) >= 6


def test_it_is_accurate_on_the_public_test_set_and_ignores_given_references(starter, public_sample):
    predicted = list(starter.predict(public_sample))
    assert score(public_sample, predicted)["exact"] > 82
    assert predicted == list(starter.predict(c.without_references() for c in public_sample))
    assert not [f for c in predicted for f in check_annotation(c) if f.severity == "error"]
    assert all(0 <= r.confidence <= 1 for c in predicted for _, r in c.references())


def test_a_turn_at_a_time_equals_a_batch_across_many_windows(starter, public_sample):
    texts = [turn.text for conversation in public_sample[:11] for turn in conversation.turns]
    long = chat(*texts[:60], " ".join(texts[60:85]), *texts[85:])
    _, batched = starter.predict([public_sample[0], long])
    dialogue = starter.start(PEOPLE)
    for turn in long.turns:
        dialogue.add(turn.speaker, turn.text)
    pairs = list(zip(batched.references(), dialogue.conversation.references(), strict=True))
    assert len(pairs) > 200
    for (turn, one), (same_turn, other) in pairs:
        assert (turn, one.replace(confidence=0)) == (same_turn, other.replace(confidence=0))
        assert one.confidence == pytest.approx(other.confidence, abs=0.002)
    assert set(dialogue.entities) == {reference.entity for _, reference in batched.references()}


def test_a_name_is_remembered_however_much_was_said_since(starter):
    names = """Alice Brian Carla David Emma Frank Gina Henry Irene Jack Karen Louis Maria Nick
        Olivia Peter Rosa Steve Tina Victor Wendy Adam Bella Chris Diana""".split()
    texts = [f"I think you and I should call {name}" for name in [*names, "Alice"]]
    people = [found for found in marked(starter, chat(*texts)) if found[0] in names]
    assert len({entity for _, entity, *_ in people}) == len(names)
    assert people[0] == people[-1] == ("Alice", "alice", "f")


def test_a_third_speaker_may_join_in_mid_conversation(starter):
    dialogue = starter.start(PEOPLE)
    dialogue.add("ines", "Who is at the door?")
    assert [r.entity for r in dialogue.add("kofi", "I am").references] == ["kofi"]


def test_conversations_with_nothing_to_mark_come_back_in_order(starter):
    chats = [
        chat(),
        chat("", "?!"),
        chat("ok"),
        chat("I agree"),
        Conversation(turns=(Turn("", "ok"),)),
    ]
    assert [c.reference_count for c in starter.predict(chats)] == [0, 0, 0, 1, 0]


def test_forced_prediction_links_to_the_given_history(starter):
    [gold] = starter.predict([chat("I saw Maria today", "How is she?")])
    gold = gold.with_references(
        [r.replace(entity=re.sub("maria", "e7", r.entity)) for r in turn.references]
        for turn in gold.turns
    )
    [forced] = starter.predict_forced([gold])
    assert [r.entity for _, r in forced.references()] == ["ines", "maria", "e7"]


@pytest.mark.parametrize("precision", ["int8", "bfloat16"])
def test_lower_precision_gives_the_same_plain_answers(starter, precision):
    plain = chat("I met Maria", "How is she?")
    assert marked(load_tracker(precision=precision), plain) == marked(starter, plain)
