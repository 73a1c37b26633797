"""Tournaments' streams, and the indexes that find them by status and by player.

An index may hold too much for a while, so whoever reads one also asks the stream.
"""

import asyncio
from contextlib import suppress
from typing import Literal, get_args

from msgspec import Struct

from drey.domain.refusals import Cause, Refusal
from drey.domain.terms import Millis
from drey.domain.tournaments.facts import Answered, TournamentFact
from drey.domain.tournaments.state import Stage, Tournament, evolve
from drey.store.counters.metrics import Metrics
from drey.store.counters.quotas import Quota
from drey.store.errors import Damaged, TooNew
from drey.store.log.codec import Effects
from drey.store.log.entries import Entry
from drey.store.log.fact_log import FactCodec, FactLog, Folded
from drey.store.log.outboxes import OutboxEntry
from drey.store.redis import keys
from drey.store.redis.link import Link
from drey.store.redis.paging import id_at, newest, place_of

TOURNAMENT = "tournament"

Role = Literal["organises", "enters"]
MOST_OPEN: dict[Role, int] = {"organises": 5, "enters": 10}
"""In how many tournaments that are not over one player may have each role."""
MOST_IN_PLAY = 100
"""Of those that were started from one address. Each is looked at every few seconds."""

_CACHED = 10_000
_STARTS_KEPT_SECONDS = 90 * 86400
_STAGES: tuple[Stage, ...] = get_args(Stage)


class TournamentCodec(FactCodec[Tournament, TournamentFact]):
    def evolve(self, state: Tournament | None, fact: TournamentFact, at: Millis) -> Tournament:
        return evolve(state, fact, at)

    def id_of(self, state: Tournament) -> str:
        return state.id

    def is_final(self, state: Tournament) -> bool:
        return state.status == "finished"

    def effects(
        self, before: Folded[Tournament] | None, after: Folded[Tournament], *, is_retold: bool
    ) -> Effects:
        return Effects(news=OutboxEntry(after.state.id, kind=TOURNAMENT))

    def retry_of(self, entry: Entry, fact: TournamentFact) -> bytes:
        return bytes.fromhex(fact.key + fact.content) if isinstance(fact, Answered) else entry.retry


class TournamentPage(Struct, frozen=True):
    tournaments: list[Tournament]
    next: str | None


class Tournaments:
    def __init__(self, link: Link, metrics: Metrics) -> None:
        self._link = link
        codec = TournamentCodec(TOURNAMENT, TournamentFact)
        self.log = FactLog[Tournament, TournamentFact](link, codec, metrics, _CACHED)

    async def load(self, id: str) -> Tournament:
        return existing(await self.log.state(id))

    async def page(self, status: Stage | None, cursor: str | None, limit: int) -> TournamentPage:
        """Newest first. It can be short and still have a `next`."""
        prefix = f"{status or '*'}/"
        places = await newest(self._link, keys.TOURNAMENT_LIST, prefix, cursor, limit + 1)
        found = await asyncio.gather(*map(self._readable, map(id_at, places[:limit])))
        listed = [each for each in found if each and status in (None, each.status)]
        return TournamentPage(listed, places[limit - 1] if len(places) > limit else None)

    async def in_play(self) -> list[str]:
        places = await newest(self._link, keys.TOURNAMENT_LIST, "playing/", None, -1)
        return [*map(id_at, places)]

    async def relist(self, tournament: Tournament) -> None:
        # Later stages are left alone, since whoever calls this may be behind.
        place, stage = place_of(tournament.created_at, tournament.id), tournament.status
        members = (0, f"*/{place}", 0, f"{stage}/{place}")
        await self._link.call("ZADD", keys.TOURNAMENT_LIST, *members, durable=True)
        if earlier := [f"{each}/{place}" for each in _STAGES[: _STAGES.index(stage)]]:
            await self._link.call("ZREM", keys.TOURNAMENT_LIST, *earlier)

    async def claim(self, handle: str, role: Role, id: str) -> None:
        """Counts a tournament against a player's limit, or refuses."""
        if not await self._quota(handle, role).take(id):
            detail = f"a player {role} at most {MOST_OPEN[role]} tournaments that are not over"
            raise Refusal(Cause.PLAYER_LIMIT, detail)

    async def claim_start(self, caller: str, id: str) -> None:
        """Counts a tournament against an address's limit, or refuses."""

        async def counts(id: str) -> bool | None:
            tournament = await self._readable(id)
            status = "waiting" if tournament is None else tournament.status
            return None if status == "waiting" else status == "playing"

        key = keys.tournaments_of("started", caller)
        if not await Quota(self._link, key, MOST_IN_PLAY, counts).take(id):
            detail = f"one address has at most {MOST_IN_PLAY} tournaments in play"
            raise Refusal(Cause.PLAYER_LIMIT, detail)
        await self._link.call("EXPIRE", key, _STARTS_KEPT_SECONDS)

    async def of(self, handle: str) -> set[str]:
        """The ids of those that a player organises or has entered, and perhaps a few more."""
        return {id for role in MOST_OPEN for id in await self._quota(handle, role).ids()}

    async def take_sweep(self, seconds: int) -> bool:
        """True for one process in each period of this length."""
        turn = keys.TOURNAMENT_SWEEP
        # A step back of Redis's clock would lengthen the last period by as much.
        await self._link.call("EXPIRE", turn, seconds, "LT")
        return bool(await self._link.call("SET", turn, "", "NX", "EX", seconds))

    async def reindex(self) -> None:
        """Passes over those that cannot be read."""
        async for id in self.log.streams.ids():
            if tournament := await self._readable(id):
                await self.relist(tournament)
                for role, handle in _roles(tournament):
                    await self._quota(handle, role).restore(id)

    def _quota(self, handle: str, role: Role) -> Quota:
        async def counts(id: str) -> bool | None:
            tournament = await self._readable(id)
            return None if tournament is None else (role, handle) in _roles(tournament)

        return Quota(self._link, keys.tournaments_of(role, handle), MOST_OPEN[role], counts)

    async def _readable(self, id: str) -> Tournament | None:
        with suppress(Damaged, TooNew):
            return await self.log.state(id)
        return None


def existing(tournament: Tournament | None) -> Tournament:
    if tournament is None:
        raise Refusal(Cause.NO_SUCH_TOURNAMENT, "no tournament has this id")
    return tournament


def _roles(tournament: Tournament) -> list[tuple[Role, str]]:
    if tournament.status == "finished":
        return []
    players = (entrant.handle for entrant in tournament.entrants if entrant.player)
    return [("organises", tournament.terms.organiser), *(("enters", each) for each in players)]
