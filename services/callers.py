"""Whose tables are whose, so that workers can share their time, and how many each may run.

A caller is any text that stands for one party, such as an address, `player:ann` or `tournament:ID`.
"""

import asyncio
import os
from collections import defaultdict
from collections.abc import Awaitable, Callable

from drey.domain.record.signing import ServerKey
from drey.domain.terms import Millis
from drey.services.referee import Outcome
from drey.store import clock
from drey.store.errors import TooManyTables
from drey.store.projections.agendas import Page
from drey.store.redis import keys
from drey.store.redis.link import Link, Script, pairs

RUNNING: Millis = 600_000
"""A table runs until it is over, or has had no event for this long."""

_ADMIT = Script("admit")
_ASSIGN = Script("assign")
_DIGEST_BYTES = 9
_COUNT_KEPT_SECONDS = 86400
# No table's id starts so.
_PLACEHOLDER = "?"
_PLACE_HELD: Millis = 30_000


class Callers:
    def __init__(self, link: Link, key: ServerKey) -> None:
        self._link = link
        self._key = key

    def digest(self, caller: str) -> str:
        """Keyed, since there are few enough addresses to try them all against a plain hash."""
        return self._key.derive("drey/caller", caller)[:_DIGEST_BYTES].hex()

    async def assign(self, table_id: str, caller: str) -> None:
        """Has a table's bots work in this caller's time. The first to be assigned it keeps it."""
        page: Page = "idle", keys.shard_of(table_id)
        touched = [keys.agenda(*page), keys.callers(*page)]
        await self._link.run(_ASSIGN, touched, table_id, self.digest(caller))

    async def open(
        self, caller: str, limit: int | None, opening: Callable[[], Awaitable[Outcome]]
    ) -> Outcome:
        """Makes a table for a caller. Raises `TooManyTables`, before anything is made."""
        if limit is None:
            outcome = await opening()
        else:
            # The place is taken first, or requests that come together would all find room.
            running, place = keys.running(self.digest(caller)), _PLACEHOLDER + os.urandom(8).hex()
            await self.admit(caller, limit, place)
            try:
                outcome = await opening()
                await self._link.call("ZADD", running, clock.now(), outcome.table.id)
            finally:
                await self._link.call("ZREM", running, place)
        await self.assign(outcome.table.id, caller)
        return outcome

    async def admit(self, caller: str, limit: int, table_id: str) -> None:
        """Counts a table as running, as one that has long waited must be again when it starts."""
        running = keys.running(self.digest(caller))
        arguments = table_id, clock.now(), limit, _COUNT_KEPT_SECONDS
        if not await self._link.run(_ADMIT, [running], *arguments):
            await self._forget_stopped(running)
            if not await self._link.run(_ADMIT, [running], *arguments):
                raise TooManyTables(limit)

    async def _forget_stopped(self, running: str) -> None:
        """Only at the limit, so that neither a move nor an ending has to keep the count."""
        counted = await self._link.call("ZRANGE", running, 0, -1, "WITHSCORES")
        stopped: list[str] = []
        by_shard: defaultdict[int, dict[str, float]] = defaultdict(dict)
        for member, since in ((member.decode(), since) for member, since in pairs(counted)):
            if not member.startswith(_PLACEHOLDER):
                by_shard[keys.shard_of(member)][member] = float(since)
            elif float(since) < clock.now() - _PLACE_HELD:
                stopped.append(member)
        for found in await asyncio.gather(*map(self._stopped, by_shard, by_shard.values())):
            stopped += found
        if stopped:
            await self._link.call("ZREM", running, *stopped)

    async def _stopped(self, shard: int, counted_since: dict[str, float]) -> list[str]:
        last_events = await self._link.call("ZMSCORE", keys.agenda("idle", shard), *counted_since)
        return [
            table_id
            for (table_id, since), last in zip(counted_since.items(), last_events, strict=True)
            if last is None or max(float(last), since) <= clock.now() - RUNNING
        ]
