"""How many places a study's settings support, and what they will cost."""

from collections import Counter
from decimal import Decimal
from typing import NamedTuple

from collector.door import Door
from collector.quota import chats_collected
from corpus.selectors import chats_by_scenario
from scenarios.selectors import approved_scenarios
from studies.crowd.budget import Funds, funds_of
from studies.models import Study, Work


class Forecast(NamedTuple):
    funds: Funds
    #: What entry reserves.
    most_for_a_visit: Decimal
    #: With every task at the top rate, and no wait in vain.
    usual_for_a_visit: Decimal
    #: Those for whom there is work now. The annotation of chats to come is not counted.
    places_with_work: int
    #: The chats that are still wanted, and how the scenarios share them, by lineup.
    chats: int
    mix: Counter[str]
    #: The tasks that the visits under way have yet to do.
    wanted_inside: int
    for_qualifying: Decimal

    @property
    def places_paid_for(self) -> int | None:
        """None where money sets no limit."""
        free = self.funds.free
        return (
            int(free // self.most_for_a_visit)
            if free is not None and self.most_for_a_visit
            else None
        )

    @property
    def places(self) -> int:
        paid_for = self.places_paid_for
        return self.places_with_work if paid_for is None else min(paid_for, self.places_with_work)

    @property
    def usual_cost(self) -> Decimal:
        return self.places * self.usual_for_a_visit

    @property
    def most_cost(self) -> Decimal:
        return self.places * self.most_for_a_visit

    @property
    def budget_for_all(self) -> Decimal:
        """The budget at which every place with work could be taken at once."""
        return self.funds.committed + self.places_with_work * self.most_for_a_visit


def forecast_of(study: Study) -> Forecast:
    scenarios = list(approved_scenarios(study))
    written, wanted = chats_by_scenario(scenarios), Counter[str]()
    for one in scenarios:
        wanted[one.version.lineup] += max(0, one.chats_wanted - written.get(one.pk, 0))
    door, chats = Door(study, mix=+wanted), wanted.total()
    if door.rules.quota is not None:
        chats = min(chats, door.rules.quota - chats_collected(study))
    usual = door.for_qualifying + door.pay.tasks_per_visit * door.top_rate
    chats = max(chats, 0) if Work.CHAT in door.supply else 0
    return Forecast(
        funds_of(study),
        most_for_a_visit=door.offer.ceiling,
        usual_for_a_visit=max(usual, door.pay.base_reward),
        places_with_work=door.places(chats),
        chats=chats,
        mix=+wanted,
        wanted_inside=sum(door.wanted_inside()),
        for_qualifying=door.for_qualifying,
    )
