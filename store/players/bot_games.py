"""Each player's rated games against bots alone, of which only a few may be open at once."""

from drey.domain.players.handles import handle_key
from drey.domain.table.state import Table
from drey.store.counters.quotas import Quota
from drey.store.redis import keys
from drey.store.redis.link import Link
from drey.store.tables.table_log import Tables

OPEN_BOT_GAMES = 3


def lone_player(table: Table) -> str | None:
    """Whose game this is, if it is such a game and in play."""
    if not (table.is_rated and table.status == "playing" and table.is_solo):
        return None
    return next(occupant.player.handle for occupant in table.seats if occupant.player)


class BotGames:
    def __init__(self, link: Link, tables: Tables) -> None:
        self._link = link
        self._tables = tables

    def of(self, handle: str) -> Quota:
        return Quota(self._link, keys.bot_games(handle_key(handle)), OPEN_BOT_GAMES, self._counts)

    async def _counts(self, table_id: str) -> bool | None:
        stored = await self._tables.readable(table_id)
        if stored is None or stored.table.status == "waiting":
            return None
        return lone_player(stored.table) is not None
