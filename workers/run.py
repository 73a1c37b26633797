"""A worker process: it waits until something is due, and then works shifts as RQ jobs."""

import logging
import os
import signal
import threading
import time
from contextlib import suppress

import uvloop
from msgspec.structs import replace
from redis import RedisError

from drey.domain.record.signing import ServerKey
from drey.services.container import Services
from drey.store.errors import StoreError, Unavailable
from drey.store.redis import keys
from drey.store.redis.job_queue import connect_queue
from drey.store.redis.outages import Outages
from drey.store.settings import StoreSettings
from drey.workers.bots import SEATED_BOTS
from drey.workers.dispatcher import Dispatcher
from drey.workers.jobs import Jobs, keep_ids_out_of_logs
from drey.workers.shift import Shifts

log = logging.getLogger("drey.worker")

SHIFT_SECONDS = 2.0
"""A job costs RQ some milliseconds, which all the turns of a shift share."""

_RETRY_SECONDS = 0.25
_STOP_SECONDS = 0.8


class Worker:
    """Use it with `with`, in the main thread. Entering raises a `StoreError` if it cannot work."""

    def __init__(self, settings: StoreSettings, key: ServerKey) -> None:
        self._settings = replace(settings, cached_tables=min(settings.cached_tables, SEATED_BOTS))
        self.store = Services(self._settings, key, upkeep=False)
        self.dispatcher = Dispatcher(self.store)
        self.shifts = Shifts(self.store, self.dispatcher)
        self.loop = uvloop.new_event_loop()
        self._failure: Exception | None = None
        self._outages = Outages()

    def __enter__(self) -> "Worker":
        try:
            self.loop.run_until_complete(self.store.open())
            self._connection = connect_queue(self._settings)
        except BaseException:
            self._close_store()
            raise
        keep_ids_out_of_logs()
        self.jobs = Jobs(self._connection, self._settings.redis_timeout, self._work_shift)
        self.loop.run_until_complete(self._listen())
        return self

    def __exit__(self, *_: object) -> None:
        self.loop.run_until_complete(self._sign_off())
        self._connection.close()
        self._close_store()

    def run(self) -> None:
        """Until `stop`. It outlasts any absence of either Redis."""
        while not self.shifts.is_stopping:
            try:
                self.work()
                self.loop.run_until_complete(self._await_work())
            except (Unavailable, RedisError) as error:
                self._outages.note_failure(error)
                # After a failover the same address may lead to another server.
                self._connection.connection_pool.disconnect()
                time.sleep(_RETRY_SECONDS)

    def stop(self) -> None:
        """Safe in a signal handler."""
        self.shifts.is_stopping = True
        self.loop.call_soon_threadsafe(self.dispatcher.wake)

    def work(self) -> None:
        """Works shifts, one job each, until one of them finds nothing to do."""
        self.jobs.enqueue_shift()
        self.jobs.perform()
        failure, self._failure = self._failure, None
        if failure is not None:
            raise failure

    def _work_shift(self, named: tuple[keys.Agenda, str] | None) -> None:
        wait = self.loop.run_until_complete
        try:
            if named is not None:
                wait(self.store.agendas.end_lease(*named))
            if wait(self.shifts.work(SHIFT_SECONDS)) and not self.shifts.is_stopping:
                self.jobs.enqueue_shift()
            self._outages.note_success()
        except Exception as error:
            # Kept from RQ, which would store its message and go on as if all were well.
            self._failure = error

    async def _await_work(self) -> None:
        while not self.shifts.is_stopping and self.shifts.is_idle:
            if await self.dispatcher.due_pages():
                return
            await self.dispatcher.rest()

    async def _listen(self) -> None:
        self.store.listener.hear(keys.DUE_CHANNEL, self.dispatcher.hear)

    async def _sign_off(self) -> None:
        await self.shifts.hand_over()
        with suppress(Unavailable):
            await self.store.agendas.report_gone(self.dispatcher.name)

    def _close_store(self) -> None:
        self.loop.run_until_complete(self.store.close())
        self.loop.run_until_complete(self.loop.shutdown_default_executor())
        self.loop.close()


def run_worker(settings: StoreSettings, key: ServerKey) -> None:
    """Blocks until SIGTERM or SIGINT. Raises a `StoreError` of one line if it cannot start."""
    worker = Worker(settings, key)
    # Nothing depends on a lease being given back, so a Redis that is silent is simply left.
    last_resort = threading.Timer(_STOP_SECONDS, os._exit, [0])
    last_resort.daemon = True

    def stop(*_: object) -> None:
        if not worker.shifts.is_stopping and not worker.loop.is_closed():
            worker.stop()
            last_resort.start()

    before = {number: signal.signal(number, stop) for number in (signal.SIGTERM, signal.SIGINT)}
    try:
        with worker:
            worker.run()
    except StoreError:
        raise
    except Exception:
        # Python's own traceback would end with a message, which could name a card.
        log.exception("the worker failed")
        raise SystemExit(1) from None
    finally:
        last_resort.cancel()
        for number, handler in before.items():
            signal.signal(number, handler)
