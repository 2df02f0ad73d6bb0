"""What it will cost to take every wanted chat through annotation and review."""

from decimal import Decimal
from fractions import Fraction
from math import ceil
from typing import NamedTuple

from annotation.gold.chats import gold_chats
from annotation.models import AnnotationSettings
from collector.forecast import Forecast
from corpus.models import Status
from corpus.selectors import count_by_status
from review.models import ReviewSettings
from studies.models import PaySettings, Study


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
    to_annotate = forecast.chats + stages[Status.ANNOTATING]
    annotations = ceil(to_annotate * _annotations_of_a_chat(study))
    ratings_of_a_chat = 1 + Fraction(ReviewSettings.of(study).second_rating_percent, 100)
    reviews = ceil((to_annotate + stages[Status.REVIEWING]) * ratings_of_a_chat)

    chatting, annotating = (ceil(n / pay.tasks_per_visit) for n in (forecast.parts, annotations))
    earned = forecast.for_qualifying + pay.tasks_per_visit * pay.annotation_rate
    cost = chatting * forecast.usual_for_a_visit + annotating * max(earned, pay.base_reward)
    cost += reviews * pay.rating_rate
    return Estimate(forecast.chats, annotations, reviews, chatting + annotating, cost)


def _annotations_of_a_chat(study: Study) -> Fraction:
    options = AnnotationSettings.of(study)
    real = 1 + Fraction(options.double_percent, 100) * (options.annotators - 1)
    tests = options.gold_percent if gold_chats(study).exists() else 0
    return real * 100 / max(100 - tests, 1)
