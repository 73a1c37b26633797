"""Players' commands to tournaments."""

from collections.abc import Awaitable, Callable, Sequence
from functools import partial

from msgspec import UNSET, UnsetType, to_builtins

from drey.domain.record.facts import Identity
from drey.domain.table import commands
from drey.domain.terms import Level
from drey.domain.tournaments import decide, facts, schedule
from drey.domain.tournaments.state import Tournament, after
from drey.services.callers import Callers
from drey.services.tournament_director import TournamentDirector
from drey.store.ids import Ids, content_digest
from drey.store.log.entries import Retry
from drey.store.tournaments.tournaments import Tournaments, existing

Decide = Callable[[Tournament | None], Sequence[facts.TournamentFact]]


class TournamentCommands:
    """Each method may raise a `Refusal`. A `retry_key` works as it does at a table."""

    def __init__(
        self, tournaments: Tournaments, director: TournamentDirector, callers: Callers, ids: Ids
    ) -> None:
        self._callers = callers
        self._tournaments = tournaments
        self._director = director
        self._ids = ids

    async def announce(
        self,
        by: Identity,
        name: str,
        table: commands.Create,
        rounds: int,
        bots: Sequence[Level] = (),
        *,
        retry_key: str | None = None,
    ) -> Tournament:
        """`table` holds the terms that all its tables share."""
        id = self._ids.table_id(self._ids.source("tournament", retry_key, by.handle))
        announced = decide.announce(id, name, by.handle, table, rounds, bots)
        retry = self._retry(by, retry_key, "announce", announced)
        claim = partial(self._tournaments.claim, by.handle, "organises", id)
        return await self._carry_out(id, lambda found: [] if found else [announced], retry, claim)

    async def enter(
        self,
        id: str,
        player: Identity,
        public_key: str | UnsetType = UNSET,
        cut: bool = False,
        *,
        retry_key: str | None = None,
    ) -> Tournament:
        retry = self._retry(player, retry_key, "enter", public_key or None, *["cut"] * cut)
        claim = partial(self._tournaments.claim, player.handle, "enters", id)
        return await self._carry_out(
            id, lambda found: decide.enter(existing(found), player, public_key, cut), retry, claim
        )

    async def start(self, id: str, by: Identity, *, retry_key: str | None = None) -> Tournament:
        """From now on it is the budget of the caller being charged that pays for its tables."""
        await self._plan_ahead(await self._tournaments.load(id), by)
        retry = self._retry(by, retry_key, "start")
        claim = partial(self._claim_for_caller, id, by)
        return await self._carry_out(
            id, lambda found: decide.start(existing(found), by.handle), retry, claim
        )

    async def submit(
        self,
        id: str,
        by: Identity,
        command: Callable[[Tournament, str], Sequence[facts.TournamentFact]],
        *,
        retry_key: str | None = None,
    ) -> Tournament:
        """A command that takes only its sender's handle, such as `decide.withdraw`."""
        retry = self._retry(by, retry_key, command.__name__)
        return await self._carry_out(id, lambda found: command(existing(found), by.handle), retry)

    async def _carry_out(
        self,
        id: str,
        command: Decide,
        retry: Retry | None,
        claim: Callable[[], Awaitable[None]] | None = None,
    ) -> Tournament:
        async def decided(found: Tournament | None) -> Sequence[facts.TournamentFact]:
            partings = await self._director.partings(found) if found else []
            async with self._director.pacer.step():
                news = command(found and after(found, partings))
                changed = found and after(found, [*partings, *news])
            if news and claim is not None:
                await claim()
            return [*partings, *news, *(await self._director.openings(changed) if changed else ())]

        answer = await self._tournaments.log.record(id, decided, retry)
        # A retry's answer is of the past, so this takes the latest.
        latest = self._tournaments.log.cached(id)
        await self._director.carry_on(latest.state if latest else answer)
        return answer

    async def _plan_ahead(self, tournament: Tournament, by: Identity) -> None:
        """A round at a time, since a large schedule would hold the process up."""
        terms, entrants = tournament.terms, len(tournament.entrants)
        if tournament.status == "waiting" and by.handle == terms.organiser:
            for rounds in range(1, terms.rounds + 1 if entrants >= terms.seats else 0):
                async with self._director.pacer.step():
                    schedule.planned(entrants, terms.seats, rounds)

    async def _claim_for_caller(self, id: str, by: Identity) -> None:
        if caller := await self._callers.limited():
            await self._tournaments.claim_start(caller, id)
        await self._callers.note_organiser(by.handle)

    def _retry(self, by: Identity, key: str | None, *content: object) -> Retry | None:
        if key is None:
            return None
        digest = self._ids.digest(self._ids.source("tournament command", key, by.handle))
        return Retry(digest, content_digest(by, *to_builtins(content)))
