"""Raw chats in a spreadsheet: a turn a row, under conversation, speaker and text."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import IO

from enref.conversation import Conversation, Participant, Turn
from enref.errors import InputError
from enref.formats.interface import Format
from enref.formats.validation import validated
from enref.tables import read_table

_ALIASES = {
    alias: column
    for column, aliases in {
        "conversation": "conversation_id conv conv_id chat chat_id dialogue dialogue_id dialog_id",
        "speaker": "speaker_id speaker_name sender author",
        "text": "message utterance",
    }.items()
    for alias in aliases.split()
}


@dataclass(slots=True)
class _Chat:
    line: int
    scenario: str
    participants: dict[str, Participant] = field(default_factory=dict)
    turns: list[Turn] = field(default_factory=list)


def read(stream: IO[bytes]) -> Iterator[Conversation]:
    # A log sorted by time mixes its chats, so none is complete before the last row.
    chats: dict[str, _Chat] = {}
    name = ""
    for line, cells in read_table(
        stream, ["conversation", "speaker", "text"], ["scenario"], _ALIASES
    ):
        # A merged cell is saved in its first row alone.
        name = cells["conversation"] or name
        if not name or not cells["speaker"]:
            raise InputError(f"the {'speaker' if name else 'conversation'} is empty", line=line)
        if name not in chats:
            chats[name] = _Chat(line, cells["scenario"])
        chat, label = chats[name], "_".join(cells["speaker"].lower().split())
        speaker = chat.participants.setdefault(label, Participant(label, cells["speaker"]))
        chat.turns.append(Turn(speaker.entity, cells["text"]))
    for name, chat in chats.items():
        conversation = Conversation(
            id=name,
            scenario=chat.scenario,
            participants=tuple(chat.participants.values()),
            turns=tuple(chat.turns),
        )
        yield validated(conversation, line=chat.line)


FORMAT = Format("csv", "CSV of raw chats", (".csv", ".tsv"), read)
