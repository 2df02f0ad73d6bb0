"""What mends each kind of finding."""

from enum import StrEnum

from enref.checks import CHECKS, Check, attributes, contact, effort, pronouns, structure
from enref.checks.copies import Copies
from enref.checks.findings import Rule
from mlassist.disagreements import CHECK as MODEL_DISAGREES


class Remedy(StrEnum):
    #: A paid task. A worker can change the marks, and never the words.
    FIX = "fix"
    REDACT = "redact"
    REMOVE = "remove"


#: A module of checks is about one thing, so a check that is added to it needs no line here.
_BY_MODULE = {
    structure.__name__: Remedy.FIX,
    attributes.__name__: Remedy.FIX,
    pronouns.__name__: Remedy.FIX,
    contact.__name__: Remedy.REDACT,
    effort.__name__: Remedy.REMOVE,
}


def _remedy(check: Check) -> Remedy | None:
    # No annotator can make a chat be about fewer people, and redaction leaves speakers' names.
    if check.id in Copies.CHECKS or check in (structure.many_entities, contact.speaker_contact):
        return Remedy.REMOVE
    return _BY_MODULE.get(check.faults.__module__) if isinstance(check, Rule) else None


#: By the check's ID.
REMEDIES = {check.id: remedy for check in CHECKS.values() if (remedy := _remedy(check))}
REMEDIES[MODEL_DISAGREES] = Remedy.FIX
