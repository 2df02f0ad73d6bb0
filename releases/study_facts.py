"""Gathering what a card says about the study, for the chats of one release."""

from collections import Counter

from django.db.models import Count, QuerySet

from annotation.models import Revision
from corpus.models import Chat
from releases.dataset.facts import Credit, StudyFacts
from studies.models import Study


def gather_facts(study: Study, chats: QuerySet[Chat]) -> StudyFacts:
    corrected = Revision.objects.filter(chat__in=chats, is_current=True).exclude(author=None)
    return StudyFacts(
        title=study.name,
        description=study.description,
        language=study.language,
        is_demo=study.is_demo,
        modes=dict(chats.values_list("origin").annotate(Count("pk")).order_by("origin")),
        annotated=corrected.count(),
        credits=_credits(study, chats),
    )


def _credits(study: Study, chats: QuerySet[Chat]) -> list[Credit]:
    texts = dict(study.imports.values_list("pk", "credit"))
    imported = chats.filter(origin=Chat.Origin.IMPORTED)
    sizes = Counter[str]()
    for batch, count in imported.values_list("batch").annotate(Count("pk")).order_by("batch"):
        sizes[texts.get(batch or 0, "")] += count
    return [Credit(count, text) for text, count in sizes.items()]
