"""Keeping a study's findings and figures up to date. Only changed chats are read again."""

import zlib
from collections import Counter
from collections.abc import Callable
from datetime import timedelta
from typing import NamedTuple

import msgspec
from django.db import OperationalError, transaction
from django.db.models import Max, OuterRef, Subquery
from django.utils import timezone

from annotation.models import Revision
from corpus.models import Chat, HistoryEntry, Status
from corpus.selectors import chats_of, count_by_status
from enref.checks import CHECKS
from enref.checks.copies import Copies
from enref.languages import lexicon_for
from insight.findings import Audited, audited
from insight.models import ChatSummary, Hit, Snapshot
from insight.overview import Overview, count_overview
from studies.jobs.services import enqueue
from studies.locking import locked
from studies.models import Job, Study

JOB = "count"
#: A study this small is counted while its page loads. A larger one is counted on the worker.
COUNTED_AT_ONCE = 200
#: A busy study changes all the time, and is not counted again sooner than this.
RESTS_FOR = timedelta(seconds=30)
#: Pay and scenarios change figures too, and leave no trace on chats.
KEEPS_FOR = timedelta(minutes=10)
BATCH = 200


class Shown(NamedTuple):
    overview: Overview
    #: None until the study has been counted once.
    snapshot: Snapshot | None
    #: The latest count, if it is under way or has failed.
    job: Job | None = None


def overview_to_show(study: Study, by_status: dict[Status, int] | None = None) -> Shown:
    """The latest figures, with a new count on its way if they are out of date."""
    try:
        return _counted(study, by_status or count_by_status(study))
    except OperationalError:  # A full disk can store no new count.
        return _shown(Snapshot.objects.filter(study=study).first())


def _counted(study: Study, by_status: dict[Status, int]) -> Shown:
    if sum(by_status.values()) <= COUNTED_AT_ONCE:
        return _shown(take_snapshot(study))
    snapshot = Snapshot.objects.filter(study=study).first()
    job = study.jobs.filter(kind=JOB).order_by("pk").last()
    is_resting = job and (not job.finished_at or timezone.now() - job.finished_at < RESTS_FOR)
    if not is_resting and not (snapshot and _is_fresh(snapshot, study, by_status)):
        study.jobs.filter(kind=JOB).exclude(state__in=Job.ACTIVE).delete()
        job = enqueue(study, JOB)
    return _shown(snapshot, job if job and job.state != Job.State.DONE else None)


def count_changed_studies() -> None:
    """Redacted words must leave the figures even if nobody opens the dashboard."""
    for snapshot in Snapshot.objects.select_related("study").defer("overview"):
        if snapshot.stamp != _stamp(snapshot.study, count_by_status(snapshot.study)):
            enqueue(snapshot.study, JOB)


def take_snapshot(study: Study, progress: Callable[[int, int], None] = lambda *_: None) -> Snapshot:
    started, stamp = timezone.now(), _stamp(study, count_by_status(study))
    unread = _unread(study)
    chat_ids = list(unread)
    for done in range(0, len(chat_ids), BATCH):
        progress(done, len(chat_ids))
        _store(study, audited(study, chat_ids[done : done + BATCH]), unread)
    _compare_chats(study)
    overview = msgspec.to_builtins(count_overview(study), str_keys=True)
    fields = {"overview": overview, "taken_at": started}
    return Snapshot.objects.update_or_create(study=study, defaults=fields | {"stamp": stamp})[0]


def _shown(snapshot: Snapshot | None, job: Job | None = None) -> Shown:
    stored = snapshot.overview if snapshot else {}
    return Shown(msgspec.convert(stored, Overview, str_keys=True), snapshot, job)


def _is_fresh(snapshot: Snapshot, study: Study, by_status: dict[Status, int]) -> bool:
    is_recent = timezone.now() - snapshot.taken_at < KEEPS_FOR
    return is_recent and snapshot.stamp == _stamp(study, by_status)


