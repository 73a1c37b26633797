"""Going through many streams, and counting what became of each."""

import asyncio
from collections import Counter
from collections.abc import Awaitable, Callable, Iterable
from itertools import islice
from typing import TypeVar

from drey.store.errors import Damaged, NoSuchStream, StoreError, TooNew

T = TypeVar("T")

_AT_ONCE = 32


class LeftAlone(StoreError):
    def __init__(self, id: str, why: str, kind: str = "table") -> None:
        super().__init__(f"{kind} {id} is left alone: {why}")


class Tally:
    def __init__(self, show: Callable[[int, int, str], None] = lambda *progress: None) -> None:
        self.counts: Counter[tuple[str, str]] = Counter()
        """By kind, and by what became of it."""
        self.faults: list[str] = []
        self.warnings: list[str] = []
        self.reopened = 0
        """Tables that were restored before their end."""
        self.show = show

    async def each(
        self,
        items: Iterable[T],
        total: int,
        step: Callable[[T], Awaitable[str]],
        kind: str = "table",
    ) -> None:
        """A few at once, so that they share round trips and syncs."""
        rest, done = iter(items), 0
        while some := list(islice(rest, _AT_ONCE)):
            ends = await asyncio.gather(*map(step, some), return_exceptions=True)
            for item, end in zip(some, ends, strict=True):
                if isinstance(end, str):
                    self.counts[kind, end] += 1
                elif isinstance(end, Damaged):
                    self.faults.append(f"{end}. `drey import` mends it from a backup")
                elif isinstance(end, LeftAlone):
                    self.faults.append(str(end))
                elif isinstance(end, TooNew):
                    self.faults.append(
                        str(LeftAlone(getattr(item, "id", str(item)), str(end), kind))
                    )
                elif not isinstance(end, NoSuchStream):  # It was deleted since the scan.
                    raise end
            done += len(some)
            self.show(done, total, f"{kind}s")
