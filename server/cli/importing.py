"""`enref import` and `enref undo-import`."""

import re
from pathlib import Path
from typing import TYPE_CHECKING

import click

from server.cli import files
from server.cli.collecting import seldom_collecting
from server.cli.progress import progress_bar

if TYPE_CHECKING:
    from releases.reports import CheckCount, ImportReport
    from releases.survey import Survey

Types = dict[str, str | None]
_CREDIT_FILE = re.compile(r"(source|credits?|citation)\.md", re.I)


def _types(context: click.Context, option: click.Parameter, pairs: tuple[str, ...]) -> Types:
    types: Types = {}
    for pair in pairs:
        old, equals, new = (part.strip() for part in pair.partition("="))
        if not old or not equals:
            raise click.BadParameter("write OLD=NEW, or OLD= to leave its references out.")
        if types.setdefault(old, new or None) != (new or None):
            raise click.BadParameter(f"{old} is given two types.")
    return types


@click.command("import")
@files.paths_argument
@click.option("--study", "slug", required=True, metavar="SLUG", help="Created if need be.")
@files.from_option
@click.option(
    "--annotations",
    type=click.Choice(["accepted", "suggestions", "gold"], case_sensitive=False),
    default="accepted",
    show_default=True,
    help="What the files' annotations count as. Raw chats go to the annotation queue.",
)
@click.option(
    "--credit",
    metavar="TEXT",
    help="The corpus's makers and licence, for dataset cards.  [default: a folder's SOURCE.md]",
)
@click.option(
    "--type",
    "types",
    multiple=True,
    metavar="OLD=NEW",
    callback=_types,
    help="What a type of the files becomes. OLD= leaves its references out. Repeatable.",
)
@click.option("--preview", is_flag=True, help="Show the first turns and counts, and store nothing.")
@seldom_collecting()
def import_(
    paths: tuple[Path, ...],
    slug: str,
    source_format: str | None,
    annotations: str,
    credit: str | None,
    types: Types,
    preview: bool,
) -> None:
    """Bring files or folders of conversations into a study."""
    from server.startup import open_database

    open_database()

    from msgspec.structs import asdict

    from enref.formats import ReadReport
    from releases.import_options import ImportOptions
    from releases.services.imports import import_surveyed
    from releases.spool import Spool
    from releases.survey import Survey
    from studies.membership.studies import create_study
    from studies.models import Study

    options, read = ImportOptions(**asdict(files.read_options()), types=types), ReadReport()
    options.check()
    credit = _credit_beside(paths) if credit is None else credit
    with Spool() as spool, progress_bar() as progress:
        # Read first, so that a bad file leaves no empty study behind.
        # The survey renames a clash itself, as it also knows the study's IDs.
        found = files.read_paths(paths, source_format, distinct_ids=False, report=read)
        survey = Survey(spool, found, progress, options, read)
        study = Study.objects.filter(slug=slug).first()
        if preview or not study:
            report = survey.compare(study or Study(slug=slug))
        if preview:
            _show_first_turns(survey)
            _tell("Would import", report, slug, annotations)
            _warn_of(survey.audit((study or Study()).language, progress))
            return
        name = ", ".join(path.resolve().name for path in paths)
        row = import_surveyed(
            study or create_study(slug),
            survey,
            name=name,
            annotations=annotations,
            credit=credit,
            progress=progress,
        )
    _tell("Imported", row.report, slug, annotations)
    if row.report.conversations:
        files.note(f"To take it back: enref undo-import {row.pk} --study {slug}")


@click.command("undo-import")
@click.argument("number", type=click.IntRange(1, 2**53), required=False)
@click.option("--study", "slug", required=True, metavar="SLUG", help="The study that holds it.")
def undo_import(number: int | None, slug: str) -> None:
    """Delete an import that nobody has worked on. With no number, list them."""
    from server.startup import open_database

    open_database()

    from enref.checks.summary import counted
    from enref.errors import EnrefError
    from releases.models import Import
    from releases.services import undoing

    rows = Import.objects.filter(study__slug=slug, state__in=Import.FINISHED).order_by("pk")
    if row := rows.filter(pk=number or 0).first():
        undoing.delete_undone(undoing.undo(row))
        click.echo(f"Deleted its {counted(row.report.conversations, 'conversation')} from {slug}.")
        return
    done = rows.filter(state=Import.State.DONE)
    for row in done:
        size = counted(row.report.conversations, "conversation")
        click.echo(f"{row.pk}: {row.name}, {size}, {row.created_at:%Y-%m-%d}")
    if number or not done:
        which = f"import {number}" if number else "imports"
        raise EnrefError(f"No study {slug!r} has finished {which}.", code="not_found")


def _show_first_turns(survey: "Survey") -> None:
    from enref.formats.other_keys import in_brief

    for conversation in survey.sample():
        names = {person.entity: person.name for person in conversation.participants}
        lines = [conversation.id]
        for turn in conversation.turns:
            time = f"[{turn.time}] " if turn.time else ""
            lines.append(f"  {time}{names.get(turn.speaker, '')}: {in_brief(turn.text, 100)}")
        for line in lines:  # A file's text must not steer the terminal.
            click.echo("".join(c if c.isprintable() else " " for c in line))


def _warn_of(findings: list["CheckCount"]) -> None:
    from enref.checks import CHECKS
    from enref.checks.summary import counted

    for found in findings:
        check = CHECKS[found.check]
        files.note(f"{counted(found.count, check.severity)}: {check.summary} ({check.id})")


def _tell(verb: str, report: "ImportReport", slug: str, annotations: str) -> None:
    from enref.checks.summary import counted

    fate = "accepted" if annotations == "accepted" else f"as {annotations}"
    parts = [
        f"{n:,} {to}" for n, to in ((report.annotated, fate), (report.raw, "to annotate")) if n
    ]
    listed = f": {', '.join(parts)}" if parts else ""
    click.echo(f"{verb} {counted(report.conversations, 'conversation')} into {slug}{listed}.")
    for remark in report.remarks():
        click.echo(remark)
    if not report.conversations:
        return
    if report.reading.named_splits:
        splits = ", ".join(f"{count:,} in {split}" for split, count in report.splits_in_order)
        files.note(f"The files' names set the splits: {splits}. --split none declines that.")
    for kind in report.types:
        if kind.becomes != kind.name:
            fate = f"becomes {files.listed([kind.becomes])}" if kind.becomes else "is left out"
            files.note(f"The type {files.listed([kind.name])} {fate}.")
    if report.kept_keys:
        files.note(
            f"Other data, which may hold personal details: {files.listed(report.kept_keys)}. "
            "--meta KEY keeps only some."
        )


def _credit_beside(paths: tuple[Path, ...]) -> str:
    """The credit files in the folders, or above a folder that is one split of a corpus."""
    from enref.formats.validation import SPLIT_NAMES
    from releases.models import MAX_CREDIT_LENGTH

    folders = (path.resolve() for path in paths if path.is_dir())
    tops = dict.fromkeys(f.parent if f.name.lower() in SPLIT_NAMES else f for f in folders)
    found = [f for top in tops for f in sorted(top.glob("*")) if _CREDIT_FILE.fullmatch(f.name)]
    for file in found:
        files.note(f"Dataset cards will quote {file} as the credit. --credit replaces it.")
    return "\n".join(file.read_text("utf-8-sig", "replace") for file in found)[:MAX_CREDIT_LENGTH]
