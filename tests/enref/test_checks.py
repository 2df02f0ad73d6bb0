from pathlib import Path

import pytest

from enref.checks import (
    CHECKS,
    CONTACT_CHECKS,
    check_annotation,
    check_conversation,
    check_corpus,
    check_text,
)
from enref.conversation import Conversation, Participant, Reference, Turn

PEOPLE = (Participant("ana", "Ana", "female"), Participant("bo", "Bo", "male"))
SCENARIO = "Ana tells Bo that her landlord is selling the flat and she must move before winter."


def chat(*texts, **fields):
    turns = tuple(Turn(PEOPLE[i % 2].entity, text) for i, text in enumerate(texts))
    return Conversation(participants=PEOPLE, turns=turns, **{"id": "c", **fields})


def annotated(text, *marks):
    """One turn by Ana. A mark is (words, entity, properties), and marks come in reading order."""
    references, position = [], 0
    for words, entity, properties in marks:
        position = text.index(words, position)
        references.append(Reference(position, position + len(words), entity, **properties))
    return chat(text).with_references([references])


def group(*members):
    return {"plural": True, "members": members}


def places(findings, conversation):
    return [
        (f.check, f.start is not None and conversation.turns[f.turn].text[f.start : f.end])
        for f in findings
    ]


FEMALE, MALE = {"gender": "female"}, {"gender": "male"}


def test_a_right_annotation_has_no_findings():
    conversation = annotated(
        "I told you Kim knows us, and she agrees",
        ("I", "ana", FEMALE),
        ("you", "bo", MALE),
        ("Kim", "kim", FEMALE),
        ("us", "we", group("ana", "bo")),
        ("she", "kim", FEMALE),
    )
    assert check_conversation(conversation) == []


@pytest.mark.parametrize(
    ("check", "words", "text", "marks"),
    [
        ("pronoun-number", "them", "Ask them", [("them", "kim", FEMALE)]),
        ("pronoun-number", "She", "She left", [("She", "all", group())]),
        ("pronoun-gender", "She", "She left", [("She", "bo", MALE)]),
        ("changing-property", "Bo", "Bo left", [("Bo", "bo", FEMALE)]),
        ("pronoun-speaker", "I", "I left", [("I", "bo", MALE)]),
        ("pronoun-speaker", "You", "You left", [("You", "ana", FEMALE)]),
        ("unmarked-pronoun", "him", "🎉 Kim saw him", [("Kim", "kim", FEMALE)]),
        ("empty-entity", "Kim", "Kim left", [("Kim", "", FEMALE)]),
        ("self-member", "We", "We left", [("We", "we", group("ana", "we"))]),
        ("repeated-member", "We", "We left", [("We", "we", group("ana", "ana"))]),
        ("unknown-member", "We", "We left", [("We", "we", group("ana", "kim"))]),
        ("members-without-group", "Kim", "Kim left", [("Kim", "kim", {"members": ("bo",)})]),
        ("unknown-type", "Rex", "Rex left", [("Rex", "rex", {"type": "dog"})]),
        ("repeated-span", "Kim", "Kim left", [("Kim", "kim", {}), ("Kim", "lee", {})]),
        ("invalid-span", False, "Kim left", [(" ", "kim", {})]),
        (
            "nested-group",
            "all",
            "The twins, all",
            [("twins", "twins", group()), ("all", "all", group("ana", "twins"))],
        ),
        (
            "changing-type",
            "there",
            "Paris, there",
            [("Paris", "paris", FEMALE), ("there", "paris", {"type": "location", **FEMALE})],
        ),
        ("changing-property", "he", "Kim, he", [("Kim", "kim", FEMALE), ("he", "kim", MALE)]),
    ],
)
def test_a_mistake_is_reported_once_at_its_words(check, words, text, marks):
    conversation = annotated(text, *marks)
    findings = check_annotation(conversation, entity_types=["person", "location"])
    assert places(findings, conversation) == [(check, words)]


def test_a_span_past_the_end_of_its_turn_is_an_error():
    conversation = chat("Kim left").with_references([[Reference(4, 12, "kim")]])
    assert [(f.check, f.severity) for f in check_annotation(conversation)] == [
        ("invalid-span", "error")
    ]


def test_notes_are_counted_in_an_audit_but_kept_from_the_annotator():
    conversation = annotated(
        "We and Kim's aunt, we",
        ("We", "we", group("ana")),
        ("Kim's aunt", "aunt", FEMALE),
        ("Kim", "kim", FEMALE),
        ("we", "we", group("ana", "bo")),
    )
    assert check_annotation(conversation) == []
    assert [f.check for f in check_conversation(conversation)] == [
        "single-member",
        "overlapping-span",
        "changing-members",
    ]


