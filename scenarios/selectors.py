"""Reading scenarios, and finding those that say nearly the same."""

from collections.abc import Iterable

from django.db.models import Q, QuerySet

from enref.languages import lexicon_for
from enref.tokens import words_of
from scenarios.models import Scenario
from studies.models import Member, Study

#: The share of their content words that two summaries must have in common.
NEAR_DUPLICATE_OVERLAP = 0.6


def scenarios_for(member: Member) -> QuerySet[Scenario]:
    """A researcher sees every scenario, and an author their own."""
    scenarios = member.study.scenarios.select_related("latest", "author__user").order_by("-pk")
    return scenarios if member.is_researcher else scenarios.filter(author=member)


def search_scenarios(scenarios: QuerySet[Scenario], text: str) -> QuerySet[Scenario]:
    if not text:
        return scenarios
    in_words = Q(latest__summary__icontains=text) | Q(latest__topics__icontains=text)
    return scenarios.filter(in_words | Q(key=text))


def approved_scenarios(study: Study) -> QuerySet[Scenario]:
    return study.scenarios.filter(status=Scenario.Status.APPROVED).select_related("latest")


def near_duplicates(
    study: Study, summary: str, names: Iterable[str], *, besides: str = ""
) -> list[Scenario]:
    """Up to three scenarios that tell the same story, whatever its roles are called."""
    common = lexicon_for(study.language).stop_words

    def content(text: str, names: Iterable[str]) -> set[str]:
        return set(words_of(text.casefold())) - common - set(words_of(" ".join(names).casefold()))

    words = content(summary, names)
    others = study.scenarios.exclude(status=Scenario.Status.RETIRED)
    overlaps = {}
    for pk, key, other_summary, *other_names in others.values_list(
        "pk", "key", "latest__summary", "latest__first_name", "latest__second_name"
    ):
        other = content(other_summary, other_names)
        if (
            words
            and key != besides
            and (overlap := len(words & other) / len(words | other)) >= NEAR_DUPLICATE_OVERLAP
        ):
            overlaps[pk] = overlap
    closest = sorted(overlaps, key=lambda pk: -overlaps[pk])[:3]
    found = Scenario.objects.select_related("latest").in_bulk(closest)
    return [found[pk] for pk in closest]
