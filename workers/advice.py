"""Working out the hints and reviews that have been asked for."""

import logging
from collections.abc import Awaitable, Callable
from typing import cast

import msgspec

from drey.ai.advice.hints import ranking
from drey.ai.advice.review import review
from drey.domain.advice import Hints
from drey.domain.refusals import Cause, Refusal
from drey.domain.table.filter import seen_by
from drey.domain.table.state import Table
from drey.domain.terms import Seat
from drey.store.errors import Unavailable
from drey.store.projections.agendas import DueEntry
from drey.store.redis import keys
from drey.workers.context import JobContext

log = logging.getLogger("drey.worker")

_Advise = Callable[..., Awaitable[object]]
"""Takes the context, and the parts of a request's subject. None leaves no answer to keep."""


async def give_hints(context: JobContext, entry: DueEntry) -> None:
    await answer(context, "hints", entry.subject, _hints)


async def review_game(context: JobContext, entry: DueEntry) -> None:
    await answer(context, "reviews", entry.subject, _review)


async def answer(context: JobContext, kind: keys.Advice, subject: str, advise: _Advise) -> None:
    services = context.services
    if not await services.answers.is_pending(kind, subject):
        return
    try:
        advice = await advise(context, *subject.split(":"))
        text = None if advice is None else msgspec.json.encode(advice)
    except Unavailable:
        raise
    except Exception:
        log.exception("work on %s failed", kind)
        text = None
    await services.answers.give(kind, subject, text)


async def _hints(context: JobContext, table_id: str, version: str, head: str) -> object:
    stored = await context.services.tables.load(table_id)
    stored = stored.as_of(await context.services.tables.at(stored, int(version)))
    table = stored.table
    _require_head(table, head)
    briefing = await context.bots.take(stored, cast("Seat", table.to_move))
    briefing.inform()
    ranked = ranking(briefing.bot, stored.secret.hint_seed(table.ply))
    context.bots.put_back(stored, briefing.bot)
    return Hints(table.ply, ranked)


async def _review(context: JobContext, table_id: str, number: str, head: str) -> object:
    stored, seat = await context.services.tables.load(table_id), int(number)
    _require_head(stored.table, head)
    events = await context.services.tables.events(stored, 0, stored.table.version)
    return review([seen_by(seat, event) for event in events], seat)


def _require_head(table: Table, head: str) -> None:
    if table.head != head:
        raise Refusal(Cause.STALE_PLY, "the game has changed since the asking")
