"""Hints and reviews: asked for by the API, answered by workers, kept a while beside the stream."""

import asyncio
import hashlib

from drey.domain.table import commands
from drey.domain.table.guards import require_seat_exists, require_status
from drey.domain.table.state import Table
from drey.domain.terms import Seat
from drey.services.callers import Callers
from drey.services.referee import Referee
from drey.store import clock
from drey.store.errors import KeyReused, NoSuchReview, NoWorker, QueueFull
from drey.store.ids import DIGEST_BYTES
from drey.store.redis import keys
from drey.store.redis.link import Link, Script
from drey.store.redis.listener import Listener
from drey.store.tables.entries import Credential, StoredTable

_ASK = Script("ask")
_ANSWER = Script("answer")
_HINT_WAIT_SECONDS = 20
_KEPT_SECONDS = {"hints": 600, "reviews": 7 * 86400}
_FAILURE_KEPT_SECONDS = 5
_NOTHING = ""
"""Asking about this subject only finds out whether there is room."""


class AdviceRequests:
    """A subject is `TABLE:VERSION:HEAD` for hints, and `TABLE:SEAT:HEAD` for a review.

    After a failover or a restore the same version can be another seat's turn. The head keeps that
    seat from being handed hints that were worked out from other cards.
    """

    def __init__(
        self, link: Link, listener: Listener, referee: Referee, callers: Callers, bound: int
    ) -> None:
        self._link = link
        self._listener = listener
        self._referee = referee
        self._callers = callers
        self._bound = bound

    async def hints(
        self, table_id: str, who: Credential, caller: str, *, retry_key: str | None = None
    ) -> bytes:
        """Records the asking, and returns a worker's `Hints` as JSON.

        Raises `NoWorker` or `QueueFull`, as a rule before anything is recorded.
        """
        try:
            await self._ask("hints", _NOTHING, caller)
        except (NoWorker, QueueFull):
            await self._referee.rehearse(table_id, who, commands.AskHint)
            raise
        asked = await self._referee.submit(table_id, who, commands.AskHint, retry_key=retry_key)
        subject = _subject(asked.table, asked.table.version)
        key = keys.answer("hints", subject)
        nudged = asyncio.Event()
        with self._listener.hearing(key, lambda _: nudged.set()):
            await self._ask("hints", subject, caller)
            try:
                async with asyncio.timeout(_HINT_WAIT_SECONDS):
                    while (answer := await self._link.call("GET", key)) is None:
                        await nudged.wait()
                        nudged.clear()
            except TimeoutError:
                raise NoWorker("no worker gave a hint in time") from None
        return _given(answer)

    async def request_review(
        self, stored: StoredTable, seat: Seat, caller: str, *, retry_key: str | None = None
    ) -> None:
        """Safe to repeat. Raises a `Refusal`, `KeyReused`, `NoWorker` or `QueueFull`."""
        require_seat_exists(stored.table, "seat", seat)
        require_status(stored.table, "a review", "finished")
        if retry_key is not None:
            scoped = f"{stored.table.id} {retry_key}".encode(errors="surrogatepass")
            note = keys.idle_retry(stored.table.id, hashlib.sha256(scoped).digest()[:DIGEST_BYTES])
            first = await self._link.call("SET", note, seat, "NX", "GET", "EX", keys.RETRY_SECONDS)
            if first is not None and int(first) != seat:
                raise KeyReused
        await self._ask("reviews", _subject(stored.table, seat), caller)

    async def review(self, stored: StoredTable, seat: Seat) -> bytes | None:
        """The `Review` as JSON, or None while it is pending. Raises `NoSuchReview`."""
        subject = _subject(stored.table, seat)
        # In this order, because an answer arrives as its request leaves the agenda.
        pending = await self._link.call("ZSCORE", keys.agenda("reviews"), subject)
        answer = await self._link.call("GET", keys.answer("reviews", subject))
        if answer is None and pending is None:
            raise NoSuchReview
        return None if answer is None else _given(answer)

    async def answer(self, kind: keys.Advice, subject: str, text: bytes | None) -> None:
        """For workers. None says that the work failed."""
        seconds = _FAILURE_KEPT_SECONDS if text is None else _KEPT_SECONDS[kind]
        touched = [keys.agenda(kind), keys.callers(kind), keys.answer(kind, subject)]
        await self._link.run(_ANSWER, touched, subject, text or b"", seconds)

    async def _ask(self, kind: keys.Advice, subject: str, caller: str) -> None:
        touched = [keys.agenda(kind), keys.callers(kind), keys.WORKERS, keys.answer(kind, subject)]
        asking = kind, subject, self._callers.digest(caller), clock.now(), self._bound
        match await self._link.run(_ASK, touched, *asking):
            case b"no worker":
                raise NoWorker(f"{kind} need a worker, and none is running")
            case b"full":
                raise QueueFull(f"the queue of {kind} is full, at {self._bound}")
            case b"too many":
                raise QueueFull(f"you have your share of the queue of {kind}; wait for an answer")


def _subject(table: Table, number: int) -> str:
    return f"{table.id}:{number}:{table.head}"


def _given(answer: bytes) -> bytes:
    if not answer:
        raise NoWorker("the worker could not work this out; ask again")
    return answer
