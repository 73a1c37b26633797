"""The services of one process, wired to its store."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress

from drey.domain.record.signing import ServerKey
from drey.services.advice import AdviceRequests
from drey.services.allowances import Allowances
from drey.services.auto_reviews import AutoReviews
from drey.services.budgets import Budgets
from drey.services.callers import Callers
from drey.services.deadlines import Deadlines
from drey.services.device_grant import DeviceGrant
from drey.services.epilogues import EpilogueCommands
from drey.services.followers.accounts import AccountFollower
from drey.services.followers.auto_reviews import AutoReviewFollower
from drey.services.followers.feeds import FeedFollower
from drey.services.followers.ledger import LedgerFollower
from drey.services.followers.runner import Following
from drey.services.followers.tournaments import TournamentFollower
from drey.services.operator import Operator
from drey.services.practice import PracticePasts
from drey.services.proofs import Proofs
from drey.services.puzzles import Puzzles
from drey.services.referee import Referee
from drey.services.rematches import Rematches
from drey.services.seeks import Seeks
from drey.services.start_checks import StartChecks
from drey.services.tournament_director import TournamentDirector
from drey.services.tournaments import TournamentCommands
from drey.store import clock
from drey.store.cancelling import stop
from drey.store.counters.metrics import Series
from drey.store.counters.rates import Rates
from drey.store.errors import REDIS_FAILURES
from drey.store.ids import Ids
from drey.store.players.sign_ins import SignIns
from drey.store.projections.advice import Answers
from drey.store.projections.agendas import Agendas
from drey.store.projections.callers import RunningTables, TableCallers
from drey.store.projections.live_workers import LiveWorkers
from drey.store.settings import StoreSettings
from drey.store.store import Store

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
        tables, accounts, tournaments = self.tables, self.accounts, self.tournaments
        start_checks = StartChecks(accounts, self.presence, self.bot_games)
        self.ids = ids = Ids(key)
        self.referee = referee = Referee(tables, key, start_checks)
        self.epilogue_commands = EpilogueCommands(referee, tables, ids)
        self.rematches = Rematches(referee, self.epilogue_commands, tables, ids)
        self.seeks = Seeks(self.seek_pools, tables, self.presence, referee, start_checks, ids)
        self.budgets = budgets = Budgets(self.usage, self.memory)
        self.callers = Callers(TableCallers(self.link), RunningTables(self.link), budgets, key)
        self.rates = Rates(self.link, self.callers.digest)
        self.device_grant = DeviceGrant(SignIns(self.link), accounts, self.rates, ids)
        self.allowances = Allowances(self.lists, self.rates)
        self.practice_pasts = PracticePasts(tables, budgets)
        self.agendas = Agendas(self.link, settings.idle_days)
        self.deadlines = Deadlines(referee, tables, self.uptime, self.agendas.idle_seconds)
        self.workers = LiveWorkers(self.link, self.listener)
        self.answers = Answers(self.link, self.listener, self.workers, settings.advice_queue)
        self.advice = AdviceRequests(self.answers, tables, referee, self.callers, ids)
        self.puzzles = Puzzles(self.learners, tables, ids)
        self.auto_reviews = AutoReviews(
            self.answers, self.learners, self.lists, self.callers, budgets, settings.auto_reviews
        )
        self.proofs = proofs = Proofs(self.ledger, self.outboxes, key, settings.ledger_origin)
        director = TournamentDirector(tournaments, tables, accounts, referee, self.callers, budgets)
        self.director = director
        self.tournament_commands = TournamentCommands(tournaments, director, self.callers, ids)
        self.operator = Operator(self, referee, director, self.callers)
        self.following = Following(
            self.outboxes,
            [
                FeedFollower(tables, self.feeds, self.bot_games, referee, self.seeks),
                LedgerFollower(tables, self.ledger, self.ratings, proofs.first_origin),
                TournamentFollower(tables, director),
                AccountFollower(
                    accounts, self.feeds, self.lists, self.learners, tournaments, referee, director
                ),
                AutoReviewFollower(tables, self.auto_reviews),
            ],
        )

    @asynccontextmanager
    async def serving(self) -> AsyncIterator[None]:
        """For an API process: clocks run meanwhile, and it does its share of the following."""
        async with (
            self.uptime.serving(),
            self.following.running(self.backfill.run(), self.director.run()),
        ):
            yield

    async def close(self) -> None:
        if self._upkeep is not None:
            await stop(self._upkeep)
        with suppress(*REDIS_FAILURES):
            await asyncio.gather(self.usage.flush(), self.metrics.flush())
        await super().close()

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
        await self.prepare_to_write(self._key.public_key)
        if self._wants_upkeep:
            self._upkeep = asyncio.create_task(self._keep_up_for_ever())

    async def _keep_up_for_ever(self) -> None:
        while True:
            await asyncio.sleep(_UPKEEP_SECONDS)
            await self.keep_up()
            await self.log_outages()
