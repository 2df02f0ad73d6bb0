"""README.md: the dataset card."""

import re
from collections.abc import Iterator, Mapping
from datetime import date
from typing import NamedTuple

from enref.agreement import AGREEMENT_MEASURES
from enref.checks import CHECKS
from enref.checks.summary import counted
from enref.conversation import Origin, Split
from enref.formats import WRITABLE
from enref.formats.options import TIME
from enref.metrics import MIN_CHATS_FOR_INTERVAL
from enref.records import agreement_table
from enref.stats import Statistics
from releases.dataset import card_people, paper, references_table, scheme_facts
from releases.dataset.card_people import written
from releases.dataset.citation import bibtex, doi_link
from releases.dataset.facts import ERASED, FILTERED, ImportedData, StudyFacts
from releases.dataset.manifest import Manifest
from releases.dataset.markdown import bullets, table, tallies, text
from releases.dataset.options import LICENCES, METHOD_PARTS, percent
from releases.dataset.origins import Origins
from releases.dataset.shares import missed_shares

FILE_NAME = "README.md"

_MOST_TOPICS = 20
_FEW_CONVERSATIONS = 30
_MODES = {
    "paired": "Paired: written live from a scenario, with a different writer in each role",
    "solo": "Solo: one worker wrote every role from a scenario",
    "imported": "Imported from a file",
}
_ORIGINS: dict[Origin | None, str] = {
    "typed": "Written by a person",
    "canned": "A canned reply, which a person chose and could edit",
    "model": "Written by a language model",
    "model_edited": "A language model's draft, edited by a person",
    None: "Not recorded",
}


class Card(NamedTuple):
    """All that a card is written from."""

    manifest: Manifest
    facts: StudyFacts
    made: date
    statistics: Mapping[Split, Statistics]
    origins: Origins
    #: The front matter.
    heading: str
    #: The paths of the figures that the release has, with their titles.
    figures: Mapping[str, str]


def card_text(card: Card) -> str:
    manifest, facts = card.manifest, card.facts
    whole = Statistics.total(card.statistics.values())
    paragraphs = [
        card.heading,
        *_introduction(manifest, facts, whole),
        *written(facts, "purpose", "intended_use", "limits"),
        *_files(manifest, facts),
        *_splits(manifest),
        *card_people.writers_in_splits(manifest, facts),
        *_method(manifest, facts),
        *_funnel(card),
        *_imported_data(manifest, facts.imported_data),
        *_writing(manifest, facts, card.origins),
        *_scheme(facts),
        *card_people.sections(manifest, facts),
        *_statistics(card),
        *_quality(card),
        *_changes(manifest),
        *_licence(manifest, facts),
        *written(facts, "funding", "contact"),
        *_citation(card),
    ]
    return "\n\n".join(filter(None, paragraphs)) + "\n"


def _introduction(manifest: Manifest, facts: StudyFacts, statistics: Statistics) -> Iterator[str]:
    yield f"# {text(facts.title)}"
    yield (
        f"Version {text(manifest.version)} of `{manifest.name}` holds "
        f"{counted(statistics.conversations, 'conversation')} with "
        f"{counted(statistics.references, 'marked reference')}. A reference has an entity, a type, "
        "a gender and a number, and a reference to a group lists its members."
    )
    yield (
        "It was released with Enref, a tool for collecting and annotating dialogue. The study's "
        f"language is `{facts.language}`."
    )
    if facts.is_demo:
        yield (
            "**This is Enref's demo study.** Any sample chats in it are model-written and "
            "model-labelled. Any sample people, with their answers, times and pay, are simulated."
        )
    if facts.description.strip():
        yield "The study describes itself to its members like this:"
        parts = re.split(r"\n\s*\n", facts.description.strip())
        yield "\n>\n".join(f"> {text(part)}" for part in parts)


