"""Keeping a hidden test from being told from an ordinary task by what its page holds."""

from django.utils.crypto import salted_hmac

from annotation.models import AnnotationSettings
from corpus.models import Status, Task, TaskKind
from studies.models import Study
from studies.rows import having

_WORD = 2**32


def public_number(task_id: int) -> int:
    """The number in a task's address. A test is made when it is claimed, so its ID stands out."""
    tag = _keyed("tag", task_id) | _WORD // 2
    return tag * _WORD + (task_id ^ _keyed("mask", tag))


def task_id_of(number: int) -> int | None:
    """The ID behind a public number. A plain ID, as in an older address, stands for itself."""
    tag, masked = divmod(number, _WORD)
    if not tag:
        return number
    task_id = masked ^ _keyed("mask", tag)
    return task_id if public_number(task_id) == number else None


def _keyed(purpose: str, value: int) -> int:
    digest = salted_hmac(f"task number {purpose}", str(value), algorithm="sha256").digest()
    return int.from_bytes(digest[:4], "big")


def scenario_shown(task: Task, study: Study) -> str:
    """Nothing, where having a scenario or lacking one could give a test away."""
    version = having(task.chat, "scenario_version").scenario_version
    if version is None or (task.kind == TaskKind.ANNOTATE and _is_telling(study)):
        return ""
    return version.summary


def _is_telling(study: Study) -> bool:
    chats = study.chats.filter(practice=None)
    return (
        AnnotationSettings.of(study).gold_percent > 0
        and chats.filter(status=Status.GOLD).exists()
        and chats.filter(
            status__in=(Status.GOLD, Status.ANNOTATING), scenario_version=None
        ).exists()
    )
