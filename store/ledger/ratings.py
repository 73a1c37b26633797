"""Standings and leaderboards: a projection of the ledger, which keeps its own position in it.

The position is stored under the model's name. What another model left behind therefore counts as
nothing rated yet, and is worked out again from the first entry.
"""

import asyncio
import logging
from collections.abc import Iterable, Mapping

import msgspec
from msgspec import Struct

from drey.domain.ledger.entries import Closed, decode_entry
from drey.domain.ratings.fold import Standing, rate
from drey.domain.ratings.model import MODEL
from drey.domain.terms import PlayerKind
from drey.store.errors import StoreError
from drey.store.ledger.ledger import Ledger
from drey.store.redis import keys
from drey.store.redis.link import Link, Script, text_of

_RATE = Script("store_ratings")
_POSITION = f"rated by {MODEL}"
"""The field, among the handles, that counts the entries rated. No handle has a space."""
_TOP = 500_000_000
"""A leaderboard sorts as text, by how many thousandths a rating is below this."""

_decode = msgspec.json.Decoder(dict[str, Standing]).decode
_log = logging.getLogger(__name__)


class Ranked(Struct, frozen=True):
    standings: dict[str, Standing]
    """By handle: settled players, best first, and then the provisional ones."""
    next: str | None
    ledger_size: int
    """How many of the ledger's entries had been rated when the standings were read."""


class Ratings:
    def __init__(self, link: Link, ledger: Ledger) -> None:
        self._link = link
        self._ledger = ledger
        self._rating = asyncio.Lock()
        self._has_caught_up = False

    async def of(self, handle: str) -> dict[str, Standing]:
        """By game. The handle is spelled as it was registered."""
        return (await self._read_caught_up([handle]))[1][handle]

    async def ranked(self, game: str, kind: PlayerKind | None, after: str, limit: int) -> Ranked:
        """The players whose sort keys follow `after`, whether or not their accounts are shown."""
        await self._catch_up_once()
        prefix = _board(game, kind)
        span = (f"({prefix}{after}", f"({prefix}~", "BYLEX", "LIMIT", 0, limit + 1)
        members = await self._link.call("ZRANGE", keys.LEADERBOARDS, *span)
        sort_keys = [text_of(member).removeprefix(prefix) for member in members]
        rated, found = await self._read_caught_up(
            [key.partition("-")[2] for key in sort_keys[:limit]]
        )
        standings = {handle: games[game] for handle, games in found.items() if game in games}
        return Ranked(standings, sort_keys[limit - 1] if len(sort_keys) > limit else None, rated)

    async def catch_up(self) -> None:
        """Rates all that the ledger has published. Any number of processes may do so at once."""
        async with self._rating:
            while True:
                (rated, _), checkpoint = await asyncio.gather(
                    self._read(()), self._ledger.checkpoint()
                )
                if rated >= checkpoint.size:
                    return
                await self._rate(rated, await anext(self._ledger.entries(rated, checkpoint.size)))

    async def rebuild(self) -> None:
        await self._link.call("UNLINK", keys.STANDINGS, keys.LEADERBOARDS)
        await self.catch_up()

    async def _read_caught_up(
        self, handles: list[str]
    ) -> tuple[int, dict[str, dict[str, Standing]]]:
        await self._catch_up_once()
        found = await self._read(handles)
        if not found[0] and (await self._ledger.tiles.head()).size:  # They were lost, or damaged.
            self._has_caught_up = False
            await self._catch_up_once()
            found = await self._read(handles)
        return found

    async def _catch_up_once(self) -> None:
        """So that nobody is shown ratings that an upgrade has only half worked out."""
        if self._has_caught_up:
            return
        try:
            await self.catch_up()
        except StoreError as error:
            # A ledger that cannot be read must not take every profile with it.
            _log.error("ratings stop short of the ledger's end: %s", error)
        else:
            self._has_caught_up = True

    async def _rate(self, start: int, contents: list[bytes]) -> None:
        results = [entry for entry in map(decode_entry, contents) if isinstance(entry, Closed)]
        handles = {seat.handle for entry in results for seat in entry.rated if seat.handle}
        rated, standings = await self._read(handles)
        if rated != start:
            return
        dropped = _members(standings)
        for entry in results:
            rate(standings, entry)
        changed = {
            handle: msgspec.json.encode(games).decode() for handle, games in standings.items()
        }
        plan = (_POSITION, start, start + len(contents), changed, dropped, _members(standings))
        await self._link.run(
            _RATE, [keys.STANDINGS, keys.LEADERBOARDS], msgspec.msgpack.encode(plan), durable=True
        )

    async def _read(self, handles: Iterable[str]) -> tuple[int, dict[str, dict[str, Standing]]]:
        """How many entries have been rated, and these players' standings after them."""
        wanted = list(handles)
        rated, *found = await self._link.call("HMGET", keys.STANDINGS, _POSITION, *wanted)
        try:
            return int(rated or 0), {
                handle: _decode(text) if rated and text else {}
                for handle, text in zip(wanted, found, strict=True)
            }
        except ValueError:
            _log.warning("the ratings were damaged, and are worked out again")
            await self._link.call("HDEL", keys.STANDINGS, _POSITION)
            return 0, {handle: {} for handle in wanted}


def _board(game: str, kind: PlayerKind | None) -> str:
    return f"{game}/{kind or '*'}/"


def _sort_key(handle: str, standing: Standing) -> str:
    return f"{standing.is_provisional:d}{_TOP - round(standing.rating * 1000):09d}-{handle}"


def _members(standings: Mapping[str, Mapping[str, Standing]]) -> list[str]:
    """A player stands on a game's leaderboard once under each filter that finds them."""
    return [
        f"{_board(game, kind)}{_sort_key(handle, standing)}"
        for handle, games in standings.items()
        for game, standing in games.items()
        for kind in (None, standing.kind)
    ]
