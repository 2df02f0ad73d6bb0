"""Sharing the work on a large release with a second process.

Each piece of work is a file, and belongs to whichever process deletes it.
"""

import gc
import importlib
import itertools
import pickle
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

from releases.spool import Spool

#: Fewer conversations are dealt with sooner than a process starts.
LARGE = 1000
#: It imports these while the study is being read.
_SLOW_IMPORTS = (
    "releases.dataset.audit",
    "releases.dataset.paper",
    "matplotlib.figure",
    "matplotlib.backends.backend_pdf",
    "matplotlib.backends.backend_svg",
)


class Done(NamedTuple):
    result: Any
    #: Of the second process.
    cpu_seconds: float = 0


Work = Callable[[], Any]
#: Gives a function that waits for the work, or does it if nobody has begun.
Share = Callable[[Work], Callable[[], Done]]


def alone(work: Work) -> Callable[[], Done]:
    """The `Share` with nobody."""
    return lambda: Done(work())


@contextmanager
def sharing(spool: Spool, conversations: int) -> Iterator[Share]:
    """The work must pickle, and need no database. It may read the spool's shelf."""
    if conversations < LARGE:
        yield alone
        return
    with (
        TemporaryDirectory() as folder,
        subprocess.Popen(
            [sys.executable, "-P", "-c", f"from {__name__} import serve; serve()", folder],
            bufsize=0,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            pass_fds=[spool.shelf.descriptor],
            process_group=0,  # Ctrl-C reaches its parent alone, which ends it.
        ) as process,
    ):
        paths = (Path(folder, str(number)) for number in itertools.count())
        try:
            yield lambda work: _offer(process, work, next(paths))
        finally:
            process.kill()


def _offer(process: "subprocess.Popen[bytes]", work: Work, path: Path) -> Callable[[], Done]:
    assert process.stdin
    path.write_bytes(pickle.dumps(work))
    with suppress(BrokenPipeError):  # Then this process will do it.
        process.stdin.write(b"+")
    return partial(_result_of, process, path)


def _result_of(process: "subprocess.Popen[bytes]", path: Path) -> Done:
    assert process.stdout
    if work := _take(path):
        return Done(work())
    while not (answer := path.with_suffix(".done")).exists():
        if not process.stdout.read(1):
            raise ChildProcessError(f"The second process ended with status {process.wait()}.")
    done: Done = pickle.loads(answer.read_bytes())
    return done


def _take(path: Path) -> Work | None:
    try:
        content = path.read_bytes()
        path.unlink()
    except FileNotFoundError:
        return None
    work: Work = pickle.loads(content)
    return work


def serve() -> None:
    """A byte on standard input announces a piece, and one on standard output an answer."""
    gc.set_threshold(50_000)
    for name in _SLOW_IMPORTS:
        importlib.import_module(name)
    reported = 0.0
    for number, _ in enumerate(iter(partial(sys.stdin.buffer.read, 1), b"")):
        if work := _take(path := Path(sys.argv[1], str(number))):
            result, spent = work(), time.process_time()
            draft = path.with_suffix(".draft")
            draft.write_bytes(pickle.dumps(Done(result, spent - reported)))
            draft.replace(path.with_suffix(".done"))
            print(end="+", flush=True)
            reported = spent
