"""What a table's mark asks for. It holds only an id, so the table says what is still to be done."""

import logging
from contextlib import suppress

from msgspec.structs import replace

from drey.ai.search.slices import Sliced
from drey.domain.refusals import Cause, Refusal
from drey.domain.table import commands
from drey.domain.table.state import Table
from drey.domain.terms import Millis, Seat
from drey.services.container import Services
from drey.store import clock
from drey.store.errors import Damaged, NoSuchTable
from drey.store.projections.agendas import Mark
from drey.store.tables.due import next_turn
from drey.store.tables.entries import StoredTable
from drey.workers import shares
from drey.workers.bots import Briefing, SeatedBots
from drey.workers.shares import Kind, Lane, Shares

log = logging.getLogger("drey.worker")
_LOOK_AGAIN: Millis = 600_000
_LOOK_AT_A_CLOCK_AGAIN: Millis = 250


class Turns:
    def __init__(self, store: Services, bots: SeatedBots, shares: Shares) -> None:
        self._store = store
        self._bots = bots
        self._shares = shares

    async def take(self, mark: Mark) -> None:
        """Raises `NoRoom` if it takes a search for which this worker has none."""
        store = self._store
        try:
            if not await self._play_from_memory(mark):
                stored = await store.tables.load(mark.subject)
                # A refusal means that something else got in first, and that has set the marks.
                with suppress(Refusal):
                    await self._do_what_is_due(mark, stored)
        except NoSuchTable:
            await store.streams.unmark(mark.subject)
        except Damaged as error:
            log.error("%s", error)
            await store.agendas.renew(mark, _LOOK_AGAIN)

    async def _play_from_memory(self, mark: Mark) -> bool:
        """With no read, if the mark is for the turn that this worker's last append led to."""
        stored = self._store.tables.cached(mark.subject)
        if stored is None or (seat := stored.table.bot_to_move) is None:
            return False
        if next_turn(stored.table, self._store.settings.bot_delay) != (mark.page[0], mark.due):
            return False
        try:
            await self._play(mark, stored, seat)
        except Refusal:
            return False
        return True

    async def _do_what_is_due(self, mark: Mark, stored: StoredTable) -> None:
        store, table, now = self._store, stored.table, clock.now()
        is_idle, idle_seconds = mark.page[0] == "idle", store.agendas.idle_seconds
        turn = None if is_idle else next_turn(table, store.settings.bot_delay)
        seat = table.bot_to_move
        # After the clock has stepped back a table's time lies ahead, and only the mark keeps pace.
        if turn is not None and seat is not None and (turn[1] <= now or table.asked_at > now):
            await self._play(mark, stored, seat)
        elif turn is not None and table.starts_at and table.last_at > now + clock.STEP:
            await store.referee.start_ahead(table.id)
        elif turn is not None and turn[1] <= now:
            await self._call_time(mark, table)
        elif is_idle and table.is_contest and table.deadline:
            await store.agendas.renew(mark, _LOOK_AGAIN)  # Its clock is longer, and decides.
        elif is_idle and not table.is_over and now >= table.last_at + idle_seconds * 1000:
            await store.referee.submit_own(table.id, lambda _: commands.Expire(idle_seconds))
        else:
            await store.streams.rederive(table)

    async def _call_time(self, mark: Mark, table: Table) -> None:
        def time_out(latest: Table) -> commands.TimeOut:
            if latest.deadline != table.deadline:
                raise Refusal(Cause.NOT_DUE, "another clock is running by now")
            return commands.TimeOut()

        store = self._store
        left = await store.uptime.time_left(table)
        if left > 0 or (table.deadline and clock.is_in_doubt()):
            due = clock.now() + max(left, _LOOK_AT_A_CLOCK_AGAIN)
            await store.agendas.give_back(replace(mark, due=due))
        else:
            await store.referee.submit_own(table.id, time_out)

    async def _play(self, mark: Mark, stored: StoredTable, seat: Seat) -> None:
        table = stored.table
        lane = Lane(mark.caller, _kind_of_turn(table, seat))
        with self._shares.place(lane):
            briefing = await self._bots.take(stored, seat)
            command, seconds = await self._shares.do(lane, self._moving(mark, stored, briefing))
        level = table.chairs[seat].level
        self._store.metrics.observe("drey_bot_search_seconds", seconds, level=level)

        def in_the_same_game(tip: Table) -> commands.Command:
            # After a failover the same ply can have another past, which this bot never saw.
            if tip is not table and _past(tip) != _past(table):
                raise Refusal(Cause.STALE_PLY, "the game has changed since the search")
            return command

        await self._store.referee.submit_own(table.id, in_the_same_game)

    def _moving(
        self, mark: Mark, stored: StoredTable, briefing: Briefing
    ) -> Sliced[commands.MakeBotMove]:
        table, bot, metrics = stored.table, briefing.bot, self._store.metrics
        seed = stored.secret.bot_seed(table.ply)
        metrics.observe("drey_bot_wait_seconds", (clock.now() - mark.due) / 1000)
        try:
            yield from briefing.informing()
            move = yield from bot.choosing(table.chairs[bot.seat].level, seed)
            table.game.check_move(table.in_play, move)
        except Exception:
            log.exception("a search at ply %d of %s failed", table.ply, table.terms.game)
            metrics.count("drey_bot_fallbacks_total")
            legal = table.game.legal_moves(table.in_play)
            # Not always the first, with which a game might never end.
            move = legal[int.from_bytes(seed) % len(legal)]
            return commands.MakeBotMove(table.ply, move, bot.version, fallback=True)
        self._bots.put_back(stored, bot)
        return commands.MakeBotMove(table.ply, move, bot.version)


def _kind_of_turn(table: Table, seat: Seat) -> Kind:
    """By what everyone can see. Were it by the choice at hand, a wait would tell of the cards."""
    is_long = table.chairs[seat].level == "master"
    if table.seats_of("human"):
        return shares.LONG_TURN if is_long else shares.TURN
    return shares.LONG_UNWATCHED_TURN if is_long else shares.UNWATCHED_TURN


def _past(table: Table) -> object:
    return table.entropy, table.movers, table.move_codes, table.to_move
