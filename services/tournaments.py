"""Players' commands to tournaments."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from functools import partial

from msgspec import UNSET, UnsetType, to_builtins

from drey.domain.record.facts import Identity
from drey.domain.table import commands
from drey.domain.terms import Level
from drey.domain.tournaments import decide, facts
from drey.domain.tournaments.state import Tournament, after
from drey.services.tournament_director import TournamentDirector
from drey.store.ids import Ids, content_digest
from drey.store.log.entries import Retry
from drey.store.tournaments.tournaments import Tournaments, existing

Decide = Callable[[Tournament | None], Sequence[facts.TournamentFact]]


class TournamentCommands:
    """Each method may raise a `Refusal`. A `retry_key` works as it does at a table."""

    def __init__(self, tournaments: Tournaments, director: TournamentDirector, ids: Ids) -> None:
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

    async def submit(
        self,
        id: str,
        by: Identity,
        command: Callable[[Tournament, str], Sequence[facts.TournamentFact]],
        *,
        retry_key: str | None = None,
    ) -> Tournament:
        """A command that takes only its sender's handle, such as `decide.start`."""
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
            # Apart from the event loop, since a large schedule takes half a second the first time.
            news = await asyncio.to_thread(command, found and after(found, partings))
            if news and claim is not None:
                await claim()
            return [*partings, *news]

        answer = await self._tournaments.log.record(id, decided, retry)
        # A retry's answer is of the past, so this takes the latest.
        latest = self._tournaments.log.cached(id)
        await self._director.carry_on(latest.state if latest else answer)
        return answer

    def _retry(self, by: Identity, key: str | None, *content: object) -> Retry | None:
        if key is None:
            return None
        digest = self._ids.digest(self._ids.source("tournament command", key, by.handle))
        return Retry(digest, content_digest(by, *to_builtins(content)))
