"""What it will cost to take every wanted chat through annotation and review."""

from collections.abc import Iterator
from decimal import Decimal
from fractions import Fraction
from math import ceil
from typing import NamedTuple

from annotation.gold.chats import gold_chats
from annotation.models import AnnotationSettings
from collector.casting import Casting
from collector.forecast import Forecast
from collector.models import ChatSettings
from corpus.models import Status
from corpus.selectors import count_by_status
from review.models import ReviewSettings
from scenarios.models import RoleKind
from studies.models import PaySettings, Study
from studies.pay.money import in_cents


class Estimate(NamedTuple):
    chats: int
    annotations: int
    reviews: int
    visits: int
    #: With no paid wait, send-back, adjudication or time on duty.
    cost: Decimal


def estimate_to_finish(study: Study, forecast: Forecast) -> Estimate:
    """As if each visit did one kind of task, and came from the platform."""
    pay, stages = PaySettings.of(study), count_by_status(study)
    to_annotate = forecast.chats + stages[Status.FLAGGED] + stages[Status.ANNOTATING]
    annotations = ceil(to_annotate * _annotations_of_a_chat(study))
    ratings_of_a_chat = 1 + Fraction(ReviewSettings.of(study).second_rating_percent, 100)
    to_review = to_annotate + stages[Status.ADJUDICATING] + stages[Status.REVIEWING]
    reviews = ceil(to_review * ratings_of_a_chat)

    parts = list(_parts_to_write(study, forecast, pay))
    by_crowd = [part for part in parts if part.is_for_anyone]
    cost = reviews * pay.rating_rate + sum(p.pay for p in parts if not p.is_for_anyone)
    visits = 0
    for tasks, earned in (
        (sum(part.times for part in by_crowd), sum(part.pay for part in by_crowd)),
        (annotations, annotations * pay.annotation_rate),
    ):
        needed = ceil(tasks / pay.tasks_per_visit)
        cost += max(earned + needed * forecast.for_qualifying, needed * pay.base_reward)
        visits += needed
    return Estimate(forecast.chats, annotations, reviews, visits, in_cents(cost))


class _Parts(NamedTuple):
    """All the times that one role will be played."""

    times: Fraction
    pay: Decimal
    is_for_anyone: bool


def _parts_to_write(study: Study, forecast: Forecast, pay: PaySettings) -> Iterator[_Parts]:
    casting = Casting(study)
    is_paired = casting.settings.offers(ChatSettings.Mode.PAIRED)
    for lineup, wanted in forecast.mix.items():
        chats = Fraction(wanted * forecast.chats, forecast.mix.total())
        kinds = casting.kinds_in(lineup)
        for kind in (kinds[r] for r in casting.roles_for_people(lineup)) if is_paired else [None]:
            rate = pay.chat_rate if kind is None or kind.rate is None else kind.rate
            if not (kind and kind.is_hourly):
                is_for_anyone = kind is None or kind.taken_by == RoleKind.TakenBy.ANYONE
                yield _Parts(chats, rate * chats.numerator / chats.denominator, is_for_anyone)


def _annotations_of_a_chat(study: Study) -> Fraction:
    options = AnnotationSettings.of(study)
    real = 1 + Fraction(options.double_percent, 100) * (options.annotators - 1)
    tests = options.gold_percent if gold_chats(study).exists() else 0
    return real * 100 / max(100 - tests, 1)
