"""The notes of a feed, and the items that they become once filled in from their tables."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Literal, Self

from msgspec import Struct

from drey.domain.record.events import Event
from drey.domain.table.evolve import fold
from drey.domain.table.state import Table
from drey.store.bounded_cache import BoundedCache
from drey.store.errors import Damaged, NoSuchTable, TooNew
from drey.store.tables.stored_table import StoredTable
from drey.store.tables.table_log import Tables

ItemType = Literal[
    "invited",
    "started",
    "your_cut",
    "your_turn",
    "ended",
    "rematch_offered",
    "seats_changed",
    "event",
]

WITH_A_VIEW = "your_cut", "your_turn", "seats_changed"

_HEAD_LENGTH = 16
_LONGEST_GAP = 128
"""Items of one table that lie further apart are read apart."""
_PAST_TABLES_KEPT = 2000


class Note(Struct, frozen=True):
    """What is stored of an item. It holds nothing that its table does not.

    It also stands for the table's events after `events_after`, up to its own version. One of the
    type `event` stands for those alone.
    """

    type: str
    table_id: str
    version: int
    head: str
    events_after: int | None = None

    def __str__(self) -> str:
        """The script that stores it adds `events_after`."""
        return f"{self.type} {self.table_id} {self.version} {self.head[:_HEAD_LENGTH]}"

    @classmethod
    def parsed(cls, text: str) -> Self:
        """One that is damaged names no table, and so gives no item."""
        try:
            type, table_id, version, head, *rest = text.split()
            return cls(type, table_id, int(version), head, int(rest[0]) if rest else None)
        except ValueError:
            return cls("ended", "", 0, "")


class Place(Struct, frozen=True):
    """An item that is yet to be filled in. `head` is that of a note's own item."""

    cursor: str
    type: str
    table_id: str
    version: int
    head: str = ""


class Item(Struct, frozen=True):
    cursor: str
    type: str
    table: Table
    """For an item with a view, as it was then. Otherwise as it was then or later."""
    event: Event | None = None
    """Unfiltered."""


def places_in(id: str, note: Note, events_after: int | None) -> Iterator[Place]:
    """The last has the note's id for a cursor. An event before it has its version added to that."""
    if events_after is not None:
        for version in range(events_after + 1, note.version + 1):
            is_last = note.type == "event" and version == note.version
            yield Place(id if is_last else f"{id}-{version}", "event", note.table_id, version)
    if note.type != "event":
        yield Place(id, note.type, note.table_id, note.version, note.head)


class ItemReader:
    """An item costs the same however late in its game it is: no table is folded from its start."""

    def __init__(self, tables: Tables) -> None:
        self._tables = tables
        self._last_shown: BoundedCache[str, Table] = BoundedCache(_PAST_TABLES_KEPT)

    async def items(self, places: Sequence[Place]) -> list[Item]:
        """Without those that a failover took back, or whose table is gone or cannot be read."""
        by_table: dict[str, list[Place]] = defaultdict(list)
        for place in places:
            by_table[place.table_id].append(place)
        found: dict[str, Item] = {}
        for table_id, own in by_table.items():
            with suppress(NoSuchTable, Damaged, TooNew):
                stored = self._tables.cached(table_id)
                if stored is None or not _is_fresh_for(stored, own[-1]):
                    stored = await self._tables.load(table_id)
                for run in _runs(own, stored.table.version):
                    found |= {item.cursor: item for item in await self._read(stored, run)}
        return [found[place.cursor] for place in places if place.cursor in found]

    async def _read(self, stored: StoredTable, run: Sequence[Place]) -> list[Item]:
        """In one pass over the events, from the nearest known table before the first past view."""
        latest, after, past = stored.table, run[0].version - 1, None
        if views := [p for p in run if p.type in WITH_A_VIEW and p.version < latest.version]:
            known = *stored.waypoints, self._last_shown.get(latest.id)
            earlier = (each for each in known if each and each.version <= views[0].version)
            past = max(earlier, key=lambda each: each.version, default=None)
            after = min(after, past.version - 1 if past else 0)
        events = await self._tables.events(stored, after, run[-1].version - after)
        if past and events[past.version - 1 - after].hash != past.head:
            self._last_shown.pop(latest.id, None)  # It is of a history that a failover lost.
            return await self._read(stored, run)
        items = []
        for place in run:
            event, table = events[place.version - 1 - after], latest
            if not event.hash.startswith(place.head):
                continue
            if place.type in WITH_A_VIEW and place.version < latest.version:
                since = past.version if past else 0
                table = past = fold(events[since - after : place.version - after], past)
                self._last_shown.put(latest.id, table)
            own_event = event if place.type == "event" else None
            items.append(Item(place.cursor, place.type, table, own_event))
        return items


def _is_fresh_for(stored: StoredTable, place: Place) -> bool:
    return stored.table.is_over or (
        bool(place.head) and stored.has_recent(place.version, place.head)
    )


def _runs(places: Sequence[Place], last_version: int) -> list[list[Place]]:
    runs: list[list[Place]] = []
    for place in places:
        if place.version <= last_version:
            if not runs or not 0 <= place.version - runs[-1][-1].version <= _LONGEST_GAP:
                runs.append([])
            runs[-1].append(place)
    return runs
