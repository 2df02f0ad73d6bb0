"""Parquet: a conversation a row, in the shape of JSON Lines. `source` is JSON text."""

from collections.abc import Iterable, Iterator
from typing import IO, Any

import msgspec

from enref.conversation import Conversation
from enref.errors import InputError
from enref.formats.interface import Format, Losses
from enref.formats.validation import check_size, from_json

#: Parquet compresses repeats so well that a small file can unpack into any amount of memory.
MAX_GROUP_BYTES = 1_000_000_000
MAX_GROUP_VALUES = 50_000_000
_CHARACTERS_PER_GROUP = 500_000


def read(stream: IO[bytes]) -> Iterator[Conversation]:
    for number, row in enumerate(_rows(stream), 1):
        try:
            turns = row.get("turns")
            for owner in (row, *(turns if isinstance(turns, list) else ())):
                if isinstance(owner, dict) and isinstance(owner.get("source"), str):
                    owner["source"] = _decoded(owner["source"])
            yield from_json(row)
        except InputError as error:
            raise InputError(f"row {number}: {error.cause}") from None


def _rows(stream: IO[bytes]) -> Iterator[dict[str, Any]]:
    import pyarrow as pa
    import pyarrow.parquet as pq

    try:
        file = pq.ParquetFile(stream)
        for index in range(file.num_row_groups):
            group = file.metadata.row_group(index)
            values = sum(group.column(column).num_values for column in range(group.num_columns))
            check_size(group.total_byte_size, MAX_GROUP_BYTES, "bytes in one row group")
            check_size(values, MAX_GROUP_VALUES, "values in one row group")
            for batch in file.iter_batches(64, row_groups=[index], use_threads=False):
                yield from batch.to_pylist()
    except (pa.ArrowException, OSError, ValueError, OverflowError) as error:
        raise InputError(f"this is not a whole Parquet file ({str(error).strip()})") from None


def _decoded(source: str) -> Any:
    try:
        return msgspec.json.decode(source)
    except (msgspec.DecodeError, RecursionError):
        # Other people's tables have a column of this name too.
        return None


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


FORMAT = Format("parquet", "Parquet", (".parquet",), read, write, holds_split=True)
