"""What a stream holds: entries, and in them the digests by which a retry is known.

An entry's fields are a stored format:

- `e`, on every entry: the event. A table's is exactly its line in the history file.
- `s`, on a table's first entry: its secret.
- `t`, on an event that issued a table's token: the token's SHA-256.
- `r`, on a keyed command's last event: digests of the `Idempotency-Key` and of the command.
- `n`, on a command's first event: random bytes, by which an append that is sent again knows itself.

No hash covers `t` and `r`, so a change to one shows only as a token or a retry that fails, or
against a backup.
"""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from msgspec import Struct

from drey.store.errors import KeyReused
from drey.store.ids import DIGEST_BYTES
from drey.store.redis.link import pairs

Tip = tuple[int, str]
"""A stream's last version and that event's hash."""
EMPTY: Tip = 0, ""

MOST_ENTRIES = 250_000
MOST_STREAM_BYTES = 64 * 2**20
"""Far more than any stream has. A file that holds more of one is refused."""


class Entry(Struct, frozen=True):
    """An event's line, and what is stored beside it. Empty means absent."""

    line: bytes
    secret: bytes = b""
    """On a table's first entry."""
    token: bytes = b""
    """The hash of the table's token that was issued with this event."""
    retry: bytes = b""
    """On a keyed command's last entry: its `Retry`."""

    @classmethod
    def from_fields(cls, flat: Sequence[bytes]) -> "Entry":
        get = dict(pairs(flat)).get
        return cls(get(b"e", b""), get(b"s", b""), get(b"t", b""), get(b"r", b""))

    @property
    def head(self) -> str:
        """The hash that it claims. A line ends with that, a quote and a brace."""
        return self.line[-66:-2].decode("latin-1")

    def resembles(self, other: "Entry") -> bool:
        """Whether both are one event, though the hash or the rest of one may be damaged."""
        return self.head == other.head or self.line[:-66] == other.line[:-66]

    def fields(self) -> list[bytes]:
        flat = [b"e", self.line]
        for name, value in ((b"s", self.secret), (b"t", self.token), (b"r", self.retry)):
            if value:
                flat += (name, value)
        return flat


class Retry(NamedTuple):
    """The digests of a request's `Idempotency-Key` and of what it asks."""

    key: bytes
    content: bytes

    def __bytes__(self) -> bytes:
        return self.key + self.content

    def require_same(self, first_content: bytes) -> None:
        if first_content != self.content:
            raise KeyReused


class Answered(Struct, frozen=True):
    """A keyed command: the digest of its content, and the version that it was answered with."""

    content: bytes
    version: int


def answered_after(
    earlier: Mapping[bytes, Answered], entries: Sequence[Entry], last_version: int
) -> Mapping[bytes, Answered]:
    """The keyed commands of a stream that has grown by these entries, by their keys' digests."""
    added = {
        entry.retry[:DIGEST_BYTES]: Answered(entry.retry[DIGEST_BYTES:], version)
        for version, entry in enumerate(entries, last_version - len(entries) + 1)
        if entry.retry
    }
    return {**earlier, **added} if added else earlier
