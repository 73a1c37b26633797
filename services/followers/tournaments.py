"""Keeps each tournament and its tables in step: takes in endings, and opens the tables due.

The journal says first that a table is to exist, and the table's id follows from that. So any
process can finish what another began.
"""

import asyncio
import logging
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from weakref import WeakValueDictionary

from redis.exceptions import ResponseError

from drey.domain.table.state import Table
from drey.domain.tournaments import decide, tables
from drey.domain.tournaments.state import Tournament
from drey.services.callers import Callers
from drey.services.followers.follower import Milestone
from drey.services.referee import Referee
from drey.store.errors import Damaged, DamagedJournal, NoSuchTable, Unavailable
from drey.store.redis import keys
from drey.store.redis.link import Link
from drey.store.tables.cache import Tables
from drey.store.tables.outbox import Reason
from drey.store.tournaments.directory import Directory, existing

log = logging.getLogger("drey.tournaments")

_SWEEP_SECONDS = 5


class TournamentFollower:
    name = "tournaments"
    follows = Reason.ENDED

    def __init__(
        self, link: Link, directory: Directory, tables: Tables, referee: Referee, callers: Callers
    ) -> None:
        self._link = link
        self._directory = directory
        self._tables = tables
        self._referee = referee
        self._callers = callers
        self._queues: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()

    async def take(self, milestones: Sequence[Milestone]) -> None:
        ended: dict[str, list[Table]] = defaultdict(list)
        for milestone in milestones:
            if id := milestone.stored.table.terms.tournament:
                ended[id].append(milestone.stored.table)
        await asyncio.gather(*(self._attend(id, tables) for id, tables in ended.items()))

    async def run(self) -> None:
        """One process at a time looks for what a crash, a failover or an import has left undone."""
        while True:
            with suppress(Unavailable, ResponseError):
                if await self._link.call("EXISTS", keys.TOURNAMENT_MARKS) and await self._my_turn():
                    await self.sweep()
            await asyncio.sleep(_SWEEP_SECONDS)

    async def sweep(self) -> None:
        for id, times in (await self._directory.marks()).items():
            try:
                tournament = await self._attend(id, None)
                if tournament is None or tournament.status != "playing":
                    await self._directory.unmark(id, times)
            except Unavailable:
                pass
            except Exception:
                log.exception("attending to a tournament failed, and is tried again")

    async def carry_on(self, tournament: Tournament) -> None:
        """Makes all that the journal calls for, after a change to it."""
        await self._directory.relist(tournament)
        await self.open_tables(tournament)

    async def open_tables(self, tournament: Tournament) -> None:
        unseen = (n for n in tournament.in_play if not self._tables.cached(tournament.table_id(n)))
        await asyncio.gather(*(self._table(tournament, number) for number in unseen))

    async def _my_turn(self) -> bool:
        turn = keys.TOURNAMENT_SWEEP
        # A step back of Redis's clock would lengthen the last turn by as much.
        await self._link.call("EXPIRE", turn, _SWEEP_SECONDS, "LT")
        return bool(await self._link.call("SET", turn, "", "NX", "EX", _SWEEP_SECONDS))

    async def _attend(self, id: str, ended: Sequence[Table] | None) -> Tournament | None:
        """Takes in these tables' endings, or with None looks at all that are in play."""
        journals = self._directory.journals
        try:
            async with self._queues.setdefault(id, asyncio.Lock()):
                # An import brings the tables first, and marks their tournament when it comes.
                if (tournament := await journals.load(id)) is None:
                    return None
                if ended is None:
                    ended = await self._ended(tournament)
                results = [
                    tables.played(number, table)
                    for table in ended
                    if (number := tournament.number_of(table.id)) is not None
                ]
                if results:
                    tournament = await journals.change(
                        id, lambda found: decide.take_results(existing(found), results)
                    )
        except DamagedJournal as error:
            log.error("%s", error)
            return None
        await self.carry_on(tournament)
        return tournament

    async def _ended(self, tournament: Tournament) -> list[Table]:
        found = await asyncio.gather(*(self._table(tournament, n) for n in tournament.in_play))
        ended = [table for table in found if table and table.is_over]
        await asyncio.gather(*(self._link.confirm(keys.shard_of(table.id)) for table in ended))
        return ended

    async def _table(self, tournament: Tournament, number: int) -> Table | None:
        """Opens it if need be. None if it is damaged, which holds up only its own players."""
        table_id = tournament.table_id(number)
        try:
            return (await self._tables.load(table_id)).table
        except Damaged:
            return None
        except NoSuchTable:
            table = await self._referee.open_unhosted(tables.table_terms(tournament, number))
        await self._callers.assign_to_organiser(table_id, tournament.terms.organiser)
        return table
