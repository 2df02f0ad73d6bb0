import pytest
from hypothesis import given
from hypothesis import strategies as st

from enref.checks import check_text
from enref.conversation import Conversation, Reference, Turn
from enref.errors import EnrefError
from enref.redaction import is_redacted, redact
from enref.tokens import token_spans, word_view

PIECES = [
    "Kim",
    "Zoé",
    "Zoe\u0301",
    "555",
    "李",
    "明",
    "👍🏽",
    "سلام",
    " ",
    " ",
    ".",
    "@",
    "\r\n",
    "'",
]


@given(st.lists(st.sampled_from(PIECES), max_size=12), st.data())
def test_redaction_hides_the_words_and_keeps_every_reference_on_its_tokens(pieces, data):
    text = "Al " + "".join(pieces)
    view = word_view(text)
    index = st.integers(0, len(view.words) - 1)
    spans = st.tuples(index, index).map(lambda pair: view.text_span(*sorted(pair)))
    marked = data.draw(st.lists(spans, max_size=4))
    references = tuple(Reference(*span, f"e{n % 2}") for n, span in enumerate(marked))
    start, end = data.draw(spans)

    turn = redact(Conversation(turns=(Turn("a", text, references),)), 0, (start, end)).turns[0]

    assert is_redacted(turn.text[start:end])
    assert (turn.text[:start], turn.text[end:]) == (text[:start], text[end:])
    assert turn.references == references
    starts, ends = zip(*token_spans(turn), strict=True)
    assert all(r.start in starts and r.end in ends for r in turn.references)


def test_a_redacted_address_is_no_longer_flagged():
    conversation = Conversation(turns=(Turn("a", "Write to kim@example.org today"),))
    (finding,) = check_text(conversation)
    redacted = redact(conversation, finding.turn, (finding.start, finding.end))
    assert redacted.turns[0].text == "Write to xxx@xxxxxxx.xxx today"
    assert check_text(redacted) == []


def test_a_label_made_of_the_hidden_words_goes_too():
    references = (
        Reference(0, 6, "okafor"),
        Reference(11, 14, "kim"),
        Reference(16, 20, "they", plural=True, members=("okafor", "kim")),
    )
    conversation = Conversation(turns=(Turn("a", "Okafor and Kim, they left", references),))
    turn = redact(conversation, 0, (1, 3)).turns[0]
    assert turn.text == "xxxxxx and Kim, they left"
    assert [r.entity for r in turn.references] == ["redacted1", "kim", "they"]
    assert turn.references[2].members == ("redacted1", "kim")


@pytest.mark.parametrize(("turn", "span"), [(1, (0, 2)), (0, (2, 4)), (0, (5, 99)), (0, (1, 1))])
def test_a_span_without_words_is_refused(turn, span):
    with pytest.raises(EnrefError):
        redact(Conversation(turns=(Turn("a", "Hi, there"),)), turn, span)


@pytest.mark.parametrize(("name", "label"), [("Okafor", "okafor2"), ("Zoe\u0301", "zo\u00e9")])
def test_a_numbered_or_composed_label_does_not_betray_the_name(name, label):
    chat = Conversation(turns=(Turn("ann", name, (Reference(0, len(name), label),)),))
    assert redact(chat, 0, (0, 1)).turns[0].references[0].entity == "redacted1"
