"""What every kind of model is told before it trains, and what it reports as it goes."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True, kw_only=True)
class TrainingOptions:
    """A kind ignores the options that mean nothing to it."""

    seed: int = 0
    #: None leaves the number of passes to the kind.
    epochs: int | None = None
    #: A name on the Hugging Face hub, or a folder. None is the kind's default.
    encoder: str | None = None
    #: A saved model to continue from.
    start_from: Path | None = None
    #: A folder for checkpoints. A run that finds its own checkpoint there resumes from it.
    checkpoints: Path | None = None


@dataclass(frozen=True)
class Progress:
    done: int
    total: int
    loss: float | None = None


#: Called after every step. It may raise to cancel the run.
ProgressCallback = Callable[[Progress], None]
