"""`enref study`."""

import re
from codecs import BOM_UTF8
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import click

if TYPE_CHECKING:
    from stewardship.folder.applying import Outcome
    from studies.models import Study

#: Named here so that help needs no Django.
PRESET_NAMES = ("pilot", "crowd", "wizard-of-oz", "annotate")
_COLOURS = {"+": "green", "-": "red"}
_name_option = click.option("--name", default="", help="The name that people see.")


@click.group()
def study() -> None:
    """Make, export and change studies as folders of files. No server need be running."""


@study.command()
@click.argument("slug")
@click.option(
    "--preset",
    "preset_name",
    type=click.Choice(PRESET_NAMES, case_sensitive=False),
    help="Without one, the study is empty.",
)
@_name_option
@click.option("--language", default="", metavar="TAG", help="Such as es or pt-BR.  [default: en]")
def new(slug: str, preset_name: str | None, name: str, language: str) -> None:
    """Create a study, with the short name SLUG."""
    _open_database()
    from stewardship.folder.presets import create_from_preset

    _report_new(create_from_preset(slug, preset_name, name=name, language=language))


@study.command()
@click.argument("slug")
@click.option(
    "--out", required=True, metavar="DIR", type=click.Path(file_okay=False, path_type=Path)
)
@click.option("--force", is_flag=True, help="Overwrite files that differ from the study.")
@click.option("--public", is_flag=True, help="Withhold the answers to attention checks.")
def export(slug: str, out: Path, force: bool, public: bool) -> None:
    """Write a study's settings, texts, scenarios, questionnaires and tables into a folder."""
    _open_database()
    from stewardship.folder.exporting import study_folder

    files = study_folder(_find(slug), public=public)
    there = {path: (out / path).read_bytes() for path in files if (out / path).exists()}
    if (differing := [p for p in there if _as_read(there[p]) != _as_read(files[p])]) and not force:
        raise click.ClickException(
            f"These files in {out} differ from the study, so nothing was written: "
            f"{', '.join(differing)}. To keep edits that you made there, apply the folder first. "
            "Then --force overwrites them, and drops any comments of your own."
        )
    for path, content in files.items():
        (out / path).parent.mkdir(parents=True, exist_ok=True)
        (out / path).write_bytes(content)
    click.echo(f"Wrote {len(files)} files to {out}. Begin with study.yaml.")


@study.command()
@click.argument("path", metavar="DIR", type=click.Path(exists=True, path_type=Path))
@click.option("--study", "slug", required=True, metavar="SLUG", help="Created if need be.")
@click.option("--yes", "-y", is_flag=True, help="Do not ask.")
@click.option(
    "--dry-run", is_flag=True, help="Show the changes or the mistakes, and store nothing."
)
def apply(path: Path, slug: str, yes: bool, dry_run: bool) -> None:
    """Create or change a study from a folder or a zip archive, whole or not at all."""
    _open_database()
    from stewardship.folder import applying, sources
    from stewardship.folder.reading import read_folder
    from studies.models import Study

    with sources.at_path(path) as source:
        folder = read_folder(source)
    if found := Study.objects.filter(slug=slug).first():
        run = partial(applying.apply_folder, found, folder)
    elif twin := Study.objects.filter(slug__iexact=slug).first():
        raise click.ClickException(f"There is no study called {slug!r}. Did you mean {twin.slug}?")
    else:
        run = partial(applying.create_from_folder, slug, folder)
    outcome = run(trial=dry_run or not yes)
    if not found:
        click.echo(f"{slug} is a new study. It differs from an empty one as follows.")
    _show(outcome)
    if found and not outcome.changes:
        click.echo(f"{slug} is already as the folder says.")
        return
    if dry_run:
        click.echo("Nothing was stored.")
        return
    if not yes:
        click.confirm(f"Change {slug}?" if found else f"Create {slug}?", abort=True)
        outcome = run(seen=outcome.version)
    if found:
        click.echo(f"Changed {slug}.")
    else:
        _report_new(outcome.study)


@study.command()
@click.argument("slug")
@click.argument("new_slug")
@_name_option
@click.option("--trusted-list", is_flag=True, help="Trust the workers whom SLUG trusts.")
@click.option("--gold-chats", is_flag=True, help="Copy its gold chats.")
def copy(slug: str, new_slug: str, name: str, trusted_list: bool, gold_chats: bool) -> None:
    """Start a second round of a study."""
    _open_database()
    from stewardship.folder.copying import copy_study
    from studies.models import User

    owner = User.objects.filter(is_owner=True).first()
    wanted = {"with_trusted_list": trusted_list, "with_gold_chats": gold_chats}
    _report_new(copy_study(_find(slug), new_slug, name=name, by=owner, **wanted))


@study.command()
def schema() -> None:
    """Print the JSON Schema of a folder's YAML files."""
    from server.startup import setup_django

    setup_django()
    from stewardship.folder.schema import folder_schema

    click.echo(folder_schema(), nl=False)


def _as_read(content: bytes) -> bytes:
    """Git and editors on Windows change line ends and add a mark, and nobody has edited a word."""
    return content.removeprefix(BOM_UTF8).replace(b"\r\n", b"\n")


def _open_database() -> None:
    from server.startup import open_database

    open_database()


def _find(slug: str) -> "Study":
    from studies.models import Study

    studies = Study.objects.filter(preview_of=None).order_by("slug")
    if found := studies.filter(slug=slug).first():
        return found
    known = ", ".join(studies.values_list("slug", flat=True)[:20]) or "none"
    raise click.ClickException(f"There is no study called {slug!r}. The studies here are: {known}.")


def _show(outcome: "Outcome") -> None:
    for change in outcome.changes:
        if change.is_short:
            before, after = change.before or "(empty)", change.after or "(empty)"
            click.echo(_printable(f"{change.place}: {before} -> {after}"))
            continue
        click.echo(_printable(f"{change.place}: {change.action}"))
        for line in change.lines:
            click.secho(_printable(f"    {line[0]} {line[1:]}".rstrip()), fg=_COLOURS.get(line[0]))
    for note in outcome.notes:
        click.echo(_printable(f"Note: {note}"))


def _report_new(made: "Study") -> None:
    from frontend.studies.first_steps import steps_left

    click.echo(_printable(f"Created {made.slug}, with the name “{made.name}”."))
    click.echo(f"Its home page is /s/{made.slug}/ under `enref serve`.")
    for number, step in enumerate(steps_left(made), 1):
        click.echo(_printable(f"{number}. {step.action}. {step.reason}"))


def _printable(text: str) -> str:
    """A folder from someone else must not move the cursor over its own changes."""
    return re.sub(r"[\0-\b\n-\x1f\x7f-\x9f]", "\ufffd", text)
