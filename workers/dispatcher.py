"""The process that leases what is due, and enqueues an RQ job for it.

A dispatcher that is told to stop gives its leases back. If it dies, or the job queue is lost, the
entries are due again when their leases end.
"""

import asyncio
import signal
from collections import Counter
from collections.abc import Collection
from contextlib import suppress

import msgspec
import uvloop
from msgspec.structs import replace
from redis import Redis, RedisError
from rq import Worker
from rq.job import Job
from rq.rate_limit import RateLimit

from drey.domain.record.signing import ServerKey
from drey.domain.table.state import Table
from drey.domain.terms import Millis
from drey.services.budgets import WORK
from drey.services.container import Services
from drey.store.errors import StoreError
from drey.store.projections.agendas import DueEntry
from drey.store.redis import keys
from drey.store.redis.job_queue import connect_queue
from drey.store.redis.outages import Outages
from drey.store.settings import StoreSettings
from drey.workers.batches import Batches, Line
from drey.workers.bots import SEATED_BOTS
from drey.workers.job_monitor import JobMonitor
from drey.workers.jobs import KINDS, MASTER_KINDS, kind_of
from drey.workers.queues import QUEUE_NAMES, QueueName, rq_queue
from drey.workers.timetable import Timetable

FEW_TABLES = 8
"""A caller with no more tables at work shares its quick jobs with others, and is not held back."""

_GATHER_SECONDS = 0.03
"""The pause after enqueuing, in which turns fall due that can then share a job."""
_CHECK_SECONDS = 1.0
_OVER_BUDGET: Millis = 60_000
_STOP_SECONDS = 0.5
_JOB_SECONDS = 600
_FAILURE_KEPT_SECONDS = 3600


class Dispatcher:
    """It leases from the agendas that feed `queues`. Any number can run: a lease goes to one."""

    def __init__(
        self, services: Services, connection: Redis, queues: Collection[QueueName]
    ) -> None:
        self._services = services
        self._connection = connection
        self._queues = {name: rq_queue(name, connection) for name in QUEUE_NAMES}
        self._agendas = [agenda for agenda, kind in KINDS.items() if kind.queue in queues]
        self.timetable = Timetable(services.agendas, self._agendas)
        self.monitor = JobMonitor(services, connection)
        self._batches = Batches(connection)

    def announce(self, workers: int) -> None:
        self._services.listener.hear(keys.DUE_CHANNEL, self.timetable.hear)
        self._services.workers.announce(self._agendas, workers)

    async def run(self) -> None:
        """Until it is cancelled. It outlasts any absence of either Redis."""
        outages = Outages()
        while True:
            try:
                await self.monitor.check()
                if await self.dispatch():
                    outages.note_success()
                    await asyncio.sleep(_GATHER_SECONDS)
            except (StoreError, RedisError) as error:
                outages.note_failure(error)
                # After a failover the same address may lead to another server.
                self._connection.connection_pool.disconnect()
                await asyncio.sleep(_CHECK_SECONDS / 4)
            await self.timetable.wait(_GATHER_SECONDS if self._batches.entries else _CHECK_SECONDS)

    async def dispatch(self) -> bool:
        """Says whether anything was due."""
        entries = await self._within_budget(await self.timetable.lease_due())
        tables = await asyncio.gather(*map(self._table_for, entries))
        self._gather(entries, tables)
        try:
            for line, batch in self._batches.ready():
                job = self._enqueue(line, batch)
                self._batches.note_enqueued(line, job)
                self.monitor.watch(job, batch)
        except RedisError:
            await self.monitor.give_back(self._batches.take_all())
            raise
        return bool(entries)

    async def give_all_back(self) -> None:
        await self.monitor.give_back([*self._batches.take_all(), *self.monitor.entries])

    async def _within_budget(self, entries: list[DueEntry]) -> list[DueEntry]:
        """The rest are put off. Only bots alone are made to wait: a person's game goes on."""
        services, callers = self._services, {e.caller for e in entries if e.agenda == "bots"}
        spent = {caller for caller in callers if not await services.budgets.allows(caller, WORK)}
        waiting = [each for each in entries if each.agenda == "bots" and each.caller in spent]
        await asyncio.gather(*(services.agendas.put_off(each, _OVER_BUDGET) for each in waiting))
        return [each for each in entries if each.agenda != "bots" or each.caller not in spent]

    async def _table_for(self, entry: DueEntry) -> Table | None:
        """None if it cannot be a master's turn, or if the job will have to find out."""
        if entry.agenda not in MASTER_KINDS:
            return None
        tables = self._services.tables
        known = tables.cached(entry.subject)
        # Levels are fixed at the start, so a table with no master is read only once.
        if known and known.table.status == "playing" and not _has_master(known.table):
            return None
        try:
            return (await tables.load(entry.subject)).table
        except Exception:
            return None  # The job meets the same fault, and deals with it.

    def _gather(self, entries: list[DueEntry], tables: list[Table | None]) -> None:
        leased = *self.monitor.entries, *self._batches.entries, *entries
        counts = Counter(caller for caller, _ in {(each.caller, each.subject) for each in leased})
        for entry, table in zip(entries, tables, strict=True):
            kind = kind_of(entry.agenda, table)
            is_limited = kind.batch == 1 or counts[entry.caller] > FEW_TABLES
            self._batches.add(Line(kind, entry.caller if is_limited else None), entry)

    def _enqueue(self, line: Line, entries: list[DueEntry]) -> Job:
        kind, caller = line
        queue, limit = self._queues[kind.queue], None
        if caller is not None:
            # A caller's next job joins the back of the queue as one ends, so callers take turns.
            # Where there are several workers, one is left for the others.
            concurrency = max(1, Worker.count(queue=queue) - 1)
            limit = RateLimit(f"{queue.name}:{caller}", concurrency)
        # Each job gets a new id from RQ: one that is reused inherits its forerunner's state.
        return queue.enqueue_call(
            kind.function,
            args=msgspec.to_builtins(entries),
            rate_limit=limit,
            timeout=_JOB_SECONDS,
            ttl=_JOB_SECONDS,
            result_ttl=0,
            failure_ttl=_FAILURE_KEPT_SECONDS,
        )


def _has_master(table: Table) -> bool:
    return any(occupant.level == "master" for occupant in table.seats)


def run_dispatcher(
    settings: StoreSettings, key: ServerKey, queues: Collection[QueueName], workers: int
) -> None:
    """Blocks until SIGTERM or SIGINT. Raises a `StoreError` of one line if it cannot start."""
    settings = replace(settings, cached_tables=min(settings.cached_tables, SEATED_BOTS))

    async def run(connection: Redis) -> None:
        async with Services(settings, key) as services:
            dispatcher = Dispatcher(services, connection, queues)
            dispatcher.announce(workers)
            running = asyncio.create_task(dispatcher.run())
            for number in (signal.SIGTERM, signal.SIGINT):
                asyncio.get_running_loop().add_signal_handler(number, running.cancel)
            with suppress(asyncio.CancelledError):
                await running
            with suppress(TimeoutError):
                await asyncio.wait_for(dispatcher.give_all_back(), _STOP_SECONDS)

    with connect_queue(settings) as connection:
        uvloop.run(run(connection))
