"""Work spread over processes, in order, with only a little of it held at a time."""

import itertools
import multiprocessing
import os
import signal
import sys
import threading
from collections import deque
from collections.abc import Callable, Generator, Iterable, Sequence
from concurrent.futures import Future, ProcessPoolExecutor
from contextlib import redirect_stdout
from typing import TypeVar

from drey.domain.catalog import GAMES

T = TypeVar("T")
R = TypeVar("R")

_MOST_IN_A_BATCH = 16
_BATCHES_AHEAD = 4


def batch_size(count: int, jobs: int) -> int:
    """For quick work: handing over an item costs about as much as checking a short history."""
    return max(1, min(_MOST_IN_A_BATCH, count // (jobs * _BATCHES_AHEAD)))


def spread(
    work: Callable[[T], Iterable[R]],
    items: Iterable[T],
    jobs: int,
    size: int = 1,
    stays_here: Callable[[T], bool] = lambda item: False,
) -> Generator[R, None, None]:
    """All that `work` gives for each item. Other processes get `size` items at a time."""
    if jobs <= 1:
        yield from itertools.chain.from_iterable(map(work, items))
        return
    others = set(multiprocessing.active_children())
    # Spawned, since the caller may have threads.
    spawn = multiprocessing.get_context("spawn")
    pool = ProcessPoolExecutor(jobs, spawn, _follow_parent, (GAMES.given,))
    pending: deque[Future[list[R]]] = deque()
    remaining = iter(items)
    try:
        while batch := list(itertools.islice(remaining, size)):
            if any(map(stays_here, batch)):
                pending.append(Future())
                pending[-1].set_result(_done(work, batch))
            else:
                pending.append(pool.submit(_done, work, batch))
            if len(pending) > jobs * _BATCHES_AHEAD:
                yield from pending.popleft().result()
        while pending:
            yield from pending.popleft().result()
    except BaseException:
        # Leaving would otherwise wait for each batch that a process has begun, or been handed.
        for process in set(multiprocessing.active_children()) - others:
            process.kill()
        raise
    finally:
        pool.shutdown(cancel_futures=True)


def _done(work: Callable[[T], Iterable[R]], batch: Sequence[T]) -> list[R]:
    return [result for item in batch for result in work(item)]


def _follow_parent(games: list[str]) -> None:
    """A worker has its parent's games. It ends quietly on Ctrl-C, and with its parent."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    with redirect_stdout(sys.stderr):
        for game in games:
            GAMES.add(game)

    def end_with_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    threading.Thread(target=end_with_parent, daemon=True).start()
