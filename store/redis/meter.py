"""Notes how much is written to Redis, and for whom, so that no code that writes has to.

A request or a job sets a meter, and every durable call that it makes adds its size.
"""

from collections.abc import Iterable
from contextvars import ContextVar

from msgspec import Struct

from drey.store.redis.batching import Argument

_BYTES_OF_ANY_WRITE = 64
"""What Redis spends on an entry beside its content."""
_ROUNDING_UP = 1.25
"""Its allocator's sizes lie up to a quarter apart."""


class Meter(Struct):
    caller: str
    """A digest, or empty if nobody is known."""
    player: str = ""
    stored: int = 0


current: ContextVar[Meter | None] = ContextVar("meter", default=None)


def current_caller() -> str:
    return meter.caller if (meter := current.get()) else ""


def note_stored(size: int) -> None:
    if meter := current.get():
        meter.stored += size


def note_write(arguments: Iterable[Argument]) -> None:
    if meter := current.get():
        texts = (each.encode() if isinstance(each, str) else each for each in arguments)
        size = sum(len(each) for each in texts if isinstance(each, bytes))
        meter.stored += round((_BYTES_OF_ANY_WRITE + size) * _ROUNDING_UP)
