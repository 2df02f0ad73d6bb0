"""The tables and figures of a release, ready for a paper."""

from collections.abc import Mapping, Sequence

from enref.conversation import Split
from enref.paper_tables import Table
from enref.records import agreement_table
from enref.stats import Statistics, title_of
from releases.dataset import paper_plots, plots
from releases.dataset.facts import Stage, StudyFacts


def table_files(statistics: Mapping[Split, Statistics], facts: StudyFacts) -> dict[str, bytes]:
    tables = [splits_table(statistics, facts), funnel_table(facts.funnel)]
    tables += [agreement_table(facts.agreement)] if facts.agreement else []
    return {
        f"tables/{table.label}.{extension}": text.encode()
        for table in tables
        for extension, text in (("md", table.markdown()), ("tex", table.latex()))
    }


def figure_files(
    statistics: Mapping[Split, Statistics], facts: StudyFacts
) -> list[tuple[str, str, bytes]]:
    """Each one's path, title and content."""
    bars = (figure for figure in Statistics.total(statistics.values()).figures() if figure.bars)
    drawn = [(figure.name, figure.title, {"svg": plots.draw(figure)}) for figure in bars]
    drawn.append(("splits", "Each split's share", paper_plots.splits(statistics)))
    if any(stage.losses for stage in facts.funnel):
        drawn.append(("funnel", "The chats at each stage", paper_plots.funnel(facts.funnel)))
    if facts.agreement:
        drawn.append(("agreement", "Agreement", paper_plots.agreement(facts.agreement)))
    return [
        (f"figures/{name}.{kind}", title, data)
        for name, title, files in drawn
        for kind, data in files.items()
    ]


def splits_table(statistics: Mapping[Split, Statistics], facts: StudyFacts) -> Table:
    whole = Statistics.total(statistics.values())
    parts = [*statistics.values(), whole]
    totals = [part.totals() for part in parts]
    rows = [[title_of(name), *(_number(each[name]) for each in totals)] for name in totals[-1]]
    rows += [
        [f"References of type {name}", *(_number(part.types[name]) for part in parts)]
        for name in sorted(whole.types)
    ]
    if writers := facts.people.writers:
        everyone = next(work.people for work in facts.people.workloads if work.who == "Writers")
        known = [*(writers.get(split, 0) for split in statistics), everyone]
        rows.insert(
            2, ["Known writers" if "imported" in facts.modes else "Writers", *map(_number, known)]
        )
    header = ["Measure", *(split.capitalize() for split in statistics), "All"]
    return Table("Statistics by split, without augmented copies.", [header, *rows], label="splits")


def funnel_table(stages: Sequence[Stage]) -> Table:
    rows = [["Stage", "Went no further", "Chats", "Share"]]
    for stage in stages:
        counts = [(stage.name, "", stage.chats), *(("", *loss) for loss in stage.losses.items())]
        rows += [[*words, f"{n:,}", f"{n / stages[0].chats:.0%}"] for *words, n in counts]
    caption = "All the study's chats, from the first stage to this release."
    return Table(caption, rows, words=2, label="funnel")


def _number(value: float) -> str:
    return f"{value:,}" if isinstance(value, int) else f"{value:,.2f}"
