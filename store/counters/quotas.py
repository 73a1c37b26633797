"""Limits on how many of something a player may have open, which hold for racing requests too.

A place is reserved before the command that needs it. Nothing gives it back: when no room is left,
each place's subject is asked whether it still counts.
"""

import asyncio
from collections.abc import Awaitable, Callable

from drey.domain.terms import Millis
from drey.store import clock
from drey.store.redis.link import Link, Script, pairs

IN_FLIGHT: Millis = 30_000
"""By then the command behind a reservation has been stored, or never will be."""

_TAKE = Script("take_from_quota")


class Quota:
    def __init__(
        self, link: Link, key: str, most: int, counts: Callable[[str], Awaitable[bool | None]]
    ) -> None:
        """`counts` says whether an id still takes its place, or None if it has not yet begun to."""
        self._link = link
        self._key = key
        self._most = most
        self._counts = counts

    async def take(self, id: str) -> bool:
        lapsed: list[bytes] = []
        while True:
            wanted = id, clock.now(), self._most
            flat = await self._link.run(_TAKE, [self._key], *wanted, *lapsed, durable=True)
            if flat is None:
                return True
            held = [*pairs(flat)]
            ends = await asyncio.gather(*(self._has_lapsed(*each) for each in held))
            lapsed = [part for each, end in zip(held, ends, strict=True) if end for part in each]
            if not lapsed:
                return False

    async def has_room(self) -> bool:
        return await self.take("")

    async def restore(self, id: str) -> None:
        """Counts what is open already, even past the limit."""
        await self._link.call("ZADD", self._key, "NX", 0, id, durable=True)

    async def ids(self) -> list[str]:
        """Some may have lapsed."""
        return [id.decode() for id in await self._link.call("ZRANGE", self._key, 0, -1)]

    async def _has_lapsed(self, id: bytes, reserved_at: bytes) -> bool:
        if (counts := await self._counts(id.decode())) is None:
            return clock.has_surely_passed(int(float(reserved_at)), IN_FLIGHT)
        return not counts
