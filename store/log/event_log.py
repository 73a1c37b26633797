"""The streams of one kind, read through a cache and changed by one loop.

A command is decided on the cached snapshot and appended at that tip. If the tip has moved, the
newer events are read and it is decided again.

A refusal is always made against the true tip. Every event that is read is checked against the hash
chain: a missing, changed or unreadable one makes that stream damaged, and touches no other.
"""

import asyncio
import sys
import time
from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from typing import Generic
from weakref import WeakValueDictionary

from msgspec import Struct

from drey.domain.refusals import Refusal
from drey.store.bounded_cache import BoundedCache
from drey.store.counters.metrics import Metrics
from drey.store.errors import Damaged, NoSuchStream, Unavailable, WrongToken
from drey.store.log.codec import Codec, SnapshotT
from drey.store.log.entries import EMPTY, Entry, Retry, Tip
from drey.store.log.retry_notes import RetryNotes
from drey.store.log.streams import Page, Streams
from drey.store.redis import keys
from drey.store.redis.link import Link

CONTENTION_SECONDS = 10
"""How long a command that keeps losing the race for a stream is decided again."""


class Change(Struct, Generic[SnapshotT], frozen=True):
    """A command's entries, none if it has nothing to do, and the stream after them."""

    entries: Sequence[Entry]
    after: SnapshotT


class Whole(Struct, Generic[SnapshotT], frozen=True):
    """All of a stream, at one moment."""

    id: str
    snapshot: SnapshotT
    entries: list[Entry]
    is_archived: bool


Decide = Callable[[SnapshotT | None], Awaitable[Change[SnapshotT]]]


