"""Every reference as a row, since Croissant's loader cannot read a list within a list.

It is JSON: scripts take a release's JSON Lines files for conversations, and that loader would
read a label such as "nan" in a CSV file as missing.
"""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import NamedTuple

import msgspec

from enref.conversation import Conversation, Split
from releases.dataset.manifest import Counts
from releases.dataset.options import Options

PATH = "tables/references.json"


class Column(NamedTuple):
    description: str
    #: As schema.org names it.
    type: str = "Text"
    is_list: bool = False


COLUMNS = {
    "split": Column("The split of its conversation."),
    "conversation": Column("The `id` of its conversation."),
    "turn": Column("The place of its turn, from 0.", "Integer"),
    "start": Column("Where it starts in the turn's text, in code points from 0.", "Integer"),
    "end": Column("Where it ends, exclusive.", "Integer"),
    "words": Column("The marked text."),
    "entity": Column("What it refers to. A label holds within one conversation."),
    "type": Column("The entity's type."),
    "gender": Column("female, male, neuter or unknown. Null where it does not apply."),
    "plural": Column("Whether it refers to several. Null where that is unknown.", "Boolean"),
    "members": Column("The entities that are known to be in a group.", is_list=True),
}
_Row = msgspec.defstruct("_Row", COLUMNS)
_ENCODER = msgspec.json.Encoder()


def is_wanted(options: Options, counts: Mapping[Split, Counts]) -> bool:
    """Its offsets are into the text as it was typed, which only these formats hold."""
    has_text = not {"jsonl", "parquet"}.isdisjoint(options.formats)
    return has_text and any(split.references for split in counts.values())


def write(conversations: Iterable[Conversation], path: Path) -> None:
    with path.open("wb") as stream:
        stream.write(b"[")
        for place, rows in enumerate(filter(None, map(_rows, conversations))):
            lines = _ENCODER.encode_lines(rows)[:-1].replace(b"\n", b",\n")
            stream.write((b",\n" if place else b"\n") + lines)
        stream.write(b"\n]\n")


def _rows(conversation: Conversation) -> list[msgspec.Struct]:
    return [
        _Row(
            split=conversation.split,
            conversation=conversation.id,
            turn=turn,
            start=reference.start,
            end=reference.end,
            words=conversation.turns[turn].text[reference.start : reference.end],
            entity=reference.entity,
            type=reference.type,
            gender=reference.gender,
            plural=reference.plural,
            members=reference.members,
        )
        for turn, reference in conversation.references()
    ]
