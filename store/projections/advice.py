"""Requests for hints and reviews, which are due entries, and their answers, kept for a while."""

import asyncio

from drey.store import clock
from drey.store.errors import NoWorker, QueueFull
from drey.store.log.retry_notes import RetryNotes
from drey.store.projections.live_workers import LiveWorkers
from drey.store.redis import keys
from drey.store.redis.link import Link, Script
from drey.store.redis.listener import Listener

_ASK = Script("request_advice")
_ANSWER = Script("store_advice")
_KEPT_SECONDS: dict[keys.Advice, int] = {"hints": 600, "reviews": 7 * 86400, "auto-reviews": 86400}
_FAILURE_KEPT_SECONDS = 5


class Answers:
    """An answer is JSON, or empty if the work failed."""

    def __init__(self, link: Link, listener: Listener, workers: LiveWorkers, bound: int) -> None:
        self._link = link
        self.retry_notes = RetryNotes(link, "reviewer")
        """By caller: their keyed requests for reviews."""
        self._listener = listener
        self._workers = workers
        self._bound = bound

    async def ask(self, kind: keys.Advice, subject: str, caller: str) -> None:
        """Safe to repeat. Raises `NoWorker` or `QueueFull`."""
        has_worker = await self._workers.attend_to(kind)
        touched = [keys.agenda(kind), keys.callers(kind), keys.answer(kind, subject)]
        channel = self._link.channel(keys.DUE_CHANNEL)
        asking = kind, subject, caller, clock.now(), self._bound, int(has_worker), channel
        match await self._link.run(_ASK, touched, *asking):
            case b"no worker":
                raise NoWorker(f"{kind} need a worker, and none is running")
            case b"full":
                raise QueueFull(f"the queue of {kind} is full, at {self._bound}")
            case b"too many":
                raise QueueFull(f"you have your share of the queue of {kind}; wait for an answer")

    async def require_room(self, kind: keys.Advice, caller: str) -> None:
        """Raises what `ask` would, and asks for nothing."""
        await self.ask(kind, "", caller)

    async def is_pending(self, kind: keys.Advice, subject: str) -> bool:
        return await self._link.call("ZSCORE", keys.agenda(kind), subject) is not None

    async def read(self, kind: keys.Advice, subject: str) -> bytes | None:
        answer: bytes | None = await self._link.call("GET", keys.answer(kind, subject))
        return answer

    async def wait(self, kind: keys.Advice, subject: str) -> bytes:
        nudged = asyncio.Event()
        with self._listener.hearing(keys.answer(kind, subject), lambda _: nudged.set()):
            while (answer := await self.read(kind, subject)) is None:
                await nudged.wait()
                nudged.clear()
        return answer

    async def give(self, kind: keys.Advice, subject: str, text: bytes | None) -> None:
        """Settles a request. None says that the work failed, or stored its result elsewhere."""
        seconds = _FAILURE_KEPT_SECONDS if text is None else _KEPT_SECONDS[kind]
        touched = [keys.agenda(kind), keys.callers(kind), keys.answer(kind, subject)]
        channel = self._link.channel(keys.answer(kind, subject))
        await self._link.run(_ANSWER, touched, subject, text or b"", seconds, channel, durable=True)
