"""The ranked list of accepted references that the study's model disagrees with, in words."""

from collections.abc import Iterable

from django.db.models import F, QuerySet

from corpus.models import Status
from enref.checks import Finding
from enref.conversation import Conversation
from mlassist.models import Disagreement
from studies.models import Study

CHECK = "model-disagrees"
_PROPERTIES = {
    "f": "female",
    "m": "male",
    "n": "neuter",
    "u": "of unknown gender or number",
    "s": "a single one",
    "g": "a group",
}


def labels_of(conversation: Conversation) -> list[str]:
    """Every entity's label, in order of first appearance."""
    labels = [participant.entity for participant in conversation.participants]
    for _, reference in conversation.references():
        labels += [reference.entity, *reference.members]
    return list(dict.fromkeys(labels))


def ranked_disagreements(study: Study) -> QuerySet[Disagreement]:
    """The surest first. One drops out when its chat is annotated again or leaves the corpus."""
    return (
        Disagreement.objects.filter(
            revision__chat__study=study,
            revision__chat__status=Status.ACCEPTED,
            revision__is_current=True,
            text_key=F("revision__chat__text_key"),
        )
        .select_related("revision")
        .order_by("-confidence", "pk")
    )


def as_finding(row: Disagreement) -> Finding:
    accepted = row.revision.document
    words = accepted.turns[row.turn].text[row.start : row.end]
    labels = labels_of(accepted)
    referents = [labels[place] for place in row.referents if place < len(labels)]
    message = (
        f"The model is {int(100 * row.confidence)}% sure that “{words}” {_claim(row, referents)}."
    )
    return Finding(CHECK, "warning", accepted.id, message, row.turn, row.start, row.end)


def _claim(row: Disagreement, referents: Iterable[str]) -> str:
    if row.fault == "type":
        return f"is of the type {row.instead}"
    if row.fault == "property":
        return f"is {_PROPERTIES[row.instead]}"
    named = " and ".join(referents)
    if row.fault == "members":
        return f"stands for {named or 'a group with other members'}"
    return f"refers to {named or 'someone or something else'}"
