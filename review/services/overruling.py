"""A researcher's last word on a chat."""

from collections.abc import Sequence

from django.db import transaction

from annotation.notes import Comment
from corpus.models import Chat, Status, Task, TaskKind
from corpus.services.status import move
from enref.errors import EnrefError
from review.selectors import accepted_work_of, finished_revision, open_objections
from review.services.guards import pinned, require_researcher, written
from review.services.reviews import send_back
from studies.locking import locked
from studies.models import Member

#: What a researcher can do to a chat, and the history's phrase for it.
DECISIONS = {
    Status.ACCEPTED: ("Accept", "Accepted"),
    Status.RETURNED: ("Send back for a fix", "Sent back"),
    Status.REVIEWING: ("Review again", "Sent for review again"),
    Status.ANNOTATING: ("Annotate afresh", "Sent to be annotated"),
    Status.GOLD: ("Use as gold", "Made gold"),
    Status.REMOVED: ("Remove", "Removed"),
}
#: The decisions that go against a review, by where the review had sent the chat.
_CONTRADICTED = {
    Status.ACCEPTED: {Status.RETURNED, Status.REMOVED},
    Status.REMOVED: {Status.ACCEPTED, Status.RETURNED},
    Status.RETURNED: {Status.ACCEPTED},
    Status.ESCALATED: {Status.ACCEPTED},
}


@transaction.atomic
def overrule(
    researcher: Member, chat: Chat, to: Status, reason: str, *, comments: Sequence[Comment] = ()
) -> None:
    """Move a chat, whatever reviewers decided. A send-back shows the worker reason and comments."""
    require_researcher(researcher, chat.study_id)
    reason = written(reason, "A reason")
    if to not in DECISIONS:
        raise EnrefError("Choose what is to become of the chat.")
    source = Status(locked(chat).status)
    if source == to:
        raise EnrefError(f"This chat is at “{source.label}” already.")
    if to not in {Status.ANNOTATING, Status.REMOVED}:
        finished_revision(chat)
    if to == Status.RETURNED and _awaits_rating(chat):
        # A fix is only verified, so the chat would be accepted with no rating.
        raise EnrefError("This chat has no rating yet. Review it, and fail its annotation there.")
    last = chat.reviews.order_by("pk").last()
    if last and last.outcome == source and to in _CONTRADICTED[source]:
        last.is_overruled = True
        last.save(update_fields=["is_overruled"])
    if to == Status.RETURNED:
        asked = [Comment(reason), *pinned(comments, chat.document), *open_objections(chat)]
        send_back(chat, asked, by=researcher, reason=reason, overrule=True)
    else:
        action = f"{DECISIONS[to][1]} by a researcher"
        move(chat, to, action, by=researcher, reason=reason, overrule=True)


@transaction.atomic
def review_again(researcher: Member, worker: Member) -> int:
    """Send all of a worker's accepted chats to reviewers who have not rated them. Says how many."""
    require_researcher(researcher, worker.study_id)
    chats = list(accepted_work_of(worker).select_for_update(no_key=True))
    reason = f"All accepted work of {worker} is being checked."
    for chat in chats:
        move(chat, Status.REVIEWING, "Sent for review again", by=researcher, reason=reason)
    return len(chats)


def _awaits_rating(chat: Chat) -> bool:
    before_rating = chat.tasks.filter(state=Task.State.OPEN).exclude(kind=TaskKind.VERIFY)
    return before_rating.exists() and Chat.objects.filter(pk=chat.pk, rating=None).exists()
