"""What the log needs to know of each kind of stream, and the check of the hash chain."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Protocol, TypeVar

from msgspec import Struct

from drey.domain.record.codec import UnknownVersion
from drey.store.errors import Damaged, TooNew
from drey.store.log.entries import Answered, Entry, Tip
from drey.store.log.outboxes import OutboxEntry


class Snapshot(Protocol):
    """A stream, folded up to one version. It is shared between callers: never change it."""

    @property
    def tip(self) -> Tip: ...

    @property
    def answered(self) -> Mapping[bytes, Answered]: ...

    @property
    def is_final(self) -> bool:
        """Whether no command can change it any more."""


class Chained(Protocol):
    @property
    def version(self) -> int: ...

    @property
    def hash(self) -> str: ...


SnapshotT = TypeVar("SnapshotT", bound=Snapshot)
EventT = TypeVar("EventT", bound=Chained)


class Effects(Struct):
    """What an append does beside adding its entries, in the same atomic step."""

    writes: list[tuple[str, ...]] = []
    """Redis commands, each on one sorted set or hash of the stream's own shard."""
    messages: list[tuple[str, str]] = []
    """Each is a channel and what is published on it."""
    news: OutboxEntry | None = None


class Codec(Protocol[SnapshotT]):
    kind: str
    """The word for one such stream, in its key and in messages."""

    def folded(self, id: str, base: SnapshotT | None, entries: Sequence[Entry]) -> SnapshotT:
        """`base` after these entries. Raises `Damaged` or `TooNew` unless they follow from it."""

    def effects(self, before: SnapshotT | None, after: SnapshotT, *, is_retold: bool) -> Effects:
        """`is_retold` says that nothing has just happened, as when a backup is restored."""


def checked_chain(
    kind: str,
    id: str,
    entries: Sequence[Entry],
    decoded: Iterator[EventT],
    hash_of: Callable[[bytes, str], str],
    after: tuple[int, str | None],
) -> list[EventT]:
    """The events of entries that follow a version and its hash. With no hash the first is trusted.

    `decoded` gives each entry's event, or raises `ValueError`. `hash_of` gives the hash that a line
    should have after the previous one.
    """
    events, (last_version, head) = [], after
    for version, entry in enumerate(entries, last_version + 1):
        try:
            expected = None if head is None else hash_of(entry.line, head)
        except (ValueError, TypeError, KeyError, RecursionError):
            expected = ""
        try:
            event = next(decoded)
        except ValueError as error:
            if expected and expected == entry.head:  # Damage does not leave a hash that matches.
                if isinstance(error, UnknownVersion):
                    raise TooNew(kind, str(error)) from error
                raise TooNew(kind) from error
            raise Damaged(id, f"event {version} cannot be read", kind) from error
        if event.version != version:
            raise Damaged(id, f"event {version} is missing", kind)
        if expected not in (None, event.hash):
            raise Damaged(id, f"event {version} does not match its hash", kind)
        head = event.hash
        events.append(event)
    return events
