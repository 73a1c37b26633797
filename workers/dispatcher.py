"""Choosing what is done next. A worker leases one mark whenever it is free, and no sooner.

So the job queue never holds more jobs than there are workers, however much is due, and a lease
does not run out while its job waits in line.
"""

import asyncio
import os
import time
from contextlib import suppress

from drey.domain.terms import Millis
from drey.store import clock
from drey.store.errors import Unavailable
from drey.store.projections.agendas import PAGES, Page
from drey.store.redis.keys import Agenda
from drey.store.store import Store

PRIORITIES: dict[Agenda, int] = {"people": 0, "hints": 1, "bots": 2, "reviews": 2, "idle": 2}
"""Whoever has a person waiting goes first. Among equals, what has been due longest does."""

LEASE: Millis = 6_000
_REVIEW_LEASE: Millis = 30_000
_ALIVE: Millis = 10_000
_SWEEP_SECONDS = 1.0


class Dispatcher:
    """Knows when each page is next due: at once by the news, and for certain by a sweep."""

    def __init__(self, store: Store) -> None:
        self.name = os.urandom(8).hex()
        self._store = store
        self._due: dict[Page, Millis] = {}
        self._heard: dict[Page, Millis] = {}
        self._sweep_at = 0.0
        self._may_have_missed = False
        self._nudged = asyncio.Event()

    def hear(self, news: bytes | None) -> None:
        name, _, due = (news or b"").rpartition(b" ")
        page = _PAGES_BY_NAME.get(name)
        if page is None or not due.isdigit():
            self._may_have_missed = True
        else:
            self._heard[page] = min(int(due), self._heard.get(page, int(due)))
        self._nudged.set()

    def wake(self) -> None:
        self._nudged.set()

    async def lease(self) -> tuple[Agenda, str] | None:
        """The most urgent subject that is due, now leased to the caller."""
        # The loop stood still during the last job. A turn of it takes in the news meanwhile.
        await asyncio.sleep(1e-6)
        self._nudged.clear()
        if self._may_have_missed or time.monotonic() >= self._sweep_at:
            await self._sweep()
        while page := self._most_urgent():
            # Forgotten first, so that a shard which is away does not hold up the others.
            del self._due[page]
            millis = _REVIEW_LEASE if page[0] == "reviews" else LEASE
            subject, next_due = await self._store.agendas.lease(page, millis)
            if next_due is not None:
                self._due[page] = next_due
            if subject is not None:
                if millis > _ALIVE:
                    # No sweep runs during a job, and a worker that is busy is not absent.
                    await self._store.agendas.report_alive(self.name, millis)
                return page[0], subject
        return None

    async def rest(self) -> None:
        """Returns when something may have become due."""
        until_due = ((due - clock.now()) / 1000 for due in self._due.values())
        with suppress(TimeoutError):
            async with asyncio.timeout(min([self._sweep_at - time.monotonic(), *until_due])):
                await self._nudged.wait()

    def _most_urgent(self) -> Page | None:
        # News is kept apart until here, where no older answer from Redis can overwrite it.
        while self._heard:
            page, due = self._heard.popitem()
            self._due[page] = min(due, self._due.get(page, due))
        now = clock.now()
        ready = [(PRIORITIES[page[0]], due, page) for page, due in self._due.items() if due <= now]
        return min(ready)[2] if ready else None

    async def _sweep(self) -> None:
        self._may_have_missed = False
        agendas = self._store.agendas
        *times, _, _ = await asyncio.gather(
            *(agendas.next_due(page) for page in PAGES),
            agendas.report_alive(self.name, _ALIVE),
            self._store.keep_up(),
            return_exceptions=True,
        )
        self._sweep_at = time.monotonic() + _SWEEP_SECONDS
        self._due = {
            page: due for page, due in zip(PAGES, times, strict=True) if isinstance(due, int)
        }
        if all(isinstance(answer, Unavailable) for answer in times):
            raise Unavailable(str(times[0]))


_PAGES_BY_NAME = {f"{agenda} {shard}".encode(): (agenda, shard) for agenda, shard in PAGES}
