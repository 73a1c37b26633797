"""Players' commands to tournaments."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from functools import partial

from msgspec import UNSET, UnsetType, to_builtins

from drey.domain.record.facts import Identity
from drey.domain.table import commands
from drey.domain.terms import Level
from drey.domain.tournaments import decide, facts
from drey.domain.tournaments.state import Tournament
from drey.services.followers.tournaments import TournamentFollower
from drey.store.errors import KeyReused
from drey.store.ids import Ids, content_digest
from drey.store.tournaments.directory import Directory, existing

Decide = Callable[[Tournament | None], Sequence[facts.TournamentFact]]


class TournamentCommands:
    """Each method may raise a `Refusal`. A `retry_key` works as it does at a table."""

    def __init__(self, directory: Directory, director: TournamentFollower, ids: Ids) -> None:
        self._directory = directory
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
        claim = partial(self._directory.claim, by.handle, "organises", id)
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
        claim = partial(self._directory.claim, player.handle, "enters", id)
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
        retry: facts.Answered | None,
        claim: Callable[[], Awaitable[None]] | None = None,
    ) -> Tournament:
        def once(found: Tournament | None) -> Sequence[facts.TournamentFact]:
            if retry is None:
                return command(found)
            if found is not None and retry.key in found.answered:
                return []
            return [*news, retry] if (news := command(found)) else []

        journals = self._directory.journals
        # Apart from the event loop, since a large schedule takes half a second the first time.
        if await asyncio.to_thread(once, await journals.load(id)):
            if claim is not None:
                await claim()
            await self._directory.mark(id)
        tournament = await journals.change(id, once)
        await self._director.carry_on(tournament)
        if retry is None or retry.key not in tournament.answered:
            return tournament
        content, version = tournament.answered[retry.key]
        if content != retry.content:
            raise KeyReused
        if version == tournament.version:
            return tournament
        return journals.subject.folded(id, None, (await journals.lines(id))[:version]).state

    def _retry(self, by: Identity, key: str | None, *content: object) -> facts.Answered | None:
        if key is None:
            return None
        digest = self._ids.digest(self._ids.source("tournament command", key, by.handle))
        return facts.Answered(digest.hex(), content_digest(by, *to_builtins(content)).hex())
