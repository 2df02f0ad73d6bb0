"""One set of checks for the editor, the first filter, review, releases and `enref check`.

A new check is one function under `@rule`, one line in a list here, and one in docs/checks.md.
"""

from collections.abc import Collection, Iterable, Iterator

from enref.checks import attributes, contact, effort, pronouns, slips, structure
from enref.checks.copies import DUPLICATE_TEXT, SPLIT_LEAK, Copies
from enref.checks.findings import Check, Finding, Rule, Severity, Subject
from enref.conversation import Conversation
from enref.languages import lexicon_for
from enref.scheme import Scheme

__all__ = [
    "CHECKS",
    "CONTACT_CHECKS",
    "Check",
    "Finding",
    "Severity",
    "check_annotation",
    "check_conversation",
    "check_corpus",
    "check_slips",
    "check_text",
    "contact_details_in",
]

_ANNOTATION_RULES = (
    structure.invalid_span,
    structure.empty_entity,
    structure.unknown_type,
    structure.forbidden_group,
    structure.self_member,
    structure.repeated_member,
    structure.members_without_group,
    attributes.missing_attribute,
    attributes.bad_attribute,
    pronouns.pronoun_number,
    pronouns.pronoun_gender,
    pronouns.pronoun_speaker,
    pronouns.unmarked_pronoun,
    structure.changing_type,
    structure.changing_property,
    attributes.changing_attribute,
    structure.unknown_member,
    structure.nested_group,
    structure.repeated_span,
    structure.changing_members,
    structure.single_member,
    structure.overlapping_span,
    structure.many_entities,
)
_SLIP_RULES = (slips.wordless_mark, slips.unlikely_word, slips.covering_mark, slips.twin_group)
_CONTACT_RULES = (contact.email_address, contact.phone_number, contact.link, contact.prolific_id)
_TEXT_RULES = (
    effort.scenario_overlap,
    effort.pasted_scenario,
    effort.repeated_turn,
    effort.too_little_text,
    *_CONTACT_RULES,
)
#: The first filter skips this one, since a chat's roles are named by its scenario.
_CONVERSATION_RULES = (*_TEXT_RULES, contact.speaker_contact)

#: Every check by its ID. The IDs are stable: findings are stored and scripts read them.
CHECKS: dict[str, Check] = {
    check.id: check
    for check in (*_ANNOTATION_RULES, *_CONVERSATION_RULES, DUPLICATE_TEXT, SPLIT_LEAK)
}
#: The checks whose findings a reviewer may want to redact.
CONTACT_CHECKS = frozenset(rule.id for rule in _CONTACT_RULES)


def check_annotation(
    conversation: Conversation,
    *,
    language: str = "en",
    entity_types: Collection[str] | None = None,
    scheme: Scheme | None = None,
) -> list[Finding]:
    """What an annotator should mend, in reading order: errors and warnings, but no notes."""
    subject = Subject(conversation, lexicon_for(language), entity_types=entity_types, scheme=scheme)
    return _run((rule for rule in _ANNOTATION_RULES if rule.severity != "note"), subject)


def check_slips(
    conversation: Conversation, *, language: str = "en", scheme: Scheme | None = None
) -> list[Finding]:
    """Marks that may be stray clicks. These are for the editor alone, and are not in `CHECKS`."""
    return _run(_SLIP_RULES, Subject(conversation, lexicon_for(language), scheme=scheme))


def check_text(
    conversation: Conversation, *, language: str = "en", scenario: str = ""
) -> list[Finding]:
    """The first filter: what is wrong with the words. `scenario` is all that the writers saw."""
    return _run(_TEXT_RULES, Subject(conversation, lexicon_for(language), scenario))


def contact_details_in(conversation: Conversation) -> list[Finding]:
    """What looks like an e-mail address, a phone number, a link or a Prolific ID."""
    return _run(_CONTACT_RULES, Subject(conversation, lexicon_for("en")))


def check_conversation(
    conversation: Conversation,
    *,
    language: str = "en",
    scenario: str = "",
    entity_types: Collection[str] | None = None,
    scheme: Scheme | None = None,
) -> list[Finding]:
    """Every finding, notes included. A raw chat has no annotation to find fault with."""
    rules = (_ANNOTATION_RULES if conversation.is_annotated else ()) + _CONVERSATION_RULES
    return _run(rules, Subject(conversation, lexicon_for(language), scenario, entity_types, scheme))


def check_corpus(
    conversations: Iterable[Conversation], *, language: str = "en"
) -> Iterator[Finding]:
    """Each conversation's findings as it streams by, and then the leaks between the splits."""
    copies = Copies()
    for conversation in conversations:
        yield from copies.add(conversation)
        yield from check_conversation(conversation, language=language)
    yield from copies.leaks()


def _run(rules: Iterable[Rule], subject: Subject) -> list[Finding]:
    conversation = subject.conversation.id
    findings = [rule.finding(conversation, f) for rule in rules for f in rule.faults(subject)]
    return sorted(findings, key=lambda f: (-1 if f.turn is None else f.turn, f.start or 0))
