"""A player's feed: short notes in Redis, each filled in from its table as it is read."""

import asyncio
from collections import deque
from collections.abc import AsyncGenerator, Sequence
from contextlib import suppress
from typing import Literal, Self

import msgspec
from msgspec import Struct

from drey.domain.players.handles import handle_key
from drey.domain.table.evolve import fold
from drey.domain.table.state import Table
from drey.domain.terms import Millis
from drey.store import clock
from drey.store.errors import CursorExpired, Damaged, NoSuchTable, TooNew
from drey.store.redis import keys
from drey.store.redis.link import Link, Script
from drey.store.redis.listener import Listener
from drey.store.tables.table_log import Tables

KEPT_HOURS = 24
QUIET_FEED_KEPT: Millis = 7 * 86_400_000
CURSOR_PATTERN = r"^(now|[0-9]{1,15}-[0-9]{1,9})$"

ItemType = Literal["invited", "started", "your_cut", "your_turn", "ended", "rematch_offered"]
Position = tuple[int, Millis]
"""A version and a time. A milestone is news if either is past all that was told of its table."""

_TELL = Script("write_feed")
_READ = Script("read_feed")
_ERASE = Script("erase_feed")
_DROP_QUIET = Script("drop_quiet_feed")
_HEAD_LENGTH = 16
_LOOK_AGAIN_SECONDS = 120.0
_NEWS_HELD = 1000


class Note(Struct, frozen=True):
    """What is stored of an item. It holds nothing that its table does not."""

    type: str
    table_id: str
    version: int
    head: str

    def __str__(self) -> str:
        return f"{self.type} {self.table_id} {self.version} {self.head[:_HEAD_LENGTH]}"

    @classmethod
    def parsed(cls, text: str) -> Self:
        type, table_id, version, head = text.split()
        return cls(type, table_id, int(version), head)


class Telling(Struct, frozen=True, array_like=True):
    """What one milestone of a table does to one player's feed and lists."""

    table_id: str
    position: Position
    invitation: str
    """An item that is given only if the player has not yet heard of the table, or else empty."""
    items: list[str]
    listed: list[str]
    unlisted: list[str]
    company: list[str]
    """The players who are strangers no longer."""


class Item(Struct, frozen=True):
    cursor: str
    type: str
    table: Table
    """For a turn or a cut, as it was then. Otherwise as it was then or later."""


class FeedPage(Struct, frozen=True):
    items: list[Item]
    next: str


