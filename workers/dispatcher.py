"""Finding what is due, and leasing it: many marks at a time, in one round trip."""

import asyncio
import heapq
import os
import time
from contextlib import suppress

from drey.domain.terms import BOT_VERSION, Millis
from drey.services.container import Services
from drey.store import clock
from drey.store.errors import Unavailable
from drey.store.projections.agendas import PAGES, PAGES_BY_SLOT, Mark, Page
from drey.store.redis.keys import ADVICE_AGENDAS, Agenda
from drey.workers.backlog import Backlog

PRIORITIES: dict[Agenda, int] = {"people": 0, "hints": 0, "bots": 1, "reviews": 1, "idle": 1}
"""Where more is due than one lease takes, what a person waits for goes first, then the oldest."""

LEASE: Millis = 6_000
HEAD_START: Millis = 50
"""So long a turn is left to its shard's worker, which has the table and its bots in memory."""

_ALIVE: Millis = 10_000
_SWEEP_SECONDS = 1.0
_PAGES_AT_ONCE = 32
_MARKS_A_PAGE = 4


class Dispatcher:
    """Knows when each page is next due: at once by the news, and for certain by a sweep."""

    def __init__(self, store: Services) -> None:
        self.name = f"{os.urandom(8).hex()}@{BOT_VERSION}"
        self.bot_version = BOT_VERSION
        """The newest that every live worker has, so that any of them can finish what one begins."""
        self.backlog = Backlog()
        self.is_busy = False
        """Whether it has long work in hand, and so should claim no head start."""
        self._store = store
        self._workers, self._place = 1, 0
        self._due: dict[Page, Millis] = {}
        self._heard: dict[Page, Millis] = {}
        self._sweep_at = 0.0
        self._nudged = asyncio.Event()

    def hear(self, news: bytes | None) -> None:
        name, _, due = (news or b"").rpartition(b" ")
        page = _PAGES_BY_NAME.get(name)
        if page is None or not due.isdigit():
            self._sweep_at = 0.0
            self.wake()
        else:
            self.expect(page, int(due))

    def expect(self, page: Page, due: Millis) -> None:
        self._heard[page] = min(due, self._heard.get(page, due))
        if page not in self._due or due < self._due[page]:
            self.wake()

    def wake(self) -> None:
        self._nudged.set()

    async def due_pages(self) -> list[Page]:
        """The most urgent of them. Calling this is also what shows the worker to be alive."""
        self._nudged.clear()
        if time.monotonic() >= self._sweep_at:
            await self._sweep()
        # News is kept apart until here, where no older answer from Redis can overwrite it.
        while self._heard:
            page, due = self._heard.popitem()
            self._due[page] = min(due, self._due.get(page, due))
        now = clock.now()
        times = (
            (due + self._deference(page), page) for page, due in self._due.items() if due <= now
        )
        ready = [(PRIORITIES[page[0]], due, page) for due, page in times if due <= now]
        return [page for _, _, page in heapq.nsmallest(_PAGES_AT_ONCE, ready)]

    async def lease(self, pages: list[Page]) -> list[Mark]:
        """What is due on these pages, oldest first, now leased to the caller."""
        found = await asyncio.gather(*map(self._lease, pages))
        return sorted((mark for marks in found for mark in marks), key=lambda mark: mark.due)

    async def rest(self, at_most: float = _SWEEP_SECONDS) -> None:
        """Returns when something may have become due."""
        seconds = min(at_most, self._sweep_at - time.monotonic())
        if self._due:
            first = min(due + self._deference(page) for page, due in self._due.items())
            seconds = min(seconds, (first - clock.now()) / 1000)
        with suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                await self._nudged.wait()

    def _deference(self, page: Page) -> Millis:
        """How long it leaves what is due on this page to others."""
        (agenda, shard), workers = page, self._workers
        is_first = shard % workers == self._place and not self.is_busy
        return 0 if is_first or workers == 1 or agenda in ADVICE_AGENDAS else HEAD_START

    async def _lease(self, page: Page) -> list[Mark]:
        # Forgotten first, so that a shard which is away is left alone until the next sweep.
        del self._due[page]
        with suppress(Unavailable):
            terms = LEASE, _MARKS_A_PAGE, self.backlog.passed(page), self._deference(page)
            marks, due = await self._store.agendas.lease(page, *terms)
            if due is not None:
                self._due[page] = due
            return marks
        return []

    async def _sweep(self) -> None:
        agendas = self._store.agendas
        # News that is missed from here on asks for another sweep.
        self._sweep_at = float("inf")
        *times, alive, _ = await asyncio.gather(
            *(agendas.next_due(*pages) for pages in PAGES_BY_SLOT),
            agendas.report_alive(self.name, _ALIVE),
            self._store.keep_up(),
            return_exceptions=True,
        )
        found = (each for each in times if isinstance(each, dict))
        self._due = {page: due for each in found for page, due in each.items()}
        if isinstance(alive, list) and self.name in alive:
            self._workers, self._place = len(alive), alive.index(self.name)
            # The first release's workers do not name their version.
            self.bot_version = min(int(name.partition("@")[2] or 1) for name in alive)
        if all(isinstance(answer, Unavailable) for answer in times):
            self._sweep_at = 0.0
            raise Unavailable(str(times[0]))
        self._sweep_at = min(self._sweep_at, time.monotonic() + _SWEEP_SECONDS)


_PAGES_BY_NAME = {f"{agenda} {shard}".encode(): (agenda, shard) for agenda, shard in PAGES}
