"""A task stays with its worker after its lease, and so does its pay, until the budget needs it."""

from datetime import timedelta

from django.db.models import Max
from django.utils import timezone

from corpus.models import Task
from corpus.services.tasks import UNHELD
from studies.crowd.budget import funds_of
from studies.models import Study, Visit

#: As long as an abandoned visit keeps its reservation.
KEPT_FOR = timedelta(hours=24)


def free_their_pay() -> None:
    """The draft stays, for when they take the task again."""
    now, visiting = timezone.now(), Visit.objects.filter(ended_at=None).values("member")
    # Work within a visit draws on the visit's reservation.
    lapsed = Task.objects.filter(Task.in_hand, lease_until__lte=now, promised__gt=0)
    lapsed = lapsed.exclude(assignee__in=visiting)
    for study_id, dearest in lapsed.values_list("study").annotate(Max("promised")):
        funds, tasks = funds_of(Study(pk=study_id)), lapsed.filter(study=study_id)
        # Past its budget, a study could give the money to nobody else.
        if not funds.is_passed and not funds.allows(dearest):
            tasks.update(**UNHELD)
        elif funds.budget is not None:
            tasks.filter(lease_until__lte=now - KEPT_FOR).update(**UNHELD)