class Feeds:
    """`after` is a cursor, `now`, or None for the oldest item kept. It may be `CursorExpired`."""

    def __init__(self, link: Link, listener: Listener, tables: Tables) -> None:
        self._link = link
        self._listener = listener
        self._tables = tables
        self.kept_millis = KEPT_HOURS * 3_600_000

    async def tell(self, handle: str, tellings: Sequence[Telling]) -> None:
        owner = handle_key(handle)
        touched = keys.feed(owner), keys.feed_positions(owner), keys.lists(owner), keys.met(owner)
        for telling in tellings:
            times = clock.now(), self.kept_millis
            channel = self._link.channel(keys.feed_channel(owner))
            arguments = channel, *times, msgspec.json.encode(telling)
            await self._link.run(_TELL, touched, *arguments, durable=True)

    async def forget_table(self, handle: str, table_id: str) -> None:
        """For a table of which there will be no more news."""
        await self._link.call("HDEL", keys.feed_positions(handle_key(handle)), table_id)

    async def erase(self, handle: str) -> None:
        """Deletes a closed account's feed and lists, and keeps them from being written again."""
        owner = handle_key(handle)
        derived = keys.feed, keys.lists, keys.met, keys.bot_games
        touched = [key(owner) for key in (keys.feed_positions, *derived)]
        await self._link.run(_ERASE, touched, durable=True)

    async def drop_quiet(self) -> None:
        """A feed is trimmed as it grows, so one that has stopped growing would stay for ever."""
        async for key in self._link.scan(keys.stream_pattern("feed")):
            for newest, _ in await self._link.call("XREVRANGE", key, "+", "-", "COUNT", 1):
                if clock.has_surely_passed(int(newest.partition(b"-")[0]), QUIET_FEED_KEPT):
                    await self._link.run(_DROP_QUIET, [key], newest)

    async def page(self, handle: str, after: str | None, limit: int) -> FeedPage:
        return await self._filled(*await self._notes(handle, after, limit))

    async def start(self, handle: str, after: str | None) -> str:
        """The cursor that `after` stands for."""
        return (await self._notes(handle, after, 1))[0]

    async def following(self, handle: str, after: str, limit: int) -> AsyncGenerator[FeedPage]:
        """Pages that have items, for ever. `after` is from `start`, or a page's `next`."""
        news: deque[bytes | None] = deque(maxlen=_NEWS_HELD)
        nudged = asyncio.Event()

        def hear(message: bytes | None) -> None:
            news.append(message)
            nudged.set()

        with self._listener.hearing(keys.feed_channel(handle_key(handle)), hear):
            notes = None
            while True:
                if notes is None:
                    after, notes = await self._notes(handle, after, limit)
                page = await self._filled(after, notes)
                after = page.next
                if page.items:
                    yield page
                if len(notes) < limit:
                    with suppress(TimeoutError):
                        async with asyncio.timeout(_LOOK_AGAIN_SECONDS):
                            await nudged.wait()
                    nudged.clear()
                    notes = None if self._link.replicas else _run_on(after, news, limit)
                else:
                    notes = None
                news.clear()

    async def _notes(
        self, handle: str, after: str | None, limit: int
    ) -> tuple[str, list[tuple[str, Note]]]:
        """Only what the replicas have, or a failover could take back a cursor that was given."""
        owner, link = handle_key(handle), self._link
        touched = keys.feed(owner), keys.feed_positions(owner), keys.barrier(keys.shard_of(owner))
        reply = await link.run(_READ, touched, after or "", limit, link.replicas, durable=True)
        if reply is None:
            raise CursorExpired(KEPT_HOURS)
        start, found = reply
        return start.decode(), [
            (id.decode(), Note.parsed(note.decode())) for id, (_, note) in found
        ]

    async def _filled(self, after: str, notes: Sequence[tuple[str, Note]]) -> FeedPage:
        items, turns = [], dict[str, Table]()
        for cursor, note in notes:
            if table := await self._table_of(note, turns):
                items.append(Item(cursor, note.type, table))
        return FeedPage(items, notes[-1][0] if notes else after)

    async def _table_of(self, note: Note, turns: dict[str, Table]) -> Table | None:
        """None if a failover took the event back, or the table is gone or cannot be read.

        `turns` has each table at its last turn so far, so that a backlog is folded only once.
        """
        stored = self._tables.cached(note.table_id)
        if stored is not None and stored.table.head.startswith(note.head):
            return stored.table
        try:
            stored = await self._tables.load(note.table_id)
            if note.version > stored.table.version:
                return None
            if not (await self._tables.head(stored, note.version)).startswith(note.head):
                return None
            if note.type not in ("your_cut", "your_turn") or note.version == stored.table.version:
                return stored.table
            earlier = turns.get(note.table_id)
            known = 0 if earlier is None else earlier.version
            events = await self._tables.events(stored, known, note.version - known)
            turns[note.table_id] = table = fold(events, earlier)
            return table
        except (NoSuchTable, Damaged, TooNew):
            return None


def _run_on(after: str, news: Sequence[bytes | None], limit: int) -> list[tuple[str, Note]] | None:
    """The notes in the news, which saves a round trip, if they follow `after` with no gap."""
    notes = []
    for message in news:
        if message is None:
            return None
        previous, cursor, note = message.decode().split(" ", 2)
        if previous != after:
            return None
        notes.append((cursor, Note.parsed(note)))
        after = cursor
    return notes[:limit] or None
