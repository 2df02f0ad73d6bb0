"""What the scores mean, and what follows from them."""

from collections.abc import Sequence

#: Each score's name and description, as the reviewer sees them.
RUBRIC = {
    1: ("Unusable", "Nonsense, pasted text, or not a conversation."),
    2: ("Poor", "Not fluent, or the replies do not follow each other."),
    3: ("Unsure", "Understandable, but stilted or disjointed in places."),
    4: ("Good", "Fluent and coherent, with a small lapse at most."),
    5: ("Natural", "Reads like two real people talking."),
}
UNSURE = 3


def is_kept(scores: Sequence[int]) -> bool | None:
    """The first score decides, unless it is a 3. None while a second score is needed."""
    if scores[0] != UNSURE:
        return scores[0] > UNSURE
    return scores[1] > UNSURE if len(scores) > 1 else None
