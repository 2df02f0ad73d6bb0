"""A corpus's findings as a page that a person can read."""

import textwrap
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator

from enref.checks import CHECKS, Finding

_HEADINGS = {
    "error": "Errors: these cannot be right",
    "warning": "Warnings: these are usually wrong",
    "note": "Notes: these are allowed",
}


def place_of(finding: Finding) -> str:
    """The conversation and the turn, counted from 1 as people count."""
    return finding.conversation + ("" if finding.turn is None else f", turn {finding.turn + 1}")


def summary_lines(findings: Iterable[Finding], *, examples: int) -> Iterator[str]:
    """Each check's count and first examples, worst first. Only those examples stay in memory."""
    counts: Counter[str] = Counter()
    conversations: defaultdict[str, set[str]] = defaultdict(set)
    shown: defaultdict[str, list[Finding]] = defaultdict(list)
    for finding in findings:
        counts[finding.check] += 1
        conversations[finding.check].add(finding.conversation)
        if counts[finding.check] <= examples:
            shown[finding.check].append(finding)
    for severity, heading in _HEADINGS.items():
        checks = [check for check, _ in counts.most_common() if CHECKS[check].severity == severity]
        if checks:
            yield heading
        for check in checks:
            reach = counted(len(conversations[check]), "conversation")
            yield f"{counts[check]:>7,}  {check}, in {reach}. {CHECKS[check].summary}"
            for finding in shown[check]:
                yield " " * 11 + textwrap.shorten(f"{place_of(finding)}: {finding.message}", 400)
        if checks:
            yield ""


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
