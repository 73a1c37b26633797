"""How full Redis's memory is."""

import asyncio
import time
from contextlib import suppress
from typing import NamedTuple

from drey.store.errors import REDIS_FAILURES
from drey.store.redis.link import Link
from drey.store.redis.location import Node

_FRESH_SECONDS = 1.0
_PATIENCE_SECONDS = 0.5


class MemoryUse(NamedTuple):
    """In bytes. `room` is 0 if Redis does not say."""

    used: int = 0
    room: int = 0

    @property
    def share(self) -> float:
        return self.used / self.room if self.room else 0


class Memory:
    def __init__(self, link: Link) -> None:
        self._link = link
        self._readings: dict[Node, MemoryUse] = {}
        self._read_at = -_FRESH_SECONDS

    async def fullest(self, limit: int, *, afresh: bool = False) -> MemoryUse:
        """Of the masters, as each last answered. `limit` is the operator's, or 0."""
        masters = self._link.topology.masters
        if afresh or time.monotonic() >= self._read_at + _FRESH_SECONDS:
            self._read_at = time.monotonic()
            await asyncio.gather(*(self._read(node, limit) for node in masters))
        known = (self._readings.get(node, MemoryUse()) for node in masters)
        return max(known, key=lambda use: use.share, default=MemoryUse())

    async def _read(self, node: Node, limit: int) -> None:
        with suppress(TimeoutError, *REDIS_FAILURES):
            # One master of a cluster that is silent must not hold up the others' tables.
            async with asyncio.timeout(_PATIENCE_SECONDS):
                text = await self._link.ask(node, "INFO", "memory")
            lines = (line.partition(":") for line in text.decode().splitlines())
            info = {name: int(value) for name, _, value in lines if value.isdigit()}
            # Redis forks to rewrite its file, and can then need twice its size.
            of_machine = info.get("total_system_memory", 0) // 2
            room = min(filter(None, (limit, info.get("maxmemory"))), default=of_machine)
            used = info.get("used_memory", 0) - info.get("mem_not_counted_for_evict", 0)
            self._readings[node] = MemoryUse(used, room)
