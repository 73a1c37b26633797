"""Keeps the leases of jobs that are waiting or at work, and gives up on those that are lost.

RQ takes minutes to notice a dead worker, and its job would keep its caller's place all that time.

So a job is given up after 4 seconds without a heartbeat, and its work is enqueued again. The job
itself is left to RQ: its worker may only be short of CPU, and needs the record to end it. A late
move loses the version check.
"""

import asyncio
from collections import Counter
from collections.abc import Iterable, Iterator

from redis import Redis
from rq.job import Job, JobStatus
from rq.rate_limit import RateLimitRegistry

from drey.domain.terms import Millis
from drey.services.container import Services
from drey.store import clock
from drey.store.projections.agendas import LEASE, DueEntry
from drey.workers.queues import QUEUE_NAMES, rq_queue

CHECK_EVERY: Millis = 1_000
LOST_AFTER: Millis = 4_000
"""A job that has left its queue is lost when it has had no heartbeat for this long."""

_RENEW_AFTER: Millis = LEASE // 3


class JobMonitor:
    def __init__(self, services: Services, connection: Redis) -> None:
        self._services = services
        self._connection = connection
        self._entries: dict[str, list[DueEntry]] = {}
        self._heartbeats: dict[str, tuple[bytes | None, Millis]] = {}
        self._depths: Counter[str] = Counter()
        self._checked_at = 0

    @property
    def entries(self) -> Iterator[DueEntry]:
        """Those of the jobs that this dispatcher has enqueued, and not yet seen to end."""
        return (entry for entries in self._entries.values() for entry in entries)

    def watch(self, job: Job, entries: list[DueEntry]) -> None:
        self._entries[job.id] = entries

    async def check(self) -> None:
        """Call it often. It does nothing while there are no jobs."""
        if not self._entries or not clock.is_due(self._checked_at, CHECK_EVERY):
            return
        self._checked_at = clock.now()
        waiting, places = self._survey()
        lost = self._lost({*self._entries, *places} - waiting)
        for job_id in places.keys() - waiting - self._heartbeats.keys():
            places[job_id].release_and_enqueue(job_id)
        over = self._entries.keys() - waiting - self._heartbeats.keys()
        # An entry that a failed or vanished job did not settle is due again when its lease ends.
        ended = {job_id: self._entries.pop(job_id) for job_id in over}
        self._report_depths(waiting)
        await self.give_back(entry for job_id in lost for entry in ended.get(job_id, ()))
        await asyncio.gather(*map(self._renew, self.entries))

    async def give_back(self, entries: Iterable[DueEntry]) -> None:
        giving = map(self._services.agendas.give_back, entries)
        await asyncio.gather(*giving, return_exceptions=True)

    def _survey(self) -> tuple[set[str], dict[str, RateLimitRegistry]]:
        """Of all dispatchers' jobs: those that wait, and those that hold a caller's place."""
        limits = RateLimitRegistry.all(self._connection)
        with self._connection.pipeline() as reading:
            for limit in limits:
                reading.zrange(limit.allowed_key, 0, -1)
                reading.zrange(limit.rate_limited_key, 0, -1)
            for name in QUEUE_NAMES:
                reading.lrange(rq_queue(name, self._connection).key, 0, -1)
            lists = iter([job_id.decode() for job_id in ids] for ids in reading.execute())
        places: dict[str, RateLimitRegistry] = {}
        held_back = []
        for limit in limits:
            places |= dict.fromkeys(next(lists), limit)
            held_back += next(lists)
        self._show_held_back(held_back)
        return set(held_back).union(*lists), places

    def _show_held_back(self, job_ids: list[str]) -> None:
        """`rq info` leaves out what a rate limit holds back, so a queue with no worker lists it."""
        queue = rq_queue("held-back", self._connection)
        with self._connection.pipeline() as writing:
            writing.delete(queue.key)
            if job_ids:
                writing.sadd(queue.redis_queues_keys, queue.key)
                writing.rpush(queue.key, *job_ids)
            writing.execute()

    def _lost(self, taken: set[str]) -> set[str]:
        """Notes the heartbeats of those that are at work, and gives those that have gone silent."""
        with self._connection.pipeline(transaction=False) as reading:
            for job_id in taken:
                reading.hmget(Job.key_for(job_id), ["status", "last_heartbeat"])
            states = reading.execute()
        before, self._heartbeats, lost = self._heartbeats, {}, set()
        for job_id, (status, heartbeat) in zip(taken, states, strict=True):
            if status and status.decode() in (JobStatus.QUEUED, JobStatus.STARTED):
                last = before.get(job_id)
                if last is None or last[0] != heartbeat:
                    self._heartbeats[job_id] = heartbeat, clock.now()
                elif clock.is_due(last[1], LOST_AFTER):
                    lost.add(job_id)
                else:
                    self._heartbeats[job_id] = last
        return lost

    def _report_depths(self, waiting: set[str]) -> None:
        jobs = waiting & self._entries.keys()
        depths: Counter[str] = Counter(e.agenda for job_id in jobs for e in self._entries[job_id])
        for agenda in depths | self._depths:
            change = depths[agenda] - self._depths[agenda]
            self._services.metrics.adjust("drey_queue_depth", change, queue=agenda)
        self._depths = depths

    async def _renew(self, entry: DueEntry) -> None:
        if clock.is_due(entry.lease_end - LEASE, _RENEW_AFTER):
            await self._services.agendas.renew(entry)
