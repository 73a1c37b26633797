"""The streams of players and tournaments: a plain fact a line, with no salts and no signature."""

import hashlib
from abc import ABC, abstractmethod
from collections.abc import Awaitable, Callable, Mapping, Sequence
from typing import Any, Generic, TypeVar

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from drey.domain.terms import Millis
from drey.store import clock
from drey.store.errors import Damaged
from drey.store.log.codec import Effects, checked_chain
from drey.store.log.entries import EMPTY, Answered, Entry, Retry, Tip, answered_after
from drey.store.log.event_log import Change, EventLog

StateT = TypeVar("StateT")
FactT = TypeVar("FactT")

_HASH_FIELD = len(b',"hash":""}') + 64


class Line(Struct, Generic[FactT], frozen=True):
    version: int
    at: Millis
    data: FactT
    hash: str


class Folded(Struct, Generic[StateT], frozen=True):
    state: StateT
    tip: Tip
    answered: Mapping[bytes, Answered]
    is_final: bool


class FactCodec(ABC, Generic[StateT, FactT]):
    """A subclass says what its streams are about."""

    def __init__(self, kind: str, facts: Any) -> None:
        """`facts` is a union of tagged structs."""
        self.kind = kind
        self._decode = msgspec.json.Decoder(Line[facts]).decode

    @abstractmethod
    def evolve(self, state: StateT | None, fact: FactT, at: Millis) -> StateT: ...

    @abstractmethod
    def id_of(self, state: StateT) -> str: ...

    @abstractmethod
    def is_final(self, state: StateT) -> bool: ...

    @abstractmethod
    def effects(
        self, before: Folded[StateT] | None, after: Folded[StateT], *, is_retold: bool
    ) -> Effects: ...

    def retry_of(self, entry: Entry, fact: FactT) -> bytes:
        return entry.retry

    def encoded(self, tip: Tip, facts: Sequence[FactT], at: Millis) -> list[Entry]:
        entries, (last_version, head) = [], tip
        for version, fact in enumerate(facts, last_version + 1):
            unhashed = msgspec.json.encode(Line(version, at, fact, "0" * 64))
            head = _hash_of(unhashed, head)
            entries.append(Entry(b'%s,"hash":"%s"}' % (unhashed[:-_HASH_FIELD], head.encode())))
        return entries

    def folded(
        self, id: str, base: Folded[StateT] | None, entries: Sequence[Entry]
    ) -> Folded[StateT]:
        state, tip = (None, EMPTY) if base is None else (base.state, base.tip)
        decoded = (self._decode(entry.line) for entry in entries)
        lines = checked_chain(self.kind, id, entries, decoded, _hash_of, tip)
        for line in lines:
            try:
                state, tip = self.evolve(state, line.data, line.at), (line.version, line.hash)
            except Exception as error:
                raise Damaged(id, f"event {line.version} cannot happen", self.kind) from error
        if state is None:
            raise Damaged(id, "it has no events", self.kind)
        if self.id_of(state) != id:
            raise Damaged(id, f"its events are those of another {self.kind}", self.kind)
        keyed = [
            replace(entry, retry=self.retry_of(entry, line.data))
            for entry, line in zip(entries, lines, strict=True)
        ]
        answered = answered_after(base.answered if base else {}, keyed, tip[0])
        return Folded(state, tip, answered, self.is_final(state))


class FactLog(EventLog[Folded[StateT]], Generic[StateT, FactT]):
    codec: FactCodec[StateT, FactT]

    async def state(self, id: str) -> StateT | None:
        found = await self.find(id)
        return None if found is None else found.state

    async def record(
        self,
        id: str,
        decide: Callable[[StateT | None], Awaitable[Sequence[FactT]]],
        retry: Retry | None = None,
    ) -> StateT:
        """The state after the facts that `decide` gives. It must give some, or refuse, for None."""

        async def change(base: Folded[StateT] | None) -> Change[Folded[StateT]]:
            facts = await decide(None if base is None else base.state)
            entries = self.codec.encoded(base.tip if base else EMPTY, facts, clock.now())
            if retry and entries:
                entries[-1] = replace(entries[-1], retry=bytes(retry))
            return Change(entries, self.codec.folded(id, base, entries))

        latest, version = await self.change(id, change, retry)
        if version == latest.tip[0]:
            return latest.state
        past = [entry async for page in self._pages(id, 0, last=version) for entry in page.entries]
        return self.codec.folded(id, None, past).state


def _hash_of(line: bytes, previous: str) -> str:
    return hashlib.sha256(previous.encode() + line[:-_HASH_FIELD]).hexdigest()
