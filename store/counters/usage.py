"""What each caller has stored, and had worked for it, in a day that begins with its first use.

A process adds up in memory and reports about once a second, so a move costs no further write.
"""

import asyncio
import math
import time
from collections import Counter, defaultdict
from collections.abc import AsyncIterator
from contextlib import suppress

import msgspec
from msgspec import Struct

from drey.domain.terms import Millis
from drey.store.bounded_cache import BoundedCache
from drey.store.redis import keys
from drey.store.redis.link import Link, Script, pairs
from drey.store.redis.meter import Meter

_ADD = Script("add_usage")
_DAY: Millis = 86_400_000
_FRESH_SECONDS = 1.0
_REMEMBERED_CALLERS = 10_000
_PLAYER = "player:"


class Limits(Struct, frozen=True):
    """0 is no limit. All but `memory` are for each caller."""

    running: int = 0
    """Tables at once."""
    stored: int = 0
    """Bytes a day."""
    worked: Millis = 0
    """Of the workers' CPU time, a day."""
    memory: int = 0
    """Bytes in one Redis."""


class Usage(Struct):
    stored: int = 0
    worked: Millis = 0
    ends: float = 0
    read_at: float = -math.inf
    """This and `ends` are by `time.monotonic`."""

    @property
    def seconds_left(self) -> int:
        return max(1, math.ceil(self.ends - time.monotonic()))


class DaysUsage(Struct, frozen=True):
    caller: str
    stored: int
    worked: Millis
    players: list[str]
    """Those who stored something from this address, the one who stored most first."""


class UsageCounters:
    def __init__(self, link: Link) -> None:
        self._link = link
        self._known: BoundedCache[str, Usage] = BoundedCache(_REMEMBERED_CALLERS)
        self._unreported: defaultdict[str, Counter[str]] = defaultdict(Counter)

    def add(self, meter: Meter, worked: Millis = 0) -> None:
        if not meter.caller or not (meter.stored or worked):
            return
        counts, usage = self._unreported[meter.caller], self._usage(meter.caller)
        counts["stored"] += meter.stored
        counts["worked"] += worked
        if meter.player:
            counts[_PLAYER + meter.player] += meter.stored
        usage.stored += meter.stored
        usage.worked += worked

    async def of(self, caller: str) -> Usage:
        """Other processes' part in it may be two seconds old."""
        usage = self._usage(caller)
        if time.monotonic() >= usage.read_at + _FRESH_SECONDS:
            await self._report(caller, Counter())
        return usage

    async def flush(self) -> None:
        unreported, self._unreported = self._unreported, defaultdict(Counter)
        seen = [
            self._link.call("SET", keys.caller_of(name.removeprefix(_PLAYER)), caller, "PX", _DAY)
            for caller, counts in unreported.items()
            for name in counts
            if name.startswith(_PLAYER)
        ]
        await asyncio.gather(*seen, *map(self._report, unreported, unreported.values()))

    async def caller_of(self, handle: str) -> str | None:
        """Where a player last stored something from, within a day."""
        caller = await self._link.call("GET", keys.caller_of(handle))
        return caller.decode() if caller else None

    async def everyones(self) -> AsyncIterator[DaysUsage]:
        """It scans, so it is no use to a request."""
        for key in {key async for key in self._link.scan(keys.usage("*"))}:
            found = pairs(await self._link.call("HGETALL", key))
            counts = Counter({name.decode(): int(count) for name, count in found})
            names = (name for name, _ in counts.most_common() if name.startswith(_PLAYER))
            players = [name.removeprefix(_PLAYER) for name in names]
            yield DaysUsage(keys.id_in(key), counts["stored"], counts["worked"], players)

    async def write_limits(self, limits: Limits) -> None:
        await self._link.call("SET", keys.LIMITS, msgspec.json.encode(limits), durable=True)

    async def read_limits(self) -> Limits:
        """No limits, until an API process has written them."""
        with suppress(msgspec.DecodeError):
            text = await self._link.call("GET", keys.LIMITS)
            return msgspec.json.decode(text or b"", type=Limits)
        return Limits()

    async def _report(self, caller: str, counts: Counter[str]) -> None:
        usage = self._usage(caller)
        added = [str(part) for count in counts.items() for part in count]
        stored, worked, left = await self._link.run(_ADD, [keys.usage(caller)], _DAY, *added)
        since = self._unreported.get(caller, Counter())
        usage.stored, usage.worked = stored + since["stored"], worked + since["worked"]
        usage.read_at = time.monotonic()
        usage.ends = usage.read_at + (left if left > 0 else _DAY) / 1000

    def _usage(self, caller: str) -> Usage:
        if (usage := self._known.get(caller)) is None:
            self._known.put(caller, usage := Usage())
        return usage
