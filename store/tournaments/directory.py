"""Finding tournaments: by id, by status, by player, and those that need attention.

An index may hold too much for a while, so whoever reads one also asks the journal.
"""

import asyncio
from collections import defaultdict
from contextlib import suppress
from typing import Literal, get_args

from msgspec import Struct

from drey.domain.refusals import Cause, Refusal
from drey.domain.terms import Millis
from drey.domain.tournaments.facts import TournamentFact
from drey.domain.tournaments.state import Stage, Tournament, evolve
from drey.store import clock
from drey.store.errors import DamagedJournal, TooNew
from drey.store.journals.chain import Subject
from drey.store.journals.journals import Journals
from drey.store.redis import keys
from drey.store.redis.link import Link, pairs
from drey.store.redis.places import id_at, newest, place_of

TOURNAMENTS = Subject[Tournament, TournamentFact](
    "tournament", TournamentFact, evolve, lambda tournament: tournament.id
)

Part = Literal["organises", "enters"]
MOST_OPEN: dict[Part, int] = {"organises": 5, "enters": 10}
"""How many tournaments that are not over one player may have each part in."""

IN_FLIGHT: Millis = 30_000
"""By then a command has been stored, or never will be."""

_STAGES: tuple[Stage, ...] = get_args(Stage)


class TournamentPage(Struct, frozen=True):
    tournaments: list[Tournament]
    next: str | None


class Directory:
    def __init__(self, link: Link) -> None:
        self._link = link
        self.journals = Journals(link, TOURNAMENTS)

    async def load(self, id: str) -> Tournament:
        return existing(await self.journals.load(id))

    async def page(self, status: Stage | None, cursor: str | None, limit: int) -> TournamentPage:
        """Newest first. It can be short and still have a `next`."""
        prefix = f"{status or '*'}/"
        places = await newest(self._link, keys.TOURNAMENT_LIST, prefix, cursor, limit + 1)
        found = await asyncio.gather(*map(self._readable, map(id_at, places[:limit])))
        listed = [each for each in found if each and status in (None, each.status)]
        return TournamentPage(listed, places[limit - 1] if len(places) > limit else None)

    async def relist(self, tournament: Tournament) -> None:
        # Later stages are left alone, since whoever calls this may be behind.
        place, stage = place_of(tournament.created_at, tournament.id), tournament.status
        members = (0, f"*/{place}", 0, f"{stage}/{place}")
        await self._link.call("ZADD", keys.TOURNAMENT_LIST, *members, durable=True)
        if earlier := [f"{each}/{place}" for each in _STAGES[: _STAGES.index(stage)]]:
            await self._link.call("ZREM", keys.TOURNAMENT_LIST, *earlier)

    async def claim(self, handle: str, part: Part, id: str) -> None:
        """Counts a tournament against a player's limit, or refuses."""
        key, now = keys.tournaments_of(part, handle), clock.now()
        # The place is taken first, or requests that come together would all find room.
        await self._link.call("ZADD", key, now, id)
        flat = await self._link.call("ZRANGE", key, 0, -1, "WITHSCORES")
        claims = {m.decode(): float(at) for m, at in pairs(flat)}
        if len(claims) <= MOST_OPEN[part]:
            return
        del claims[id]
        found = await asyncio.gather(*map(self._readable, claims))
        lapsed = [
            other
            for (other, at), each in zip(claims.items(), found, strict=True)
            if (at < now - IN_FLIGHT if each is None else (part, handle) not in _parts(each))
        ]
        is_full = len(claims) - len(lapsed) >= MOST_OPEN[part]
        if dropped := lapsed + [id] * is_full:
            await self._link.call("ZREM", key, *dropped)
        if is_full:
            detail = f"a player {part} at most {MOST_OPEN[part]} tournaments that are not over"
            raise Refusal(Cause.PLAYER_LIMIT, detail)

    async def mark(self, id: str) -> None:
        """Has a tournament attended to, even if this process dies before it can."""
        await self._link.call("SADD", keys.TOURNAMENT_MARKS, f"{id} {clock.now()}", durable=True)

    async def marks(self) -> dict[str, list[Millis]]:
        marks = defaultdict(list)
        for member in await self._link.call("SMEMBERS", keys.TOURNAMENT_MARKS):
            id, at = member.decode().split()
            marks[id].append(int(at))
        return marks

    async def unmark(self, id: str, times: list[Millis]) -> None:
        """Drops those of these marks whose command cannot be on its way still."""
        if old := [f"{id} {at}" for at in times if abs(clock.now() - at) > IN_FLIGHT]:
            await self._link.call("SREM", keys.TOURNAMENT_MARKS, *old)

    async def reindex(self) -> None:
        """Passes over those that cannot be read."""
        for id in await self.journals.ids():
            if tournament := await self._readable(id):
                await self.relist(tournament)
                for part, handle in _parts(tournament):
                    await self._link.call("ZADD", keys.tournaments_of(part, handle), 0, id)
                if tournament.status == "playing":
                    await self.mark(id)

    async def _readable(self, id: str) -> Tournament | None:
        with suppress(DamagedJournal, TooNew):
            return await self.journals.load(id)
        return None


def existing(tournament: Tournament | None) -> Tournament:
    if tournament is None:
        raise Refusal(Cause.NO_SUCH_TOURNAMENT, "no tournament has this id")
    return tournament


def _parts(tournament: Tournament) -> list[tuple[Part, str]]:
    if tournament.status == "finished":
        return []
    players = (entrant.handle for entrant in tournament.entrants if entrant.player)
    return [("organises", tournament.terms.organiser), *(("enters", each) for each in players)]
