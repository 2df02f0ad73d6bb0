"""Fitting names into formats that reserve some characters."""

import re
from collections.abc import Iterable

from enref.conversation import Conversation
from enref.formats.validation import MAX_NAME_LENGTH


def entity_labels(conversation: Conversation) -> list[str]:
    """Every label that the conversation uses, in order of first use."""
    labels = [participant.entity for participant in conversation.participants]
    for turn in conversation.turns:
        for reference in turn.references:
            labels.append(reference.entity)
            labels += reference.members
    return list(dict.fromkeys(labels))


def respellings(names: Iterable[str], reserved: re.Pattern[str]) -> dict[str, str]:
    """A new spelling for each name that holds a reserved character. Distinct names stay so."""
    taken = dict.fromkeys(names, 1)
    changed = {}
    for name in [name for name in taken if reserved.search(name)]:
        spelling = stem = reserved.sub("_", name)[: MAX_NAME_LENGTH - 8]
        while spelling in taken:
            taken[stem] += 1
            spelling = f"{stem}_{taken[stem]}"
        taken[spelling] = 1
        changed[name] = spelling
    return changed
