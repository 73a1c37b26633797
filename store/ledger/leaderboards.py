"""Reads a game's leaderboard page by page, and numbers the players who have a place on it."""

import asyncio
import logging
import re
from collections.abc import Awaitable, Callable

from msgspec import Struct

from drey.domain.players.account import Account
from drey.domain.ratings.fold import Standing
from drey.domain.terms import PlayerKind
from drey.store.errors import BadCursor, Damaged
from drey.store.ledger.ratings import Ratings

CURSOR_PATTERN = r"^[0-9]{9}\.[A-Za-z0-9_-]{1,64}$"
"""The places given on earlier pages, and then the sort key of the last player that was read."""

_MOST_READS = 10
"""For one page. Only a long run of players who are not shown leaves a page short."""

_log = logging.getLogger(__name__)


class Leader(Struct, frozen=True):
    handle: str
    place: int | None
    """None while the rating is provisional."""
    standing: Standing


class LeaderboardPage(Struct, frozen=True):
    items: list[Leader]
    next: str | None
    ledger_size: int
    """How many of the ledger's entries had been rated when the last of the items was read."""


class Leaderboards:
    def __init__(
        self, ratings: Ratings, shown_account: Callable[[str], Awaitable[Account | None]]
    ) -> None:
        self._ratings = ratings
        self._shown_account = shown_account

    async def page(
        self, game: str, kind: PlayerKind | None, cursor: str | None, limit: int
    ) -> LeaderboardPage:
        """Settled players, best first, and then the provisional ones. Raises `BadCursor`.

        Players who have left or are barred are left out, and take up no place.
        """
        if cursor is not None and not re.fullmatch(CURSOR_PATTERN, cursor):
            raise BadCursor
        given, _, after = (cursor or "0.").partition(".")
        places = int(given)
        items: list[Leader] = []
        for _read in range(_MOST_READS):
            found = await self._ratings.ranked(game, kind, after, limit - len(items))
            shown = await asyncio.gather(*map(self._is_shown, found.standings))
            for (handle, standing), is_shown in zip(found.standings.items(), shown, strict=True):
                if is_shown:
                    places += not standing.is_provisional
                    place = None if standing.is_provisional else places
                    items.append(Leader(handle, place, standing))
            if found.next is None:
                return LeaderboardPage(items, None, found.ledger_size)
            after = found.next
            if len(items) == limit:
                break
        return LeaderboardPage(items, f"{places:09d}.{after}", found.ledger_size)

    async def _is_shown(self, handle: str) -> bool:
        try:
            return await self._shown_account(handle) is not None
        except Damaged as error:
            _log.error("%s is left off the leaderboard: %s", handle, error)
            return False
