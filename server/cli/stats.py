"""`enref stats`."""

import json
from pathlib import Path

import click

from server.cli import files

BAR_WIDTH = 40


@click.command()
@files.paths_argument
@files.from_option
@click.option("--json", "as_json", is_flag=True, help="Print everything as one JSON object.")
@click.option("--figures", is_flag=True, help="Add bar charts of words, turns and references.")
def stats(paths: tuple[Path, ...], source_format: str | None, as_json: bool, figures: bool) -> None:
    """Count a corpus's conversations, turns and references."""
    from enref.stats import Statistics, title_of

    statistics = Statistics.of(files.read_paths(paths, source_format))
    if as_json:
        click.echo(json.dumps(statistics.as_json()))
        return
    parts = {"conversations": statistics.splits, "references": statistics.types}
    for name, value in statistics.totals().items():
        click.echo(f"{title_of(name):<28}{value:>12,}")
        for part, count in parts[name].most_common() if name in parts else ():
            click.echo(f"  {_printable(part):<26}{count:>12,}")
    for figure in statistics.figures() if figures else ():
        click.echo(f"\n{figure.title}")
        tallest = max((count for _, count in figure.bars), default=1)
        for label, count in figure.bars:
            bar = "#" * round(BAR_WIDTH * count / tallest)
            click.echo(f"{_printable(label):>14.14} {count:>9,} {bar}".rstrip())


def _printable(text: str) -> str:
    """A corpus's text must not steer the terminal."""
    return "".join(letter if letter.isprintable() else " " for letter in text)
