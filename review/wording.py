"""Differences between annotations, in the words that a reviewer reads."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from annotation.notes import Comment
from enref.conversation import Conversation, Reference
from enref.metrics import Place
from enref.metrics.differences import differences, meaning, with_common_labels

#: Of a long turn, how many characters are shown on each side of the words in question.
_CONTEXT = 240


class Option(NamedTuple):
    #: The index of the first annotation that says this.
    annotation: int
    text: str
    votes: int


class Question(NamedTuple):
    """One span on which annotations differ, with the text around it."""

    place: Place
    #: The turn before, as a speaker's name and a text.
    earlier: tuple[str, str] | None
    speaker: str
    before: str
    words: str
    after: str
    options: list[Option]

    @property
    def key(self) -> str:
        return "-".join(map(str, self.place))


def questions(annotations: Sequence[Conversation]) -> list[Question]:
    """What an adjudicator must settle between annotations that have common labels."""
    names, turns = _entity_names(annotations), annotations[0].turns
    found = []
    for (turn, start, end), references in differences(annotations):
        meanings = [meaning(reference) for reference in references]
        options = [
            Option(index, _described(reference, names), meanings.count(meanings[index]))
            for index, reference in enumerate(references)
            if meanings[index] not in meanings[:index]
        ]
        text, previous = turns[turn].text, turns[turn - 1]
        found.append(
            Question(
                place=(turn, start, end),
                earlier=(names.get(previous.speaker, ""), _tail(previous.text)) if turn else None,
                speaker=names.get(turns[turn].speaker, ""),
                before=_tail(text[:start]),
                words=text[start:end],
                after=text[end : end + _CONTEXT] + ("…" if len(text) > end + _CONTEXT else ""),
                # In no annotator's order, so that the first key favours nobody.
                options=sorted(options, key=lambda option: option.text),
            )
        )
    return found


def changes(before: Conversation, after: Conversation) -> list[Comment]:
    """A note on each span whose annotation has changed."""
    both = with_common_labels([before, after])
    names = _entity_names(both)
    notes = []
    for place, (old, new) in differences(both):
        was, now = _described(old, names), _described(new, names)
        text = f"{was} → {now}" if old and new else f"Added: {now}" if new else f"Unmarked: {was}"
        notes.append(Comment(text, *place))
    return notes


def _entity_names(annotations: Sequence[Conversation]) -> dict[str, str]:
    """A participant's name, or else the words and the turn of the entity's first reference."""
    first: dict[str, tuple[int, str]] = {}
    for annotation in annotations:
        for turn, reference in annotation.references():
            words = annotation.turns[turn].text[reference.start : reference.end]
            first.setdefault(reference.entity, (turn, words))
    names = {participant.entity: participant.name for participant in annotations[0].participants}
    uses: Counter[str] = Counter()
    for entity, (turn, words) in first.items():
        if entity not in names:
            name = f"“{words}” from turn {turn + 1}"
            uses[name] += 1
            names[entity] = name if uses[name] == 1 else f"{name}, no. {uses[name]}"
    return names


def _described(reference: Reference | None, names: dict[str, str]) -> str:
    if reference is None:
        return "Not a reference"
    if reference.members:
        members = sorted(names.get(member, member) for member in reference.members)
        return f"Group of {' + '.join(members)} ({reference.type})"
    if reference.plural:
        detail = "a group with no known members"
    elif reference.property_letter == "u":
        detail = "number unknown" if reference.plural is None else "gender unknown"
    else:
        detail = reference.gender or "single"
    return f"{names[reference.entity]} ({reference.type}, {detail})"


def _tail(text: str) -> str:
    return text if len(text) <= _CONTEXT else "…" + text[-_CONTEXT:]
