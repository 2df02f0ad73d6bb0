"""Sharing the work on a large release with a second process."""

import importlib
import pickle
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from functools import partial
from typing import Any, Generic, NamedTuple, TypeVar

from releases.spool import Spool

#: Fewer conversations are dealt with sooner than a process starts.
LARGE = 1000
#: It imports these while the study is being read.
_SLOW_IMPORTS = ("releases.dataset.audit", "releases.dataset.paper", "matplotlib.figure")

_Result = TypeVar("_Result")


class Done(NamedTuple, Generic[_Result]):
    result: _Result
    #: Of the second process.
    cpu_seconds: float = 0


#: Takes a piece of work, and gives a function that waits for it, or does it if nobody has begun.
Share = Callable[[Callable[[], Any]], Callable[[], Done[Any]]]


def alone(work: Callable[[], _Result]) -> Callable[[], Done[_Result]]:
    """The `Share` with nobody."""
    return lambda: Done(work())


@contextmanager
def sharing(spool: Spool, conversations: int) -> Iterator[Share]:
    """The work must pickle, and need no database. It may read the spool's shelf."""
    if conversations < LARGE:
        yield alone
        return
    process = subprocess.Popen(
        [sys.executable, "-P", "-c", f"from {__name__} import serve; serve()"],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        pass_fds=[spool.shelf.descriptor],
        process_group=0,  # Ctrl-C reaches its parent alone, which ends it.
    )
    in_turn = ThreadPoolExecutor(1)

    def share(work: Callable[[], _Result]) -> Callable[[], Done[_Result]]:
        future = in_turn.submit(partial(_ask, process, work))
        return lambda: Done(work()) if future.cancel() else future.result()

    try:
        yield share
    finally:
        process.kill()
        in_turn.shutdown(cancel_futures=True)
        with suppress(BrokenPipeError):
            process.communicate()


def _ask(process: "subprocess.Popen[bytes]", work: Callable[[], _Result]) -> Done[_Result]:
    assert process.stdin
    assert process.stdout
    try:
        pickle.dump(work, process.stdin)
        process.stdin.flush()
        done: Done[_Result] = pickle.load(process.stdout)
    except (BrokenPipeError, EOFError, pickle.UnpicklingError):
        status = process.wait()
        raise ChildProcessError(f"The second process ended with status {status}.") from None
    return done


def serve() -> None:
    for name in _SLOW_IMPORTS:
        importlib.import_module(name)
    reported = 0.0
    with suppress(EOFError, BrokenPipeError):  # Its parent has gone.
        while True:
            result, spent = pickle.load(sys.stdin.buffer)(), time.process_time()
            pickle.dump(Done(result, spent - reported), sys.stdout.buffer)
            sys.stdout.flush()
            reported = spent
