"""Sharing one worker's time: between callers first, and then between a caller's kinds of work."""

import asyncio
import time
from collections import Counter, deque
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from typing import Any, Generic, NamedTuple, TypeVar

from msgspec import Struct

from drey.ai.search.slices import Sliced

K = TypeVar("K", bound=Hashable)
T = TypeVar("T")


class Kind(Struct, frozen=True, eq=False):
    """What a second of some work counts as, and how much of it a worker takes on at once.

    A long search holds its tree in memory until it ends, so few of them have room.
    """

    price: float
    room: int
    room_for_a_caller: int


# Whatever a person waits for counts for less, and so gets more of a busy worker.
TURN = Kind(price=0.25, room=1024, room_for_a_caller=128)
HINT = Kind(price=0.25, room=4, room_for_a_caller=1)
LONG_TURN = Kind(price=1.0, room=6, room_for_a_caller=1)
UNWATCHED_TURN = Kind(price=1.0, room=256, room_for_a_caller=64)
LONG_UNWATCHED_TURN = Kind(price=2.0, room=2, room_for_a_caller=1)
REVIEW = Kind(price=2.0, room=2, room_for_a_caller=1)
_LONG = HINT, LONG_TURN, LONG_UNWATCHED_TURN, REVIEW


class Lane(NamedTuple):
    """One caller's work of one kind. It is done in the order in which it came."""

    caller: str
    kind: Kind


class NoRoom(Exception):
    def __init__(self, lane: Lane) -> None:
        self.lane = lane


class _Rota(Generic[K]):
    """Whoever has had least goes next. A newcomer starts level, so being away saves up nothing."""

    def __init__(self) -> None:
        self.had: dict[K, float] = {}
        self._level = 0.0

    def join(self, member: K) -> None:
        self.had.setdefault(member, self._level)

    def next(self) -> K:
        member = min(self.had, key=self.had.__getitem__)
        self._level = self.had[member]
        return member


class _Work(Struct):
    slices: Sliced[Any]
    result: asyncio.Future[tuple[Any, float]]
    seconds: float = 0.0


class Shares:
    """`on_ready` is called whenever some work begins to wait for its slices."""

    def __init__(self, on_ready: Callable[[], object]) -> None:
        self._on_ready = on_ready
        self._places: dict[Lane, int] = {}
        self._places_by_kind: Counter[Kind] = Counter()
        self._callers: _Rota[str] = _Rota()
        self._kinds: dict[str, _Rota[Kind]] = {}
        self._work: dict[Lane, deque[_Work]] = {}
        self.ready = 0

    @property
    def has_long_work(self) -> bool:
        return any(self._places_by_kind[kind] for kind in _LONG)

    def room_for(self, kind: Kind) -> int:
        return kind.room - self._places_by_kind[kind]

    def room_in(self, lane: Lane) -> int:
        own = lane.kind.room_for_a_caller - self._places.get(lane, 0)
        return min(own, self.room_for(lane.kind))

    @contextmanager
    def place(self, lane: Lane) -> Iterator[None]:
        """Holds room while work is got ready and done. Raises `NoRoom`."""
        if not self.room_in(lane):
            raise NoRoom(lane)
        self._places[lane] = self._places.get(lane, 0) + 1
        self._places_by_kind[lane.kind] += 1
        try:
            yield
        finally:
            self._places_by_kind[lane.kind] -= 1
            if others := self._places.pop(lane) - 1:
                self._places[lane] = others

    async def do(self, lane: Lane, slices: Sliced[T]) -> tuple[T, float]:
        """The result, and the seconds that it took, once `run` has got through the slices."""
        work = _Work(slices, asyncio.get_running_loop().create_future())
        if lane not in self._work:
            self._work[lane] = deque()
            self._callers.join(lane.caller)
            self._kinds.setdefault(lane.caller, _Rota()).join(lane.kind)
        self._work[lane].append(work)
        self.ready += 1
        self._on_ready()
        return await work.result

    def run(self, seconds: float) -> None:
        """Does slices for about this long, or until there are none."""
        now = time.perf_counter()
        end = now + seconds
        while self._work and now < end:
            caller = self._callers.next()
            kinds = self._kinds[caller]
            lane = Lane(caller, kinds.next())
            work = self._work[lane][0]
            began, now = now, _advance(work, now)
            cost = (now - began) * lane.kind.price
            self._callers.had[caller] += cost
            kinds.had[lane.kind] += cost
            if work.result.done():
                self._drop_first(lane)

    def _drop_first(self, lane: Lane) -> None:
        self.ready -= 1
        self._work[lane].popleft()
        if not self._work[lane]:
            kinds = self._kinds[lane.caller]
            del self._work[lane], kinds.had[lane.kind]
            if not kinds.had:
                del self._kinds[lane.caller], self._callers.had[lane.caller]


def _advance(work: _Work, began: float) -> float:
    """Does one slice, unless the work was called off, and says what time it is then."""
    if not work.result.cancelled():
        try:
            next(work.slices)
        except StopIteration as end:
            work.result.set_result((end.value, work.seconds + time.perf_counter() - began))
        except Exception as error:
            work.result.set_exception(error)
    now = time.perf_counter()
    work.seconds += now - began
    return now