def _files(manifest: Manifest, facts: StudyFacts) -> Iterator[str]:
    yield "## Files"
    rows = ((name, file.conversations, file.bytes) for name, file in manifest.files.items())
    yield table(("File", "Conversations", "Bytes"), rows)
    yield bullets(_other_files(manifest, facts))
    yield '```python\nimport datasets\n\ndata = datasets.load_dataset("path/to/folder")\n```'
    if not {"parquet", "jsonl"} & set(manifest.options.formats):
        yield "In this format, a row of that dataset is a line or a sentence."
    for name, losses in manifest.losses.items():
        yield f"The {WRITABLE[name].title} files could not hold everything:"
        yield table(("Left out or changed", "Count"), losses.items())


def _other_files(manifest: Manifest, facts: StudyFacts) -> Iterator[str]:
    yield "`manifest.json` has the options, the seed and a checksum of each file and conversation."
    yield "`CITATION.cff` and `croissant.json` describe the dataset to other programs."
    yield "`tables/` and `figures/` give its main numbers in Markdown, LaTeX, SVG and PDF."
    if references_table.is_wanted(manifest.options, manifest.counts):
        yield f"`{references_table.PATH}` has a row for each reference, without augmented copies."
    if facts.method:
        yield "`method/` has the files that are listed under Method."
    if manifest.options.records:
        yield (
            "`records/` has each independent annotation, each rating and, where it is known, the "
            "writer of each turn. A person has one pseudonym in all three files, such as `P1`, "
            "which only counts people in the order of their appearance there. Work by someone who "
            "has withdrawn has none."
        )


def _splits(manifest: Manifest) -> Iterator[str]:
    options = manifest.options
    yield "## Splits"
    rows = ((split, c.conversations, c.turns, c.references) for split, c in manifest.counts.items())
    yield table(("Split", "Conversations", "Turns", "References"), rows)
    total = sum(counts.conversations for counts in manifest.counts.values())
    if manifest.kept:
        yield (
            f"{counted(manifest.kept, 'conversation')} stayed in the split of an import or an "
            "earlier release."
        )
    if drawn := total - manifest.kept:
        dev = f" and {percent(options.dev_share)} for dev" if options.dev_share else ""
        yield (
            f"The split of {counted(drawn, 'conversation')} was drawn with seed {options.seed}, "
            f"aiming at {percent(options.eval_share)} for eval{dev}."
        )
    if options.keep_splits == "none":
        yield "Any imported or earlier split was ignored."
    yield from missed_shares(options, manifest.counts, manifest.kept)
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
        copies = manifest.copies
        yield (
            f"The augmented files hold only copies: {manifest.copies.made:,} in all, and at most "
            f"{options.augment} of a conversation. In {manifest.copies.renamed:,} of them, people "
            f"have other names of the same gender. The names come from {source}, and each split "
            "draws on its own part."
        )
        yield (
            f"Copies whose text changed: {_share(copies.renamed, copies.made)}. Speakers and "
            "marked references that look like a name and changed: "
            f"{_share(copies.names_changed, copies.names)}."
        )


