"""When the server took requests. Clocks run only then, since nobody could move at other times."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from itertools import pairwise

from drey.domain.table.state import Table
from drey.domain.terms import Millis
from drey.store import clock
from drey.store.errors import REDIS_FAILURES, Full
from drey.store.redis import keys
from drey.store.redis.link import Link, Script, pairs

BEAT: Millis = 500
OUTAGE: Millis = 1_500
"""A longer silence of all API processes is an outage."""
GRACE: Millis = 600_000
"""What is left at least, or else the whole turn, of a clock that began before the record did."""

_BEAT = Script("extend_uptime")
_SPANS_KEPT = 100
_STEP_BACK: Millis = 60_000


class Uptime:
    """Answers from the spans of service as this process last read them."""

    def __init__(self, link: Link) -> None:
        self._link = link
        self._spans: list[tuple[Millis, Millis]] = []
        self._rated_clocks_since = clock.now()

    async def start(self) -> None:
        """Learns since when every rated table has had a clock, whatever its terms say."""
        with suppress(Full):
            await self._link.call("SET", keys.RATED_CLOCKS_SINCE, self._rated_clocks_since, "NX")
        if since := await self._link.call("GET", keys.RATED_CLOCKS_SINCE):
            self._rated_clocks_since = int(since)

    @asynccontextmanager
    async def serving(self) -> AsyncIterator[None]:
        """Vouches for the server for as long as it is entered."""
        await self.beat()
        beating = asyncio.create_task(self._beat_for_ever())
        try:
            yield
        finally:
            beating.cancel()
            await asyncio.wait([beating])

    async def beat(self) -> None:
        with suppress(*REDIS_FAILURES):
            # The record lies on one master of a cluster, and speaks for the tables on all.
            if len(self._link.topology.masters) > 1:
                await self._link.ping()
            arguments = clock.now(), OUTAGE, _STEP_BACK, _SPANS_KEPT
            self._learn(await self._link.run(_BEAT, [keys.UPTIME], *arguments))

    def deadline(self, table: Table, at: Millis) -> Millis | None:
        """The table's own, with the time given back that the server was away until `at`."""
        deadline = table.deadline
        if deadline is None:
            return None
        since, first = table.clock_began_at, self._known_from
        if table.open_cut:
            return self._cut_deadline(since, deadline, at)
        if table.turn_seconds != table.terms.turn_seconds and not table.terms.bot_version:
            # Its players sat down with no such clock, so the first runs from the upgrade.
            since = max(since, min(self._rated_clocks_since, at))
            deadline += since - table.clock_began_at
        if since < first <= at:
            # A backup cannot say how long the table was out of reach.
            turn = (table.turn_seconds or 0) * 1000 or deadline - since
            deadline = max(deadline, first + min(turn, GRACE))
        return deadline + self._away(since, at)

    async def time_left(self, table: Table) -> Millis:
        """On its clock, at the last moment at which the server is known to have been there."""
        await self._read()
        seen = self._spans[-1][1] if self._spans else clock.now()
        deadline = self.deadline(table, seen)
        if deadline is None:
            return 0
        left = deadline - max(seen, table.asked_at, table.clock_began_at)
        return max(left, 1) if clock.is_in_doubt() else left

    async def has_served(self, since: Millis, span: Millis) -> bool:
        """Whether the server has surely taken requests for so long since then."""
        if clock.now() < since + span or clock.is_in_doubt():
            return False
        await self._read()
        return self.served_since(since) >= span

    async def _read(self) -> None:
        self._learn(await self._link.call("ZRANGE", keys.UPTIME, 0, -1, "WITHSCORES"))

    def _cut_deadline(self, since: Millis, deadline: Millis, at: Millis) -> Millis:
        """After an outage the step begins again, twice as long, since clients must reconnect."""
        back_at = max((start for start, _ in self._spans if start <= at), default=since)
        if self._spans and at - self._spans[-1][1] > OUTAGE:
            back_at = at
        return deadline if back_at <= since else back_at + 2 * (deadline - since)

    def served_since(self, since: Millis) -> Millis:
        since, now = max(since, self._known_from), clock.now()
        return now - since - self._away(since, now)

    @property
    def _known_from(self) -> Millis:
        return self._spans[0][0] if self._spans else clock.steady_since()

    def _away(self, since: Millis, until: Millis) -> Millis:
        if not self._spans or (since >= self._spans[-1][0] and until <= self._spans[-1][1]):
            return 0
        gaps = ((end, start) for (_, end), (start, _) in pairwise([*self._spans, (until, until)]))
        outages = ((start, end) for start, end in gaps if end - start > OUTAGE)
        return sum(max(0, min(end, until) - max(start, since)) for start, end in outages)

    def _learn(self, flat: list[bytes]) -> None:
        self._spans = [(int(start), int(float(end))) for start, end in pairs(flat)]

    async def _beat_for_ever(self) -> None:
        while True:
            await asyncio.sleep(BEAT / 1000)
            await self.beat()
