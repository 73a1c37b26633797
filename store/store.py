"""Everything that Drey keeps in Redis, behind one object for each process."""

from typing import Self

from redis.exceptions import ResponseError

from drey.store.errors import Unavailable
from drey.store.following.outboxes import Outboxes
from drey.store.journals.journals import AnyJournals
from drey.store.ledger.leaderboards import Leaderboards
from drey.store.ledger.ledger import Ledger
from drey.store.ledger.ratings import Ratings
from drey.store.players.accounts import Accounts
from drey.store.redis import health
from drey.store.redis.link import Link
from drey.store.redis.listener import Listener
from drey.store.settings import StoreSettings
from drey.store.signers import Signers
from drey.store.tables.archive import Archive
from drey.store.tables.cache import Tables
from drey.store.tables.streams import Streams
from drey.store.tournaments.directory import Directory


class Store:
    """What needs no server key: reading, backing up and restoring. Use it with `async with`."""

    def __init__(self, settings: StoreSettings) -> None:
        self.settings = settings
        self.link = Link(settings)
        self.listener = Listener(self.link)
        self.signers = Signers(self.link)
        self.streams = Streams(self.link, settings.bot_delay)
        self.archive = None if settings.archive_dir is None else Archive(settings.archive_dir)
        self.tables = Tables(self.streams, self.listener, self.archive, settings.cached_tables)
        self.outboxes = Outboxes(self.link)
        self.ledger = Ledger(self.link, self.archive)
        self.ratings = Ratings(self.link, self.ledger)
        self.accounts = Accounts(self.link, self.listener)
        self.leaderboards = Leaderboards(self.ratings, self.accounts.shown)
        self.tournaments = Directory(self.link)
        self.journals: list[AnyJournals] = [self.accounts.journals, self.tournaments.journals]

    async def __aenter__(self) -> Self:
        await self.open()
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()

    async def open(self) -> None:
        """Raises `Unavailable` or `BadSetting`, with a line that is meant for the operator."""
        try:
            await self._start()
        except BaseException as error:
            await self.close()
            if not isinstance(error, Unavailable | ResponseError):
                raise
            why = str(error.__cause__ or "") or str(error)
            raise Unavailable(f"cannot use Redis at {self.link.topology.location}: {why}") from None

    async def close(self) -> None:
        await self.listener.close()
        await self.link.close()

    async def warnings(self) -> list[str]:
        """Sentences about settings of Redis that can lose tables."""
        return await health.warnings(self.link)

    async def _start(self) -> None:
        await self.link.topology.refresh()
        await health.require_fit(self.link)
