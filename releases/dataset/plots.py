"""The card's bar charts, as SVG with the same bytes every time."""

import warnings
from pathlib import Path
from typing import Any

from enref.stats import Figure

_BAR_COLOUR = "#3b6ea5"
_MOST_LABELS = 16


def draw(figure: Figure, path: Path) -> None:
    import matplotlib
    import matplotlib.figure
    from matplotlib.ticker import MaxNLocator

    style: dict[Any, Any] = {
        "svg.hashsalt": "enref",
        "svg.fonttype": "none",
        "text.parse_math": False,
        "axes.spines.top": False,
        "axes.spines.right": False,
    }
    labels = [_printable(label) for label, _ in figure.bars]
    words = not all(label[:1].isdigit() for label in labels)
    slanted = words or max(map(len, labels)) > 3
    step = 1 if words else len(labels) // _MOST_LABELS + 1
    with matplotlib.rc_context(style), warnings.catch_warnings():
        # The reader's browser sets the text, so a glyph that matplotlib's font lacks is no loss.
        warnings.filterwarnings("ignore", "Glyph|Matplotlib currently does not support")
        canvas = matplotlib.figure.Figure(figsize=(7, 3.2))
        axes = canvas.add_axes((0.12, 0.28 if slanted else 0.17, 0.86, 0.62 if slanted else 0.73))
        axes.bar(range(len(labels)), [count for _, count in figure.bars], color=_BAR_COLOUR)
        slant: dict[str, Any] = (
            {"rotation": 45, "ha": "right", "rotation_mode": "anchor"} if slanted else {}
        )
        axes.set_xticks(range(0, len(labels), step), labels[::step], **slant)
        axes.yaxis.set_major_locator(MaxNLocator(4, integer=True))
        axes.yaxis.set_major_formatter("{x:,.0f}")
        axes.set(title=figure.title, xlabel=figure.label_axis, ylabel=figure.count_axis)
        canvas.savefig(path, format="svg", metadata={"Date": None, "Creator": None})


def _printable(label: str) -> str:
    """XML cannot hold control characters, and an axis has no room for a phrase."""
    text = "".join(letter if letter.isprintable() else " " for letter in label)
    return text if len(text) <= 12 else text[:11] + "…"
