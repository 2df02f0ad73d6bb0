"""The rule-based tracker for English. It needs no training, no download and no torch."""

from collections.abc import Iterable, Iterator

from enref.conversation import Conversation, Reference
from mlassist.engines.sieve.discourse import Discourse, Link
from mlassist.engines.sieve.mentions import MentionFinder
from mlassist.engines.sieve.rules import RULES

__all__ = ["Sieve", "links_of"]


class Sieve:
    def predict(self, conversations: Iterable[Conversation]) -> Iterator[Conversation]:
        for conversation in conversations:
            found: list[list[Reference]] = [[] for _ in conversation.turns]
            for link in links_of(conversation):
                found[link.mention.turn].append(link.reference())
            yield conversation.with_references(found)


def links_of(conversation: Conversation) -> list[Link]:
    """Each mention, in reading order, goes to the first rule that can place it."""
    finder, discourse = MentionFinder(conversation.participants), Discourse(conversation)
    for index, turn in enumerate(conversation.turns):
        discourse.begin_turn(turn.speaker)
        for mention in finder.find(index, turn.text):
            for rule, confidence in RULES[mention.kind]:
                if entity := rule(discourse, mention):
                    discourse.add(Link(mention, entity, rule.__name__, confidence))
                    break
    return discourse.links
