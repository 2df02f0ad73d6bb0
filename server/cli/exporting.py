"""`enref export`."""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from server.cli import files
from server.cli.collecting import seldom_collecting
from server.cli.progress import progress_bar

if TYPE_CHECKING:
    from releases.reports import ReleaseReport

_METHOD_PARTS = ("guidelines", "instructions", "consent", "scenarios", "study", "desk")
_SHARE = click.FloatRange(0, 1, max_open=True)


@click.command()
@click.option("--study", "slug", required=True, metavar="SLUG", help="The study to release.")
@click.option(
    "--out",
    required=True,
    type=click.Path(path_type=Path, file_okay=False),
    help="The folder to write. An earlier release in it is replaced.",
)
@click.option(
    "--to",
    "formats",
    type=files.FormatChoice(writable=True),
    multiple=True,
    default=["contrack"],
    show_default=True,
    help="The format. Repeatable.",
)
@click.option("--augment", default=0, metavar="N", help="Write N copies of each with other names.")
@click.option(
    "--names",
    type=click.Path(path_type=Path, exists=True, dir_okay=False),
    help="A CSV file of names and genders to draw from.",
)
@click.option(
    "--meta",
    multiple=True,
    metavar="KEY",
    help="Release this key of imported conversations, or their time. Repeatable, or all.",
)
@click.option("--resplit", is_flag=True, help="Ignore imported and earlier splits.")
@click.option("--seed", default=0, show_default=True, help="For the splits and the names.")
@click.option("--eval-share", type=_SHARE, default=0.15, show_default=True)
@click.option("--dev-share", type=_SHARE, default=0.0, help="Add a development split.")
@click.option("--drop-leaks", is_flag=True, help="Leave out the held-out side of each leak.")
@click.option(
    "--writers-apart", is_flag=True, help="Put no writer in two splits, at the cost of some chats."
)
@click.option("--min-rating", type=click.FloatRange(1, 5), help="Leave out lower and unrated ones.")
@click.option("--min-turns", default=0, help="Leave out shorter ones.")
@click.option(
    "--origin",
    "modes",
    type=click.Choice(["paired", "solo", "imported"]),
    multiple=True,
    help="Only chats of this origin. Repeatable.",
)
@click.option("--topic", "topics", multiple=True, help="Only chats on this topic. Repeatable.")
@click.option("--name", default="", help="The dataset's name.  [default: the study's]")
@click.option("--version", default="", help="Its version.  [default: the next]")
@click.option("--licence", "--license", help="Such as cc-by-4.0.  [default: the last release's]")
@click.option("--authors", help="With semicolons between them.  [default: the last release's]")
@click.option(
    "--statement",
    "sections",
    multiple=True,
    metavar="SECTION=TEXT",
    help="Store a section of the data statement, such as purpose or doi. Repeatable.",
)
@click.option(
    "--leave-out",
    type=click.Choice([*_METHOD_PARTS, "nothing"], case_sensitive=False),
    multiple=True,
    help="A part of the method. Repeatable.  [default: the last release's]",
)
@click.option(
    "--records",
    is_flag=True,
    help="Add each independent annotation and rating, and each turn's writer, under pseudonyms.",
)
@click.option("--preview", is_flag=True, help="Write the folder, but make no version yet.")
@click.option("--json", "as_json", is_flag=True, help="Print counts and CPU seconds as JSON.")
@seldom_collecting()
def export(
    slug: str,
    out: Path,
    names: Path | None,
    resplit: bool,
    drop_leaks: bool,
    name: str,
    version: str,
    sections: tuple[str, ...],
    leave_out: tuple[str, ...],
    preview: bool,
    as_json: bool,
    **chosen: Any,
) -> None:
    """Write a study's accepted conversations as a release."""
    from server.startup import open_database

    open_database()

    from django.core.files import File

    from enref.errors import EnrefError
    from releases.dataset import archive
    from releases.dataset.options import Options
    from releases.selectors import carried_over, imported_keys, revoked_in
    from releases.services import releases
    from releases.services.name_lists import add_name_list
    from releases.services.statements import change_statement
    from studies.models import Study

    study = Study.objects.filter(slug=slug).first()
    if study is None:
        known = ", ".join(Study.objects.order_by("slug").values_list("slug", flat=True)) or "none"
        raise EnrefError(f"There is no study {slug!r}. The studies are: {known}.")
    archive.check_destination(out)
    chosen = carried_over(study) | {key: v for key, v in chosen.items() if v is not None}
    if leave_out:
        chosen["leave_out"] = tuple(part for part in _METHOD_PARTS if part in leave_out)
    if sections:
        change_statement(study, dict(map(_section, sections)))
    keys = imported_keys(study)
    if "all" in chosen["meta"]:
        chosen["meta"] = tuple(keys)
    elif keys and not chosen["meta"]:
        listed = files.listed(keys)
        files.note(f"Imported data are left out: {listed}. --meta KEY or --meta all releases them.")
    if names:
        with names.open("rb") as stream:
            chosen["names"] = add_name_list(study, File(stream, names.name)).sha256
    # A named dataset follows its last version. Otherwise a corpus leaves in the splits it came in.
    keep = "none" if resplit else "earlier" if name else "imported"
    chosen |= {"keep_splits": keep, "on_leak": "drop" if drop_leaks else "accept"}
    with progress_bar() as progress:
        release, is_new, stopwatch = releases.export(
            study, Options(**chosen), name=name, version=version, preview=preview, progress=progress
        )
    with stopwatch.step("archive"), releases.open_archive(release) as stream:
        archive.unpack(stream, out)

    report = release.report
    if not is_new:
        files.note(f"Nothing has changed since {release}, so this is the same release.")
    _warn(report)
    if revoked := revoked_in(release):
        files.note(
            f"Warning: {revoked:,} of its people revoked their consent on Prolific. "
            "To erase them, open People → Pay → Reconcile with Prolific."
        )
    counts = {split: counts.conversations for split, counts in report.counts.items()}
    if as_json:
        seconds = {step: milliseconds / 1000 for step, milliseconds in stopwatch.items()}
        named = {"name": release.name, "version": release.version}
        click.echo(json.dumps({**named, "conversations": counts, "cpu_seconds": seconds}))
    else:
        listed = ", ".join(f"{count:,} in {split}" for split, count in counts.items())
        what = f"a preview of {release}" if preview and is_new else release
        click.echo(f"Wrote {what} to {out}: {listed}.")