def _method(manifest: Manifest, facts: StudyFacts) -> Iterator[str]:
    options, steps, total = manifest.options, facts.steps, sum(facts.modes.values())
    yield "## Method"
    if steps.played:
        scenarios = counted(steps.scenarios, "scenario")
        yield f"{counted(steps.played, 'conversation')} came from acting out {scenarios}."
    if facts.topics:
        topics = [f"{text(topic)} ({size:,})" for topic, size in facts.topics.items()]
        more = f", and {len(topics) - _MOST_TOPICS:,} more" if len(topics) > _MOST_TOPICS else ""
        listed = f"{', '.join(topics[:_MOST_TOPICS])}{more}"
        yield f"The scenarios' topics are: {listed}. A scenario can have several."
    rows = ((how, n, f"{n / total:.0%}") for m, how in _MODES.items() if (n := facts.modes.get(m)))
    yield table(("Origin", "Conversations", "Share"), rows)
    unannotated = total - facts.annotated - steps.annotated_in_a_file
    yield from tallies(
        ("Flagged by a check or a person, and then let through", steps.flagged),
        ("Annotated or corrected in Enref", facts.annotated),
        ("Annotated by two or more people, apart", steps.annotated_twice),
        ("With differences that an adjudicator settled", steps.adjudicated),
        ("Annotated as imported", steps.annotated_in_a_file),
        ("Not annotated", unannotated),
    )
    if facts.models:
        yield (
            "Where an annotator began from a model's suggestions, those kept are the ones that "
            "they did not change. These are counted before any review, and once for each annotator."
        )
        used = (
            (m.model, m.conversations, m.suggested, f"{m.kept:,} ({m.kept / m.suggested:.0%})")
            for m in facts.models
        )
        yield table(("Model", "Conversations", "Suggested references", "Kept"), used)
    elif facts.annotated:
        yield "No annotator began from a model's suggested references."
    filters = [
        *([f"a mean rating of at least {options.min_rating:g}"] if options.min_rating else []),
        *([f"at least {counted(options.min_turns, 'turn')}"] if options.min_turns else []),
        *([f"the origin {' or '.join(options.modes)}"] if options.modes else []),
        *([f"the topic {text(' or '.join(options.topics))}"] if options.topics else []),
    ]
    if filters:
        yield f"Only conversations with {', and '.join(filters)} were included."
    yield from _texts(manifest, facts)


def _imported_data(manifest: Manifest, data: ImportedData) -> Iterator[str]:
    holding = [WRITABLE[name] for name in manifest.options.formats]
    titles = " and ".join(format.title for format in holding if format.holds_optional_keys)
    if data.released:
        yield f"The {titles} files hold these data, as the imported files had them:"
        rows = ((key if key == TIME else f"meta.{key}", n) for key, n in data.released.items())
        yield table(("Key", "Conversations"), rows)
    if data.left_out:
        yield (
            f"Times or other data that came with {counted(data.left_out, 'imported conversation')} "
            "were left out."
        )


def _scheme(facts: StudyFacts) -> Iterator[str]:
    if not (scheme := facts.scheme):
        return
    yield "## Annotation scheme"
    yield table(scheme_facts.TYPE_HEADER, scheme.types, words=4)
    if scheme.attributes:
        yield (
            "A reference's `attributes` hold the values of its mention and of its entity, and a "
            "turn's `labels` those of the turn. A key that is absent was not ticked or not given."
        )
        yield table(scheme_facts.ATTRIBUTE_HEADER, scheme.attributes, words=5)


def _texts(manifest: Manifest, facts: StudyFacts) -> Iterator[str]:
    left_out = [title for part, title in METHOD_PARTS.items() if part in manifest.options.leave_out]
    if facts.method:
        yield "### What people were given"
        rows = ((f.path, f.holds, "" if f.people is None else f.people) for f in facts.method)
        yield table(("File", "Holds", "People who had it"), rows, words=2)
        yield (
            "What looked like an e-mail address, a phone number or a completion code is masked in "
            "the consent form, the instructions and the guidelines."
        )
    if any(file.path.endswith("/study/") for file in facts.method):
        yield (
            "`enref study apply method/study --study NAME` sets the study up again. The answers "
            "to any attention checks are withheld."
        )
    if left_out and facts.people.count:
        yield f"The authors left out: {'; '.join(left_out).lower()}."


def _funnel(card: Card) -> Iterator[str]:
    if any(stage.losses for stage in card.facts.funnel):
        yield "### What was excluded, and why"
        yield paper.funnel_table(card.facts.funnel).markdown().rstrip()
        if any(stage.name == FILTERED for stage in card.facts.funnel):
            yield "The first filter flags a finished chat's text, for a reviewer to keep or remove."
        if any(ERASED in stage.losses for stage in card.facts.funnel):
            yield "An erased chat is counted as only finished, whatever stage it had reached."
        yield from _shown(card, "funnel")