def test_english_words_are_not_applied_to_another_language():
    conversation = annotated("I gatti, me lo dici", ("gatti", "gatti", group()))
    assert len(check_annotation(conversation, language="en-GB")) == 2
    assert check_annotation(conversation, language="it") == []


def test_i_may_be_anyone_in_a_document_without_speakers():
    turn = Turn("", "I left home", (Reference(0, 1, "narrator"),))
    assert check_conversation(Conversation(turns=(turn,))) == []


def test_an_audit_does_not_fault_a_raw_chat_for_being_unmarked():
    assert check_conversation(chat("I told you so")) == []
    assert len(check_annotation(chat("I told you so"))) == 2


def test_a_chat_in_its_own_words_passes_the_first_filter():
    conversation = chat(
        "Bad news, my landlord is selling up!",
        "Oh no. When do you have to move?",
        "Before winter. Could I crash at your place?",
        "Of course. See you soon",
        "See you soon",
    )
    assert check_text(conversation, scenario=SCENARIO) == []


def test_a_pasted_scenario_is_found_whatever_its_case_and_punctuation():
    conversation = chat(
        "hey there, big news today", "So: HER landlord is selling the flat, and she must move!!"
    )
    findings = check_text(conversation, scenario=SCENARIO)
    assert ("pasted-scenario", "HER landlord is selling the flat, and she must move") in places(
        findings, conversation
    )


def test_a_chat_that_only_rearranges_its_scenario_overlaps_it():
    conversation = chat("The flat, my landlord is selling it", "You must move before winter Ana?")
    assert [f.check for f in check_text(conversation, scenario=SCENARIO)] == ["scenario-overlap"]


def test_repeated_and_empty_talk_is_flagged():
    conversation = chat("That is so true.", "ok", "that is SO true", "ok", "hm", "ok")
    assert [(f.check, f.turn) for f in check_text(conversation)] == [
        ("too-little-text", None),
        ("repeated-turn", 2),
        ("repeated-turn", 5),
    ]


@pytest.mark.parametrize(
    ("check", "detail"),
    [
        ("email-address", "kim.lee+x@mail.example.org"),
        ("email-address", "zoé@example.fr"),
        ("email-address", "kim (at) example (dot) com"),
        ("phone-number", "+44 20 7946 0958"),
        ("phone-number", "(202) 555-0143"),
        ("phone-number", "555-0143"),
        ("phone-number", "06.39.98.12.34"),
        ("link", "https://example.org/a?b=1"),
        ("link", "www.example.co"),
        ("link", "Example.com"),
        ("link", "t.me/someone"),
        ("prolific-id", "5f8a1c2d3e4b5a6978800001"),
        ("prolific-id", "78E510617311D8A3C2CE6F44"),
    ],
)
def test_contact_details_are_found_with_their_span(check, detail):
    conversation = chat(f"🎉 Just try {detail}. Any time")
    assert places(check_text(conversation, language="fr"), conversation) == [(check, detail)]


@pytest.mark.parametrize(
    "text",
    ["$1500000", "1,250,000", "2019-2023", "12.03.2024", "2024-03-12 10:30", "ok.so", "@ 7.30pm"],
)
def test_prices_dates_and_missed_spaces_are_not_contact_details(text):
    assert not CONTACT_CHECKS & {f.check for f in check_text(chat(f"It was {text} then"))}


@pytest.mark.parametrize(
    ("name", "is_contact"),
    [
        ("+44 7700 900123", True),
        ("kim@example.org", True),
        ("5f8a1c2d3e4b5a6978800001", True),
        ("Dr. Kim O'Neil", False),
        ("Speaker 2", False),
    ],
)
def test_a_speaker_named_by_a_contact_detail_is_found(name, is_contact):
    people = (PEOPLE[0], Participant("bo", name, "male"))
    findings = check_conversation(chat("Is that you, then?").replace(participants=people))
    assert [f.check for f in findings] == ["speaker-contact"] * is_contact


def test_a_leak_is_reported_on_the_eval_conversation_whichever_comes_first():
    corpus = [
        chat("The same three words", id="e1", split="eval"),
        chat("the same, three words!", id="t1", split="train", scenario="s"),
        chat("Quite other words here", id="e2", split="eval", scenario="s"),
        chat("And yet more words", id="e3", split="eval"),
    ]
    assert [(f.check, f.conversation) for f in check_corpus(iter(corpus))] == [
        ("duplicate-text", "t1"),
        ("split-leak", "e1"),
        ("split-leak", "e2"),
    ]


def test_every_check_has_its_line_in_the_docs():
    page = (Path(__file__).parents[2] / "docs" / "checks.md").read_text(encoding="utf-8")
    for check in CHECKS.values():
        assert f"| `{check.id}` | {check.severity} |" in page
