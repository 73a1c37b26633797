"""Audits any number of histories on all cores, in order, holding only a few at a time."""

import itertools
import multiprocessing
import os
import signal
import threading
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import Future, ProcessPoolExecutor

from drey.audit.reading.sources import is_inherited, read_source
from drey.audit.report import OnBotMove, Report, Unreadable
from drey.audit.verification import Checks, audit

Audited = tuple[str, Report]

_MOST_IN_A_SHARE = 16
_SHARES_AHEAD = 4


def audit_all(
    sources: Iterable[str], count: int, checks: Checks, jobs: int, on_bot_move: OnBotMove = None
) -> Iterator[Audited]:
    """`count` says about how many `sources` there are. Only a lone process calls `on_bot_move`."""
    jobs = min(jobs, count)
    if jobs <= 1:
        yield from ((source, _audit(source, checks, on_bot_move)) for source in sources)
        return
    # Handing over a file costs about as much as checking a short one, unless bots are to think.
    size = 1 if checks.bots else max(1, min(_MOST_IN_A_SHARE, count // (jobs * _SHARES_AHEAD)))
    pool = ProcessPoolExecutor(jobs, multiprocessing.get_context("spawn"), _follow_parent)
    pending: deque[Future[list[Audited]]] = deque()
    remaining = iter(sources)
    try:
        while share := list(itertools.islice(remaining, size)):
            is_ours = any(map(is_inherited, share))
            pending.append(_here(share, checks) if is_ours else pool.submit(_share, share, checks))
            if len(pending) > jobs * _SHARES_AHEAD:
                yield from pending.popleft().result()
        while pending:
            yield from pending.popleft().result()
    finally:
        pool.shutdown(cancel_futures=True)


def _here(sources: Sequence[str], checks: Checks) -> Future[list[Audited]]:
    done: Future[list[Audited]] = Future()
    done.set_result(_share(sources, checks))
    return done


def _share(sources: Sequence[str], checks: Checks) -> list[Audited]:
    return [(source, _audit(source, checks)) for source in sources]


def _audit(source: str, checks: Checks, on_bot_move: OnBotMove = None) -> Report:
    try:
        return audit(read_source(source), checks, on_bot_move)
    except Unreadable as error:
        return Report.of(error.fault)


def _follow_parent() -> None:
    """Ends a worker quietly on Ctrl-C, and when the command is killed."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)

    def end_with_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    threading.Thread(target=end_with_parent, daemon=True).start()
