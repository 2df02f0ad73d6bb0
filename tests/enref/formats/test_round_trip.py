"""The one suite that every format that Enref writes must pass."""

import pytest
from hypothesis import given

from enref import Reference, Turn, formats
from enref.tokens import words_of
from tests.enref.formats import samples
from tests.enref.formats.samples import chains, chat, marked, read, read_output, through, written

every_format = pytest.mark.parametrize("format", formats.WRITABLE)
LOSSLESS = ["jsonl", "parquet"]


def meaning(conversation):
    """All but the source file's own tokens and columns."""
    turns = tuple(turn.replace(words=None, source=None) for turn in conversation.turns)
    return conversation.replace(turns=turns, source=None)


@every_format
@given(conversation=samples.conversations())
def test_a_conversation_comes_back_or_the_loss_is_counted(format, conversation):
    data, losses = written([conversation], format)
    (back,) = read_output(data, format)

    dropped = sum(n for what, n in losses.items() if what.startswith("references that"))
    assert back.reference_count == conversation.reference_count - dropped
    assert [words_of(t.text) for t in back.turns] == [words_of(t.text) for t in conversation.turns]
    if format in LOSSLESS:
        assert (back, losses) == (conversation, {})
    elif format == "corefud" and not dropped:
        assert (meaning(back), losses) == (conversation, {})
    assert through([back], format) == [back]


@every_format
@pytest.mark.parametrize("source", samples.FILES)
def test_any_format_converts_to_any_other_with_its_chains(source, format):
    conversations = read(samples.FILES[source], source)
    back = through(conversations, format)
    assert [c.id for c in back] == [c.id for c in conversations]
    assert [sorted(map(len, chains(c))) for c in back] == [
        sorted(map(len, chains(c))) for c in conversations
    ]


@pytest.mark.parametrize("format", LOSSLESS)
@pytest.mark.parametrize("source", ["conll2012", "corefud"])
def test_a_conll_file_keeps_its_words_sentences_and_columns_on_the_way(source, format):
    conversations = read(samples.FILES[source], source)
    assert written(through(conversations, format), source) == written(conversations, source)


@every_format
@pytest.mark.parametrize(
    ("text", "word"),
    [
        ("🎉 Call Nadia", "Nadia"),
        ("Zoé left", "Zoé"),
        ("Zoe\u0301 left", "Zoe\u0301"),
        ("Lee left.\r\nHe rang.", "He"),
        ("قال Tom إن ليلى هنا", "ليلى"),
        ("a | b [person:x f 0-0] Kim", "Kim"),
        ("<img src=x onerror=alert(1)>", "img"),
        ("=1+1", "1"),
        ("👍", "👍"),
        ("#end document Kim", "Kim"),
    ],
)
def test_a_reference_keeps_its_words_in_hard_text(format, text, word):
    start = text.index(word)
    (back,) = through([chat(text, Reference(start, start + len(word), "x"))], format)
    assert [words for words, _ in marked(back)] == [word]
    assert words_of(back.turns[0].text) == words_of(text)


@pytest.mark.parametrize("format", [*LOSSLESS, "corefud"])
def test_offsets_are_code_points(format):
    (back,) = through([chat("🎉 Call Nadia", Reference(7, 12, "nadia"))], format)
    assert back.turns[0].references[0].span == (7, 12)


@every_format
def test_nested_and_adjacent_references_stay_apart(format):
    nested = [Reference(0, 15, "both"), Reference(0, 2, "ann"), Reference(3, 7, "aunt")]
    first = chat("my aunt and Kim", *nested)
    second = chat("李明王芳来了", Reference(0, 2, "li"), Reference(2, 4, "wang"))
    assert list(map(chains, through([first, second], format))) == [chains(first), chains(second)]


@every_format
def test_the_same_conversations_give_the_same_bytes(format):
    conversations = read(samples.COREFUD, "corefud") + read(samples.FRIENDS, "friends")
    assert written(conversations, format) == written(iter(conversations), format)


@every_format
def test_no_conversations_make_a_file_that_reads_as_none(format):
    assert through([], format) == []


@pytest.mark.parametrize(
    ("format", "lost"),
    [
        ("conll2012", "group members: 2"),
        ("conll2012", "references that cross another of the same entity: 1"),
        ("conll2012", "turns that hold no word: 1"),
        ("corefud", "references that cross another of the same entity: 1"),
        ("corefud", "confidences: 1"),
        ("corefud", "exact edges of references: 1"),
        ("contrack", "references that hold no word: 1"),
        ("contrack", "turns' punctuation and spacing: 2"),
    ],
)
def test_what_a_format_cannot_hold_is_counted_and_stated(format, lost):
    conversation = chat(
        "we all saw them!",
        Reference(0, 10, "we", plural=True, members=("ann", "bo"), confidence=0.5),
        Reference(3, 15, "we", plural=True),
        Reference(11, 14, "they"),
        Reference(15, 16, "mark"),
    )
    conversation = conversation.replace(turns=(*conversation.turns, Turn("bo", " ")))
    assert lost in formats.describe_losses(written([conversation], format)[1])
