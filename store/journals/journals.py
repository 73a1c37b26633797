"""The journals of one kind in Redis: load, decide, append, and on a conflict decide again."""

import time
from collections.abc import Callable, Sequence
from typing import Any, Generic

from drey.store import clock
from drey.store.errors import DamagedJournal, Unavailable
from drey.store.journals.chain import FactT, StateT, Subject, Tip, place_of
from drey.store.recent import Recent
from drey.store.redis import keys
from drey.store.redis.batching import Argument
from drey.store.redis.link import CONTENTION_SECONDS, Link, Script

_APPEND = Script("journal")
_READ = Script("read")
_CACHED = 10_000
_WHOLE = 2**31
"""Bytes of a page. A journal's own limits keep it short enough to read at once."""


class Journals(Generic[StateT, FactT]):
    """Any method may raise `DamagedJournal` or `Unavailable`. `channel` gets each changed id."""

    def __init__(self, link: Link, subject: Subject[StateT, FactT]) -> None:
        self._link = link
        self.subject = subject
        self.channel = keys.journal_channel(subject.name)
        self._cache: Recent[str, Tip[StateT]] = Recent(_CACHED)

    async def load(self, id: str) -> StateT | None:
        """The state at the true tip, in one round trip that carries only the newer events."""
        tip = await self._tip(id)
        return None if tip is None else tip.state

    async def change(self, id: str, decide: Callable[[StateT | None], Sequence[FactT]]) -> StateT:
        """The state after the facts that `decide` gives. It must give some, or refuse, for None."""
        deadline = time.monotonic() + CONTENTION_SECONDS
        while time.monotonic() < deadline:
            tip = await self._tip(id)
            facts = decide(None if tip is None else tip.state)
            lines = self.subject.lines(tip, facts, clock.now())
            after = self.subject.folded(id, tip, lines)
            if await self.append(id, tip, lines):
                self._cache.put(id, after)
                return after.state
        raise Unavailable(f"too many commands are racing for this {self.subject.name}")

    async def append(self, id: str, tip: Tip[StateT] | None, lines: Sequence[bytes]) -> bool:
        """False, with nothing written, unless the journal ends at `tip`."""
        if lines:
            arguments: tuple[Argument, ...] = (self.channel, id, *place_of(tip), *lines)
            outcome = await self._link.run(_APPEND, [self._key(id)], *arguments, durable=True)
            if outcome != b"repeated":
                return bool(outcome == b"appended")
        await self._link.confirm(keys.shard_of(id))
        return True

    async def lines(self, id: str) -> list[bytes]:
        return (await self._read(id, None))[1]

    async def ids(self) -> list[str]:
        pattern = keys.journal_pattern(self.subject.name)
        return sorted({keys.id_in(key) async for key in self._link.scan(pattern)})

    async def _tip(self, id: str) -> Tip[StateT] | None:
        if not keys.TABLE_ID.fullmatch(id):
            return None
        base, lines = await self._read(id, self._cache.get(id))
        if base is None and not lines:
            return None
        tip = self.subject.folded(id, base, lines)
        self._cache.put(id, tip)
        return tip

    async def _read(
        self, id: str, known: Tip[StateT] | None
    ) -> tuple[Tip[StateT] | None, list[bytes]]:
        """The lines after `known`, or all of them if a failover has lost it."""
        reply = await self._link.run(_READ, [self._key(id)], *place_of(known), "+", _WHOLE)
        if reply is None:
            return None, []
        length, last_id, after, found = reply
        if not length or last_id != b"%d-0" % length:
            raise DamagedJournal(self.subject.name, id, "an event is missing")
        return known if after else None, [fields[1] for _, fields in found]

    def _key(self, id: str) -> str:
        return keys.journal(self.subject.name, id)


AnyJournals = Journals[Any, Any]
