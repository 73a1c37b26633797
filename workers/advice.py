"""Working out the hints and reviews that have been asked for."""

import logging
from typing import cast

import msgspec

from drey.ai.advice.hints import ranking
from drey.ai.advice.review import review
from drey.ai.search.slices import Sliced
from drey.domain.advice import Hints
from drey.domain.refusals import Cause, Refusal
from drey.domain.table.filter import SeenEvent, seen_by
from drey.domain.terms import Seat
from drey.services.container import Services
from drey.store.errors import Unavailable
from drey.store.projections.agendas import Mark
from drey.store.redis import keys
from drey.store.tables.entries import StoredTable
from drey.workers.bots import Briefing, SeatedBots
from drey.workers.shares import HINT, REVIEW, Lane, Shares

log = logging.getLogger("drey.worker")


class Adviser:
    def __init__(self, store: Services, bots: SeatedBots, shares: Shares) -> None:
        self._store = store
        self._bots = bots
        self._shares = shares

    async def answer(self, kind: keys.Advice, mark: Mark) -> None:
        """Raises `NoRoom` if this worker has none."""
        lane = Lane(mark.caller, HINT if kind == "hints" else REVIEW)
        with self._shares.place(lane):
            try:
                advice, _ = await self._shares.do(lane, await self._work_on(kind, mark.subject))
                text = msgspec.json.encode(advice)
            except Unavailable:
                raise
            except Exception:
                log.exception("work on %s failed", kind)
                text = None
        await self._store.advice.answer(kind, mark.subject, text)

    async def _work_on(self, kind: keys.Advice, subject: str) -> Sliced[object]:
        tables = self._store.tables
        table_id, number, head = subject.split(":")
        stored = await tables.load(table_id)
        if kind == "hints":
            stored = stored.as_of(await tables.at(stored, int(number)))
        table = stored.table
        if table.head != head:
            raise Refusal(Cause.STALE_PLY, "the game has changed since the asking")
        if kind == "hints":
            return self._hinting(stored, await self._bots.take(stored, cast("Seat", table.to_move)))
        seat, events = int(number), await tables.events(stored, 0, table.version)
        return self._reviewing([seen_by(seat, event) for event in events], seat)

    def _reviewing(self, events: list[SeenEvent], seat: Seat) -> Sliced[object]:
        yield
        return review(events, seat)

    def _hinting(self, stored: StoredTable, briefing: Briefing) -> Sliced[object]:
        ply = stored.table.ply
        yield from briefing.informing()
        ranked = ranking(briefing.bot, stored.secret.hint_seed(ply))
        self._bots.put_back(stored, briefing.bot)
        return Hints(ply, ranked)
