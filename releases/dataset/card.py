"""README.md: the dataset card."""

import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from enref.checks import CHECKS
from enref.checks.summary import counted
from enref.formats import WRITABLE
from enref.stats import Statistics, title_of
from releases.dataset import plots
from releases.dataset.facts import StudyFacts
from releases.dataset.front_matter import front_matter, one_line
from releases.dataset.manifest import FileFacts, Manifest
from releases.dataset.options import LICENCES

FILE_NAME = "README.md"

_MODES = {
    "paired": "Paired: two workers chatted live from a scenario, each in one role",
    "solo": "Solo: one worker wrote both roles from a scenario",
    "imported": "Imported from a file",
}
_MARKUP = re.compile(r"[\\`*_\[\]<>|#&~$]|^[-+=]")
_BIBTEX = {
    **{mark: f"\\{mark}" for mark in "&%$#_"},
    "\\": r"\textbackslash{}",
    "{": "(",
    "}": ")",
    "`": "'",
    "~": " ",
    "^": " ",
}


def write_card(
    folder: Path,
    manifest: Manifest,
    statistics: Statistics,
    facts: StudyFacts,
    *,
    year: int,
    has_sources: bool,
) -> dict[str, FileFacts]:
    """Write the card and its figures, and return them for the manifest."""
    figures = {
        f"figures/{figure.name}.svg": figure for figure in statistics.figures() if figure.bars
    }
    (folder / "figures").mkdir()
    for name, figure in figures.items():
        plots.draw(figure, folder / name)
    paragraphs = [
        front_matter(manifest, facts, has_sources=has_sources),
        *_introduction(manifest, facts, statistics),
        *_files(manifest),
        *_splits(manifest),
        *_method(manifest, facts),
        "## Statistics",
        _table(("Measure", "Value"), ((title_of(k), v) for k, v in statistics.totals().items())),
        _table(("Type", "References"), sorted(statistics.types.items())),
        *(f"![{figure.title}]({name})" for name, figure in figures.items()),
        *_quality(manifest, facts),
        *_pay(facts),
        *_changes(manifest),
        *_licence(manifest, facts),
        *_citation(manifest, facts, year),
    ]
    (folder / FILE_NAME).write_bytes(("\n\n".join(filter(None, paragraphs)) + "\n").encode())
    return {name: FileFacts.of(folder / name) for name in (FILE_NAME, *figures)}


def _introduction(manifest: Manifest, facts: StudyFacts, statistics: Statistics) -> Iterator[str]:
    yield f"# {_text(facts.title)}"
    yield (
        f"Version {_text(manifest.version)} of `{manifest.name}` holds "
        f"{counted(statistics.conversations, 'conversation')} with "
        f"{counted(statistics.references, 'marked reference')}. A reference has an entity, a type, "
        "a gender and a number, and a reference to a group lists its members."
    )
    yield from map(_text, re.split(r"\n\s*\n", facts.description))


def _files(manifest: Manifest) -> Iterator[str]:
    yield "## Files"
    rows = ((name, file.conversations, file.bytes) for name, file in manifest.files.items())
    yield _table(("File", "Conversations", "Bytes"), rows)
    yield "`manifest.json` has the options, the seed and a checksum of each file and conversation."
    yield '```python\nimport datasets\n\ndata = datasets.load_dataset("path/to/folder")\n```'
    if not {"parquet", "jsonl"} & set(manifest.options.formats):
        yield "In this format, a row of that dataset is a line or a sentence."
    for name, losses in manifest.losses.items():
        yield f"The {WRITABLE[name].title} files could not hold everything:"
        yield _table(("Left out or changed", "Count"), losses.items())


def _splits(manifest: Manifest) -> Iterator[str]:
    options = manifest.options
    yield "## Splits"
    rows = ((split, c.conversations, c.turns, c.references) for split, c in manifest.counts.items())
    yield _table(("Split", "Conversations", "Turns", "References"), rows)
    dev = f" and {options.dev_share:.0%} for dev" if options.dev_share else ""
    drawn = f"drawn with seed {options.seed}, aiming at {options.eval_share:.0%} for eval{dev}"
    if options.keep_splits == "none":
        yield f"The splits were {drawn}. Imported and earlier splits were ignored."
    else:
        yield f"Imported and earlier splits were kept. Any other conversation's split was {drawn}."
    if manifest.leaks:
        yield (
            f"**The splits leak.** For {counted(len(manifest.leaks), 'held-out conversation')}, "
            "the text or the scenario is also in another split. The manifest lists them."
        )
    else:
        dropped = counted(len(manifest.dropped), "conversation")
        how = f", as the release leaves out {dropped} that leaked" if manifest.dropped else ""
        yield f"No scenario and no text is in two splits{how}."
    if options.augment:
        source = "a list that the authors chose" if options.names else "Faker's lists of names"
        yield (
            f"The augmented files hold only copies, {options.augment} of each conversation, in "
            f"which people have other names of the same gender. The names come from {source}, and "
            "each split draws on its own part."
        )


