"""One decision for many chats. Each chat is its own transaction, so workers never wait on it."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any

import msgspec
from django.db import transaction

from annotation.notes import Comment
from corpus.models import Chat, Status
from corpus.selectors import chats_of
from enref.checks import Finding
from enref.errors import EnrefError
from insight.findings import audited
from mlassist.disagreements import CHECK as MODEL_DISAGREES
from mlassist.disagreements import as_finding, ranked_disagreements
from review.services.guards import MAX_COMMENTS, require_researcher, written
from review.services.overruling import overrule
from review.services.reviews import send_back
from studies.locking import locked
from studies.models import Member
from studies.services.jobs import enqueue

JOB = "decide"
#: More chats than this are left to the worker.
DECIDED_AT_ONCE = 100


class Decision(msgspec.Struct, tag=True):
    to: Status
    reason: str


class Repair(msgspec.Struct, tag=True):
    """Send accepted chats back, with these checks' findings as comments at their words."""

    checks: list[str]


def apply(researcher: Member, action: Decision | Repair, chat_ids: Sequence[int]) -> int | None:
    """Returns how many chats it applied to, or None if it goes on in the background."""
    require_researcher(researcher, researcher.study_id)
    if isinstance(action, Decision):
        written(action.reason, "A reason")
    if not chat_ids:
        raise EnrefError("Choose at least one chat.")
    if len(chat_ids) <= DECIDED_AT_ONCE:
        return _apply_to_each(researcher, action, chat_ids, lambda *_: None)
    arguments = {"action": msgspec.to_builtins(action), "chat_ids": list(chat_ids)}
    enqueue(researcher.study, JOB, by=researcher, **arguments)
    return None


def apply_queued(
    researcher: Member, arguments: dict[str, Any], progress: Callable[[int, int], None]
) -> int:
    action = msgspec.convert(arguments["action"], Decision | Repair)
    return _apply_to_each(researcher, action, arguments["chat_ids"], progress)


def _apply_to_each(
    researcher: Member,
    action: Decision | Repair,
    chat_ids: Sequence[int],
    progress: Callable[[int, int], None],
) -> int:
    applied = 0
    for done, chat_id in enumerate(chat_ids):
        progress(done, len(chat_ids))
        # A chat that it does not fit is passed over, which also makes a second run harmless.
        with suppress(EnrefError, Chat.DoesNotExist):
            chat = chats_of(researcher.study).get(pk=chat_id)
            if isinstance(action, Decision):
                overrule(researcher, chat, action.to, action.reason)
            else:
                _repair(researcher, chat, action.checks)
            applied += 1
    return applied


@transaction.atomic
def _repair(researcher: Member, chat: Chat, checks: list[str]) -> None:
    is_accepted = locked(chat).status == Status.ACCEPTED
    findings: list[Finding] = audited(researcher.study, [chat.pk], checks)[0].findings
    if MODEL_DISAGREES in checks:
        rows = ranked_disagreements(researcher.study).filter(revision__chat=chat)
        findings += map(as_finding, rows)
    if not (is_accepted and findings):
        raise EnrefError("There is nothing to send back.")
    comments = [Comment(f.message, f.turn, f.start, f.end) for f in findings[:MAX_COMMENTS]]
    found = ", ".join(sorted({finding.check for finding in findings}))
    send_back(chat, comments, by=researcher, reason=f"The audit found: {found}.")
