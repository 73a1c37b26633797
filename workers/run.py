"""A worker process: a dispatcher and an RQ worker, taking turns in one thread."""

import asyncio
import logging
import os
import signal
import threading
import time
from contextlib import suppress
from typing import Any

from msgspec.structs import replace
from redis import Redis, RedisError
from rq import Queue, SimpleWorker
from rq.exceptions import NoSuchJobError
from rq.serializers import JSONSerializer

from drey.domain.record.signing import ServerKey
from drey.store.errors import Unavailable
from drey.store.redis import keys
from drey.store.redis.job_queue import connect_queue
from drey.store.settings import StoreSettings
from drey.store.store import Store
from drey.workers import jobs
from drey.workers.bots import SEATED_BOTS
from drey.workers.dispatcher import PRIORITIES, Dispatcher

log = logging.getLogger("drey.worker")

_JOB_SECONDS = 300
_KEPT_SECONDS = 60
_RETRY_SECONDS = 0.25
_STOP_SECONDS = 3.0


class Worker:
    """Use it with `with`, in the main thread. Entering raises a `StoreError` if it cannot work."""

    def __init__(self, settings: StoreSettings, key: ServerKey) -> None:
        self._settings = replace(settings, cached_tables=min(settings.cached_tables, SEATED_BOTS))
        self.store = Store(self._settings, key, upkeep=False)
        self.dispatcher = Dispatcher(self.store)
        self.loop = asyncio.new_event_loop()
        self._stopping = False
        self._is_registered = False

    def __enter__(self) -> "Worker":
        try:
            self.loop.run_until_complete(self.store.open())
            self._connection = connect_queue(self._settings)
        except BaseException:
            self._close_store()
            raise
        self.queues = {agenda: _queue(agenda, self._connection) for agenda in PRIORITIES}
        self._rq: Any = self._rq_worker()  # Half of its methods have no types.
        self._duties = jobs.Duties(self.store, self.loop)
        self.loop.run_until_complete(self._listen())
        return self

    def __exit__(self, *_: object) -> None:
        with suppress(Unavailable):
            self.loop.run_until_complete(self.store.agendas.report_gone(self.dispatcher.name))
        with suppress(RedisError):
            self._rq.register_death()
        self._connection.close()
        self._close_store()

    def run(self) -> None:
        """Until `stop`. It outlasts any absence of either Redis."""
        troubled = False
        while not self._stopping:
            try:
                dispatched = self.dispatch()
                if not self.work() and not dispatched and not self._stopping:
                    self.loop.run_until_complete(self.dispatcher.rest())
            except (Unavailable, RedisError, NoSuchJobError) as error:
                if not troubled:
                    log.warning("waiting for Redis: %s", error)
                troubled = True
                # After a failover the same address may lead to another server.
                self._connection.connection_pool.disconnect()
                time.sleep(_RETRY_SECONDS)
            else:
                troubled = False

    def stop(self) -> None:
        """Safe in a signal handler."""
        self._stopping = True
        self.loop.call_soon_threadsafe(self.dispatcher.wake)

    def dispatch(self) -> bool:
        """Turns the most urgent mark, if one is due, into a job."""
        leased = self.loop.run_until_complete(self.dispatcher.lease())
        if leased is not None:
            self.enqueue(*leased)
        return leased is not None

    def enqueue(self, agenda: keys.Agenda, subject: str) -> None:
        # Each job gets a new id from RQ: one that is reused inherits its forerunner's state.
        self.queues[agenda].enqueue_call(
            jobs.attend,
            args=(agenda, subject),
            description=agenda,
            timeout=_JOB_SECONDS,
            ttl=_KEPT_SECONDS,
            result_ttl=0,
            failure_ttl=_KEPT_SECONDS,
        )

    def work(self) -> bool:
        """Performs the most urgent job, if there is one, whichever dispatcher enqueued it."""
        if not self._is_registered:
            with suppress(ValueError):  # It is registered already, and the reply was lost.
                self._rq.register_birth()
            self._is_registered = True
        found = Queue.dequeue_any(
            self._rq.queues, None, self._connection, serializer=JSONSerializer
        )
        if found is None:
            if self._rq.should_run_maintenance_tasks:
                self._rq.heartbeat()
                self._rq.run_maintenance_tasks()
            return False
        jobs.DUTIES.set(self._duties)
        self._rq.execute_job(*found)
        return True

    def _rq_worker(self) -> SimpleWorker:
        worker = SimpleWorker(
            list(self.queues.values()),
            name=self.dispatcher.name,
            connection=self._connection,
            serializer=JSONSerializer,
            maintenance_interval=_KEPT_SECONDS,
        )
        # RQ lengthens the timeout to minutes for its blocking reads, of which there are none here.
        options = self._connection.connection_pool.connection_kwargs
        options["socket_timeout"] = self._settings.redis_timeout
        return worker

    async def _listen(self) -> None:
        self.store.listener.hear(keys.DUE_CHANNEL, self.dispatcher.hear)

    def _close_store(self) -> None:
        self.loop.run_until_complete(self.store.close())
        self.loop.run_until_complete(self.loop.shutdown_default_executor())
        self.loop.close()


def _queue(agenda: keys.Agenda, connection: Redis) -> Queue:
    return Queue(f"drey-{agenda}", connection=connection, serializer=JSONSerializer)


def run_worker(settings: StoreSettings, key: ServerKey) -> None:
    """Blocks until SIGTERM or SIGINT. Raises a `StoreError` of one line if it cannot start."""
    for chatty in ("rq.worker", "rq.job", "rq.queue"):
        logging.getLogger(chatty).setLevel(logging.WARNING)
    worker = Worker(settings, key)
    # Nothing depends on a job surviving, so one that takes too long is simply left.
    last_resort = threading.Timer(_STOP_SECONDS, os._exit, [0])
    last_resort.daemon = True

    def stop(*_: object) -> None:
        for number in before:
            signal.signal(number, signal.SIG_IGN)
        last_resort.start()
        if not worker.loop.is_closed():
            worker.stop()

    before = {number: signal.getsignal(number) for number in (signal.SIGTERM, signal.SIGINT)}
    for number in before:
        signal.signal(number, stop)
    try:
        with worker:
            worker.run()
    finally:
        last_resort.cancel()
        for number, handler in before.items():
            signal.signal(number, handler)
