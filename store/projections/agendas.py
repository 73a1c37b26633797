"""What is due, and leases on it. Only the write that settles a mark removes it."""

import asyncio

from drey.domain.terms import Millis
from drey.store import clock
from drey.store.redis import keys
from drey.store.redis.link import Link, Script

Page = tuple[keys.Agenda, int]
"""One shard's part of an agenda."""

PAGES: list[Page] = [
    *((name, shard) for name in keys.TABLE_AGENDAS for shard in range(keys.SHARDS)),
    *((name, 0) for name in keys.ADVICE_AGENDAS),
]
_LEASE = Script("lease")


class Agendas:
    def __init__(self, link: Link, idle_days: float) -> None:
        self._link = link
        self.idle_seconds = max(1, round(idle_days * 86400))

    async def next_due(self, page: Page) -> Millis | None:
        first = await self._link.call("ZRANGE", keys.agenda(*page), 0, 0, "WITHSCORES")
        return self._due_time(page, first[1] if first else None)

    async def lease(self, page: Page, millis: Millis) -> tuple[str | None, Millis | None]:
        """The subject that has been due longest, if any, and when the page is next due."""
        now = clock.now() - self._lag(page)
        subject, score = await self._link.run(_LEASE, [keys.agenda(*page)], now, now + millis)
        return subject and subject.decode(), self._due_time(page, score)

    async def put_off(self, page: Page, subject: str, millis: Millis) -> None:
        score = clock.now() - self._lag(page) + millis
        await self._link.call("ZADD", keys.agenda(*page), "XX", score, subject)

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

    async def report_alive(self, worker: str, millis: Millis) -> None:
        now = clock.now()
        await asyncio.gather(
            self._link.call("ZREMRANGEBYSCORE", keys.WORKERS, "-inf", now),
            self._link.call("ZADD", keys.WORKERS, now + millis, worker),
        )

    async def report_gone(self, worker: str) -> None:
        await self._link.call("ZREM", keys.WORKERS, worker)

    async def workers(self) -> int:
        return int(await self._link.call("ZCOUNT", keys.WORKERS, clock.now(), "+inf"))

    def _lag(self, page: Page) -> Millis:
        # The idle agenda holds last activity, so that a new `idle_days` holds for old tables too.
        return self.idle_seconds * 1000 if page[0] == "idle" else 0

    def _due_time(self, page: Page, score: bytes | None) -> Millis | None:
        return None if score is None else int(float(score)) + self._lag(page)
