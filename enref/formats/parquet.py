"""Parquet: a conversation a row, in the shape of JSON Lines. `source` is JSON text.

It is only written: a damaged file can abort the process inside pyarrow, past any handler.
"""

from collections.abc import Iterable
from typing import IO, Any

import msgspec

from enref.conversation import Conversation
from enref.formats.interface import Format, Losses

_CHARACTERS_PER_GROUP = 500_000


def write(conversations: Iterable[Conversation], stream: IO[bytes], losses: Losses) -> None:
    import pyarrow as pa
    import pyarrow.parquet as pq

    schema = _schema()
    with pq.ParquetWriter(stream, schema, compression="zstd") as writer:
        rows, size = [], 0
        for conversation in conversations:
            rows.append(_row(conversation))
            size += sum(len(turn.text) + 10 for turn in conversation.turns)
            if size >= _CHARACTERS_PER_GROUP:
                writer.write_table(pa.Table.from_pylist(rows, schema))
                rows, size = [], 0
        if rows:
            writer.write_table(pa.Table.from_pylist(rows, schema))


def _row(conversation: Conversation) -> dict[str, Any]:
    row: dict[str, Any] = msgspec.to_builtins(conversation)
    for owner in (row, *row["turns"]):
        if "source" in owner:
            owner["source"] = msgspec.json.encode(owner["source"]).decode()
    return row


def _schema() -> Any:
    import pyarrow as pa

    text, offset = pa.string(), pa.int32()
    participant = pa.struct({"entity": text, "name": text, "gender": text})
    reference = pa.struct(
        {
            "start": offset,
            "end": offset,
            "entity": text,
            "type": text,
            "gender": text,
            "plural": pa.bool_(),
            "members": pa.list_(text),
            "confidence": pa.float64(),
        }
    )
    turn = pa.struct(
        {
            "speaker": text,
            "text": text,
            "references": pa.list_(reference),
            "words": pa.list_(pa.list_(offset)),
            "sentence_starts": pa.list_(offset),
            "source": text,
        }
    )
    return pa.schema(
        {
            "id": text,
            "scenario": text,
            "participants": pa.list_(participant),
            "turns": pa.list_(turn),
            "split": text,
            "source": text,
        }
    )


FORMAT = Format("parquet", "Parquet", (".parquet",), None, write, holds_split=True)
