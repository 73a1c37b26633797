"""A worker process: one of RQ's `SimpleWorker`s, which forks for no job and so keeps its caches."""

import logging
import re
import signal
import sys
import threading
import time
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress

from redis import Redis, RedisError
from rq import SimpleWorker, worker_registration
from rq.exceptions import StopRequested
from rq.serializers import JSONSerializer
from rq.worker import DequeueStrategy

from drey.domain.record.signing import ServerKey
from drey.store import clock
from drey.store.errors import Unavailable
from drey.store.redis.job_queue import connect_queue
from drey.store.settings import StoreSettings
from drey.workers import context
from drey.workers.queues import QueueName, rq_queue

log = logging.getLogger("drey.worker")

_HEARTBEAT_SECONDS = 1.0
_BEATS_BETWEEN_REGISTRATIONS = 30
_RETRY_SECONDS = 0.25
_WORKER_TTL = 45
"""RQ then waits 30 seconds at a time for a job, and gives a silent Redis 10 more."""
_MAINTENANCE_SECONDS = 120


class Worker(SimpleWorker):
    max_connection_wait_time = 1.0

    def subscribe(self) -> None:
        """Takes no remote commands: their thread can hold up a stop for a minute."""


def run_worker(settings: StoreSettings, key: ServerKey, queues: Collection[QueueName]) -> None:
    """Blocks until SIGTERM or SIGINT, and the end of the job in hand.

    Raises a `StoreError` of one line if it cannot start. After that it outlasts any outage.
    """
    keep_ids_out_of_logs()
    with context.JobContext(settings, key) as job_context:
        context.current.set(job_context)
        # RQ's worker quits when Redis refuses it, as in a failover, and then a new one takes over.
        while True:
            with suppress(Unavailable, RedisError), connect_queue(settings) as connection:
                if _work(make_worker(connection, queues)):
                    return
            time.sleep(_RETRY_SECONDS)


def make_worker(connection: Redis, queues: Collection[QueueName]) -> Worker:
    worker = Worker(
        [rq_queue(name, connection) for name in queues],
        connection=connection,
        serializer=JSONSerializer,
        worker_ttl=_WORKER_TTL,
        maintenance_interval=_MAINTENANCE_SECONDS,
    )
    # RQ has lengthened the timeout for its blocking reads, which only new connections learn of.
    connection.connection_pool.disconnect()
    connection.connection_pool.reset()
    return worker


def _work(worker: Worker) -> bool:
    """Says whether a signal ended it."""
    with suppress(RedisError, StopRequested), _heartbeats(worker):
        worker.work(dequeue_strategy=DequeueStrategy.ROUND_ROBIN)
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    # RQ answers a first signal by arming this handler for a second.
    return signal.signal(signal.SIGTERM, signal.SIG_DFL) == worker.request_force_stop


@contextmanager
def _heartbeats(worker: Worker) -> Iterator[None]:
    """A `SimpleWorker` sends none during a job, and the dispatcher would take it for dead."""

    def beat() -> None:
        beats = 0
        while not stopped.wait(_HEARTBEAT_SECONDS):
            clock.now()  # The clock asks to be read all the time.
            beats += 1
            with suppress(RedisError):
                for execution in list(worker.executions.values()):
                    worker.maintain_heartbeats(execution.job, execution)
                if beats % _BEATS_BETWEEN_REGISTRATIONS == 0:
                    _register_if_forgotten(worker)

    stopped = threading.Event()
    threading.Thread(target=beat, daemon=True).start()
    try:
        yield
    finally:
        stopped.set()


def _register_if_forgotten(worker: Worker) -> None:
    """A queue's Redis that has restarted knows none of its workers."""
    if worker.key not in Worker.all_keys(worker.connection):
        worker.connection.hset(worker.key, mapping=worker.serialize())
        worker.heartbeat()
        worker_registration.register(worker)


class _WithoutValues(logging.Handler):
    """Passes on RQ's lines without their values, among which are a job's arguments."""

    _last: object = None

    def emit(self, record: logging.LogRecord) -> None:
        # The dispatcher tells of an outage once, for all of its workers.
        causes = sys.exception(), *(record.args or ())
        if record.msg != self._last and not any(isinstance(each, RedisError) for each in causes):
            line = re.sub(r"\s*%\w", " _", str(record.msg))
            log.warning("RQ: %s", line, exc_info=record.exc_info or sys.exception())
        self._last = record.msg


def keep_ids_out_of_logs() -> None:
    """A table's id is its invitation."""
    logger = logging.getLogger("rq")
    logger.handlers = [_WithoutValues(logging.WARNING)]
    logger.propagate = False
    for name in ("rq.worker", "rq.job"):
        logging.getLogger(name).setLevel(logging.WARNING)
