"""Writing a release's folder: the audit, the data files, the card and the manifest."""

import itertools
import time
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from datetime import date
from functools import partial
from importlib.metadata import version
from pathlib import Path
from typing import Any, NamedTuple

from enref.conversation import Split
from enref.facts import Fact
from enref.formats.columns import optional_keys_in
from enref.names import NamePool
from enref.splits import SPLITS, Item
from enref.stats import Statistics
from releases.dataset import audit, card, citation, croissant, paper, references_table
from releases.dataset.data_files import ticks_per_conversation, write_data_files
from releases.dataset.facts import StudyFacts
from releases.dataset.front_matter import front_matter
from releases.dataset.manifest import (
    Changes,
    Counts,
    FileFacts,
    Manifest,
    OptionChange,
    Pinned,
    format_version,
)
from releases.dataset.options import Options
from releases.dataset.origins import Origins
from releases.dataset.placing import Placement
from releases.dataset.second_process import Done, Share, alone
from releases.phrases import Step
from releases.spool import Spool

#: Takes how much is done, how much there is, and what is being done.
Progress = Callable[[int, int, Fact], None]

_PARTS_BEFORE_FIGURES = 5


def unreported(done: int, total: int, message: Fact) -> None:
    """The `Progress` of work that nobody watches."""


class Contents(NamedTuple):
    """Everything that decides a release's bytes."""

    name: str
    version: str
    made: date
    options: Options
    facts: StudyFacts
    spool: Spool
    #: One for each conversation in the spool.
    items: Sequence[Item]
    placement: Placement
    pins: list[Pinned]
    changes: Changes | None = None
    pool: NamePool | None = None
    option_changes: Sequence[OptionChange] = ()
    #: The files of the method and the records, by path, each in pieces.
    beside: Mapping[str, Iterable[bytes]] = {}


class Stopwatch(Counter[str]):
    """Milliseconds of CPU time, by step."""

    @contextmanager
    def step(self, name: str) -> Iterator[None]:
        start = time.process_time()
        yield
        self[name] += round((time.process_time() - start) * 1000)

    def result_of(self, name: str, shared: Callable[[], Done]) -> Any:
        with self.step(name):
            done = shared()
        self[name] += round(done.cpu_seconds * 1000)
        return done.result


def write_release(
    folder: Path, contents: Contents, progress: Progress, stopwatch: Stopwatch, share: Share = alone
) -> Manifest:
    options, placement = contents.options, contents.placement
    places = {
        split: [index for index, its in placement.splits.items() if its == split]
        for split in SPLITS
        if split != "dev" or options.dev_share or "dev" in placement.splits.values()
    }
    shelf = contents.spool.shelf
    parts = list(audit.parts_of_audit(shelf, places, contents.facts.language))
    total = len(placement.splits) * (1 + ticks_per_conversation(options)) + len(parts)
    done = itertools.count(1)
    statistics = {split: Statistics() for split in places}
    counts: dict[Split, Counts] = {split: Counts() for split in places}
    has_sources, origins, optional_keys = False, Origins(), set[str]()

    # The figures need the statistics, so the second process begins with a little of the audit.
    auditing = list(map(share, parts[:_PARTS_BEFORE_FIGURES]))
    with stopwatch.step("card"):
        for conversation in shelf.in_splits(places):
            split = conversation.split
            assert split is not None
            progress(next(done), total, Step.AUDITING())
            statistics[split].add(conversation)
            origins.add(conversation)
            optional_keys.update(optional_keys_in(conversation))
            has_sources |= conversation.source is not None
            has_sources |= any(turn.source is not None for turn in conversation.turns)
            counts[split].conversations += 1
            counts[split].turns += len(conversation.turns)
            counts[split].references += conversation.reference_count
    drawing = share(partial(paper.figure_files, statistics, contents.facts))
    auditing += map(share, parts[_PARTS_BEFORE_FIGURES:])
    with stopwatch.step("data"):
        data = write_data_files(
            folder,
            contents.spool,
            places,
            options,
            contents.pool,
            lambda: progress(next(done), total, Step.WRITING_FILES()),
            optional_keys,
        )
        references = None
        if references_table.is_wanted(options, counts):
            (path := folder / references_table.PATH).parent.mkdir(exist_ok=True)
            references_table.write(shelf.in_splits(places), path)
            references = FileFacts.of(path)
    findings = [audit.count_copies(contents.items, places)]
    for part in reversed(auditing):  # The second process works from the other end.
        progress(next(done), total, Step.AUDITING())
        findings.append(stopwatch.result_of("audit", part))
    figures = stopwatch.result_of("card", drawing)
    manifest = Manifest(
        format_version=format_version(optional_keys),
        name=contents.name,
        version=contents.version,
        enref_version=version("enref"),
        seed=options.seed,
        options=options,
        counts=counts,
        kept=placement.kept,
        copies=data.copies,
        files=data.files,
        losses=data.losses,
        audit=audit.total_of(findings),
        leaks=[str(leak) for leak in placement.leaks],
        dropped=placement.dropped,
        between_writers=list(placement.between_writers),
        agreement=contents.facts.agreement,
        attributes=contents.facts.attributes,
        changes=contents.changes,
        option_changes=list(contents.option_changes),
        conversations=contents.pins,
    )
    progress(total, total, Step.WRITING_CARD())
    with stopwatch.step("card"):
        heading = front_matter(
            manifest, contents.facts, has_sources=has_sources, optional_keys=optional_keys
        )
        described = _describe(contents, manifest, statistics, origins, heading, references, figures)
    if references:
        manifest.files[references_table.PATH] = references
    with stopwatch.step("data"):
        for name, pieces in [
            *((n, [data]) for n, data in described.items()),
            *contents.beside.items(),
        ]:
            (path := folder / name).parent.mkdir(parents=True, exist_ok=True)
            with path.open("wb") as stream:
                stream.writelines(pieces)
            manifest.files[name] = FileFacts.of(path)
    manifest.write(folder)
    return manifest


def _describe(
    contents: Contents,
    manifest: Manifest,
    statistics: Mapping[Split, Statistics],
    origins: Origins,
    heading: str,
    references: FileFacts | None,
    figures: Sequence[tuple[str, str, bytes]],
) -> dict[str, bytes]:
    """The card, the metadata, the tables and the figures. The manifest lists only data so far."""
    facts, made = contents.facts, contents.made
    titles = {path: title for path, title, _ in figures}
    text = card.card_text(card.Card(manifest, facts, made, statistics, origins, heading, titles))
    return {
        card.FILE_NAME: text.encode(),
        citation.FILE_NAME: citation.citation_file(manifest, facts, made),
        croissant.FILE_NAME: croissant.croissant_file(manifest, facts, made, references),
        **paper.table_files(statistics, facts),
        **{path: content for path, _, content in figures},
    }
