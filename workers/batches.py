"""Gathers quick entries into shared jobs, since RQ spends more on a job than such a turn takes.

While a job waits for a worker, those that would queue behind it gather into one. So the busier the
workers are, the less each turn costs, and with a worker free nothing is kept waiting.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from redis import Redis
from rq.job import Job, JobStatus

from drey.domain.terms import Millis
from drey.store import clock
from drey.store.projections.agendas import LEASE, DueEntry
from drey.workers.jobs import JobKind

LONGEST_GATHERING: Millis = LEASE // 6
"""Nothing renews an entry's lease until it has a job."""

_WAITING = JobStatus.QUEUED, JobStatus.RATE_LIMITED


class Line(NamedTuple):
    """What the entries of one job have in common."""

    kind: JobKind
    caller: str | None
    """Whose limit the job counts against, if anybody's."""


@dataclass
class _Gathering:
    entries: list[DueEntry] = field(default_factory=list)
    last_job: str | None = None
    last_job_at: Millis = 0


class Batches:
    def __init__(self, connection: Redis) -> None:
        self._connection = connection
        self._lines: dict[Line, _Gathering] = {}

    @property
    def entries(self) -> list[DueEntry]:
        """Those that are leased, and have no job yet."""
        return [entry for gathering in self._lines.values() for entry in gathering.entries]

    def add(self, line: Line, entry: DueEntry) -> None:
        self._lines.setdefault(line, _Gathering()).entries.append(entry)

    def ready(self) -> Iterator[tuple[Line, list[DueEntry]]]:
        """Each job to enqueue now. Its entries stay here until `note_enqueued`."""
        for line, gathering in list(self._lines.items()):
            is_recent = not clock.is_due(gathering.last_job_at, LONGEST_GATHERING)
            size, entries = line.kind.batch, gathering.entries
            rest = len(entries) % size
            keeps_rest = rest > 0 and is_recent and self._is_waiting(gathering.last_job)
            for first in range(0, len(entries) - rest * keeps_rest, size):
                yield line, entries[first : first + size]
            if not entries and not is_recent:
                del self._lines[line]

    def note_enqueued(self, line: Line, job: Job) -> None:
        gathering = self._lines[line]
        gathering.entries = gathering.entries[line.kind.batch :]
        gathering.last_job, gathering.last_job_at = job.id, clock.now()

    def take_all(self) -> list[DueEntry]:
        entries, self._lines = self.entries, {}
        return entries

    def _is_waiting(self, job_id: str | None) -> bool:
        status = job_id and self._connection.hget(Job.key_for(job_id), "status")
        return isinstance(status, bytes) and status.decode() in _WAITING
