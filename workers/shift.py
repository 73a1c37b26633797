"""What one RQ job does: rounds of leasing what is due, reading its tables, and searching a little.

Each mark is a task. The tasks move in step, so their reads share one round trip, and their appends
share another with the next lease. A long search carries on from one shift to the next.
"""

import asyncio
import logging
import time
from contextlib import suppress

from drey.domain.terms import Millis
from drey.services.container import Services
from drey.store import clock
from drey.store.errors import TooNew, Unavailable
from drey.store.projections.agendas import Mark
from drey.workers.advice import Adviser
from drey.workers.bots import SeatedBots
from drey.workers.dispatcher import LEASE, Dispatcher
from drey.workers.shares import NoRoom, Shares
from drey.workers.turns import Turns

log = logging.getLogger("drey.worker")

_SEARCH_SECONDS = 0.01
_STRAGGLER_SECONDS = 0.05
_RENEW_AFTER: Millis = LEASE // 3
_FOR_A_NEWER_WORKER: Millis = 1_000
_MOST_HELD = 1024


class Shifts:
    def __init__(self, store: Services, dispatcher: Dispatcher) -> None:
        self._agendas = store.agendas
        self._dispatcher = dispatcher
        self._changed = asyncio.Event()
        self._shares = Shares(self._changed.set)
        bots = SeatedBots(store.tables, dispatcher)
        self._turns = Turns(store, bots, self._shares)
        self._adviser = Adviser(store, bots, self._shares)
        self._tasks: set[asyncio.Task[None]] = set()
        self._leased: dict[asyncio.Task[None], Mark] = {}
        self._trouble = ""
        self.is_stopping = False

    @property
    def is_idle(self) -> bool:
        return not self._tasks

    async def work(self, seconds: float) -> bool:
        """One shift. Says whether there was anything to do, and so whether another is wanted."""
        end, was_needed = time.monotonic() + seconds, False
        while not self.is_stopping and (left := end - time.monotonic()) > 0:
            if await self.round():
                was_needed = True
            elif not self.is_stopping:
                await self._dispatcher.rest(left if self.is_idle else _STRAGGLER_SECONDS)
        # The loop stands still between shifts, so no append should be left half sent.
        await self._gather_tasks()
        return was_needed or not self.is_idle

    async def round(self) -> bool:
        """False if there was nothing to do."""
        dispatcher = self._dispatcher
        # Lets the tasks whose searches have ended give up their room, and takes in the news.
        await asyncio.sleep(0)
        await self._renew_leases()
        for page, due in dispatcher.backlog.recall(self._shares):
            dispatcher.expect(page, due)
        dispatcher.is_busy = self._shares.has_long_work
        pages = await dispatcher.due_pages()
        if pages and len(self._tasks) < _MOST_HELD:
            for mark in await dispatcher.lease(pages):
                task = asyncio.create_task(self._attend(mark))
                self._tasks.add(task)
                self._leased[task] = mark
                task.add_done_callback(self._forget)
        await self._gather_tasks()
        has_work = bool(pages or self._shares.ready)
        self._shares.run(_SEARCH_SECONDS)
        return has_work

    async def hand_over(self) -> None:
        """Drops what is unfinished, for other workers to take up at once."""
        marks, tasks = list(self._leased.values()), list(self._tasks)
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, *map(self._agendas.give_back, marks), return_exceptions=True)

    async def _attend(self, mark: Mark) -> None:
        try:
            await self._do_or_pass(mark)
            self._trouble = ""
        except Unavailable as error:
            if str(error) != self._trouble:
                log.warning("work is left until its lease ends: %s", error)
            self._trouble = str(error)
        except Exception:
            log.exception("work from the agenda %r failed, and waits out its lease", mark.page[0])

    async def _do_or_pass(self, mark: Mark) -> None:
        agenda = mark.page[0]
        try:
            if agenda == "hints" or agenda == "reviews":
                await self._adviser.answer(agenda, mark)
            else:
                await self._turns.take(mark)
        except NoRoom as full:
            self._dispatcher.backlog.add(mark, full.lane)
            await self._agendas.give_back(mark)
        except TooNew:
            await self._agendas.renew(mark, _FOR_A_NEWER_WORKER)

    def _forget(self, task: asyncio.Task[None]) -> None:
        self._tasks.discard(task)
        self._leased.pop(task, None)
        self._changed.set()

    async def _gather_tasks(self) -> None:
        """Waits until each has ended or is ready to search, but not for a shard that is silent."""
        if len(self._tasks) > self._shares.ready:
            with suppress(TimeoutError):
                async with asyncio.timeout(_STRAGGLER_SECONDS):
                    while len(self._tasks) > self._shares.ready:
                        self._changed.clear()
                        await self._changed.wait()

    async def _renew_leases(self) -> None:
        fresh = clock.now() + LEASE
        ageing = [
            self._renew(task, mark)
            for task, mark in self._leased.items()
            if abs(fresh - mark.lease_end) >= _RENEW_AFTER and not task.done()
        ]
        if ageing:
            await asyncio.gather(*ageing)

    async def _renew(self, task: asyncio.Task[None], mark: Mark) -> None:
        try:
            renewal = await self._agendas.renew(mark, LEASE)
        except Unavailable:
            renewal = "lost"
        if renewal == "settled":
            task.cancel()
        elif renewal == "lost":
            # It goes on all the same: two workers that gave way to each other would never end.
            self._leased.pop(task, None)
