"""`enref convert`."""

from pathlib import Path

import click

from server.cli import files


@click.command()
@files.paths_argument
@files.from_option
@files.out_option
@files.to_option
def convert(
    paths: tuple[Path, ...], source_format: str | None, out: Path, target_format: str | None
) -> None:
    """Convert files or folders of conversations to one file."""
    files.write_out(files.read_paths(paths, source_format), out, target_format)
