"""Which caller each table belongs to, and each owner's running tables. Both are known by digest."""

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
_ASSIGN = Script("assign_caller")
_COUNT_KEPT_SECONDS = 86400
_ORGANISER_KEPT_SECONDS = 30 * 86400
# No table's id starts so.
_PLACEHOLDER = "?"
_PLACEHOLDER_KEPT: Millis = 30_000


class TableCallers:
    def __init__(self, link: Link) -> None:
        self._link = link

    async def assign(self, table_id: str, caller: str) -> None:
        """The first caller to be assigned a table keeps it."""
        shard = keys.shard_of(table_id)
        touched = [keys.agenda("idle", shard), keys.callers("idle", shard)]
        await self._link.run(_ASSIGN, touched, table_id, caller)

    async def note_organiser(self, handle: str, caller: str) -> None:
        key = keys.tournaments_of("caller", handle)
        await self._link.call("SET", key, caller, "EX", _ORGANISER_KEPT_SECONDS)

    async def of_organiser(self, handle: str) -> str | None:
        key = keys.tournaments_of("caller", handle)
        caller = await self._link.call("GETEX", key, "EX", _ORGANISER_KEPT_SECONDS)
        return caller.decode() if caller else None


def placeholder() -> str:
    """Counts as a running table while the real one is being made."""
    return _PLACEHOLDER + os.urandom(8).hex()


class RunningTables:
    def __init__(self, link: Link) -> None:
        self._link = link

    async def admit(self, owner: str, limit: int, table_id: str) -> bool:
        """Counts a table as running. False if it was not counted before, and there is no room."""
        running = keys.running(owner)
        arguments = table_id, clock.now(), limit, _COUNT_KEPT_SECONDS
        if await self._link.run(_ADMIT, [running], *arguments):
            return True
        await self._forget_stopped(running)
        return bool(await self._link.run(_ADMIT, [running], *arguments))

    async def add(self, owner: str, table_id: str) -> None:
        await self._link.call("ZADD", keys.running(owner), clock.now(), table_id)

    async def remove(self, owner: str, table_id: str) -> None:
        await self._link.call("ZREM", keys.running(owner), table_id)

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
