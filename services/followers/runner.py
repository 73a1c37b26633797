"""Runs the followers in this process: whichever process is first leases a shard that has news."""

import asyncio
import logging
from collections.abc import AsyncIterator, Coroutine, Sequence
from contextlib import asynccontextmanager, suppress
from typing import Any

from drey.services.followers.follower import Follower
from drey.store.errors import REDIS_FAILURES, Unavailable
from drey.store.log.outboxes import PAGE, SHARDS, Outboxes, Posted

log = logging.getLogger("drey.followers")

_SWEEP_SECONDS = 2.0
"""News is only a nudge, so every outbox is also looked at this often."""
_LINGER_SECONDS = 0.25
"""Positions are stored with the next read, which waits this long for news to share it with."""
_RETRY_SECONDS = 1.0


class Following:
    def __init__(self, outboxes: Outboxes, followers: list[Follower]) -> None:
        self.followers = followers
        self._outboxes = outboxes
        self._news = [asyncio.Event() for _ in range(SHARDS)]

    @asynccontextmanager
    async def running(self, *beside: Coroutine[Any, Any, None]) -> AsyncIterator[None]:
        """Follows for as long as it is entered. What is `beside` starts and stops with it."""
        jobs = [*beside, self._sweep(), *map(self._follow, range(SHARDS))]
        tasks = [asyncio.create_task(job) for job in jobs]
        try:
            with self._outboxes.hearing(lambda shard: self._news[shard].set()):
                yield
        finally:
            for task in tasks:
                task.cancel()
            await asyncio.wait(tasks)

    async def _sweep(self) -> None:
        while True:
            with suppress(*REDIS_FAILURES):
                for news, length in zip(self._news, await self._outboxes.lengths(), strict=True):
                    if length:
                        news.set()
            await asyncio.sleep(_SWEEP_SECONDS)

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
            # The lease's holder reads once more before it lets go, or else the sweep finds it.
            if isinstance(pages, int) or not any(pages):
                return
            passed = await asyncio.gather(*map(self._hand_over, self.followers, pages))
            done = dict(zip(done, passed, strict=True))
            has_more = any(
                len(page) == PAGE for page, last in zip(pages, passed, strict=True) if last
            )
            if not has_more and not news.is_set():
                with suppress(TimeoutError):
                    async with asyncio.timeout(_LINGER_SECONDS if any(passed) else _RETRY_SECONDS):
                        await news.wait()

    async def _hand_over(self, follower: Follower, page: Sequence[Posted]) -> Posted | None:
        """The last entry that the follower has passed. One that fails holds up no other."""
        if not page:
            return None
        try:
            await follower.take([posted.entry for posted in page])
        except Exception as error:
            _report(follower.name, error)
            return None
        return page[-1]


def _report(name: str, error: Exception) -> None:
    if not isinstance(error, Unavailable):
        log.error("following failed, and is tried again", exc_info=error, extra={"follower": name})
