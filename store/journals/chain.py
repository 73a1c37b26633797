"""A journal's lines, each chained to the one before, and the state that they add up to."""

import hashlib
from collections.abc import Callable, Iterable, Sequence
from typing import Any, Generic, TypeVar

import msgspec
from msgspec import Struct

from drey.domain.terms import Millis
from drey.store.errors import DamagedJournal, TooNew

StateT = TypeVar("StateT")
FactT = TypeVar("FactT")

_HASH_FIELD = len(b',"hash":""}') + 64


class Line(Struct, Generic[FactT], frozen=True):
    version: int
    at: Millis
    data: FactT


class Tip(Struct, Generic[StateT], frozen=True):
    """A journal at one version. Shared between callers: never change it."""

    state: StateT
    version: int
    head: str


class Subject(Generic[StateT, FactT]):
    """What the journals of one kind are about.

    `facts` is a union of tagged structs. `evolve` gives a new state, and leaves the old as it was.
    `id_of` gives the id under which a state's journal belongs.
    """

    def __init__(
        self,
        name: str,
        facts: Any,
        evolve: Callable[[StateT | None, FactT, Millis], StateT],
        id_of: Callable[[StateT], str],
    ) -> None:
        self.name = name
        self._evolve = evolve
        self._id_of = id_of
        self._decode = msgspec.json.Decoder(Line[facts]).decode

    def lines(self, tip: Tip[StateT] | None, facts: Iterable[FactT], at: Millis) -> list[bytes]:
        version, head = place_of(tip)
        lines = []
        for number, fact in enumerate(facts, version + 1):
            opened = msgspec.json.encode(Line(number, at, fact))[:-1]
            head = _hash(head, opened)
            lines.append(_closed(opened, head))
        return lines

    def folded(self, id: str, tip: Tip[StateT] | None, lines: Sequence[bytes]) -> Tip[StateT]:
        """`tip` after these lines, which are checked to follow from it."""
        for line in lines:
            state, version, head = (
                (None, 1, "") if tip is None else (tip.state, tip.version + 1, tip.head)
            )
            opened = line[:-_HASH_FIELD]
            head = _hash(head, opened)
            if line != _closed(opened, head):
                raise DamagedJournal(self.name, id, f"event {version} does not match its hash")
            try:
                event = self._decode(line)
            except msgspec.DecodeError as error:  # Damage does not leave a hash that matches.
                raise TooNew(self.name) from error
            try:
                tip = Tip(self._evolve(state, event.data, event.at), version, head)
            except Exception as error:
                raise DamagedJournal(self.name, id, f"event {version} cannot happen") from error
        if tip is None:
            raise DamagedJournal(self.name, id, "it has no events")
        if self._id_of(tip.state) != id:
            raise DamagedJournal(self.name, id, f"its events are those of another {self.name}")
        return tip


def place_of(tip: Tip[Any] | None) -> tuple[int, str]:
    """A journal's version and head, also before its first event."""
    return (0, "") if tip is None else (tip.version, tip.head)


def _hash(previous: str, opened: bytes) -> str:
    return hashlib.sha256(previous.encode() + opened).hexdigest()


def _closed(opened: bytes, head: str) -> bytes:
    # The scripts read a hash from the end of its line.
    return b'%s,"hash":"%s"}' % (opened, head.encode())
