"""Marks that look like a slip of the hand.

Only the editor runs these. In a finished corpus they would mostly find its conventions.
"""

from collections import Counter
from collections.abc import Iterator

from enref.checks.findings import Fault, Marked, Subject, rule
from enref.conversation import LOCATION, PERSON
from enref.phrases import Found
from enref.tokens import words_of

#: A text with more marks inside others than this nests them on purpose.
FEW_NESTED = 5


@rule("warning")
def wordless_mark(subject: Subject) -> Iterator[Fault]:
    """A reference on punctuation alone."""
    for mark in subject.marked:
        if not words_of(mark.text):
            yield mark.fault(Found.WORDLESS_MARK(words=mark.text))


@rule("warning")
def unlikely_word(subject: Subject) -> Iterator[Fault]:
    """A reference on a word that seldom means anyone or anywhere, such as “hates” or “the”."""
    lexicon = subject.lexicon
    if not lexicon.non_referring:
        return
    usual = (PERSON, subject.scheme.current(LOCATION) if subject.scheme else LOCATION)
    uses = Counter(participant.entity for participant in subject.conversation.participants)
    for mark in subject.marked:
        uses.update([mark.reference.entity, *mark.reference.members])
    for mark in subject.marked:
        word, is_alone = mark.text.casefold(), uses[mark.reference.entity] == 1
        if mark.reference.type not in usual or lexicon.may_refer(word):
            continue
        if word in lexicon.non_referring:
            # With a capital it may be a name, as Hope is, unless it merely opens the message.
            is_unlikely = mark.text.islower() or (is_alone and mark.reference.start == 0)
        else:
            is_unlikely = is_alone and _is_bare(subject, mark)
        if is_unlikely:
            yield mark.fault(Found.UNLIKELY_WORD(words=mark.text))


@rule("warning")
def covering_mark(subject: Subject) -> Iterator[Fault]:
    """A reference that covers all or part of another."""
    pairs = list(_overlapping(subject))
    nests_on_purpose = len({outer.fault("") for outer, _ in pairs}) > FEW_NESTED
    reported = set()
    for outer, inner in pairs:
        crosses = inner.reference.end > outer.reference.end
        fault = outer.fault(Found.COVERING_MARK(words=outer.text, inner=inner.text))
        if (crosses or not nests_on_purpose) and (fault.turn, fault.span) not in reported:
            reported.add((fault.turn, fault.span))
            yield fault


@rule("note")
def twin_group(subject: Subject) -> Iterator[Fault]:
    """A group with the same members as another."""
    firsts: dict[frozenset[str], Marked] = {}
    reported = set()
    for mark in subject.marked:
        entity, members = mark.reference.entity, frozenset(mark.reference.members)
        first = firsts.setdefault(members, mark)
        if len(members) > 1 and first.reference.entity != entity and entity not in reported:
            reported.add(entity)
            yield mark.fault(Found.TWIN_GROUP(words=mark.text, other=first.text))


def _is_bare(subject: Subject, mark: Marked) -> bool:
    """One word in lower case, with nothing before it that leads to a noun."""
    if not (mark.text.isalpha() and mark.text.islower()):
        return False
    text, start = subject.conversation.turns[mark.turn].text, mark.reference.start
    before = words_of(text[max(0, start - 60) : start].casefold())
    return subject.lexicon.noun_openers.isdisjoint(before[-3:])


def _overlapping(subject: Subject) -> Iterator[tuple[Marked, Marked]]:
    """Each pair on different words, the earlier or longer first."""
    open_marks: list[Marked] = []
    for mark in sorted(subject.marked, key=lambda m: (m.turn, m.reference.start, -m.reference.end)):
        start = mark.reference.start
        open_marks = [m for m in open_marks if m.turn == mark.turn and m.reference.end > start]
        yield from ((m, mark) for m in open_marks if m.reference.span != mark.reference.span)
        open_marks.append(mark)