def _method(manifest: Manifest, facts: StudyFacts) -> Iterator[str]:
    options, total = manifest.options, sum(facts.modes.values())
    yield "## Method"
    if facts.is_demo:
        yield "This is Enref's demo study. Its sample chats are model-written and model-labelled."
    if facts.modes.keys() - {"imported"}:
        yield (
            "Authors wrote short scenarios, and workers acted them out as chats. Heuristics sent "
            "doubtful chats to a reviewer. Workers then marked the references in each chat, and "
            "reviewers rated it and checked its annotation."
        )
    rows = (
        (text, n, f"{n / total:.0%}") for m, text in _MODES.items() if (n := facts.modes.get(m))
    )
    yield _table(("Origin", "Conversations", "Share"), rows)
    if facts.annotated:
        yield f"Annotated or corrected in Enref: {counted(facts.annotated, 'conversation')}."
    if facts.annotated < total:
        yield f"Annotated as imported: {counted(total - facts.annotated, 'conversation')}."
    if facts.models:
        yield "Annotators began from a model's suggestions, and kept some without any change:"
        used = (
            (m.model, m.conversations, m.suggested, f"{m.kept:,} ({m.kept / m.suggested:.0%})")
            for m in facts.models
        )
        yield _table(("Model", "Conversations", "Suggested references", "Kept"), used)
    filters = [
        *([f"a mean rating of at least {options.min_rating:g}"] if options.min_rating else []),
        *([f"at least {counted(options.min_turns, 'turn')}"] if options.min_turns else []),
        *([f"the origin {' or '.join(options.modes)}"] if options.modes else []),
        *([f"the topic {_text(' or '.join(options.topics))}"] if options.topics else []),
    ]
    if filters:
        yield f"Only conversations with {', and '.join(filters)} were included."


def _quality(manifest: Manifest, facts: StudyFacts) -> Iterator[str]:
    yield "## Quality"
    if count := sum(facts.ratings.values()):
        mean = sum(score * times for score, times in facts.ratings.items()) / count
        yield (
            f"Reviewers rated {counted(facts.reviewed, 'conversation')} from 1 to 5 for "
            "naturalness and coherence, and checked the annotation. A 4 or 5 kept a chat, a 1 or "
            f"2 removed it, and a 3 went to a second reviewer. The mean rating here is {mean:.2f}."
        )
        yield _table(("Rating", "Times given"), sorted(facts.ratings.items()))
    else:
        yield "No conversation in this release was rated in the study."
    if facts.agreement:
        yield (
            "Agreement was measured over the whole study. For annotators it is in per cent, and "
            "for reviewers it is Krippendorff's ordinal alpha."
        )
        rows = (
            (a.measure, a.value, " to ".join(map(str, a.interval or ())), a.conversations)
            for a in facts.agreement
        )
        yield _table(("Agreement", "Value", "95% interval", "Conversations"), rows)
    else:
        yield "Agreement was not measured."
    if manifest.audit:
        yield "Enref's audit reports the following. Nothing was repaired silently."
        found = (
            (f"{check}: {CHECKS[check].summary}", CHECKS[check].severity, count)
            for check, count in manifest.audit.items()
        )
        yield _table(("Check", "Severity", "Findings"), found, words=2)
    else:
        yield "Enref's audit found nothing to report."


def _pay(facts: StudyFacts) -> Iterator[str]:
    yield "## Pay"
    if not (pay := facts.pay):
        yield "The study recorded no pay."
        return
    hourly = f" Median earnings were {pay.median_per_hour} {_text(pay.currency)} an hour."
    yield f"The study paid {counted(pay.workers, 'worker')}.{hourly if pay.median_per_hour else ''}"
    rows = (
        (work.capitalize(), a if a == b else f"{a} to {b}") for work, (a, b) in pay.rates.items()
    )
    yield _table(("Work", f"Pay for one, in {pay.currency}"), rows)


def _changes(manifest: Manifest) -> Iterator[str]:
    if changes := manifest.changes:
        yield f"## Changes since version {_text(changes.since)}"
        yield (
            f"Added: {len(changes.added):,}. Changed: {len(changes.changed):,}. "
            f"Removed: {len(changes.removed):,}. Moved to another split: {len(changes.moved):,}. "
            "The manifest lists their IDs."
        )


def _licence(manifest: Manifest, facts: StudyFacts) -> Iterator[str]:
    licence = manifest.options.licence
    yield "## Licence and credit"
    yield "No licence is stated." if licence == "unknown" else f"Licence: {LICENCES[licence]}."
    for credit in facts.credits:
        size = counted(credit.conversations, "imported conversation")
        if credit.text:
            yield f"The source of {size}, whose own terms still apply:"
            yield "\n>\n".join(f"> {_text(x)}" for x in credit.text.splitlines() if x.strip())
        else:
            yield f"No credit was recorded for {size}."


def _citation(manifest: Manifest, facts: StudyFacts, year: int) -> Iterator[str]:
    authors = (name.strip() for name in re.split(r"[;\n]", manifest.options.authors))
    fields = {
        "title": facts.title,
        "author": " and ".join(filter(None, authors)),
        "year": str(year),
        "note": f"Dataset {manifest.name}, version {manifest.version}",
    }
    escapes = str.maketrans(_BIBTEX)
    lines = (f"  {k} = {{{one_line(v).translate(escapes)}}}," for k, v in fields.items() if v)
    yield "## Citation"
    yield "\n".join(
        ["```bibtex", f"@misc{{{manifest.name}-{manifest.version},", *lines, "}", "```"]
    )
    yield (
        "The task and the method follow Rückert, Sunkara, Rastogi, Prakash and Khaitan, “A Unified "
        "Approach to Entity-Centric Context Tracking in Social Conversations” (arXiv:2201.12409)."
    )


def _table(header: Sequence[str], rows: Iterable[Sequence[object]], words: int = 1) -> str:
    """Empty if there are no rows. The columns after the first `words` hold numbers."""
    lines = [_row(row) for row in rows]
    rule = "|" + "---|" * words + "--:|" * (len(header) - words)
    return "\n".join([_row(header), rule, *lines]) if lines else ""


def _row(cells: Sequence[object]) -> str:
    texts = (f"{cell:,}" if isinstance(cell, int | float) else _text(str(cell)) for cell in cells)
    return f"| {' | '.join(texts)} |"


def _text(text: str) -> str:
    """Users' words, which Markdown must show as they are."""
    return _MARKUP.sub(r"\\\g<0>", one_line(text))
