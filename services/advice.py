"""Hints and reviews: asked for by the API, answered by workers, kept a while beside the stream."""

import asyncio

from drey.domain.record.facts import MoveMade
from drey.domain.refusals import Cause, Refusal
from drey.domain.table import commands
from drey.domain.table.guards import require_seat_exists, require_status
from drey.domain.table.state import Table
from drey.domain.terms import Seat
from drey.services.callers import Callers
from drey.services.referee import Referee
from drey.store.errors import NoSuchReview, NoWorker, QueueFull
from drey.store.ids import Ids, content_digest
from drey.store.log.entries import Retry
from drey.store.projections.advice import Answers
from drey.store.tables.stored_table import Credential, StoredTable
from drey.store.tables.table_log import Tables

_HINT_WAIT_SECONDS = 20


class AdviceRequests:
    """A subject is `TABLE:VERSION:HEAD` for hints, and `TABLE:SEAT:HEAD` for a review.

    After a failover or a restore the same version can be another seat's turn. The head keeps that
    seat from being handed hints that were worked out from other cards.
    """

    def __init__(
        self, answers: Answers, tables: Tables, referee: Referee, callers: Callers, ids: Ids
    ) -> None:
        self._ids = ids
        self._answers = answers
        self._tables = tables
        self._referee = referee
        self._callers = callers

    async def hints(
        self, table_id: str, who: Credential, address: str, *, retry_key: str | None = None
    ) -> bytes:
        """Records the asking, and returns a worker's `Hints` as JSON.

        Raises `NoWorker` or `QueueFull`, as a rule before anything is recorded.
        """
        caller = self._callers.digest(address)
        try:
            await self._answers.require_room("hints", caller)
        except (NoWorker, QueueFull):
            await self._referee.rehearse(table_id, who, commands.AskHint)
            raise
        asked = await self._referee.submit(table_id, who, commands.AskHint, retry_key=retry_key)
        return await self._hints_at(asked.table, caller)

    async def analysis(self, stored: StoredTable, ply: int, address: str) -> tuple[Table, bytes]:
        """A finished table as it was before a move, and the `Hints` for that moment as JSON."""
        table = stored.table
        require_status(table, "an analysis", "finished")
        events = await self._tables.events(stored, 0, table.version)
        made = [event for event in events if isinstance(event.data, MoveMade)]
        if ply >= len(made):
            raise Refusal(Cause.NO_SUCH_DECISION, f"this game ended after {len(made)} moves")
        then = await self._tables.at(stored, made[ply].version - 1)
        return then, await self._hints_at(then, self._callers.digest(address))

    async def _hints_at(self, table: Table, caller: str) -> bytes:
        subject = _subject(table, table.version)
        await self._answers.ask("hints", subject, caller)
        try:
            async with asyncio.timeout(_HINT_WAIT_SECONDS):
                return _given(await self._answers.wait("hints", subject))
        except TimeoutError:
            raise NoWorker("no worker gave a hint in time") from None

    async def request_review(
        self, stored: StoredTable, seat: Seat, address: str, *, retry_key: str | None = None
    ) -> None:
        """Safe to repeat. Raises a `Refusal`, `KeyReused`, `NoWorker` or `QueueFull`."""
        require_seat_exists(stored.table, "seat", seat)
        require_status(stored.table, "a review", "finished")
        caller = self._callers.digest(address)
        if retry_key is not None:
            key = self._ids.digest(self._ids.source("review", retry_key, stored.table.id))
            await self._answers.retry_notes.keep(caller, Retry(key, content_digest(seat)))
        await self._answers.ask("reviews", _subject(stored.table, seat), caller)

    async def review(self, stored: StoredTable, seat: Seat) -> bytes | None:
        """The `Review` as JSON, or None while it is pending. Raises `NoSuchReview`."""
        subject = _subject(stored.table, seat)
        # In this order, because an answer arrives as its request leaves the agenda.
        is_pending = await self._answers.is_pending("reviews", subject)
        answer = await self._answers.read("reviews", subject)
        if answer is None and not is_pending:
            raise NoSuchReview
        return None if answer is None else _given(answer)


def _subject(table: Table, number: int) -> str:
    return f"{table.id}:{number}:{table.head}"


def _given(answer: bytes) -> bytes:
    if not answer:
        raise NoWorker("the worker could not work this out; ask again")
    return answer
