"""What a visit that began now would be offered, and how many more the study has work for."""

from collections import Counter
from datetime import datetime, timedelta
from decimal import Decimal
from fractions import Fraction
from functools import cached_property
from math import ceil
from typing import Any

from django.db.models import Count, Max, Q, QuerySet
from django.db.models.functions import Coalesce
from django.utils import timezone

from collector.casting import Casting
from collector.models import ChatSettings
from collector.pay import role_rates, top_rate
from collector.quota import chats_collected, most_chats
from collector.selectors import ways_to_play
from collector.supply import annotations_for_anyone, supply_for, supply_for_newcomers
from scenarios.selectors import approved_scenarios
from studies.crowd.budget import open_visits
from studies.crowd.visits import Offer, Supply
from studies.models import AdmissionSettings, Member, PaySettings, Study, Visit, Work
from studies.pay.models import WORKER_TASKS
from studies.rows import count_of, same_query

#: A visit that has earned nothing for this long has probably gone, so no work is kept for it.
WORK_KEPT = timedelta(minutes=30)


class Door:
    """For a newcomer, or for a member who comes with a new submission."""

    def __init__(
        self, study: Study, member: Member | None = None, *, mix: Counter[str] | None = None
    ) -> None:
        """`mix` counts the chats that are still wanted, by their scenario's lineup."""
        self.study, self.member, self.casting = study, member, Casting(study)
        self.mix = mix

    @cached_property
    def rules(self) -> AdmissionSettings:
        return AdmissionSettings.of(self.study)

    @cached_property
    def pay(self) -> PaySettings:
        return PaySettings.of(self.study)

    @cached_property
    def supply(self) -> Supply:
        if self.member:
            return supply_for(self.member)
        return supply_for_newcomers(self.study, self.casting)

    @cached_property
    def offer(self) -> Offer:
        """The ceiling has every task at the top rate and, in paired chats, a wait before each."""
        pay, tasks = self.pay, self.pay.tasks_per_visit
        if Work.CHAT in self.supply and self.casting.settings.offers(ChatSettings.Mode.PAIRED):
            work = tasks * (self.top_rate + pay.wait_rate)
        else:  # The one wait is that for work which runs out.
            work = (tasks - 1) * self.top_rate + max(self.top_rate, pay.wait_rate)
        return Offer(
            pay.tasks_per_visit,
            pay.base_reward,
            pay.screen_out_reward,
            pay.rates | role_rates(self.casting),
            max(pay.base_reward, pay.screen_out_reward, self.for_qualifying + work),
        )

    @property
    def for_qualifying(self) -> Decimal:
        return self.pay.qualification_rate if self.rules.qualification_for else Decimal(0)

    @cached_property
    def top_rate(self) -> Decimal:
        """Chats become annotation tasks, so that rate always counts."""
        rates = [self.pay.annotation_rate]
        if Work.CHAT in self.supply:
            players = ways_to_play(self.member, self.casting)
            rates += [self.pay.chat_rate, *(top_rate(p, self.casting, {}) for p in players)]
        return max(rates)

    def has_place(self) -> bool:
        if self.rules.quota is None:
            return True
        quota, counts = self.rules.quota, (most_chats, chats_collected)  # The first is quicker.
        return any(self.places(quota - count(self.study), enough=1) for count in counts)

    def places(self, chats_left: int, *, enough: int | None = None) -> int:
        """How many more visits that many chats and the waiting annotations would keep busy.

        A task in hand counts both as work and as wanted by its visit. Counting stops at `enough`.
        """
        chats = max(chats_left, 0) if Work.CHAT in self.supply else 0
        wanted, most = self.wanted_inside(), self.pay.tasks_per_visit
        # Nobody has two parts in one chat, or plays a scenario twice.
        playable = chats and min(chats, _scenario_count(self.study.pk)[0][0])
        work = chats and chats * self._parts_in_a_chat()
        if enough and playable >= most and work >= sum(wanted) + enough * most:
            return enough
        waiting = annotations_for_anyone(self.study.pk).values("pk")
        annotations = (waiting[: sum(wanted) + enough * most] if enough else waiting).count()
        if not (reach := min(most, playable + annotations)):
            return 0
        left = work + annotations - sum(min(tasks, reach) for tasks in wanted)
        return max(0, ceil(left / reach))

    def wanted_inside(self) -> list[int]:
        """The tasks that each visit under way has yet to do."""
        besides, since = self.member.pk if self.member else 0, timezone.now() - WORK_KEPT
        # By the whole minute, so that one query serves all who arrive in it.
        visits = _visits_under_way(self.study.pk, besides, since.replace(second=0, microsecond=0))
        return [max(0, tasks - done) for _, tasks, done in visits]

    def _parts_in_a_chat(self) -> Fraction:
        """The roles of a chat that such people may take: the mean in `mix`, or else the most."""
        casting = self.casting
        if not casting.settings.offers(ChatSettings.Mode.PAIRED):
            return Fraction(1)
        players = ways_to_play(self.member, casting)
        parts = {
            lineup: len({role for player in players for role in casting.roles_for(player, lineup)})
            for lineup in casting.lineups
        }
        if self.mix:
            return Fraction(sum(n * self.mix[key] for key, n in parts.items()), self.mix.total())
        return Fraction(max(parts.values(), default=0))


@same_query
def _scenario_count(study_id: int) -> QuerySet[Study, Any]:
    approved = approved_scenarios(Study(pk=study_id))
    return Study.objects.filter(pk=study_id).values_list(count_of(approved))


@same_query
def _visits_under_way(study_id: int, besides: int, since: datetime) -> QuerySet[Visit, Any]:
    visits = open_visits(study_id).exclude(member=besides).values_list("pk", "tasks_wanted")
    return (
        visits.annotate(done=Count("ledger", filter=Q(ledger__work__in=WORKER_TASKS)))
        .alias(last=Coalesce(Max("ledger__created_at"), Max("started_at")))
        .filter(last__gt=since)
    )
