"""What a job does. It holds only ids, and looks at the table to see what is still to be done."""

import asyncio
import logging
import time
from collections.abc import Coroutine
from contextlib import suppress
from contextvars import ContextVar
from typing import Any, TypeVar, cast

import msgspec

from drey.ai.advice.hints import ranked_moves
from drey.ai.advice.review import review
from drey.domain.advice import Hints
from drey.domain.refusals import Cause, Refusal
from drey.domain.table import commands
from drey.domain.table.filter import seen_by
from drey.domain.table.state import Table
from drey.domain.terms import Millis, Seat
from drey.store import clock
from drey.store.errors import Damaged, NoSuchTable, Unavailable
from drey.store.redis import keys
from drey.store.store import Store
from drey.store.tables.due import next_turn
from drey.store.tables.entries import StoredTable
from drey.workers.bots import SeatedBots

T = TypeVar("T")

log = logging.getLogger("drey.worker")
_LOOK_AT_DAMAGE_AGAIN: Millis = 600_000


class Duties:
    """Searches run outside the event loop, so that no call to Redis times out behind one."""

    def __init__(self, store: Store, loop: asyncio.AbstractEventLoop) -> None:
        self._store = store
        self._loop = loop
        self._bots = SeatedBots(store.tables)

    def attend(self, agenda: keys.Agenda, subject: str) -> None:
        try:
            if agenda == "hints" or agenda == "reviews":
                self._advise(agenda, subject)
            else:
                self._attend_table(agenda, subject)
        except Unavailable as error:
            log.warning("a job is left until its lease ends: %s", error)
        except Exception as error:
            # RQ would log the table's id, which is its invitation, and the whole message.
            log.error("a job failed with %s, and waits for its lease to end", type(error).__name__)

    def _attend_table(self, agenda: keys.TableAgenda, table_id: str) -> None:
        store = self._store
        try:
            stored = self._wait(store.tables.load(table_id))
            # A refusal means that something else got in first, and that has set the marks.
            with suppress(Refusal):
                self._do_what_is_due(agenda, stored)
        except NoSuchTable:
            self._wait(store.streams.unmark(table_id))
        except Damaged as error:
            log.error("%s", error)
            page = (agenda, keys.shard_of(table_id))
            self._wait(store.agendas.put_off(page, table_id, _LOOK_AT_DAMAGE_AGAIN))

    def _do_what_is_due(self, agenda: keys.TableAgenda, stored: StoredTable) -> None:
        store, table, now = self._store, stored.table, clock.now()
        idle_seconds = store.agendas.idle_seconds
        turn = next_turn(table, store.settings.bot_delay)
        if agenda != "idle" and turn is not None and turn[1] <= now:
            if table.bot_to_move is None:
                self._wait(store.referee.submit_own(table.id, lambda _: commands.TimeOut()))
            else:
                store.metrics.observe("drey_bot_wait_seconds", (now - turn[1]) / 1000)
                self._play(stored, table.bot_to_move)
        elif agenda == "idle" and not table.is_over and now >= table.last_at + idle_seconds * 1000:
            self._wait(store.referee.submit_own(table.id, lambda _: commands.Expire(idle_seconds)))
        else:
            self._wait(store.streams.rederive(table))

    def _play(self, stored: StoredTable, seat: Seat) -> None:
        table, metrics = stored.table, self._store.metrics
        briefing = self._wait(self._bots.take(stored, seat))
        level = table.chairs[seat].level
        try:
            bot = briefing.informed()
            began = time.perf_counter()
            move = bot.choose(level, stored.secret.bot_seed(table.ply))
            metrics.observe("drey_bot_search_seconds", time.perf_counter() - began, level=level)
            table.game.check_move(table.in_play, move)
        except Exception as error:
            # Only its kind: the message could name a hidden card.
            log.error("a search at ply %d failed with %s", table.ply, type(error).__name__)
            metrics.count("drey_bot_fallbacks_total")
            legal = table.game.legal_moves(table.in_play)
            # Not always the first, with which a game might never end.
            move = legal[int.from_bytes(stored.secret.bot_seed(table.ply)) % len(legal)]
            command = commands.MakeBotMove(table.ply, move, briefing.bot.version, fallback=True)
        else:
            self._bots.put_back(stored, bot)
            command = commands.MakeBotMove(table.ply, move, briefing.bot.version)

        def in_the_same_game(tip: Table) -> commands.Command:
            # After a failover the same ply can have another past, which this bot never saw.
            if _past(tip) != _past(table):
                raise Refusal(Cause.STALE_PLY, "the game has changed since the search")
            return command

        self._wait(self._store.referee.submit_own(table.id, in_the_same_game))

    def _advise(self, kind: keys.Advice, subject: str) -> None:
        tables = self._store.tables
        try:
            table_id, number, head = subject.split(":")
            stored = self._wait(tables.load(table_id))
            if kind == "hints":
                stored = stored.as_of(self._wait(tables.at(stored, int(number))))
            if stored.table.head != head:
                raise Refusal(Cause.STALE_PLY, "the game has changed since the asking")
            advice = self._hints(stored) if kind == "hints" else self._review(stored, int(number))
            text = msgspec.json.encode(advice)
        except Unavailable:
            raise
        except Exception as error:
            log.error("a job for %s failed with %s", kind, type(error).__name__)
            text = None
        self._wait(self._store.advice.answer(kind, subject, text))

    def _hints(self, stored: StoredTable) -> object:
        table = stored.table
        bot = self._wait(self._bots.take(stored, cast("Seat", table.to_move))).informed()
        hints = Hints(table.ply, ranked_moves(bot, stored.secret.hint_seed(table.ply)))
        self._bots.put_back(stored, bot)
        return hints

    def _review(self, stored: StoredTable, seat: Seat) -> object:
        events = self._wait(self._store.tables.events(stored, 0, stored.table.version))
        return review([seen_by(seat, event) for event in events], seat)

    def _wait(self, call: Coroutine[Any, Any, T]) -> T:
        return self._loop.run_until_complete(call)


def _past(table: Table) -> object:
    return table.entropy, table.movers, table.move_codes, table.to_move


DUTIES: ContextVar[Duties] = ContextVar("duties")
"""RQ finds a job's function by name, so this is how that function finds its worker's state."""


def attend(agenda: keys.Agenda, subject: str) -> None:
    """The function of every RQ job."""
    DUTIES.get().attend(agenda, subject)
