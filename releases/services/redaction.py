"""Masking words in a stored chat and in everything that repeats them.

No offset moves, so every annotation, comment and open editor stays right.
"""

from collections.abc import Iterable
from functools import reduce
from typing import Any

from django.db import transaction

from annotation.models import Draft, QualificationAnswer, Revision, Suggestion
from annotation.relabelling import without_words
from annotation.services.preview import discard_preview
from corpus.models import Chat
from corpus.services.chats import text_columns
from corpus.services.status import log
from enref.checks import CONTACT_CHECKS, Finding, check_text
from enref.conversation import Conversation
from enref.errors import EnrefError
from enref.metrics import Place
from enref.redaction import mask_quotes, redact, vanished_words
from releases.services.releases import withdraw_releases_holding
from review.models import Review, SendBack
from studies.locking import locked
from studies.models import Member, Study


def contact_details(chat: Chat) -> list[Finding]:
    return [finding for finding in check_text(chat.document) if finding.check in CONTACT_CHECKS]


@transaction.atomic
def redact_chat(
    chat: Chat, places: Iterable[Place], *, by: Member, withdraw_releases: bool = False
) -> None:
    """It cannot be undone: no copy of the words is kept."""
    chosen = sorted(set(places))
    if not chosen:
        raise EnrefError("Choose the words to redact.")
    if withdraw_releases:
        if not by.is_researcher:
            raise EnrefError("Only a researcher can withdraw a release.")
        withdraw_releases_holding([chat], "It held personal details that have been redacted.")

    def redacted(document: Conversation) -> Conversation:
        return reduce(lambda text, place: redact(text, place[0], place[1:]), chosen, document)

    for preview in Study.objects.filter(preview_of=chat.study_id):
        discard_preview(preview)  # It may hold a copy of the chat.
    chat = locked(chat)
    masked = redacted(chat.document)
    hidden = vanished_words(chat.document, masked)
    copies: list[Revision | Suggestion | QualificationAnswer]
    copies = [*chat.revisions.all(), *chat.suggestions.all(), *chat.answers.all()]
    for row in copies:
        row.document = redacted(row.document)
        row.save(update_fields=["document"])
    for draft in Draft.objects.filter(task__chat=chat).select_for_update(of=["self"]):
        draft.content = _redacted_draft(draft.content, hidden, masked)
        draft.other_content = _redacted_draft(draft.other_content, hidden, masked)
        draft.save(update_fields=["content", "other_content"])
    _mask_remarks(chat, hidden)

    columns = text_columns(masked)
    chat.document = masked
    left = {(finding.turn, finding.start) for finding in contact_details(chat)}
    flags = [
        flag | {"message": mask_quotes(flag["message"], hidden)}
        for flag in chat.flags
        if flag["check"] not in CONTACT_CHECKS or (flag["turn"], flag["start"]) in left
    ]
    reason = mask_quotes(chat.status_reason, hidden)
    Chat.objects.filter(pk=chat.pk).update(flags=flags, status_reason=reason, **columns)
    turns = ", ".join(dict.fromkeys(str(turn + 1) for turn, _, _ in chosen))
    log(chat, "Redacted", by=by, note=f"In message {turns}.")


def _mask_remarks(chat: Chat, hidden: set[str]) -> None:
    def masked(comments: list[dict[str, Any]]) -> list[dict[str, Any]]:
        return [comment | {"text": mask_quotes(comment["text"], hidden)} for comment in comments]

    rows: list[Review | SendBack] = [*chat.reviews.all(), *SendBack.objects.filter(task__chat=chat)]
    for row in rows:
        row.comments = masked(row.comments)
        row.save(update_fields=["comments"])
    for entry in chat.history.exclude(note=""):
        entry.note = mask_quotes(entry.note, hidden)
        entry.save(update_fields=["note"])


def _redacted_draft(content: str, hidden: set[str], text: Conversation) -> str:
    return content and without_words(Draft(content=content).document, hidden, text).as_json()
