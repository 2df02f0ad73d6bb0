"""A small encoder and a small corpus, on which a tracker learns in a few seconds."""

import random
import re
import string

import pytest

from enref.conversation import Conversation, Participant, Reference, Turn

PEOPLE = (Participant("ana", "Ana", "female"), Participant("ben", "Ben", "male"))
WORDS = """i you we he she it saw called met miss fed walked mom dad rex today again later
    early did was well happy will go see the""".split()
_LINES = [
    ("I called mom", "was she well"),
    ("I met dad", "was he happy"),
    ("you saw dad", "he will go"),
    ("we miss mom", "she was happy"),
]
_KNOWN = {
    "mom": ("mom", "person", "female"),
    "she": ("mom", "person", "female"),
    "dad": ("dad", "person", "male"),
    "he": ("dad", "person", "male"),
    "rex": ("rex", "pet", None),
    "it": ("rex", "pet", None),
}


def toy_turn(speaker, text):
    """The turn as the rules of the toy world annotate it."""
    own, other = PEOPLE if speaker == "ana" else PEOPLE[::-1]
    known = _KNOWN | {
        "I": (own.entity, "person", own.gender),
        "you": (other.entity, "person", other.gender),
        "we": ("we", "person", None, True, ("ana", "ben")),
    }
    found = (match for match in re.finditer(r"\w+", text) if match[0] in known)
    return Turn(speaker, text, tuple(Reference(*match.span(), *known[match[0]]) for match in found))


def toy_corpus(count, *, seed=0, pets=False):
    rng = random.Random(seed)
    lines = [*_LINES, *[("I fed rex", "it was happy"), ("you walked rex", "did it go")] * 2 * pets]
    corpus = []
    for number in range(count):
        texts = [text for pair in rng.sample(lines, 2) for text in pair]
        turns = tuple(
            toy_turn(rng.choice(PEOPLE).entity, f"{text} {rng.choice(WORDS[15:19])}")
            for text in texts
        )
        name = f"toy_{seed}_{number}"
        corpus.append(Conversation(id=name, scenario=name, participants=PEOPLE, turns=turns))
    return corpus


@pytest.fixture(scope="session")
def tiny_encoder(tmp_path_factory):
    """The folder of an untrained BERT, one layer deep."""
    import torch
    from transformers import BertConfig, BertModel, BertTokenizer

    folder = tmp_path_factory.mktemp("encoder")
    letters = [prefix + letter for prefix in ("", "##") for letter in string.ascii_lowercase]
    tokens = dict.fromkeys(["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *letters, *WORDS])
    BertTokenizer(vocab={token: i for i, token in enumerate(tokens)}).save_pretrained(folder)
    torch.manual_seed(0)
    config = BertConfig(
        vocab_size=len(tokens),
        hidden_size=64,
        num_hidden_layers=1,
        num_attention_heads=2,
        intermediate_size=64,
        max_position_embeddings=48,
    )
    BertModel(config).save_pretrained(folder)
    return str(folder)


@pytest.fixture(scope="session")
def toy_model(tiny_encoder, tmp_path_factory):
    """The folder of a tracker that has learnt the toy corpus."""
    from mlassist.engines import TrainingOptions, train

    folder = tmp_path_factory.mktemp("models") / "toy"
    train("tracker", toy_corpus(50), folder, TrainingOptions(encoder=tiny_encoder, epochs=8))
    return folder
