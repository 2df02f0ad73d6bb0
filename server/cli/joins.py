"""`enref joins`."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from server.cli import files

if TYPE_CHECKING:
    from mlassist.engines.easy_first.mentions import Mention


@click.command()
@files.paths_argument
@files.from_option
@click.option("--model", required=True, metavar="FOLDER", help="A trained easy-first model.")
@click.option("--id", "wanted", metavar="ID", help="The conversation.  [default: the first]")
@click.option("--gold-mentions", is_flag=True, help="Take the spans from the input's references.")
@click.option(
    "--features",
    type=click.IntRange(0),
    default=3,
    show_default=True,
    help="How many of each join's weightiest features to show.",
)
def joins(
    paths: tuple[Path, ...],
    source_format: str | None,
    model: str,
    wanted: str | None,
    gold_mentions: bool,
    features: int,
) -> None:
    """Show an easy-first model's joins in one conversation, and why it made each."""
    from enref.errors import EnrefError
    from mlassist.engines import load_tracker
    from mlassist.engines.easy_first.resolver import Resolver
    from mlassist.engines.easy_first.trace import trace

    corpus = files.read_paths(paths, source_format)
    conversation = next((c for c in corpus if wanted in (None, c.id)), None)
    if conversation is None:
        raise EnrefError(f"No conversation has the ID {wanted!r}.")
    if gold_mentions and not conversation.reference_count:
        raise EnrefError(f"{conversation.id} has no references to take gold mentions from.")
    resolver = load_tracker(model)
    if not isinstance(resolver, Resolver) or resolver.search != "easy-first":
        raise EnrefError(f"{model} is not an easy-first model.")
    for number, join in enumerate(trace(resolver, conversation, gold_mentions=gold_mentions), 1):
        pair = f"{_named(join.earlier)} + {_named(join.later)}"
        sizes = "clusters of {} and {}".format(*join.sizes)
        click.echo(f"{number}. {pair}: score {join.score:.1f}, {sizes}")
        for weight, feature, is_global in join.reasons[:features]:
            click.echo(f"    {weight:+6.1f}  {'global' if is_global else 'local '}  {feature}")
    click.echo(f"HALT: score {resolver.halts[gold_mentions]:.1f}")


def _named(mention: "Mention") -> str:
    return f'"{mention.text}" ({f"turn {mention.turn + 1}" if mention.span else "participant"})'
