"""Which caller each table belongs to, and each caller's running tables."""

import asyncio
import os
from collections import defaultdict

from drey.domain.terms import Millis
from drey.store import clock
from drey.store.redis import keys
from drey.store.redis.link import Link, Script, pairs

RUNNING: Millis = 600_000
"""A table runs until it is over, or has had no event for this long."""

_ADMIT = Script("admit_running_table")
_COUNT_KEPT_SECONDS = 86400
_ORGANISER_KEPT_SECONDS = 90 * 86400
# No table's id starts so.
_PLACEHOLDER = "?"
_PLACEHOLDER_KEPT: Millis = 30_000


class TableCallers:
    def __init__(self, link: Link) -> None:
        self._link = link

    async def by_caller(self) -> dict[str, list[str]]:
        """The ids of the tables that are not over. It reads them all, for an operator's command."""
        tables = defaultdict(list)
        for shard in range(keys.SHARDS):
            found = await self._link.call("HGETALL", keys.callers("idle", shard))
            for table_id, caller in pairs(found):
                tables[caller.decode()].append(table_id.decode())
        return dict(tables)

    async def note_organiser(self, handle: str, caller: str) -> None:
        key = keys.tournaments_of("caller", handle)
        await self._link.call("SET", key, caller, "EX", _ORGANISER_KEPT_SECONDS)

    async def of_organiser(self, handle: str) -> str | None:
        key = keys.tournaments_of("caller", handle)
        caller = await self._link.call("GET", key)
        return caller.decode() if caller else None


def placeholder(table_id: str = "") -> str:
    """Counts as a running table while the real one is being made."""
    return _PLACEHOLDER + (table_id or os.urandom(8).hex())


class RunningTables:
    def __init__(self, link: Link) -> None:
        self._link = link

    async def admit(self, caller: str, limit: int, table_id: str) -> bool:
        """Counts a table as running. False if it was not counted before, and there is no room."""
        running = keys.running(caller)
        arguments = table_id, clock.now(), limit, _COUNT_KEPT_SECONDS
        if await self._link.run(_ADMIT, [running], *arguments):
            return True
        await self._forget_stopped(running)
        return bool(await self._link.run(_ADMIT, [running], *arguments))

    async def replace(self, caller: str, place: str, table_id: str | None) -> None:
        running, call = keys.running(caller), self._link.call
        added = [] if table_id is None else [call("ZADD", running, clock.now(), table_id)]
        kept = call("EXPIRE", running, _COUNT_KEPT_SECONDS)
        await asyncio.gather(*added, call("ZREM", running, place), kept)

    async def _forget_stopped(self, running: str) -> None:
        """Only at the limit, so that neither a move nor an ending has to keep the count."""
        counted = await self._link.call("ZRANGE", running, 0, -1, "WITHSCORES")
        stopped: list[str] = []
        by_shard: defaultdict[int, dict[str, float]] = defaultdict(dict)
        for member, since in ((member.decode(), since) for member, since in pairs(counted)):
            if not member.startswith(_PLACEHOLDER):
                by_shard[keys.shard_of(member)][member] = float(since)
            elif float(since) < clock.now() - _PLACEHOLDER_KEPT:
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
