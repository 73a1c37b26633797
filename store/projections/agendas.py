"""What is due, and leases on it. Only the write that settles a mark removes it."""

import asyncio
from collections.abc import Iterable
from typing import Literal, cast

from msgspec import Struct

from drey.domain.terms import Millis
from drey.store import clock
from drey.store.redis import keys
from drey.store.redis.link import Link, Script

Page = tuple[keys.Agenda, int]
"""One shard's part of an agenda."""

PAGES_BY_SLOT: list[list[Page]] = [
    [(name, shard) for name in keys.TABLE_AGENDAS] for shard in range(keys.SHARDS)
]
PAGES_BY_SLOT.append([(name, 0) for name in keys.ADVICE_AGENDAS])
PAGES = [page for pages in PAGES_BY_SLOT for page in pages]
_FIRSTS = Script("firsts")
_LEASE = Script("lease")
_MOVE = Script("move")
_LONGEST_DOUBT: Millis = 600_000

Renewal = Literal["moved", "lost", "settled"]


class Mark(Struct):
    """A table's turn, or a request for advice, as a worker has leased it."""

    page: Page
    subject: str
    caller: str
    due: Millis
    lease_end: Millis


class Agendas:
    def __init__(self, link: Link, idle_days: float) -> None:
        self._link = link
        self.idle_seconds = max(1, round(idle_days * 86400))

    async def next_due(self, *pages: Page) -> dict[Page, Millis]:
        """For those of one slot's pages that are not empty."""
        scores = await self._link.run(_FIRSTS, [keys.agenda(*page) for page in pages])
        times = zip(pages, map(self._due_time, pages, scores), strict=True)
        return {page: time for page, time in times if time is not None}

    async def lease(
        self,
        page: Page,
        millis: Millis,
        most: int,
        passed: Iterable[tuple[str, Millis]],
        overdue: Millis,
    ) -> tuple[list[Mark], Millis | None]:
        """The oldest marks that are so long `overdue`, and when the page is next due.

        Those that are `passed`, each by its subject and due time, count for neither.
        """
        lag, now = self._lag(page), clock.now()
        touched = [keys.agenda(*page), keys.callers(*page)]
        known = (f"{subject} {due - lag}" for subject, due in passed)
        score, *taken = await self._link.run(
            _LEASE, touched, now - lag - overdue, now - lag + millis, most, *known
        )
        marks = [
            Mark(page, subject.decode(), caller.decode(), due + lag, now + millis)
            for subject, due, caller in taken
        ]
        return marks, self._due_time(page, score)

    async def renew(self, mark: Mark, millis: Millis) -> Renewal:
        """It is `lost` to another worker or a later turn, or `settled` if nothing is due now."""
        return await self._move(mark, clock.now() + millis)

    async def give_back(self, mark: Mark) -> None:
        """Ends a lease. The mark keeps its place in line, and other workers hear of it."""
        await self._move(mark, mark.due, "{} {} {}".format(*mark.page, mark.due))

    async def end_lease(self, name: keys.Agenda, subject: str) -> None:
        """Whoever holds it. The mark is due now, and the workers hear of it."""
        page = name, 0 if name in keys.ADVICE_AGENDAS else keys.shard_of(subject)
        score = await self._link.call("ZSCORE", keys.agenda(*page), subject)
        if score is not None:
            lease_end = int(float(score)) + self._lag(page)
            await self.give_back(Mark(page, subject, "", clock.now(), lease_end))

    async def depths(self) -> dict[keys.Agenda, int]:
        """How much is due and not leased."""
        now = clock.now()
        counts = await asyncio.gather(
            *(
                self._link.call("ZCOUNT", keys.agenda(*page), "-inf", now - self._lag(page))
                for page in PAGES
            )
        )
        depths: dict[keys.Agenda, int] = {}
        for (name, _), count in zip(PAGES, counts, strict=True):
            depths[name] = depths.get(name, 0) + count
        return depths

    async def report_alive(self, worker: str, millis: Millis) -> list[str]:
        """The names of all that are alive, in order."""
        now = clock.now()
        *_, alive = await asyncio.gather(
            self._link.call("ZREMRANGEBYSCORE", keys.WORKERS, "-inf", now),
            self._link.call("ZADD", keys.WORKERS, now + millis, worker),
            self._link.call("ZRANGE", keys.WORKERS, 0, -1),
        )
        return sorted(name.decode() for name in alive)

    async def report_gone(self, worker: str) -> None:
        await self._link.call("ZREM", keys.WORKERS, worker)

    async def workers(self) -> int:
        return int(await self._link.call("ZCOUNT", keys.WORKERS, clock.now(), "+inf"))

    async def _move(self, mark: Mark, time: Millis, *news: str) -> Renewal:
        lag = self._lag(mark.page)
        scores = mark.lease_end - lag, time - lag
        reply = await self._link.run(_MOVE, [keys.agenda(*mark.page)], mark.subject, *scores, *news)
        if reply == b"moved":
            mark.lease_end = time
        return cast("Renewal", reply.decode())

    def _lag(self, page: Page) -> Millis:
        # The idle agenda holds last activity, so that a new `idle_days` holds for old tables too.
        return self.idle_seconds * 1000 if page[0] == "idle" else 0

    def _due_time(self, page: Page, score: bytes | int | None) -> Millis | None:
        if score is None:
            return None
        lag = self._lag(page)
        # An ending cannot be undone, so it waits until this process has seen its clock hold.
        earliest = clock.steady_since() + min(lag, _LONGEST_DOUBT) if lag else 0
        return max(int(float(score)) + lag, earliest)
