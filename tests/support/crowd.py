"""A paid study, and the workers that a platform sends to it."""

import re
from decimal import Decimal

import pytest
from django.core.cache import cache
from django.test import Client
from django.urls import reverse

from collector.door import Door
from studies.crowd.arrivals import Arrival
from studies.crowd.entry import TurnedAway, enter
from studies.crowd.onboarding import give_consent, publish_texts
from studies.models import AdmissionSettings, Ending, EntrySettings, PaySettings, Work
from studies.pay.earnings import latest_visit
from studies.pay.ledger import record_work
from studies.pay.submissions import Outcome, record_outcomes

RATES = {"chat": "0.85", "annotation": "0.62", "wait": "0.30", "qualification": "0.41"}


def set_pay(study, **options):
    amounts = {k: Decimal(v) if isinstance(v, str) else v for k, v in options.items()}
    PaySettings.objects.update_or_create(study=study, defaults=amounts)


def set_admission(study, **options):
    AdmissionSettings.objects.update_or_create(study=study, defaults=options)


def set_entry(study, **options):
    EntrySettings.objects.update_or_create(study=study, defaults=options)


def open_to_prolific(cast):
    """Two tasks for a base reward of 1.50, with one scenario to play."""
    cast.scenario()
    publish_texts(cast.study, consent="You may **stop** at any time.", instructions="")
    set_pay(cast.study, base_reward="1.50", **{f"{work}_rate": r for work, r in RATES.items()})
    set_entry(cast.study, platform=EntrySettings.Platform.PROLIFIC)
    return cast.study


@pytest.fixture
def paid_study(cast):
    cache.clear()  # The count of entries from the test client's one address.
    return open_to_prolific(cast)


def page_of(study, route, *arguments):
    return reverse(route if ":" in route else f"crowd:{route}", args=[study.slug, *arguments])


def entry_path(study):
    return reverse("enter", args=[EntrySettings.of(study).key])


def prolific_link(study, participant, submission="sub1", platform_study="study1"):
    query = f"PROLIFIC_PID={participant}&STUDY_ID={platform_study}&SESSION_ID={submission}"
    return f"{entry_path(study)}?{query}"


def sealed_arrival(welcome_page):
    return re.search(r'name="arrival" value="([^"]+)"', welcome_page.text)[1]


def begin(client, link):
    """Open the link and press Begin."""
    return client.post(link, {"arrival": sealed_arrival(client.get(link))}, follow=True)


def recruit(study, participant, *, consents=True, **link_options):
    """A new worker, with their browser as `.client`."""
    client = Client()
    begin(client, prolific_link(study, participant, **link_options))
    if consents:
        client.post(page_of(study, "consent"), {"version": 1})
    member = study.members.get(participant_id=participant)
    member.client = client
    return member


def press_finish(member):
    return member.client.post(page_of(member.study, "finish"), {"early": ""}, follow=True)


def work(member, *kinds, seconds=0):
    for kind in kinds:
        record_work(member, Work(kind), f"work:{member.ledger.count()}", seconds=seconds)


def finished(study, participant, *kinds):
    """A new worker who has done this work and pressed Finish."""
    member = recruit(study, participant)
    work(member, *kinds)
    press_finish(member)
    return member


def record_as(member, *, approved):
    """What Prolific did with their last submission."""
    visit = [latest_visit(member).pk]
    record_outcomes(member.study, visit, visit, Outcome.APPROVED if approved else Outcome.UNPAID)


def version_shown(page):
    return re.search(r'name="seen" value="([^"]+)"', page.text)[1]


def form_values(client, path):
    values = {field.name: field.value() for field in client.get(path).context["form"]}
    return {name: v for name, v in values.items() if v is not None and v is not False}


def save_form(client, path, **changes):
    return client.post(path, form_values(client, path) | changes, follow=True)


def code_for(study, ending):
    return EntrySettings.of(study).hand_off(Ending(ending)).code


def ledger_of(member):
    return [(entry.work, str(entry.amount)) for entry in member.ledger.order_by("pk")]


def let_in(study, name):
    """The worker, who has consented, or None."""
    try:
        member = enter(study, Arrival(name, f"s-{name}", "", False, name), Door(study), proven=())
    except TurnedAway:
        return None
    give_consent(member, 1)
    return member