def _section(given: str) -> tuple[str, str]:
    key, equals, text = given.partition("=")
    if not equals:
        raise click.UsageError(f"--statement takes SECTION=TEXT, and not {given!r}.")
    return "_".join(key.lower().replace("-", " ").split()), text


def _warn(report: "ReleaseReport") -> None:
    from collections import Counter

    from enref.checks.summary import counted
    from enref.formats import describe_losses
    from releases.dataset.shares import cost_of_writers_apart

    if report.between_writers:
        files.note(cost_of_writers_apart(report.between_writers, report.conversations))
    if report.gaps:
        files.note(
            f"The card has nothing on: {'; '.join(report.gaps)}. "
            "--statement, --authors and --licence add them."
        )
    if report.leak_count:
        files.note(
            f"Warning: the splits leak in {counted(report.leak_count, 'conversation')}, such as "
            f"this: {report.leaks[0]}. --resplit or --drop-leaks removes the leak."
        )
    if report.dropped:
        files.note(f"Left out {counted(report.dropped, 'conversation')} that leaked.")
    for split, counts in report.counts.items():
        if not counts.conversations:
            files.note(f"Warning: the {split} split is empty.")
    for name, losses in report.losses.items():
        files.note(f"{name}: {describe_losses(Counter(losses))}")