def _statistics(card: Card) -> Iterator[str]:
    yield "## Statistics"
    yield paper.splits_table(card.statistics, card.facts).markdown().rstrip()
    yield from _shown(card, "spans", "turns", "references")


def _shown(card: Card, *names: str) -> Iterator[str]:
    paths = (f"figures/{name}.svg" for name in names)
    return (f"![{card.figures[path]}]({path})" for path in paths if path in card.figures)


def _writing(manifest: Manifest, facts: StudyFacts, origins: Origins) -> Iterator[str]:
    total = origins.turns.total()
    if origins.turns[None] == total:
        if facts.steps.played:
            yield "## How the turns were written"
            yield "Whether a turn was typed, pasted or drafted by a model was not recorded."
        return
    yield "## How the turns were written"
    rows = (
        (how, origin or "", n, f"{n / total:.0%}")
        for origin, how in _ORIGINS.items()
        if (n := origins.turns[origin])
    )
    yield table(("Origin", "Code", "Turns", "Share"), rows, words=2)
    if facts.role_model and origins.turns["model"] + origins.turns["model_edited"]:
        yield f"At the time of release, the study's model for roles was {text(facts.role_model)}."
    keys = ["`origin`: the code above."]
    if origins.timed:
        keys.append(f"`time`: when it was sent, in ISO 8601, for {counted(origins.timed, 'turn')}.")
    if origins.measured:
        yield (
            f"The writer's browser counted the characters of {counted(origins.measured, 'turn')}, "
            f"and found {origins.mostly_pasted:,} mostly pasted, which is "
            f"{origins.mostly_pasted / origins.measured:.0%} of them. That is evidence, not proof."
        )
        keys.append(
            "`meta.writing`: the `seconds` that it took, and the characters `typed` and `pasted`. "
            "Of those typed, the `assisted` ones came by an aid such as dictation or autocorrect."
        )
    if origins.lookups or origins.rows or origins.canned:
        keys.append(
            f"`meta.desk`: what a wizard did before the turn. In all there are {origins.lookups:,} "
            f"`lookups`, {origins.rows:,} chosen `rows` and {origins.canned:,} `canned` replies."
        )
    formats = [WRITABLE[name] for name in manifest.options.formats]
    if holding := [format.title for format in formats if format.holds_optional_keys]:
        yield f"In the {' and '.join(holding)} files, a turn can have these keys:"
        yield "\n".join(f"- {key}" for key in keys)
    else:
        yield "The files of this release do not say which turn is which."


def _quality(card: Card) -> Iterator[str]:
    manifest, facts = card.manifest, card.facts
    steps, total = facts.steps, sum(facts.modes.values())
    yield "## Quality"
    if count := sum(facts.ratings.values()):
        mean = sum(score * times for score, times in facts.ratings.items()) / count
        yield (
            f"Reviewers rated {facts.reviewed:,} of the {counted(total, 'conversation')} from 1 to "
            f"5 for naturalness and coherence. The mean rating here is {mean:.2f}. It is of "
            "the released ones alone, and review removes a chat that is rated low."
        )
        yield table(("Rating", "Times given"), sorted(facts.ratings.items()))
    else:
        yield "No conversation in this release was rated in the study."
    decided = steps.accepted_in_review + steps.accepted_by_researcher
    yield from tallies(
        ("Annotation checked by a reviewer", steps.checked),
        ("Accepted in review", steps.accepted_in_review),
        ("Accepted by a researcher's own decision", steps.accepted_by_researcher),
        ("Accepted on import", total - decided),
    )
    yield from _agreement(card)
    yield "### Audit"
    if manifest.audit:
        yield "Enref's audit of these conversations reports the following."
        found = (
            (f"{check}: {CHECKS[check].summary}", CHECKS[check].severity, count)
            for check, count in manifest.audit.items()
        )
        yield table(("Check", "Severity", "Findings"), found, words=2)
    else:
        yield "Enref's audit found nothing to report."


