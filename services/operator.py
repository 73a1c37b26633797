"""What an operator can see of callers, and end against everyone's wishes."""

from collections import Counter, defaultdict
from contextlib import suppress

from msgspec import Struct

from drey.domain.refusals import Refusal
from drey.domain.table import commands
from drey.domain.terms import Millis
from drey.domain.tournaments import decide
from drey.domain.tournaments.facts import TournamentFact
from drey.domain.tournaments.state import Tournament
from drey.services.callers import Callers
from drey.services.referee import Referee
from drey.services.tournament_director import TournamentDirector
from drey.store.errors import Damaged, NoSuchTable, TooNew
from drey.store.store import Store
from drey.store.tournaments.tournaments import existing


class CallerReport(Struct):
    caller: str
    stored: int = 0
    """Bytes. This, `worked` and `players` are of the caller's present day."""
    worked: Millis = 0
    players: list[str] = []
    tables: list[str] = []
    """Those that are not over."""
    tournaments: list[str] = []
    """Those in play."""


class Operator:
    """Each ending is safe to repeat, and counts the tables and tournaments that it ended."""

    def __init__(
        self, store: Store, referee: Referee, director: TournamentDirector, callers: Callers
    ) -> None:
        self._store = store
        self._referee = referee
        self._director = director
        self._callers = callers

    async def reports(self) -> dict[str, CallerReport]:
        """By digest. It reads all that is in play, so it is no use to a request."""
        tables, tournaments = await self._callers.tables.by_caller(), await self._tournaments()
        reports = {
            day.caller: CallerReport(day.caller, day.stored, day.worked, day.players)
            async for day in self._store.usage.everyones()
        }
        for caller in tables.keys() | tournaments.keys():
            report = reports.setdefault(caller, CallerReport(caller))
            report.tables = sorted(tables.get(caller, []))
            report.tournaments = tournaments.get(caller, [])
        return reports

    async def end_table(self, table_id: str) -> Counter[str]:
        """Raises `NoSuchTable` or `Damaged`."""
        with suppress(Refusal):  # It is over already.
            await self._referee.submit_own(table_id, lambda _: commands.EndByOperator())
            return Counter(table=1)
        return Counter()

    async def end_tournament(self, id: str) -> Counter[str]:
        """Raises a `Refusal` if there is none."""

        async def ending(found: Tournament | None) -> list[TournamentFact]:
            return decide.end_by_operator(existing(found))

        was_over = (await self._store.tournaments.load(id)).status == "finished"
        tournament = await self._store.tournaments.log.record(id, ending)
        # A table that is named but not yet made would otherwise be made after this.
        await self._director.carry_on(tournament)
        ids = [*map(tournament.table_id, tournament.in_play)]
        ended = await self._end_readable(ids)
        found = [await self._store.tables.readable(table_id) for table_id in ids]
        await self._director.attend(id, [stored.table for stored in found if stored])
        return ended + Counter(tournament=not was_over)

    async def end_all_of(self, report: CallerReport) -> Counter[str]:
        ended = Counter[str]()
        for id in report.tournaments:  # First, or they would open a table for each that ends.
            ended += await self.end_tournament(id)
        return ended + await self._end_readable(report.tables)

    async def _end_readable(self, table_ids: list[str]) -> Counter[str]:
        ended = Counter[str]()
        for table_id in table_ids:
            try:
                ended += await self.end_table(table_id)
            except (NoSuchTable, Damaged, TooNew):
                ended["unreadable table"] += 1
        return ended

    async def _tournaments(self) -> dict[str, list[str]]:
        by_caller = defaultdict(list)
        for id in await self._store.tournaments.in_play():
            with suppress(Damaged, TooNew):
                found = await self._store.tournaments.log.state(id)
                if found and found.status == "playing":
                    by_caller[await self._callers.of_organiser(found.terms.organiser)].append(id)
        return by_caller
