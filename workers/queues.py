"""RQ's queues, by urgency, and the processes that serve them."""

from collections.abc import Collection, Iterator
from math import ceil
from typing import Literal, NamedTuple, get_args

from redis import Redis
from rq import Queue
from rq.serializers import JSONSerializer

QueueName = Literal["turns", "hints", "masters", "reviews", "bots", "auto-reviews"]
QUEUE_NAMES: tuple[QueueName, ...] = get_args(QueueName)


class Pool(NamedTuple):
    """Worker processes that take from the same queues, in turn."""

    queues: tuple[QueueName, ...]
    niceness: int
    """Long work runs at a lower priority, so that the kernel lets short work go first."""
    processes_a_core: float


POOLS = (
    Pool(("turns",), niceness=0, processes_a_core=0.5),
    Pool(("hints",), niceness=0, processes_a_core=0.5),
    Pool(("masters",), niceness=4, processes_a_core=1),
    Pool(("reviews", "bots"), niceness=9, processes_a_core=1),
    Pool(("auto-reviews",), niceness=14, processes_a_core=0.25),
)


def processes_for(queues: Collection[QueueName], cores: int) -> Iterator[Pool]:
    """The pool of each process to start, with only these of its queues."""
    pools = [pool for pool in POOLS if set(pool.queues) & set(queues)]
    # Whichever queues are chosen, there are enough processes to use every core.
    most = max(pool.processes_a_core for pool in pools)
    for pool in pools:
        chosen = pool._replace(queues=tuple(name for name in pool.queues if name in queues))
        yield from [chosen] * ceil(cores * pool.processes_a_core / most)


def rq_queue(name: QueueName | Literal["held-back"], connection: Redis) -> Queue:
    return Queue(f"drey-{name}", connection=connection, serializer=JSONSerializer)