def _agreement(card: Card) -> Iterator[str]:
    figures, steps = card.facts.agreement, card.facts.steps
    among = {figure.among for figure in figures}
    yield "### Agreement"
    if figures:
        yield agreement_table(figures).markdown().rstrip()
        yield from _shown(card, "agreement")
    if "annotators" in among:
        yield (
            "Annotators are compared in pairs, before any review, on the released conversations "
            "that two or more of them annotated. Per cents are not corrected for chance. Spans "
            "is the F1 of the marked words, chains is the CoNLL F1 of coreference, and wholly "
            "alike is the F1 of references that match in span, type, gender, number, entity and "
            "members. The others are the share alike, of the spans or groups that both marked."
        )
        if any(figure.is_alpha and figure.among == "annotators" for figure in figures):
            yield "An attribute's nominal alpha is corrected for chance, and is over all pairs."
    else:
        yield "Agreement between annotators was not measured on these conversations."
    if others := steps.annotated_twice_elsewhere:
        yield f"Annotated twice, but neither released nor counted: {counted(others, 'chat')}."
    if "reviewers" in among:
        yield (
            "Reviewers are compared on all the study's chats, released or not. Only a random "
            "sample is unbiased, since other chats are rated again only after a 3 or on request."
        )
    elif card.facts.ratings:
        yield "Agreement between reviewers could not be measured."
    # Groups, say, may be found in only a few of many conversations.
    is_scarce = any(f.measure in AGREEMENT_MEASURES and not f.interval for f in figures)
    if is_scarce or any(figure.conversations < MIN_CHATS_FOR_INTERVAL for figure in figures):
        yield f"A figure from fewer than {MIN_CHATS_FOR_INTERVAL} conversations has no interval."
    if any(f.interval and f.conversations < _FEW_CONVERSATIONS for f in figures):
        yield (
            f"An interval from fewer than {_FEW_CONVERSATIONS} conversations tends to be too "
            "narrow."
        )
    if figures and card.manifest.options.records:
        yield "`enref agreement path/to/folder` computes these figures again from `records/`."
    elif figures:
        yield "The release does not hold the single annotations and ratings behind these figures."


def _changes(manifest: Manifest) -> Iterator[str]:
    if changes := manifest.changes:
        yield f"## Changes since version {text(changes.since)}"
        yield (
            f"Added: {len(changes.added):,}. Changed: {len(changes.changed):,}. "
            f"Removed: {len(changes.removed):,}. Moved to another split: {len(changes.moved):,}. "
            "The manifest lists their IDs."
        )
        options = ((one.label, one.before, one.after) for one in manifest.option_changes)
        yield table(("Option", "Before", "Now"), options, words=3)


def _licence(manifest: Manifest, facts: StudyFacts) -> Iterator[str]:
    licence = manifest.options.licence
    yield "## Licence and credit"
    yield "No licence is stated." if licence == "unknown" else f"Licence: {LICENCES[licence]}."
    for credit in facts.credits:
        size = counted(credit.conversations, "imported conversation")
        if credit.text:
            yield f"The source of {size}, whose own terms still apply:"
            yield "\n>\n".join(f"> {text(x)}" for x in credit.text.splitlines() if x.strip())
        else:
            yield f"No credit was recorded for {size}."


def _citation(card: Card) -> Iterator[str]:
    facts = card.facts
    yield "## Citation"
    if doi := facts.statement.get("doi"):
        yield f"DOI: [{text(doi)}](<{doi_link(doi)}>)"
    yield f"```bibtex\n{bibtex(card.manifest, facts, card.made)}\n```"
    what = "task and the method follow" if facts.steps.played else "task follows"
    yield (
        f"The {what} Rückert, Sunkara, Rastogi, Prakash and Khaitan, “A Unified Approach to "
        "Entity-Centric Context Tracking in Social Conversations” (arXiv:2201.12409)."
    )


def _share(part: int, whole: int) -> str:
    """Rounded down, so that 100% is all."""
    return f"{part:,} of {whole:,}" + (f" ({100 * part // whole}%)" if whole else "")
