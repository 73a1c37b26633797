"""Goes through every history in any number of files, folders and links, on all cores."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import NamedTuple, TypeVar

from drey.ai.parallel import batch_size, spread
from drey.audit.reading.links import table_link, without_login
from drey.audit.reading.sources import STDIN, is_inherited, read_source
from drey.audit.report import Fault, Unreadable
from drey.audit.verification import CheckedHistory, check_histories

R = TypeVar("R")


class Place(NamedTuple):
    """Where a history was found. `line` is where it begins, if it follows another."""

    source: str
    line: int | None = None

    def __str__(self) -> str:
        name = "standard input" if self.source == STDIN else self.source
        return name if self.line is None else f"{name}, from line {self.line}"


def each_history(
    work: Callable[[CheckedHistory], R],
    sources: Iterable[str],
    count: int,
    jobs: int,
    *,
    slow: bool,
) -> Iterator[tuple[Place, R | Fault]]:
    """What `work` makes of each history, or why a source was unreadable.

    `count` says about how many `sources` there are, and `slow` that bots are to think.
    """
    size = 1 if slow else batch_size(count, jobs)
    return spread(partial(_in_source, work), sources, min(jobs, count), size, is_inherited)


def _in_source(
    work: Callable[[CheckedHistory], R], source: str
) -> Iterator[tuple[Place, R | Fault]]:
    shown = without_login(source)
    try:
        content, link = read_source(source), table_link(source)
        for nth, checked in enumerate(check_histories(content)):
            place = Place(shown, checked.lines[0] if nth else None)
            yield place, work(checked.of_table(link.table) if link else checked)
    except Unreadable as error:
        yield Place(shown), error.fault
