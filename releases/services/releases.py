"""A release's life: asked for, stopped by a leak, previewed, downloaded and perhaps withdrawn."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import IO, Any, Literal, NamedTuple, cast

import msgspec
from django.core.exceptions import ValidationError
from django.db import IntegrityError, transaction
from django.db.models import QuerySet
from django.utils import timezone

from corpus.models import Chat
from enref.archives import open_zip
from enref.errors import EnrefError
from enref.facts import Wording
from enref.formats.validation import quoted
from releases import selectors
from releases.dataset import card
from releases.dataset.options import Options
from releases.dataset.second_process import Share, sharing
from releases.dataset.writing import Progress, Stopwatch, unreported
from releases.models import Release
from releases.phrases import Trouble
from releases.reports import EXAMPLES, ReleaseReport
from releases.services.building import Snapshot, build, nothing_to_release, take_snapshot
from releases.services.fingerprints import first_fingerprint
from releases.spool import Spool
from studies.jobs import services as jobs
from studies.jobs.run import JobRun
from studies.locking import locked
from studies.models import Member, Study
from studies.versions import require_version

RELEASE_JOB = "release"

Resolution = Literal["redraw", "drop", "accept"]
_RESOLUTIONS: dict[str, dict[str, str]] = {
    "redraw": {"keep_splits": "none"},
    "drop": {"on_leak": "drop"},
    "accept": {"on_leak": "accept"},
}


class Exported(NamedTuple):
    release: Release
    #: False if the study already had this very release.
    is_new: bool
    stopwatch: Stopwatch


@transaction.atomic
def request_release(
    member: Member, options: Options, *, name: str = "", version: str = "", preview: bool = False
) -> Release:
    """Queue `release.job`, which ends with the release ready, a preview, or stopped by a leak."""
    release = _create(member.study, options, name, version, member, preview)
    _queue(release, member)
    return release


def export(
    study: Study,
    options: Options,
    *,
    name: str = "",
    version: str = "",
    preview: bool = False,
    progress: Progress = unreported,
) -> Exported:
    """Make a release now, or find the one that has the same contents. No leak stops it."""
    options.check()
    name, stopwatch = name or study.slug, Stopwatch()
    with _workspace(study, options) as (spool, share):
        with stopwatch.step("data"):
            snapshot = take_snapshot(study, name, options, spool, progress)
        if earlier := _same_release(study, name, version, options, snapshot):
            return Exported(earlier, False, stopwatch)
        release = _create(study, options, name, version, None, preview)
        try:
            build(release, snapshot, progress, stopwatch, share=share)
        except BaseException:
            Release.objects.filter(pk=release.pk).exclude(state=Release.State.READY).delete()
            raise
    return Exported(release, True, stopwatch)


@contextmanager
def _workspace(study: Study, options: Options) -> Iterator[tuple[Spool, Share]]:
    size = selectors.releasable_chats(study, options).count()
    with Spool() as spool, sharing(spool, size) as share:
        yield spool, share


def _same_release(
    study: Study, name: str, version: str, options: Options, snapshot: Snapshot
) -> Release | None:
    ready = study.releases.filter(name=name, state=Release.State.READY).order_by("-pk")
    ready = ready.filter(version=version) if version else ready
    wanted: list[str | None] = [snapshot.fingerprint]
    if ready.filter(basis="").exists():
        wanted.append(first_fingerprint(study, options, snapshot.facts, snapshot.pins))
    same = ready.filter(fingerprint__in=wanted)
    return next((row for row in same if row.archive.storage.exists(row.archive.name)), None)


@transaction.atomic
def confirm_preview(release: Release, *, seen: str | None = None) -> Release:
    """Make a preview a release, with the very bytes that were looked at."""
    locked(release.study)
    release = _as_seen_preview(release, seen)
    if why := selectors.why_outdated(release):
        raise EnrefError(f"{why} Build the preview again.", code="preview_outdated")
    release.state = Release.State.READY
    release.save(update_fields=["state"])
    return release


@transaction.atomic
def rebuild_preview(release: Release, *, by: Member, seen: str | None = None) -> Release:
    """From the study as it is now, with the same options."""
    release = _as_seen_preview(release, seen)
    _delete_archive(release)
    release.created_at, release.report_json = timezone.now(), {}
    _queue(release, by)
    return release


def _as_seen_preview(release: Release, seen: str | None) -> Release:
    release = locked(release)
    if release.state != Release.State.PREVIEW:
        raise EnrefError(f"{release} is no preview: it is {release.state}.", code="not_a_preview")
    message = "This preview has been built again since you saw it. Please look at it again."
    require_version(seen, selectors.version_of_work(release), message)
    return release


@transaction.atomic
def resolve_leak(release: Release, resolution: Resolution, *, by: Member) -> Release:
    """Draw new splits, leave out the held-out side of each leak, or go on as it is."""
    release = locked(release)
    if release.state != Release.State.STOPPED:
        raise EnrefError(
            "That release is not waiting for a decision, so yours was not applied.",
            code="release_not_stopped",
        )
    if resolution not in _RESOLUTIONS:
        raise EnrefError(f"Choose one of {', '.join(_RESOLUTIONS)}.", code="invalid")
    release.options_json |= _RESOLUTIONS[resolution]
    _queue(release, by)
    return release


@transaction.atomic
def discard(release: Release, *, seen: str | None = None) -> None:
    release = locked(release)
    if release.state in Release.PUBLISHED:
        raise EnrefError(
            "A finished release cannot be deleted, since others may cite it.",
            code="release_finished",
        )
    message = "This release has moved on since you saw it, so it was not discarded."
    require_version(seen, selectors.version_of_work(release), message)
    if release.job and release.job.is_active:
        jobs.cancel(release.job)
    _delete_archive(release)
    release.delete()


@transaction.atomic
def withdraw_releases_holding(
    chats: Iterable[Chat] | QuerySet[Chat], reason: Wording
) -> list[Release]:
    """Call before erasing the chats. Returns the finished releases that were withdrawn."""
    return withdraw_all(selectors.releases_holding(chats), reason)


@transaction.atomic
def withdraw_all(releases: QuerySet[Release], reason: Wording) -> list[Release]:
    """Those that are not finished are discarded. Returns the others."""
    withdrawn = []
    for release in releases.select_for_update(no_key=True, of=["self"]):
        if release.state == Release.State.READY:
            withdrawn.append(withdraw(release, reason))
        else:
            discard(release)
    return withdrawn


@transaction.atomic
def withdraw(release: Release, reason: Wording) -> Release:
    """Delete the archive. The record stays, so its version is never used again."""
    release = locked(release)
    if release.state != Release.State.READY:
        raise EnrefError("Only a release that is ready can be withdrawn.", code="release_not_ready")
    _delete_archive(release)
    release.contributors.clear()
    release.state, release.withdrawn_because = Release.State.WITHDRAWN, reason
    release.save(update_fields=["state", "withdrawn_because", "archive"])
    return release


@transaction.atomic
def keep_despite_redaction(release: Release, *, seen: str | None = None) -> None:
    """Stop asking whether to withdraw it, until more of its words are redacted."""
    release = locked(release)
    if release.state != Release.State.READY:
        raise EnrefError(
            f"{release} cannot be kept: it is {release.state}.", code="release_not_ready"
        )
    message = "More of its words have been redacted since you saw it. Please decide again."
    require_version(seen, str(release.redactions), message)
    release.redactions_accepted = release.redactions
    release.save(update_fields=["redactions_accepted"])


def _delete_archive(release: Release) -> None:
    if name := release.archive.name:
        transaction.on_commit(partial(release.archive.storage.delete, name))
    release.archive = ""


def open_archive(release: Release) -> IO[bytes]:
    if not release.has_archive:
        raise EnrefError(
            f"{release} cannot be downloaded: it is {release.state}.", code="release_not_ready"
        )
    try:
        return cast(IO[bytes], release.archive.storage.open(release.archive.name))
    except FileNotFoundError:
        raise EnrefError(
            f"The archive of {release} is missing from the data folder.", code="archive_missing"
        ) from None


def read_card(release: Release) -> str:
    """In Markdown."""
    with open_archive(release) as stream, open_zip(stream, release.file_name) as archive:
        return archive.read(f"{release.stem}/{card.FILE_NAME}").decode()


def run_release(run: JobRun) -> dict[str, Any]:
    release = run.study.releases.filter(pk=run.arguments["release_id"]).first()
    if release is None:
        raise Trouble.RELEASE_DISCARDED().error()
    if release.state == Release.State.BUILDING:
        with _workspace(run.study, release.options) as (spool, share):
            snapshot = take_snapshot(run.study, release.name, release.options, spool, run.progress)
            leaks = snapshot.placement.leaks
            if leaks and release.options.on_leak == "stop":
                report = ReleaseReport(
                    leak_count=len(leaks), leaks=[leak.fact for leak in leaks[:EXAMPLES]]
                )
                release.state = Release.State.STOPPED
                unfinished = Release.objects.filter(pk=release.pk, state=Release.State.BUILDING)
                unfinished.update(state=release.state, report_json=msgspec.to_builtins(report))
            else:
                build(release, snapshot, run.progress, Stopwatch(), run.confirm, share)
    return {"release": release.pk, "state": release.state}


@transaction.atomic
def _create(
    study: Study, options: Options, name: str, version: str, by: Member | None, preview: bool
) -> Release:
    options.check()
    selectors.name_pool(study, options.names)
    if options.meta and (absent := set(options.meta) - set(keys := selectors.imported_keys(study))):
        found = list(map(quoted, keys)) or ["none"]
        raise Trouble.NO_SUCH_KEY(name=quoted(min(absent)), found=found).error()
    if not selectors.releasable_chats(study, options).exists():
        raise nothing_to_release(study)
    locked(study)
    name = name or study.slug
    for earlier in selectors.previews_of(study).filter(name=name):
        discard(earlier)
    release = Release(
        study=study,
        started_by=by,
        name=name,
        version=version,
        wants_preview=preview,
        options_json=msgspec.to_builtins(options),
    )
    try:
        release.clean_fields(exclude=_all_fields_but("name", "version" if version else ""))
        release.version = version or selectors.next_version(study, name)
        release.save()
    except ValidationError as error:
        field, messages = next(iter(error.message_dict.items()))
        raise EnrefError(
            f"The release's {field} cannot be used. {messages[0]}", code="bad_release_name"
        ) from error
    except IntegrityError as error:
        raise EnrefError(
            f"There is already a release {release}. Give a new version.", code="release_exists"
        ) from error
    return release


def _all_fields_but(*names: str) -> list[str]:
    return [field.name for field in Release._meta.fields if field.name not in names]


def _queue(release: Release, by: Member) -> None:
    release.state = Release.State.BUILDING
    release.job = jobs.enqueue(release.study, RELEASE_JOB, by=by, release_id=release.pk)
    release.save()
