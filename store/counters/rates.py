"""Rate limits that hold across processes.

A process reserves a busy caller's calls in blocks and spends them with no round trip. So a limit is
never exceeded, and what other processes hold unspent is at most a fiftieth of it each.
"""

import math
import time
from collections.abc import Callable

from msgspec import Struct

from drey.store.bounded_cache import BoundedCache
from drey.store.redis import keys
from drey.store.redis.link import Link, Script

_COUNT = Script("count_calls")
_BLOCKS_IN_A_LIMIT = 50
_REMEMBERED_CALLERS = 10_000


class Allowance(Struct, frozen=True):
    allowed: bool
    remaining: int
    reset_seconds: int


class _Window(Struct):
    ends: float
    counted: int = 0
    reserved: int = 0
    spent: int = 0
    awaits_block: bool = False


class Rates:
    def __init__(self, link: Link, digest: Callable[[str], str]) -> None:
        """`digest` is keyed, so that Redis's keys give no address away."""
        self._link = link
        self._digest = digest
        self._windows: BoundedCache[tuple[str, str], _Window] = BoundedCache(_REMEMBERED_CALLERS)

    async def take(self, name: str, caller: str, limit: int, seconds: int) -> Allowance:
        """Counts one call against the limit called `name`, of `limit` calls in `seconds`."""
        window = self._open_window(name, caller)
        if window is None or (not window.reserved and window.counted < limit):
            window = await self._reserve(name, caller, limit, seconds, window)
        allowed = window.reserved > 0
        window.reserved -= allowed
        window.spent += allowed
        remaining = max(0, limit - window.counted) + window.reserved
        return Allowance(allowed, remaining, max(1, math.ceil(window.ends - time.monotonic())))

    async def _reserve(
        self, name: str, caller: str, limit: int, seconds: int, known: _Window | None
    ) -> _Window:
        # Blocks grow with use. While one is on its way, other calls reserve only their own.
        block = 1
        if known is not None and not known.awaits_block:
            block = max(1, min(known.spent, limit // _BLOCKS_IN_A_LIMIT))
            known.awaits_block = block > 1
        key = keys.rate(name, self._digest(caller))
        try:
            counted, millis = await self._link.run(_COUNT, [key], block, seconds * 1000)
        finally:
            if known is not None and block > 1:
                known.awaits_block = False
        window = self._open_window(name, caller) or self._new_window(name, caller, millis)
        window.counted = max(window.counted, counted)
        window.reserved += max(0, min(block, limit - (counted - block)))
        return window

    def _open_window(self, name: str, caller: str) -> _Window | None:
        window = self._windows.get((name, caller))
        return window if window is not None and time.monotonic() < window.ends else None

    def _new_window(self, name: str, caller: str, millis: int) -> _Window:
        window = _Window(time.monotonic() + millis / 1000)
        self._windows.put((name, caller), window)
        return window
