"""`enref check`."""

import sys
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING

import click

from server.cli import files

if TYPE_CHECKING:
    from enref.checks import Finding
    from enref.conversation import Conversation


@click.command()
@files.paths_argument
@files.from_option
@click.option("--json", "as_json", is_flag=True, help="Print every finding, as a JSON list.")
@click.option("--strict", is_flag=True, help="Exit with 1 if there is any error or warning.")
@click.option("--language", default="en", show_default=True, help="The corpus's language tag.")
@click.option("--only", multiple=True, metavar="CHECK", help="Report this check. Repeatable.")
@click.option("--ignore", multiple=True, metavar="CHECK", help="Leave this check out. Repeatable.")
@click.option(
    "--examples",
    type=click.IntRange(0),
    default=1,
    show_default=True,
    help="How many findings of each check the summary quotes.",
)
def check(
    paths: tuple[Path, ...],
    source_format: str | None,
    as_json: bool,
    strict: bool,
    language: str,
    only: tuple[str, ...],
    ignore: tuple[str, ...],
    examples: int,
) -> None:
    """Audit a corpus for faulty annotation, copies and leaks."""
    from enref.checks import CHECKS, check_corpus
    from enref.checks.summary import counted, summary_lines
    from enref.languages import lexicon_for

    if unknown := sorted({*only, *ignore} - CHECKS.keys()):
        raise click.UsageError(
            f"There is no check “{unknown[0]}”. Choose from: {', '.join(CHECKS)}."
        )
    if not lexicon_for(language).pronouns:
        files.note(f"There are no word lists for “{language}”, so pronouns are not checked.")
    wanted = set(only or CHECKS) - set(ignore)
    totals: Counter[str] = Counter()

    def conversations() -> Iterator["Conversation"]:
        for conversation in files.read_paths(paths, source_format):
            totals["conversation"] += 1
            yield conversation

    def findings() -> Iterator["Finding"]:
        for finding in check_corpus(conversations(), language=language):
            if finding.check in wanted:
                totals[finding.severity] += 1
                yield finding

    if as_json:
        _print_json(findings())
    else:
        for line in summary_lines(findings(), examples=examples):
            click.echo(line)
        found = ", ".join(counted(totals[kind], kind) for kind in ("error", "warning", "note"))
        click.echo(f"Checked {counted(totals['conversation'], 'conversation')}: {found}.")
    if strict and (totals["error"] or totals["warning"]):
        raise SystemExit(1)


def _print_json(findings: Iterable["Finding"]) -> None:
    """Spooled to a file, so that memory stays flat and bad input never leaves half a list."""
    import tempfile

    import msgspec

    with tempfile.TemporaryFile() as spool:
        spool.write(b"[")
        for index, finding in enumerate(findings):
            spool.write((b",\n" if index else b"\n") + msgspec.json.encode(finding))
        spool.write(b"\n]\n")
        spool.seek(0)
        sys.stdout.buffer.writelines(spool)
