"""When the server took requests. Clocks run only then, since nobody could move at other times.

A process makes sure twice a second that it is serving, and writes that down the more often the
nearer a deadline is. What it has not written when it dies counts as an outage, in players' favour.

It writes every time within 100 seconds of a deadline, and every 10 minutes if there is none. So a
death adds at most 0.5% to the time that was left, and the disk of a server with no game or seek
rests.
"""

import asyncio
import math
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from itertools import pairwise

from drey.domain.table.state import Table
from drey.domain.terms import Millis
from drey.store import clock
from drey.store.cancelling import stop
from drey.store.errors import REDIS_FAILURES, Full
from drey.store.redis import keys
from drey.store.redis.link import Link, Script, pairs
from drey.store.redis.listener import Listener

BEAT: Millis = 500
OUTAGE: Millis = 1_500
"""A longer silence of all API processes is an outage."""
GRACE: Millis = 600_000
"""What is left at least, or else the whole turn, of a clock that began before the record did."""

_BEAT = Script("extend_uptime")
_RECORD = keys.UPTIME, keys.LAST_RETURN
_SPANS_KEPT = 100
_STEP_BACK: Millis = 60_000
_WRITES_BEFORE_A_DEADLINE = 200
"""So a crash adds at most this fraction to what was left on a clock."""
_IDLE_WRITE: Millis = 600_000
_READ_DUE_AGAIN: Millis = 2_000


class Uptime:
    """Answers from the spans of service as this process last read them."""

    def __init__(self, link: Link, listener: Listener) -> None:
        self._link = link
        self._listener = listener
        self._spans: list[tuple[Millis, Millis]] = []
        self._last_return: Millis = 0
        """When any process last began to serve, or came back from an outage of its own."""
        self._rated_clocks_since = clock.now()
        self._unwritten = 0, 0
        """From when until when this process has served, beyond what it has written."""
        self._next_due: float = math.inf
        self._due_read_at: Millis | None = None

    async def start(self) -> None:
        """Learns since when every rated table has had a clock, whatever its terms say."""
        with suppress(Full):
            await self._link.call("SET", keys.RATED_CLOCKS_SINCE, self._rated_clocks_since, "NX")
        if (since := await self._link.call("GET", keys.RATED_CLOCKS_SINCE)) and since.isdigit():
            self._rated_clocks_since = int(since)

    @asynccontextmanager
    async def serving(self) -> AsyncIterator[None]:
        """Vouches for the server for as long as it is entered."""
        await self.beat()
        beating = asyncio.create_task(self._beat_for_ever())
        try:
            with self._listener.hearing(keys.DUE_CHANNEL, self._hear):
                yield
        finally:
            await stop(beating)
            with suppress(TimeoutError):
                await asyncio.wait_for(self.beat(), BEAT / 1000)

    async def beat(self, *, must_write: bool = True) -> None:
        with suppress(*REDIS_FAILURES):
            # The record lies on one master, and speaks for moves on all, which wait for replicas.
            if len(self._link.topology.masters) > 1 or self._link.replicas:
                await self._link.ping(durable=True)
            now, (since, until) = clock.now(), self._unwritten
            if was_away := not 0 <= now - until <= OUTAGE:
                since = now
            arguments = since, now, OUTAGE, _STEP_BACK, _SPANS_KEPT, int(must_write), int(was_away)
            has_written, *record = await self._link.run(_BEAT, _RECORD, *arguments)
            self._unwritten = now if has_written else since, now
            self._learn(*record)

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
        spans = self._link.call("ZRANGE", keys.UPTIME, 0, -1, "WITHSCORES")
        self._learn(*await asyncio.gather(spans, self._link.call("GET", keys.LAST_RETURN)))

    def _cut_deadline(self, since: Millis, deadline: Millis, at: Millis) -> Millis:
        """It begins again, twice as long, if even one process was away: its clients reconnect."""
        back_at = self._last_return if self._last_return <= at else since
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

    def _learn(self, flat: list[bytes], last_return: bytes | None) -> None:
        self._last_return = int(last_return) if last_return and last_return.isdigit() else 0
        spans = [(int(start), int(float(end))) for start, end in pairs(flat) if start.isdigit()]
        since, until = self._unwritten
        if spans and since - OUTAGE <= spans[-1][1] < until:
            spans[-1] = spans[-1][0], until
        self._spans = spans

    def _hear(self, news: bytes | None) -> None:
        if news is None:
            self._due_read_at = None
        elif news.startswith(b"people "):
            self._next_due = min(self._next_due, int(news.rpartition(b" ")[2]))

    async def _beat_for_ever(self) -> None:
        while True:
            await asyncio.sleep(BEAT / 1000)
            await self._beat_as_needed()

    async def _beat_as_needed(self) -> None:
        left = self._next_due - clock.now()
        pause = int(min(left / _WRITES_BEFORE_A_DEADLINE, _IDLE_WRITE))
        must_write = pause <= BEAT or clock.is_due(self._unwritten[0], pause)
        await self.beat(must_write=must_write)
        read_at = self._due_read_at
        if read_at is None or (must_write and clock.is_due(read_at, _READ_DUE_AGAIN)):
            await self._read_next_due()

    async def _read_next_due(self) -> None:
        # Forgotten first, so that news which comes meanwhile is kept.
        self._next_due, self._due_read_at = math.inf, clock.now()
        agendas = (keys.agenda("people", shard) for shard in range(keys.SHARDS))
        reads = (self._link.call("ZRANGE", key, 0, 0, "WITHSCORES") for key in agendas)
        for first in await asyncio.gather(*reads, return_exceptions=True):
            if first:  # A shard that cannot be read may have a clock that is about to run out.
                due = 0 if isinstance(first, BaseException) else max(0, float(first[1]))
                self._next_due = min(self._next_due, due)