def _stamp(study: Study, by_status: dict[Status, int]) -> str:
    # Written so that the database walks back from the newest entry, and not through every chat.
    entries = HistoryEntry.objects.alias(
        study=Subquery(Chat.objects.filter(pk=OuterRef("chat")).values("study"))
    )
    latest = entries.filter(study=study.pk).order_by("-pk").values_list("pk", flat=True).first()
    # An import may be undone, and another of the same size take its place.
    newest = study.chats.aggregate(newest=Max("pk"))["newest"]
    return f"{latest} {newest} {sum(by_status.values())} {_rules(study)}"


def _rules(study: Study) -> int:
    """Changes with the checks, and the settings that they use."""
    language = study.language + lexicon_for(study.language).version
    rules = language, study.entity_types, *study.type_details, *study.attributes, *CHECKS
    return zlib.crc32(repr(rules).encode())


def _unread(study: Study) -> dict[int, str]:
    """The stamp of each chat whose summary is missing or out of date."""
    current = Revision.objects.filter(chat=OuterRef("pk"), is_current=True).values("pk")
    rows = chats_of(study).values_list("pk", "text_key", Subquery(current), "reading__stamp")
    rules = _rules(study)
    stamps = ((pk, f"{key} {revision} {rules}", old) for pk, key, revision, old in rows.iterator())
    return {pk: stamp for pk, stamp, old in stamps if stamp != old}


@transaction.atomic
def _store(study: Study, batch: list[Audited], stamps: dict[int, str]) -> None:
    locked(study)
    kept = set(study.chats.filter(pk__in=[a.chat.pk for a in batch]).values_list("pk", flat=True))
    summaries, hits = [], []
    for chat, conversation, findings in (item for item in batch if item.chat.pk in kept):
        turns = conversation.turns
        spans = (
            " ".join(t.text[r.start : r.end].lower().split()) for t in turns for r in t.references
        )
        summaries.append(
            ChatSummary(
                chat=chat,
                stamp=stamps[chat.pk],
                spans="\n" + "".join(f"{span}\n" for span in spans),
                references_per_turn="," + "".join(f"{len(turn.references)}," for turn in turns),
            )
        )
        counts = Counter(
            finding.check for finding in findings if finding.check not in Copies.CHECKS
        )
        hits += [Hit(study=study, chat=chat, check_id=c, findings=n) for c, n in counts.items()]
    ChatSummary.objects.filter(chat__in=kept).delete()
    Hit.objects.filter(chat__in=kept).exclude(check_id__in=Copies.CHECKS).delete()
    ChatSummary.objects.bulk_create(summaries)
    Hit.objects.bulk_create(hits)


def _compare_chats(study: Study) -> None:
    """Find duplicates and leaks among the chats that may be released, and store what changed."""
    chats = chats_of(study).exclude(status__in=[Status.REMOVED, Status.GOLD]).order_by("pk")
    rows = list(chats.values_list("pk", "public_id", "text_key", "scenario_key", "split"))
    copies, chat_ids = Copies(), {row[1]: row[0] for row in rows}
    findings = [finding for row in rows for finding in copies.add_known(*row[1:])]
    found = {(chat_ids[f.conversation], f.check, f.wording) for f in [*findings, *copies.leaks()]}

    hits = Hit.objects.filter(study=study, check_id__in=Copies.CHECKS)
    stored = {row[:3]: row[3] for row in hits.values_list("chat", "check_id", "message", "pk")}
    gone, new = (
        [stored[hit] for hit in stored.keys() - found],
        sorted(found - stored.keys(), key=lambda hit: hit[:2]),
    )
    for start in range(0, max(len(gone), len(new)), BATCH):
        with transaction.atomic():
            hits.filter(pk__in=gone[start : start + BATCH]).delete()
            Hit.objects.bulk_create(
                Hit(study=study, chat_id=chat, check_id=check, message=message)
                for chat, check, message in new[start : start + BATCH]
            )
