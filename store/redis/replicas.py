"""How many replicas must confirm a write: as many as the operator says, or all that a master has.

A replica that is being promoted looks, from its old master, like one that has died. So writes go
on without it only after a while, and only if the sentinels or the cluster still name that master.
"""

import logging
import re
import time
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from math import inf

from redis.exceptions import ResponseError

from drey.store.errors import Unavailable
from drey.store.redis.location import Node
from drey.store.redis.topology import Topology

log = logging.getLogger("drey.redis")

RECOUNT_SECONDS = 1.0
PROMOTION_SECONDS = 5.0
"""The time in which every sentinel, or node of a cluster, has heard of a promotion."""

MOST_LAG_SECONDS = 3
"""A replica reports each second. Redis itself gives up on a silent one only after a minute."""
_ONLINE_LAG = re.compile(rb"^slave\d+:.*\bstate=online\b.*\blag=(\d+)", re.MULTILINE)


@dataclass
class _Count:
    needed: int = 0
    counted_at: float = -inf
    short_since: float = inf


class Replicas:
    """A master's are counted when they are asked for, and the last count is old."""

    def __init__(
        self, fixed: int | None, topology: Topology, info: Callable[[Node], Awaitable[bytes]]
    ) -> None:
        self._fixed = fixed
        self._topology = topology
        self._info = info
        self._counts: dict[Node, _Count] = {}

    @property
    def most(self) -> int:
        """That any master's writes wait for, as last counted."""
        return self._fixed or max((count.needed for count in self._counts.values()), default=0)

    async def needed_at(self, master: Node) -> int:
        if self._fixed is not None:
            return self._fixed
        count = self._counts.get(master)
        if count is None:
            online = await self._online(master)
            count = self._counts.setdefault(master, _Count(online, time.monotonic()))
        elif time.monotonic() - count.counted_at >= RECOUNT_SECONDS:
            await self._recount(master, count)
        return count.needed

    async def _recount(self, master: Node, count: _Count) -> None:
        count.counted_at = now = time.monotonic()
        online = await self._online(master)
        if online < count.needed:
            count.short_since = min(count.short_since, now)
            if now - count.short_since < PROMOTION_SECONDS:
                return
            await self._topology.refresh()
            if master not in self._topology.masters:
                raise Unavailable("Redis has a new master")
            log.warning("Redis has lost a replica, and commands now wait for %d", online)
        count.needed, count.short_since = online, inf

    async def _online(self, master: Node) -> int:
        try:
            info = await self._info(master)
        except ResponseError:
            return 0  # Hosted servers may withhold it, which `health.warnings` reports.
        return sum(int(lag) <= MOST_LAG_SECONDS for lag in _ONLINE_LAG.findall(info))
