"""One budget a caller, for the bytes that it stores and the workers' time that it takes.

A caller is an address, known by a keyed digest. Whatever is written with `durable=True` while a
request or a job is `charging` counts against it, through whichever players or tournaments.
"""

import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import NamedTuple

from drey.domain.terms import Millis
from drey.store.counters.usage import Limits, UsageCounters
from drey.store.errors import REDIS_FAILURES, OverBudget, ShortOfMemory
from drey.store.redis import meter
from drey.store.redis.memory import Memory
from drey.store.redis.meter import Meter

MEGABYTE = 1_000_000
MINUTE: Millis = 60_000

_LIMITS_FRESH_SECONDS = 5.0


class Need(NamedTuple):
    """The share of each limit from which something is refused, or 0 if it never is.

    What is new stops first, so that room is left for the games in play.
    """

    stored: float = 0
    worked: float = 0
    memory: float = 0


NEW_GAME = Need(stored=0.75, worked=1, memory=0.8)
WORK = Need(stored=0.75, worked=1, memory=0.9)
"""A hint, a review, or a turn at a table of bots alone."""
WRITE = Need(stored=0.75, memory=0.9)
"""Any POST that names no other need."""
PLAY = Need(stored=0.95)
NOTHING = Need()
"""Ending something, of which there is only as much as was begun."""


class Budgets:
    def __init__(self, usage: UsageCounters, memory: Memory) -> None:
        self.usage = usage
        self._memory = memory
        self._limits = Limits()
        self._limits_until = 0.0

    async def declare(self, limits: Limits) -> None:
        """For an API process. Workers and the operator's commands go by the last to start."""
        self._limits, self._limits_until = limits, float("inf")
        with suppress(*REDIS_FAILURES):  # A full Redis can still be served from.
            await self.usage.write_limits(limits)

    async def limits(self) -> Limits:
        if time.monotonic() >= self._limits_until:
            self._limits = await self.usage.read_limits()
            self._limits_until = time.monotonic() + _LIMITS_FRESH_SECONDS
        return self._limits

    @contextmanager
    def charging(self, caller: str) -> Iterator[Meter]:
        """What is stored meanwhile is this caller's, and so is any table that is made."""
        token = meter.current.set(running := Meter(caller))
        try:
            yield running
        finally:
            meter.current.reset(token)
            self.usage.add(running)

    def charge_work(self, caller: str, worked: Millis) -> None:
        self.usage.add(Meter(caller), worked)

    async def require(self, caller: str, need: Need) -> None:
        """Raises `OverBudget` or `ShortOfMemory`."""
        limits = await self.limits()
        most_stored, most_worked = need.stored * limits.stored, need.worked * limits.worked
        if caller and (most_stored or most_worked):
            usage = await self.usage.of(caller)
            if 0 < most_stored <= usage.stored:
                spent = f"has stored {need.stored:.0%} of its {limits.stored / MEGABYTE:g} MB"
                raise OverBudget(spent, usage.seconds_left)
            if 0 < most_worked <= usage.worked:
                spent = f"has had its {limits.worked / MINUTE:g} minutes of the bots' time"
                raise OverBudget(spent, usage.seconds_left)
        if need.memory and await self._is_fuller_than(need.memory, limits.memory):
            raise ShortOfMemory

    async def allows(self, caller: str, need: Need) -> bool:
        try:
            await self.require(caller, need)
        except (OverBudget, ShortOfMemory):
            return False
        return True

    async def _is_fuller_than(self, share: float, limit: int) -> bool:
        # Nothing is refused on an old reading.
        if (await self._memory.fullest(limit)).share < share:
            return False
        return (await self._memory.fullest(limit, afresh=True)).share >= share
