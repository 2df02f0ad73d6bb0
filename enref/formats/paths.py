"""Which files a path stands for, and what their names say."""

import os
import re
from collections.abc import Callable, Iterator
from pathlib import Path, PurePath

from enref.conversation import Split
from enref.formats.validation import SPLIT_NAMES

_ABOUT_THE_CORPUS = re.compile(
    r"(.*[-_. ])?(licen[cs]e|readme|manifest)([-_. ].*)?|(copying|notice)(\..*)?|.*\.md", re.I
)
_PART_OF_A_SPLIT = re.compile(r"(?:^|[-_. ])([a-z]+)(?:[-_. ]+(?:augmented|of|\d+))*$")


def is_about_the_corpus(name: str) -> bool:
    """Whether a file in a folder is a licence, README or manifest."""
    return bool(_ABOUT_THE_CORPUS.fullmatch(name))


def split_of(path: PurePath) -> Split | None:
    """The split that the nearest folder names, or else the file: `train_001`, `en-ud-dev`."""
    for name in (path.stem, *reversed(path.parent.parts)):
        if split := SPLIT_NAMES.get(name.lower()):
            return split
    match = _PART_OF_A_SPLIT.search(path.stem.lower())
    return SPLIT_NAMES.get(match[1]) if match else None


def files_in(folder: Path, note: Callable[[str], None]) -> Iterator[Path]:
    """The files below a folder in a fixed order, without hidden ones and those about the corpus."""
    seen = set()
    for parent, folders, names in os.walk(folder, onerror=_raise, followlinks=True):
        seen.add(Path(parent).resolve())
        folders[:] = sorted(
            name
            for name in folders
            if not name.startswith((".", "__MACOSX")) and Path(parent, name).resolve() not in seen
        )
        for name in sorted(names):
            if is_about_the_corpus(name):
                note(f"Skipped {Path(parent, name)}: it describes the corpus.")
            elif not name.startswith("."):
                yield Path(parent, name)


def _raise(error: OSError) -> None:
    raise error
