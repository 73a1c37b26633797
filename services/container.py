"""The services of one process, wired to its store."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress

from redis.exceptions import ResponseError

from drey.domain.record.signing import ServerKey
from drey.services.advice import AdviceRequests
from drey.services.allowances import Allowances
from drey.services.callers import Callers
from drey.services.deadlines import Deadlines
from drey.services.followers.feeds import FeedFollower
from drey.services.followers.ledger import LedgerFollower
from drey.services.followers.runner import Following
from drey.services.followers.tournaments import TournamentFollower
from drey.services.referee import Referee
from drey.services.rematches import Rematches
from drey.services.seeks import Seeks
from drey.services.tournaments import TournamentCommands
from drey.store import clock
from drey.store.counters.metrics import Metrics, Series
from drey.store.counters.rates import Rates
from drey.store.errors import Unavailable
from drey.store.following.intake import Intake
from drey.store.ids import Ids
from drey.store.players.feeds import Feeds
from drey.store.players.lists import Lists
from drey.store.players.presence import Presence
from drey.store.projections.agendas import Agendas
from drey.store.projections.answers import Answers
from drey.store.projections.callers import RunningTables, TableCallers
from drey.store.projections.lobby import Lobby
from drey.store.projections.rewinding import Rewinder
from drey.store.projections.workers import LiveWorkers
from drey.store.redis import health
from drey.store.redis.outages import Outages
from drey.store.settings import StoreSettings
from drey.store.store import Store
from drey.store.uptime import Uptime

_UPKEEP_SECONDS = 1.0


class Services(Store):
    """
    async with Services(settings, key) as store:
        made = await store.referee.create(commands.Create(table="", game="truffles", seats=2))
        await store.referee.submit(made.table.id, made.token, commands.Start)
        stored = await store.tables.load(made.table.id)
    """

    def __init__(self, settings: StoreSettings, key: ServerKey, *, upkeep: bool = True) -> None:
        """Without `upkeep`, the caller must call `keep_up` about once a second."""
        super().__init__(settings)
        self._key = key
        self._wants_upkeep = upkeep
        self._upkeep: asyncio.Task[None] | None = None
        self._rewinder = Rewinder(self.link)
        self.metrics = Metrics(self.link)
        self.ids = Ids(key)
        self.referee = Referee(self.tables, self.streams, key, self.metrics)
        self.rematches = Rematches(self.referee, self.tables, self.link, self.listener, self.ids)
        self.feeds = Feeds(self.link, self.listener, self.tables)
        self.lists = Lists(self.link, self.tables)
        self.seeks = Seeks(self.link, self.tables, self.referee, self.ids)
        self.notifier = FeedFollower(self.link, self.tables)
        self.uptime = Uptime(self.link)
        self.lobby = Lobby(self.link, self.tables, self.uptime)
        self.rates = Rates(self.link)
        self.presence = Presence(self.link, self.uptime)
        self.allowances = Allowances(self.lists, self.rates)
        self.deadlines = Deadlines(self.referee, self.streams, self.uptime, settings.idle_days)
        self.agendas = Agendas(self.link, settings.idle_days)
        self.callers = Callers(TableCallers(self.link), RunningTables(self.link), key)
        self.workers = LiveWorkers(self.link, self.listener)
        self.answers = Answers(self.link, self.listener, self.workers, settings.advice_queue)
        self.advice = AdviceRequests(self.link, self.answers, self.referee, self.callers)
        self.registrar = LedgerFollower(
            self.ledger, self.ratings, self.outboxes, self.listener, key, settings.ledger_origin
        )
        self.intake = Intake(self.link, self.streams, self.archive, self.outboxes)
        self.director = TournamentFollower(
            self.link, self.tournaments, self.tables, self.referee, self.callers
        )
        self.tournament_commands = TournamentCommands(self.tournaments, self.director, self.ids)
        self.following = Following(
            self.outboxes,
            self.tables,
            self.listener,
            [self.notifier, self.registrar, self.director],
        )

    @asynccontextmanager
    async def serving(self) -> AsyncIterator[None]:
        """For an API process: clocks run meanwhile, and it does its share of the following."""
        async with (
            self.uptime.serving(),
            self.following.running(self.intake.run(), self.director.run()),
        ):
            yield

    async def close(self) -> None:
        if self._upkeep is not None:
            self._upkeep.cancel()
            await asyncio.wait([self._upkeep])
        with suppress(Unavailable, ResponseError):
            await self.metrics.flush()
        await super().close()

    async def keep_up(self) -> None:
        """Follows a failover and the clock, even while nothing fails, and reports metrics."""
        reports = self.presence.flush, self.metrics.flush
        for chore in (self.link.topology.refresh, self._rewinder.keep_up, *reports):
            with suppress(Unavailable, ResponseError):
                await chore()

    async def public_keys(self) -> list[str]:
        """The current key, and then the retired ones."""
        current, known = await self.signers.read()
        mine = self._key.public_key
        return list(dict.fromkeys([current or mine, mine, *known]))

    async def exposition(self) -> bytes:
        """The metrics of all processes, as Prometheus text."""
        depths, workers = await asyncio.gather(self.agendas.depths(), self.workers.count())
        measured: dict[Series, float] = {("drey_workers", (), 0): workers}
        for name, depth in depths.items():
            measured["drey_queue_depth", (("queue", name),), 0] = depth
        names = [follower.name for follower in self.following.followers]
        for follower, lag in (await self.outboxes.lags(names, clock.now())).items():
            measured["drey_follower_lag_seconds", (("follower", follower),), 0] = lag / 1000
        measured["drey_ledger_entries", (), 0] = (await self.ledger.checkpoint()).size
        return await self.metrics.exposition(measured)

    async def _start(self) -> None:
        await super()._start()
        await health.require_channels(self.link)
        await self.signers.enrol(self._key.public_key, self.settings.retire_key)
        if self._wants_upkeep:
            self._upkeep = asyncio.create_task(self._keep_up_for_ever())

    async def _keep_up_for_ever(self) -> None:
        outages = Outages()
        while True:
            await asyncio.sleep(_UPKEEP_SECONDS)
            await self.keep_up()
            try:
                await self.link.ping()
            except (Unavailable, ResponseError) as error:
                outages.note_failure(error)
            else:
                outages.note_success()
