"""Keeps each tournament and its tables in step: takes in endings, and opens the tables due.

A tournament's stream says first that a table is to exist, and the table's id follows from that. So
any process can finish what another began.

Every 5 seconds one API process also looks at each tournament in play, and does what a crash or an
import has left undone.
"""

import asyncio
import logging
from collections.abc import Container, Sequence
from contextlib import suppress
from weakref import WeakValueDictionary

from drey.domain.table.state import Table
from drey.domain.tournaments import decide, tables
from drey.domain.tournaments.facts import TournamentFact
from drey.domain.tournaments.state import Tournament, after
from drey.services.budgets import Budgets
from drey.services.callers import Callers
from drey.services.pacing import Pacer
from drey.services.referee import Referee
from drey.store.errors import REDIS_FAILURES, Damaged, TooNew, Unavailable
from drey.store.players.accounts import Accounts
from drey.store.tables.table_log import Tables
from drey.store.tournaments.tournaments import Tournaments, existing

log = logging.getLogger("drey.tournaments")

_SWEEP_SECONDS = 5


class TournamentDirector:
    def __init__(
        self,
        tournaments: Tournaments,
        tables: Tables,
        accounts: Accounts,
        referee: Referee,
        callers: Callers,
        budgets: Budgets,
    ) -> None:
        self._tournaments = tournaments
        self._tables = tables
        self._accounts = accounts
        self._referee = referee
        self._callers = callers
        self._budgets = budgets
        self.pacer = Pacer()
        self._opening: set[str] = set()
        self._queues: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()

    async def attend(self, id: str, ended: Sequence[Table] = ()) -> None:
        """Lets departed players go, takes in these tables' endings, and opens what is due."""

        async def news(found: Tournament | None) -> Sequence[TournamentFact]:
            tournament = existing(found)
            partings = await self.partings(tournament)
            results = [
                tables.played(number, table)
                for table in ended
                if (number := tournament.number_of(table.id)) is not None
            ]
            changes = [*partings, *decide.take_results(after(tournament, partings), results)]
            return [*changes, *await self.openings(after(tournament, changes))]

        try:
            async with self._queues.setdefault(id, asyncio.Lock()):
                # An import brings the tables first, and their tournament later.
                if await self._tournaments.log.state(id) is None:
                    return
                tournament = await self._tournaments.log.record(id, news)
        except Damaged as error:
            log.error("%s", error)
        else:
            await self._tournaments.relist(tournament)
            # A follower that waited for what a request is opening would hold up its shard's news.
            await self.open_tables(tournament, passing_over=self._opening)

    async def partings(self, tournament: Tournament) -> list[TournamentFact]:
        """The facts that closed and barred accounts call for."""
        if tournament.status == "finished":
            return []
        players = [entrant.handle for entrant in tournament.entrants if entrant.player]
        departed = await self._accounts.departed({tournament.terms.organiser, *players})
        return decide.let_go(tournament, departed)

    async def openings(self, tournament: Tournament) -> list[TournamentFact]:
        """As many as the organiser's address has room for. A sweep comes back for the rest."""
        allowed: list[TournamentFact] = []
        if due := decide.open_tables(tournament):
            caller = await self._callers.of_organiser(tournament.terms.organiser)
            for opening in due:
                if not await self._callers.reserve(caller, tournament.table_id(opening.number)):
                    break
                allowed.append(opening)
        return allowed

    async def carry_on(self, tournament: Tournament) -> None:
        """Makes all that its stream calls for, after a change to it."""
        await asyncio.gather(self.open_tables(tournament), self._tournaments.relist(tournament))

    async def open_tables(self, tournament: Tournament, passing_over: Container[str] = ()) -> None:
        ids = {tournament.table_id(number): number for number in tournament.in_play}
        unseen = [id for id in ids if id not in passing_over and not self._tables.cached(id)]
        self._opening.update(unseen)
        try:
            for id in unseen:  # One at a time, so that tournaments take turns.
                await self._table(tournament, ids[id])
        finally:
            self._opening.difference_update(unseen)

    async def run(self) -> None:
        """One process at a time looks for what a failover or an import has left undone."""
        while True:
            with suppress(*REDIS_FAILURES):
                tournaments = self._tournaments
                if await tournaments.in_play() and await tournaments.take_sweep(_SWEEP_SECONDS):
                    await self.sweep()
            await asyncio.sleep(_SWEEP_SECONDS)

    async def sweep(self) -> None:
        for id in await self._tournaments.in_play():
            try:
                if tournament := await self._tournaments.log.state(id):
                    await self.attend(id, await self._ended(tournament))
            except (Unavailable, Damaged):
                pass  # The follower and `reindex` name damage.
            except Exception:
                log.exception("attending to a tournament failed, and is tried again")

    async def _ended(self, tournament: Tournament) -> list[Table]:
        found = await asyncio.gather(*(self._table(tournament, n) for n in tournament.in_play))
        ended = [table for table in found if table and table.is_over]
        await asyncio.gather(*(self._tables.streams.confirm(table.id) for table in ended))
        return ended

    async def _table(self, tournament: Tournament, number: int) -> Table | None:
        """Opens it if need be. None if it cannot be read, which holds up only its own players."""
        table_id = tournament.table_id(number)
        try:
            if stored := await self._tables.find(table_id):
                return stored.table
        except (Damaged, TooNew):
            return None
        with self._budgets.charging(await self._callers.of_organiser(tournament.terms.organiser)):
            async with self.pacer.step():
                table = await self._referee.open_unhosted(tables.table_terms(tournament, number))
            if table is not None:
                await self._callers.note_opened(table_id)
        return table
