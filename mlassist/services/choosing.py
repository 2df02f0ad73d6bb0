"""Putting a model in use."""

from django.db import transaction

from enref.errors import EnrefError
from mlassist.job_kinds import REFRESH, SUGGEST
from mlassist.models import CurrentModel, Version
from mlassist.services.suggestions import request_suggestions
from studies.locking import locked
from studies.models import Job, Study


@transaction.atomic
def use_model(study: Study, model: Version | CurrentModel.BuiltIn) -> None:
    """Chats that already have suggestions keep them until they are refreshed."""
    current = CurrentModel.of(locked(study))
    if not isinstance(model, Version):
        current.built_in, current.version = model, None
    elif model.archive:
        current.version = model
    else:
        raise EnrefError(f"The training of {model} has not finished, so it cannot be used.")
    current.fell_back = False
    current.save()
    # The last model's failures say nothing of this one.
    study.jobs.filter(kind__in=[SUGGEST, REFRESH], state=Job.State.FAILED).delete()
    request_suggestions(study)
