"""Everything that Drey keeps in Redis, behind one object for each process."""

from contextlib import suppress
from typing import Any, Self

from drey.store.backfill import Backfill
from drey.store.counters.metrics import Metrics
from drey.store.counters.usage import UsageCounters
from drey.store.errors import REDIS_FAILURES, Unavailable
from drey.store.ledger.leaderboards import Leaderboards
from drey.store.ledger.ledger import Ledger
from drey.store.ledger.ratings import Ratings
from drey.store.log.event_log import EventLog
from drey.store.log.outboxes import Outboxes
from drey.store.players.accounts import Accounts
from drey.store.players.bot_games import BotGames
from drey.store.players.feeds import Feeds
from drey.store.players.learners import Learners
from drey.store.players.lists import Lists
from drey.store.players.presence import Presence
from drey.store.players.seek_pools import SeekPools
from drey.store.projections.lobby import Lobby
from drey.store.projections.rescheduling import Rescheduler
from drey.store.public_keys import Signers
from drey.store.redis import health
from drey.store.redis.link import Link
from drey.store.redis.listener import Listener
from drey.store.redis.memory import Memory
from drey.store.redis.outages import Outages
from drey.store.settings import StoreSettings
from drey.store.tables.archive_folders import ArchiveFolders
from drey.store.tables.table_log import Tables
from drey.store.tournaments.tournaments import Tournaments
from drey.store.uptime import Uptime


class Store:
    """What needs no server key: reading, backing up and restoring. Use it with `async with`."""

    def __init__(self, settings: StoreSettings) -> None:
        self.settings = settings
        self.link = link = Link(settings)
        self.listener = listener = Listener(link)
        self.metrics = Metrics(link, listener)
        self.usage = UsageCounters(link)
        self.memory = Memory(link)
        self.signers = Signers(link)
        self.uptime = Uptime(link, listener)
        self.archive = ArchiveFolders(link, settings.archive_dir)
        self.tables = tables = Tables(link, listener, self.archive, self.metrics, settings)
        self.accounts = Accounts(link, listener, self.metrics)
        self.learners = Learners(link, self.accounts, self.archive, self.metrics)
        self.tournaments = Tournaments(link, self.metrics)
        logs: list[EventLog[Any]] = [
            self.accounts.log,
            tables,
            tables.epilogues,
            self.tournaments.log,
            self.learners.log,
        ]
        self.logs = {log.codec.kind: log for log in logs}
        """Each speaks of those before it. So they are restored in this order, and saved in reverse.

        A server would otherwise open a restored tournament's tables anew, with other deals.
        """
        self.outboxes = Outboxes(link, listener)
        self.ledger = Ledger(link, listener, self.archive, tables)
        self.ratings = Ratings(link, self.ledger)
        self.leaderboards = Leaderboards(self.ratings, self.accounts.shown)
        self.lobby = Lobby(link, tables, self.uptime)
        self.feeds = Feeds(link, listener, tables, self.outboxes)
        self.lists = Lists(link, tables)
        self.bot_games = BotGames(link, tables)
        self.seek_pools = SeekPools(link)
        self.presence = Presence(link, self.uptime, self.lists)
        self.backfill = Backfill(link, tables, self.tournaments, self.archive, self.outboxes)
        self._rescheduler = Rescheduler(link)
        self._outages = Outages()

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
            if not isinstance(error, REDIS_FAILURES):
                raise
            why = str(error.__cause__ or "") or str(error)
            raise Unavailable(f"cannot use Redis at {self.link.topology.location}: {why}") from None

    async def close(self) -> None:
        await self.listener.close()
        await self.link.close()

    async def keep_up(self) -> None:
        """Follows a failover and the clock, even while nothing fails, and reports what is noted."""
        reports = self.presence.flush, self.usage.flush, self.metrics.flush
        for chore in (self.link.keep_up, self._rescheduler.keep_up, *reports):
            with suppress(*REDIS_FAILURES):
                await chore()

    async def log_outages(self) -> None:
        """Looks whether Redis is there, and tells the operator when that changes."""
        try:
            await self.link.ping()
        except REDIS_FAILURES as error:
            self._outages.note_failure(error)
        else:
            self._outages.note_success()

    async def prepare_to_write(self, public_key: str) -> None:
        """Raises `BadSetting` unless this process may act as the server."""
        await health.require_channels(self.link)
        await self.signers.enrol(public_key, self.settings.retire_key)
        await self.uptime.start()

    async def warnings(self) -> list[str]:
        """Sentences about settings of Redis that can lose tables."""
        return await health.warnings(self.link)

    async def _start(self) -> None:
        await self.link.start()
        await health.require_fit(self.link)
