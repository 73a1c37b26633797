"""What a table's due entry asks for: a bot's move, a deadline, or the end of an idle table."""

import logging
import time
from collections.abc import Awaitable, Callable, Iterator
from functools import partial
from itertools import chain

from drey.ai.catalog import versions_of
from drey.domain.games.kit.errors import GameFailed
from drey.domain.refusals import Cause, Refusal
from drey.domain.table import commands
from drey.domain.table.state import Table
from drey.domain.terms import Millis, Seat
from drey.store import clock
from drey.store.errors import Damaged, NoSuchTable
from drey.store.projections.agendas import DueEntry
from drey.store.tables.due import next_turn
from drey.store.tables.stored_table import StoredTable
from drey.workers.context import JobContext

log = logging.getLogger("drey.worker")

PLAY_ON_SECONDS = 0.1
"""With no delay between bots' moves, a job plays on for so long before others get their turn."""

_LOOK_AT_DAMAGE_AGAIN: Millis = 600_000


def is_masters_turn(table: Table) -> bool:
    """By what everyone can see. Were it by the choice at hand, a wait would tell of the cards."""
    seat = table.bot_to_move
    return seat is not None and table.seats[seat].level == "master"


async def take_turn(context: JobContext, entry: DueEntry) -> None:
    services, until = context.services, time.monotonic() + PLAY_ON_SECONDS
    if (stored := await _load(context, entry)) is None:
        return
    table = stored.table
    try:
        if table.bot_to_move is None:
            await _settle(context, entry, services.deadlines.call_time, table)
        elif clock.is_due(table.asked_at, context.bot_delay):
            await _play(context, stored, table.bot_to_move, entry.due)
        else:
            await services.tables.rederive(table)
        if not context.bot_delay:
            await _play_on(context, table.id, until)
    except GameFailed as error:
        log.exception("a bot has no move left to try: %s", error.detail)
        await services.agendas.put_off(entry, _LOOK_AT_DAMAGE_AGAIN)
    except Refusal:
        pass  # Another command got in first, and that one has written the entry anew.


async def end_if_idle(context: JobContext, entry: DueEntry) -> None:
    services = context.services
    if (stored := await _load(context, entry)) is None:
        return
    # A table that waits for a deadline may be idle only because it has lost that entry.
    if turn := next_turn(stored.table, 0):
        await services.agendas.add_if_missing(turn[0], entry.subject, turn[1])
    await _settle(context, entry, services.deadlines.expire, stored.table)


async def _load(context: JobContext, entry: DueEntry) -> StoredTable | None:
    services = context.services
    try:
        return await services.tables.load(entry.subject)
    except NoSuchTable:
        await services.tables.remove_due_entries(entry.subject)
    except Damaged as error:
        log.error("%s", error)
        await services.agendas.put_off(entry, _LOOK_AT_DAMAGE_AGAIN)
    return None


async def _settle(
    context: JobContext,
    entry: DueEntry,
    deadline: Callable[[Table], Awaitable[Millis | None]],
    table: Table,
) -> None:
    if (later := await deadline(table)) is not None:
        await context.services.agendas.put_off(entry, later)


async def _play_on(context: JobContext, table_id: str, until: float) -> None:
    """Plays the quick turns that follow, and hands the first that it leaves to the dispatchers."""
    services = context.services
    while True:
        stored = services.tables.cached(table_id) or await services.tables.load(table_id)
        table = stored.table
        if table.bot_to_move is None or (turn := next_turn(table, 0)) is None:
            return None
        if is_masters_turn(table) or time.monotonic() >= until:
            return await services.agendas.bring_forward(turn[0], table_id)
        await _play(context, stored, table.bot_to_move, clock.now())


async def _play(context: JobContext, stored: StoredTable, seat: Seat, due: Millis) -> None:
    table, metrics = stored.table, context.services.metrics
    level, seed = table.seats[seat].level, stored.secret.bot_seed(table.ply)
    briefing = await context.bots.take(stored, seat)
    bot, began = briefing.bot, time.perf_counter()
    metrics.observe("drey_bot_wait_seconds", (clock.now() - due) / 1000)
    try:
        briefing.inform()
        move = bot.choose(level, seed)
        table.game.check_move(table.in_play, move)
    except Exception:
        log.exception("a search at ply %d of %s failed", table.ply, table.terms.game)
        metrics.count("drey_bot_fallbacks_total")
        searched = []
    else:
        context.bots.put_back(stored, bot)
        # A game from outside keeps no old bots, and an audit would not find the move of new ones.
        is_stand_in = bot.version not in versions_of(table.terms.game)
        searched = [commands.MakeBotMove(table.ply, move, bot.version, fallback=is_stand_in)]
    metrics.observe("drey_bot_search_seconds", time.perf_counter() - began, level=level)

    def in_the_same_game(command: commands.Command, tip: Table) -> commands.Command:
        # After a failover the same ply can have another past, which this bot never saw.
        if tip is not table and _past(tip) != _past(table):
            raise Refusal(Cause.STALE_PLY, "the game has changed since the search")
        return command

    for command in chain(searched, _fallbacks(table, seed, bot.version)):
        try:
            await context.services.referee.submit_own(table.id, partial(in_the_same_game, command))
            return
        except GameFailed as error:  # A game from outside may fail on some moves and not on all.
            failure = error
    raise failure


def _fallbacks(table: Table, seed: bytes, version: int) -> Iterator[commands.MakeBotMove]:
    legal = table.game.legal_moves(table.in_play)
    # Not always the first, with which a game might never end.
    first = int.from_bytes(seed) % len(legal)
    for move in legal[first:] + legal[:first]:
        yield commands.MakeBotMove(table.ply, move, version, fallback=True)


def _past(table: Table) -> object:
    return table.entropy, table.movers, table.move_codes, table.to_move
