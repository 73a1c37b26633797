"""Bots that stay seated between turns, so that each is told only what it has not yet seen."""

from msgspec import Struct

from drey.ai.bot import Bot
from drey.ai.catalog import versions_of
from drey.domain.record.events import Event
from drey.domain.table.filter import seen_by
from drey.domain.terms import Seat
from drey.store.bounded_cache import BoundedCache
from drey.store.tables.stored_table import StoredTable
from drey.store.tables.table_log import Tables

SEATED_BOTS = 1000


class Briefing(Struct, frozen=True):
    """A bot, and the events that it has yet to be told of."""

    bot: Bot
    news: list[Event]

    def inform(self) -> None:
        for event in self.news:
            self.bot.observe(seen_by(self.bot.seat, event))


class _Seated(Struct, frozen=True):
    bot: Bot
    version: int
    head: str


class SeatedBots:
    def __init__(self, tables: Tables) -> None:
        self._tables = tables
        self._seated: BoundedCache[tuple[str, Seat], _Seated] = BoundedCache(SEATED_BOTS)

    async def take(self, stored: StoredTable, seat: Seat) -> Briefing:
        """The bot leaves the cache, and only one that has done its work is put back."""
        table = stored.table
        version = table.bot_version or versions_of(table.terms.game)[-1]
        seated = self._seated.pop((table.id, seat), None)
        if seated and seated.bot.version == version:
            # From the last event that it saw, which after a failover may be another one.
            events = await self._tables.events(stored, seated.version - 1, table.version)
            if events and events[0].hash == seated.head:
                return Briefing(seated.bot, events[1:])
        return Briefing(Bot(seat, version), await self._tables.events(stored, 0, table.version))

    def put_back(self, stored: StoredTable, bot: Bot) -> None:
        table = stored.table
        self._seated.put((table.id, bot.seat), _Seated(bot, table.version, table.head))
