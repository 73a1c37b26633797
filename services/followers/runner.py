"""Runs the followers in this process: whichever process is first leases a shard that has news."""

import asyncio
import logging
from collections.abc import AsyncIterator, Coroutine, Sequence
from contextlib import asynccontextmanager
from typing import Any

from drey.services.followers.follower import Follower
from drey.store.cancelling import stop
from drey.store.errors import TooNew, Unavailable
from drey.store.log.outboxes import LINGER_SECONDS, PAGE, SHARDS, OutboxEntry, Outboxes, Posted
from drey.store.nudges import wait_for_nudge

log = logging.getLogger("drey.followers")

_SWEEP_SECONDS = 2.0
"""News is only a nudge, so every outbox is also looked at this often."""
_IDLE_SWEEP_SECONDS = 30.0
_RETRY_SECONDS = 1.0


class Following:
    def __init__(self, outboxes: Outboxes, followers: list[Follower]) -> None:
        self.followers = followers
        self._outboxes = outboxes
        self._news = [asyncio.Event() for _ in range(SHARDS)]
        self._is_astir = asyncio.Event()
        self._unreadable: set[OutboxEntry] = set()
        """Of the entries that are set aside, those that this process has tried."""

    @asynccontextmanager
    async def running(self, *beside: Coroutine[Any, Any, None]) -> AsyncIterator[None]:
        """Follows for as long as it is entered. What is `beside` starts and stops with it."""
        jobs = [*beside, self._sweep(), *map(self._follow, range(SHARDS))]
        tasks = [asyncio.create_task(job) for job in jobs]
        try:
            with self._outboxes.hearing(self._hear):
                yield
        finally:
            await stop(*tasks)

    def _hear(self, shard: int | None) -> None:
        self._is_astir.set()
        if shard is not None:
            self._news[shard].set()

    async def _sweep(self) -> None:
        while True:
            self._is_astir.clear()
            try:
                for shard, length in enumerate(await self._outboxes.lengths()):
                    if length:
                        self._hear(shard)
                await self._take_up_what_was_set_aside()
            except Exception as error:
                _report("the outbox", error)
                self._is_astir.set()
            await asyncio.sleep(_SWEEP_SECONDS)
            await wait_for_nudge(self._is_astir, _IDLE_SWEEP_SECONDS)

    async def _take_up_what_was_set_aside(self) -> None:
        for entry in await self._outboxes.entries_set_aside():
            if entry not in self._unreadable:
                try:
                    for follower in self.followers:
                        await follower.take([entry])
                except TooNew as error:
                    self._note_unreadable(entry, error)
                else:
                    await self._outboxes.clear_set_aside(entry)

    async def _follow(self, shard: int) -> None:
        while True:
            await self._news[shard].wait()
            try:
                await self._drain(shard)
            except Exception as error:
                _report("the outbox", error)
                await asyncio.sleep(_RETRY_SECONDS)

    async def _drain(self, shard: int) -> None:
        news = self._news[shard]
        done: dict[str, Posted | None] = {follower.name: None for follower in self.followers}
        while True:
            news.clear()
            pages = await self._outboxes.advance(shard, done)
            if isinstance(pages, int):
                # The lease's holder reads once more before it lets go, unless it has died.
                await wait_for_nudge(news, (pages + 1) / 1000)
                return
            if not pages:
                return
            # In turn, since most news is for the first alone, and a task for each would cost more.
            most_passed = 0
            for follower, page in zip(self.followers, pages, strict=True):
                if page and await self._hand_over(follower, page):
                    done[follower.name], most_passed = page[-1], max(most_passed, len(page))
            if most_passed < PAGE:
                is_stuck = not most_passed and any(pages)
                await wait_for_nudge(news, _RETRY_SECONDS if is_stuck else LINGER_SECONDS)

    async def _hand_over(self, follower: Follower, page: Sequence[Posted]) -> bool:
        """Whether the follower has passed all of it. One that fails holds up no other."""
        try:
            if news := [posted.entry for posted in page if follower.wants(posted.entry)]:
                await self._take_readable(follower, news)
        except Exception as error:
            _report(follower.name, error)
            return False
        return True

    async def _take_readable(self, follower: Follower, news: Sequence[OutboxEntry]) -> None:
        """News of a stream that this process cannot read waits apart, and holds up no other."""
        try:
            await follower.take(news)
        except TooNew:
            for entry in news:
                try:
                    await follower.take([entry])
                except TooNew as error:
                    self._note_unreadable(entry, error)
                    await self._outboxes.set_aside(entry)

    def _note_unreadable(self, entry: OutboxEntry, error: TooNew) -> None:
        if not any(known.id == entry.id for known in self._unreadable):
            log.warning(
                "%s %s waits for a process that can read it: %s", entry.kind, entry.id, error
            )
        self._unreadable.add(entry)


def _report(name: str, error: Exception) -> None:
    if not isinstance(error, Unavailable):
        log.error("following failed, and is tried again", exc_info=error, extra={"follower": name})