class EventLog(Generic[SnapshotT]):
    """Any method may raise `Damaged` or `Unavailable`."""

    def __init__(
        self, link: Link, codec: Codec[SnapshotT], metrics: Metrics, capacity: int
    ) -> None:
        self.codec = codec
        self.streams = Streams(link, codec.kind)
        self.retry_notes = RetryNotes(link, codec.kind)
        self._metrics = metrics
        self._cache: BoundedCache[str, SnapshotT] = BoundedCache(capacity)
        self._first_reads: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()
        self._queues: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()
        # Every page after a reader's first takes its turn here, however many read long streams.
        self._later_pages = asyncio.Lock()

    def cached(self, id: str) -> SnapshotT | None:
        """What this process last saw, which may be behind the stream or, after a failover, gone."""
        return self._cache.get(id)

    async def is_erased(self, id: str) -> bool:
        """Whether its owner has had it deleted, so that no backup may keep it or bring it back."""
        return False

    async def find(self, id: str) -> SnapshotT | None:
        """The stream at its true tip, in one round trip that carries only the newer events."""
        if not keys.STREAM_ID.fullmatch(id):
            return None
        if id in self._cache:
            return await self._catch_up(id)
        first_read = self._first_reads.setdefault(id, asyncio.Lock())
        if not first_read.locked():
            async with first_read:
                return await self._catch_up(id)
        async with first_read:  # Then all go at once, so that none waits out another's timeout.
            pass
        return await self._catch_up(id)

    async def change(
        self, id: str, decide: Decide[SnapshotT], retry: Retry | None = None
    ) -> tuple[SnapshotT, int]:
        """The stream, and the version that answers the command: an earlier one for a retry.

        `decide` must put `retry` on its last entry. A refusal is raised only if it was made against
        the true tip. Raises `KeyReused` if the retry's key was used for another command.
        """
        cached = self.cached(id)
        if cached and (done := await self._attempt(id, cached, decide, retry, is_tip=False)):
            return done
        # Those who lose a race within this process queue up, so as not to race all over again.
        deadline = time.monotonic() + CONTENTION_SECONDS
        queue = self._queues.setdefault(id, asyncio.Lock())
        while time.monotonic() < deadline:
            noted = await self.retry_notes.find(id, retry) if retry else None
            tip = await self.find(id)
            if retry and noted is not None and not (tip and retry.key in tip.answered):
                if tip and int(noted) <= tip.tip[0]:
                    await self.streams.confirm(id)
                    return tip, int(noted)
                # The stream was put back to before the note, which speaks of a lost history.
                await self.retry_notes.forget(id, retry, noted)
            async with queue:
                latest = self.cached(id)
                if _tip_of(latest)[0] <= _tip_of(tip)[0]:
                    latest = tip
                if done := await self._attempt(id, latest, decide, retry, is_tip=latest is tip):
                    return done
        raise Unavailable(f"too many commands are racing for this {self.codec.kind}")

    async def append(
        self,
        id: str,
        before: SnapshotT | None,
        change: Change[SnapshotT],
        retry: Retry | None = None,
    ) -> bool:
        """False, with nothing written, unless the stream ends at `before`."""
        effects = self.codec.effects(before, change.after, is_retold=False)
        if not await self.streams.append(id, _tip_of(before), change.entries, effects, retry):
            self._metrics.count("drey_conflicts_total")
            return False
        self._metrics.count("drey_appends_total")
        self._cache.put(id, change.after)
        return True

    async def restore(self, id: str, before: SnapshotT | None, change: Change[SnapshotT]) -> bool:
        """Appends old entries, or none, and writes all that derives from the stream afresh."""
        effects = self.codec.effects(None, change.after, is_retold=True)
        return await self.streams.append(id, _tip_of(before), change.entries, effects)

    async def all_ids(self) -> list[str]:
        """It scans, so it is no use to a request."""
        return sorted({id async for id in self.streams.ids()})

    async def read_whole(self, id: str) -> Whole[SnapshotT]:
        """Checked from its first entry, whatever is cached. Raises `NoSuchStream`."""
        found = await self.streams.read(id, room=sys.maxsize)
        entries = found.entries if found else await self._archived_entries(id)
        if entries is None:
            raise NoSuchStream
        snapshot = self.codec.folded(id, None, entries)
        if not (found or snapshot.is_final):
            raise Damaged(id, "its archived file stops before its end", self.codec.kind)
        return Whole(id, snapshot, entries, is_archived=not found)

    async def rederive_whole(self, whole: Whole[SnapshotT]) -> bool:
        """False if the stream has changed, or has been archived, since it was read."""
        in_redis = None if whole.is_archived else whole.snapshot
        return await self.restore(whole.id, in_redis, Change((), whole.snapshot))

    async def _archived_entries(self, id: str) -> list[Entry] | None:
        return None

    async def _attempt(
        self,
        id: str,
        base: SnapshotT | None,
        decide: Decide[SnapshotT],
        retry: Retry | None,
        *,
        is_tip: bool,
    ) -> tuple[SnapshotT, int] | None:
        """None if it takes a newer snapshot. Only an append can vouch for one that may be old."""
        if retry and base and (first := base.answered.get(retry.key)):
            if not is_tip:
                return None
            retry.require_same(first.content)
            await self.streams.confirm(id)
            return base, first.version
        try:
            change = await decide(base)
        except (Refusal, WrongToken):
            if is_tip:
                raise
            return None
        after, (version, _) = change.after, change.after.tip
        if change.entries:
            return (after, version) if await self.append(id, base, change, retry) else None
        if not is_tip:
            return None
        # There was nothing to do. A retry must not do it later, when there might be.
        if retry and not after.is_final:
            noted = await self.retry_notes.keep(id, retry, str(version))
            if int(noted) != version:
                return None
        await self.streams.confirm(id)
        return after, version

    async def _catch_up(self, id: str) -> SnapshotT | None:
        snapshot = self.cached(id)
        try:
            async for page in self._pages(id, _tip_of(snapshot)[0], snapshot):
                latest = self.cached(id)
                if latest is not None and page.entries[-1].head == latest.tip[1]:
                    snapshot = latest  # Another caller has folded the same news meanwhile.
                else:
                    snapshot = self.codec.folded(id, snapshot if page.after else None, page.entries)
        except NoSuchStream:
            self._cache.pop(id, None)
            return None
        assert snapshot is not None
        self._cache.put(id, snapshot)
        return snapshot

    async def _pages(
        self, id: str, after: int, known: SnapshotT | None = None, last: int | None = None
    ) -> AsyncIterator[Page]:
        """Up to version `last`, or else to the tip. `known` is the stream at `after`.

        It begins again from the first entry if the stream has lost what was known or read so far.
        """
        head = _tip_of(known)[1]
        page = await self.streams.read(id, after, head, last)
        while page is not None:
            if page.entries:
                after, head = page.after + len(page.entries), page.entries[-1].head
                yield page
            if page.is_last:
                return
            async with self._later_pages:
                page = await self.streams.read(id, after, head, last)
        async for page in self._archived_pages(id, after, known, last):
            yield page

    def _archived_pages(
        self, id: str, after: int, known: SnapshotT | None, last: int | None
    ) -> AsyncIterator[Page]:
        """For a stream that is not in Redis. Only tables leave no key there."""
        raise NoSuchStream


def _tip_of(snapshot: SnapshotT | None) -> Tip:
    return EMPTY if snapshot is None else snapshot.tip
