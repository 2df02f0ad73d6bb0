"""What became of each suggested reference."""

from collections import defaultdict
from typing import Literal

import msgspec

from annotation.documents import DraftDocument
from enref.conversation import Conversation
from enref.metrics import Verdict, judge

Fate = Literal["kept", "changed", "removed", "added"]


class Outcome(msgspec.Struct, frozen=True):
    turn: int
    start: int
    end: int
    #: A reference that the worker added had no suggestion.
    fate: Fate
    #: For a kept one, whether the worker confirmed it or only let the submit accept it.
    confirmed: bool = False


def outcomes_of(suggested: Conversation, draft: DraftDocument) -> list[Outcome]:
    """In reading order. Renaming an entity changes nothing, and resizing changes one reference."""
    verdicts = judge(draft.applied_to(suggested), suggested)
    confirmed = {(m.turn, m.start, m.end) for m in draft.marks if not m.suggested}
    added: defaultdict[int, list[Verdict]] = defaultdict(list)
    for verdict in verdicts:
        if verdict.predicted is None:
            added[verdict.turn].append(verdict)

    outcomes = []
    for v in verdicts:
        if v.right:
            outcomes.append(Outcome(*v.place, "kept", v.place in confirmed))
        elif v.predicted and v.gold:
            outcomes.append(Outcome(*v.place, "changed"))
        elif v.predicted:
            resized = next((a for a in added[v.turn] if a.start < v.end and v.start < a.end), None)
            if resized:
                added[v.turn].remove(resized)
            outcomes.append(Outcome(*v.place, "changed" if resized else "removed"))
    outcomes += [Outcome(*v.place, "added") for turn in added.values() for v in turn]
    return sorted(outcomes, key=lambda outcome: (outcome.turn, outcome.start, outcome.end))
