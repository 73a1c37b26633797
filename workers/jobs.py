"""The functions of RQ's jobs, and the RQ worker that performs them. Their names are stored."""

import logging
import re
import signal
import sys
from collections.abc import Callable
from contextvars import ContextVar
from types import FrameType
from typing import Any

from redis import Redis, RedisError
from rq import Queue, SimpleWorker
from rq.serializers import JSONSerializer

from drey.store.redis import keys

log = logging.getLogger("drey.worker")

Shift = Callable[[tuple[keys.Agenda, str] | None], None]
"""Works one shift, beginning with the agenda and subject that a job has named, if any."""

_SHIFT: ContextVar[Shift] = ContextVar("shift")
"""RQ finds a job's function by name, so this is how that function finds its worker."""

_SHIFTS = "drey-shifts"
_QUEUES = [*(f"drey-{name}" for name in (*keys.TABLE_AGENDAS, *keys.ADVICE_AGENDAS)), _SHIFTS]
_JOB_SECONDS = 300
_KEPT_SECONDS = 60


def work_shift() -> None:
    _SHIFT.get()(None)


def attend(agenda: keys.Agenda, subject: str) -> None:
    """Drey 0.1 queued one of these for each mark that it leased, in a queue for each agenda."""
    _SHIFT.get()((agenda, subject))


class Jobs:
    """The job queue, as one worker uses it."""

    def __init__(self, connection: Redis, timeout: float, shift: Shift) -> None:
        self._connection = connection
        self._timeout = timeout
        self._shift = shift
        self._queue = Queue(_SHIFTS, connection=connection, serializer=JSONSerializer)

    def enqueue_shift(self) -> None:
        # Each job gets a new id from RQ: one that is reused inherits its forerunner's state.
        self._queue.enqueue_call(
            work_shift,
            timeout=_JOB_SECONDS,
            ttl=_KEPT_SECONDS,
            result_ttl=0,
            failure_ttl=_KEPT_SECONDS,
        )

    def perform(self) -> None:
        """Performs jobs until the queues are empty, whichever worker enqueued them."""
        _SHIFT.set(self._shift)
        # A new one each time, since RQ refuses a name whose last worker could not sign off.
        worker = _GuestWorker(self._connection, self._timeout)
        try:
            worker.work(burst=True)
        finally:
            worker.hand_back_signals()


class _GuestWorker(SimpleWorker):
    """An RQ worker that leaves signals, and the length of Redis's silences, to its process."""

    max_connection_wait_time = 0.25

    def __init__(self, connection: Redis, timeout: float) -> None:
        self._timeout = timeout
        self._handlers = {each: signal.getsignal(each) for each in (signal.SIGTERM, signal.SIGINT)}
        super().__init__(_QUEUES, connection=connection, serializer=JSONSerializer)

    @property
    def connection_timeout(self) -> Any:
        # RQ allows minutes for its blocking reads, and a burst has none.
        return self._timeout

    def subscribe(self) -> None:
        """RQ's remote commands would need a thread, and a channel that Drey's user may not have."""

    def check_for_suspension(self, burst: bool) -> None:
        """`rq suspend` holds for a whole database, and may be meant for another program in it."""

    def request_stop(self, signum: int, frame: FrameType | None) -> None:
        self.hand_back_signals()
        signal.raise_signal(signum)

    def hand_back_signals(self) -> None:
        for number, handler in self._handlers.items():
            signal.signal(number, handler)


class _Discreet(logging.Handler):
    """Passes on RQ's lines without their values, among which are a job's arguments."""

    _last: object = None

    def emit(self, record: logging.LogRecord) -> None:
        # RQ takes an outage for a crash. The worker meets it next, and says what is true.
        if record.msg != self._last and not isinstance(sys.exception(), RedisError):
            log.warning(
                "RQ: %s", re.sub(r"\s*%\w", " _", str(record.msg)), exc_info=record.exc_info
            )
        self._last = record.msg


def keep_ids_out_of_logs() -> None:
    """A table's id is its invitation."""
    logger = logging.getLogger("rq")
    logger.handlers = [_Discreet(logging.WARNING)]
    logger.propagate = False
