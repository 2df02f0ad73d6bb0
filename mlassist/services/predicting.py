"""Running a study's model in the worker. Its threads share the loaded models and take turns."""

import os
import tempfile
import threading
from collections.abc import Iterable, Sequence
from functools import lru_cache
from pathlib import Path
from time import monotonic

from enref.conversation import Conversation
from enref.tracking import Tracker
from mlassist.archives import unpack
from mlassist.engines.pretrained import EncoderUnavailable
from mlassist.engines.registry import load_for_study
from mlassist.models import CurrentModel, Version
from studies.models import Study

#: How long sieve stands in before the hub is tried again.
RETRY_HUB_SECONDS = 300
SPARE_CORES = str(max(1, (os.cpu_count() or 1) - 1))

_turn = threading.Lock()
_retry_at: dict[str, float] = {}


def predict(study: Study, conversations: Sequence[Conversation]) -> tuple[str, list[Conversation]]:
    """The name of the model that ran, and its annotations in the study's entity types."""
    current = CurrentModel.of(study)
    with _turn:
        name, tracker = _tracker_or_stand_in(current)
        predicted = list(tracker.predict(conversations))
    if current.fell_back != (fell_back := name != str(current)):
        CurrentModel.objects.update_or_create(study=study, defaults={"fell_back": fell_back})
    return name, [in_types(conversation, study.entity_types) for conversation in predicted]


def in_types(predicted: Conversation, types: Iterable[str]) -> Conversation:
    """Without the references of other types, and the members that only those brought in."""
    wanted = set(types)
    kept = {participant.entity for participant in predicted.participants}
    kept.update(r.entity for _, r in predicted.references() if r.type in wanted)
    return predicted.with_references(
        [
            reference.replace(members=tuple(m for m in reference.members if m in kept))
            for reference in turn.references
            if reference.type in wanted
        ]
        for turn in predicted.turns
    )


def _tracker_or_stand_in(current: CurrentModel) -> tuple[str, Tracker]:
    source = current.version.archive.name if current.version else str(current)
    assert source
    if monotonic() >= _retry_at.get(source, 0):
        try:
            return str(current), _loaded(source, current.version)
        except EncoderUnavailable:
            if not current.is_english:
                raise
            _retry_at[source] = monotonic() + RETRY_HUB_SECONDS
    return "sieve", _loaded("sieve", None)


@lru_cache(maxsize=2)
def _loaded(source: str, version: Version | None) -> Tracker:
    os.environ.setdefault("OMP_NUM_THREADS", SPARE_CORES)
    if version is None:
        return load_for_study(source)
    with tempfile.TemporaryDirectory() as folder:
        return load_for_study(unpack(version, Path(folder)))
