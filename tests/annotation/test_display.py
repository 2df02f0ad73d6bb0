from hypothesis import given
from hypothesis import strategies as st

from annotation.display import text_data
from enref.conversation import Conversation, Reference, Turn


def tokens_of(turn):
    return text_data(Conversation(turns=(turn,)))["turns"][0]["tokens"]


@given(st.text("aZé\u0301 \r\n'.🎉👍🏽\u200d明قل", max_size=30))
def test_tokens_spell_the_text_and_carry_its_offsets(text):
    tokens = tokens_of(Turn("", text))

    assert all(text[start:end] == word for _, word, start, end in tokens)
    spelt = "".join(gap + word for gap, word, _, _ in tokens)
    assert text.startswith(spelt)
    assert not text[len(spelt) :].strip(" \r\n\u200d")


def test_an_imported_reference_inside_a_word_gets_tokens_of_its_own():
    tokens = tokens_of(Turn("", "Ill go", (Reference(0, 1, "me"),)))

    assert [word for _, word, _, _ in tokens] == ["I", "ll", "go"]
