"""Any input gives conversations that every format can write, or an InputError."""

import os
import random
import re

import pytest

from enref import InputError, formats
from tests.enref.formats.samples import COREFUD, FILES, FRIENDS, read, written

ROUNDS = int(os.environ.get("FUZZ_ROUNDS", "400"))
PIECES = [
    *"\t\n\r |()[]{}<>-.,:;=#%\"'\\_0129²٣\u2028\xa0\0",
    *["\n\n", "-1", "9" * 30, "1e999", "null", "[]", "{}", '""', "%00", r"\ud800", "[1/2]"],
    *["Entity=", "SpacesAfter=", r"SpacesBefore=\U00110000", "# newdoc\n", "#end document\n"],
]


def seeds(format):
    rich = (
        read(COREFUD, "corefud") + read(FRIENDS, "friends") + read(FILES["conll2012"], "conll2012")
    )
    ours = [written(rich, format)[0]] if format in formats.WRITABLE else []
    return [*ours, FILES[format].encode()]


def mutated(data, chance):
    pieces = re.findall(rb"\w+|.", data, re.S)
    for _ in range(chance.choice([1, 1, 1, 2, 4])):
        at = chance.randrange(len(pieces) or 1)
        new = chance.choice([chance.choice(PIECES).encode(), chance.choice(pieces or [b""]), b""])
        pieces[at : at + chance.choice([0, 1, 1, 1, 3, 40])] = [new]
    return b"".join(pieces)


@pytest.mark.parametrize("format", formats.READABLE)
def test_a_damaged_file_is_read_or_refused(format):
    chance, starts, refused = random.Random(0), seeds(format), 0
    targets = [name for name in formats.WRITABLE if name != "parquet"]
    for _ in range(ROUNDS):
        data = mutated(chance.choice(starts), chance)
        try:
            conversations = read(data, format)
        except InputError:
            refused += 1
            continue
        for conversation in conversations:
            assert formats.validated(conversation) == conversation, data
        for target in targets:
            output, losses = written(conversations, target)
            lost = losses["conversations that hold no word"]
            assert len(read(output, target)) == len(conversations) - lost, data
    assert 0 < refused < ROUNDS
