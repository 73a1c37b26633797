"""When each player who has a seek was last heard from.

A process notes its callers in memory and reports them once a second, so a call costs no round
trip. Redis keeps only the reports about seekers.
"""

import asyncio
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from drey.domain.terms import Millis
from drey.store import clock
from drey.store.players.lists import Lists
from drey.store.redis import keys
from drey.store.redis.link import Link
from drey.store.uptime import Uptime

GONE_AFTER: Millis = 125_000
"""A little more than a seek's turn clock: a program that calls less often could not play."""
GONE_AFTER_HANGING_UP: Millis = 10_000

_REPORT_CONNECTIONS_SECONDS = 3.0
_FORGOTTEN_AFTER: Millis = 86_400_000


class Presence:
    def __init__(self, link: Link, uptime: Uptime, lists: Lists) -> None:
        self._lists = lists
        self._link = link
        self._uptime = uptime
        self._connections: Counter[str] = Counter()
        self._report_connections_at = 0.0
        self._silences: dict[str, Millis] = {}
        """For the next report: how much of `GONE_AFTER` each player counts as having used."""

    def seen(self, handle: str) -> None:
        self._silences[handle] = 0

    def hung_up(self, handle: str) -> None:
        """The player dropped a stream or a long poll, as closing a browser's tab does."""
        self._silences[handle] = GONE_AFTER - GONE_AFTER_HANGING_UP

    @contextmanager
    def connected(self, handle: str) -> Iterator[None]:
        self._connections[handle] += 1
        try:
            yield
        finally:
            self._connections[handle] -= 1
            if not self._connections[handle]:
                del self._connections[handle]

    async def flush(self) -> None:
        if time.monotonic() >= self._report_connections_at:
            self._report_connections_at = time.monotonic() + _REPORT_CONNECTIONS_SECONDS
            for handle in await self._connected_and_waiting():
                self._silences.setdefault(handle, 0)
        silences, self._silences = self._silences, {}
        now = clock.now()
        reports: list[Millis | str] = []
        for handle, silence in silences.items():
            reports += now if handle in self._connections else now - silence, handle
        if reports:
            await self._link.call("ZADD", keys.SEEKERS, "XX", *reports)

    async def begin_seeking(self, handle: str) -> None:
        now = clock.now()
        self._silences.pop(handle, None)
        await self._link.call("ZREMRANGEBYSCORE", keys.SEEKERS, "-inf", now - _FORGOTTEN_AFTER)
        await self._link.call("ZADD", keys.SEEKERS, now, handle)

    async def gone(self, seekers: Sequence[str]) -> list[str]:
        """Time in which the server was away does not count against them."""
        scores = await self._link.call("ZMSCORE", keys.SEEKERS, *seekers) if seekers else []
        gone = []
        for handle, last_seen in zip(seekers, scores, strict=True):
            if last_seen is None:  # A backup does not say who was there.
                await self.begin_seeking(handle)
            elif await self._uptime.has_served(int(float(last_seen)), GONE_AFTER):
                gone.append(handle)
        return gone

    async def _connected_and_waiting(self) -> list[str]:
        """One who sought hours ago and has left a page open must not keep the disk awake."""
        if not (connected := list(self._connections)):
            return []
        scores = await self._link.call("ZMSCORE", keys.SEEKERS, *connected)
        seekers = [handle for handle, score in zip(connected, scores, strict=True) if score]
        waits = await asyncio.gather(*(self._lists.length(each, "waiting") for each in seekers))
        return [handle for handle, tables in zip(seekers, waits, strict=True) if tables]
