"""A player's feed: short notes in Redis, each filled in from its table as it is read.

A feed holds no cards: an item is filled in through the seat's filter, and left out if a failover
took its event back. Each note also stands for its table's events since the note before.

A feed keeps the 24 hours up to its newest item, and the archiver drops it after 24 without one.
Deleting an account erases its feed and lists. After an import or a reindex, a running server
rebuilds the lists, and tells of each invitation and turn that is awaited and was not told before.
"""

import asyncio
from collections import deque
from collections.abc import AsyncGenerator, Iterable, Iterator, Sequence
from contextlib import nullcontext
from itertools import islice

import msgspec
from msgspec import Struct

from drey.domain.players.handles import handle_key
from drey.domain.terms import Millis
from drey.store import clock
from drey.store.errors import CursorExpired
from drey.store.log.outboxes import Outboxes
from drey.store.nudges import wait_for_nudge
from drey.store.players.feed_items import Item, ItemReader, Note, Place, places_in
from drey.store.players.latest_events import LatestEvents
from drey.store.redis import keys
from drey.store.redis.link import Link, Script, text_of
from drey.store.redis.listener import Listener
from drey.store.tables.table_log import Tables

KEPT_HOURS = 24
CURSOR_PATTERN = r"^(now|[0-9]{1,15}-[0-9]{1,9})$|^[0-9]{1,15}-[0-9]{1,9}-[0-9]{1,9}$"

Notes = list[tuple[str, Note]]
"""Each with its id."""
Position = tuple[int, Millis]
"""A version and a time. A milestone is news if either is past all that was told of its table."""

_TELL = Script("write_feed")
_READ = Script("read_feed")
_ERASE = Script("erase_feed")
_DROP_QUIET = Script("drop_quiet_feed")
_LOOK_AGAIN_SECONDS = 120.0
_NEWS_HELD = 1000


class Telling(Struct, frozen=True, array_like=True):
    """What one milestone of a table does to one player's feed and lists."""

    table_id: str
    position: Position
    invitation: str
    """An item that is given only if the player has not yet heard of the table, or else empty."""
    items: list[str]
    events: tuple[str, int, bool]
    """A note for the events if no item is there to stand for them, the version of the last, and
    whether the player sits or hosts by then."""
    listed: list[str]
    unlisted: list[str]
    company: list[str]
    """The players who are strangers no longer."""


class FeedPage(Struct, frozen=True):
    items: list[Item]
    next: str


class Feeds:
    """`after` is a cursor, `now`, or None for the oldest item kept. It may be `CursorExpired`."""

    def __init__(self, link: Link, listener: Listener, tables: Tables, outboxes: Outboxes) -> None:
        self._link = link
        self._listener = listener
        self._reader = ItemReader(tables)
        self._latest = LatestEvents(link, listener, tables, outboxes)
        self.kept_millis = KEPT_HOURS * 3_600_000

    async def tell(self, handle: str, tellings: Sequence[Telling]) -> None:
        owner = handle_key(handle)
        touched = keys.feed(owner), keys.feed_positions(owner), keys.lists(owner), keys.met(owner)
        channel = self._link.channel(keys.feed_channel(owner))
        arguments = channel, clock.now(), self.kept_millis, msgspec.json.encode(tellings)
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
                if clock.has_surely_passed(int(newest.partition(b"-")[0]), self.kept_millis):
                    await self._link.run(_DROP_QUIET, [key], newest)

    async def page(
        self, handle: str, after: str | None, limit: int, *, events: bool = False
    ) -> FeedPage:
        """It has fewer items than `limit` only at the feed's end."""
        if events and after == "now":
            await self._latest.catch_up(handle)
        items: list[Item] = []
        may_lack_events = events and after != "now"
        while True:
            page, is_last = await self._page(handle, after, limit - len(items), events)
            items, after = items + page.items, page.next
            if is_last and may_lack_events:
                may_lack_events, is_last = False, not await self._latest.catch_up(handle)
            if is_last or len(items) == limit:
                return FeedPage(items, after)

    async def start(self, handle: str, after: str | None, *, events: bool = False) -> str:
        """The cursor that `after` stands for."""
        if events and after == "now":
            await self._latest.catch_up(handle)
        return (await self._notes(handle, after, 1))[0]

    async def following(
        self, handle: str, after: str, limit: int, *, events: bool = False
    ) -> AsyncGenerator[FeedPage]:
        """Pages that have items, for ever. `after` is from `start`, or a page's `next`."""
        news: deque[tuple[str, Notes] | None] = deque(maxlen=_NEWS_HELD)
        nudged = asyncio.Event()

        def hear(message: bytes | None) -> None:
            news.append(heard := None if message is None else _news_in(message))
            nudged.set()
            if watch:
                for table_id in [note.table_id for _, note in heard[1]] if heard else [None]:
                    watch.hear_of(table_id)

        with (
            self._latest.watching(handle, nudged.set) if events else nullcontext() as watch,
            self._listener.hearing(keys.feed_channel(handle_key(handle)), hear),
        ):
            notes = None
            while True:
                news.clear()
                page, is_last = await self._page(handle, after, limit, events, notes)
                after, notes = page.next, None
                if page.items:
                    yield page
                while is_last:
                    nudged.clear()
                    if watch:
                        await watch.ask()
                    if news:
                        notes = None if self._link.replicas else _run_on(after, news)
                        break
                    await wait_for_nudge(nudged, _LOOK_AGAIN_SECONDS, lambda: hear(None))

    async def _page(
        self, handle: str, after: str | None, limit: int, events: bool, notes: Notes | None = None
    ) -> tuple[FeedPage, bool]:
        """From one read of notes, unless they are given. Also says if nothing more follows."""
        if notes is None or after is None:
            after, notes = await self._notes(handle, after, limit)
        places = [*islice(_places(notes, after, events), limit)]
        is_full = len(places) == limit
        onward = places[-1].cursor if is_full else notes[-1][0] if notes else after
        page = FeedPage(await self._reader.items(places), onward)
        return page, not is_full and len(notes) < limit

    async def _notes(self, handle: str, after: str | None, limit: int) -> tuple[str, Notes]:
        """Only what the replicas have, or a failover could take back a cursor that was given."""
        owner, link = handle_key(handle), self._link
        touched = keys.feed(owner), keys.feed_positions(owner), keys.barrier(keys.shard_of(owner))
        reply = await link.run(_READ, touched, after or "", limit, link.replicas, durable=True)
        if reply is None:
            raise CursorExpired(KEPT_HOURS)
        start, found = reply
        return start.decode(), [
            (id.decode(), Note.parsed(text_of(note))) for id, (_, note) in found
        ]


def _places(notes: Notes, after: str, events: bool) -> Iterator[Place]:
    within, _, given = after.rpartition("-")
    for id, note in notes:
        events_after = note.events_after if events else None
        if id == within and events_after is not None:
            events_after = max(events_after, int(given))
        yield from places_in(id, note, events_after)


def _news_in(message: bytes) -> tuple[str, Notes]:
    """The cursor that some new notes follow, and those."""
    previous, *lines = message.decode().split("\n")
    parts = (line.split(" ", 1) for line in lines)
    return previous, [(id, Note.parsed(note)) for id, note in parts]


def _run_on(after: str, news: Iterable[tuple[str, Notes] | None]) -> Notes | None:
    """The notes in the news, which saves a round trip, if they follow `after` with no gap."""
    notes: Notes = []
    for heard in news:
        if heard is None or heard[0] != after:
            return None
        notes += heard[1]
        after = notes[-1][0]
    return notes
