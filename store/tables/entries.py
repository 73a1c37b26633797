"""Stream entries, and the table that they add up to."""

import hashlib
from collections.abc import Sequence

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from drey.domain.record.codec import Undecodable, decode_events
from drey.domain.record.events import Event, canonical
from drey.domain.record.facts import Identity
from drey.domain.record.secret import Secret
from drey.domain.refusals import Cause, Refusal
from drey.domain.table.evolve import fold
from drey.domain.table.state import Table
from drey.domain.terms import Holder
from drey.store.errors import Damaged, TooNew, WrongToken
from drey.store.ids import DIGEST_BYTES, token_hash
from drey.store.redis.link import pairs

Credential = str | Identity
"""A table's own token, or the player whose token has been checked."""

_RECENT = 10
_BETWEEN_WAYPOINTS = 128


class Entry(Struct, frozen=True):
    """An event's line of the history, and what rides beside it. Empty means absent."""

    line: bytes
    secret: bytes = b""
    """On the first entry."""
    token: bytes = b""
    """The hash of the token that was issued with this event."""
    retry: bytes = b""
    """On a keyed command's last entry: the digests of its key and of its content."""

    @classmethod
    def from_fields(cls, flat: Sequence[bytes]) -> "Entry":
        get = dict(pairs(flat)).get
        return cls(get(b"e", b""), get(b"s", b""), get(b"t", b""), get(b"r", b""))

    @property
    def head(self) -> str:
        """The hash that it claims. A line ends with that, a quote and a brace."""
        return self.line[-66:-2].decode("latin-1")

    def fields(self) -> list[bytes]:
        flat = [b"e", self.line]
        for name, value in ((b"s", self.secret), (b"t", self.token), (b"r", self.retry)):
            if value:
                flat += (name, value)
        return flat


class Answered(Struct, frozen=True):
    """A keyed command: the digest of its content, and the version that it was answered with."""

    content: bytes
    version: int


class StoredTable(Struct, frozen=True):
    """A table at one version, with its side fields. Shared between callers: never change it."""

    table: Table
    secret: Secret
    holders: dict[bytes, Holder]
    answered: dict[bytes, Answered]
    recent: Sequence[Event] = ()
    """The last few events, which is what those who follow a table ask for."""
    waypoints: tuple[Table, ...] = ()
    """The table at intervals, so that a past version is a short fold from one of these."""

    def as_of(self, earlier: Table) -> "StoredTable":
        """For reading events only up to an earlier version of the same table."""
        return self if earlier is self.table else replace(self, table=earlier, recent=())

    def holder(self, who: Credential | None) -> Holder | None:
        """None for a spectator, as a player is at the tables of others.

        Raises `WrongToken`, or a `Refusal` if the token's seat was given up.
        """
        if isinstance(who, Identity):
            return self.table.holder_of(who.handle)
        return None if who is None else self.holder_of(who)

    def holder_of(self, who: Credential) -> Holder:
        holder = self.issued_to(who)
        self.table.viewer(holder)
        return holder

    def issued_to(self, who: Credential) -> Holder:
        """Also for a token whose seat was given up."""
        if isinstance(who, Identity):
            if (holder := self.table.holder_of(who.handle)) is None:
                raise Refusal(Cause.NOT_SEATED, f"{who.handle} neither sits here nor hosts")
        elif (holder := self.holders.get(token_hash(who))) is None:
            raise WrongToken
        return holder


def grown(
    base: StoredTable | None, entries: Sequence[Entry], events: Sequence[Event], table: Table
) -> StoredTable:
    """`base` after these entries, which are known to lead to `table`."""
    if base is None:
        base = StoredTable(table, Secret(entries[0].secret), {}, {})
    holders, answered = base.holders, base.answered
    numbered = list(enumerate(entries, table.version - len(entries) + 1))
    if issued := {entry.token: version for version, entry in numbered if entry.token}:
        holders = holders | issued
    if keyed := [(version, entry.retry) for version, entry in numbered if entry.retry]:
        answered = answered | {r[:DIGEST_BYTES]: Answered(r[DIGEST_BYTES:], v) for v, r in keyed}
    recent = (*base.recent, *events)[-_RECENT:]
    waypoints = base.waypoints
    if table.version >= (waypoints[-1].version if waypoints else 0) + _BETWEEN_WAYPOINTS:
        waypoints += (table,)
    return StoredTable(table, base.secret, holders, answered, recent, waypoints)


def folded(table_id: str, base: StoredTable | None, entries: Sequence[Entry]) -> StoredTable:
    """`base` after these entries, which are checked to follow from it."""
    before = None if base is None else base.table
    version, head = (0, "") if before is None else (before.version, before.head)
    game = None if before is None else before.terms.game
    events = chained_events(table_id, game, entries, version, head)
    try:
        table = fold(events, before)
    except Exception as error:
        raise Damaged(table_id, "its events do not make a game") from error
    if base is None:
        if table.id != table_id:
            raise Damaged(table_id, "its events are those of another table")
        if hashlib.sha256(entries[0].secret).hexdigest() != table.terms.commitment:
            raise Damaged(table_id, "its secret does not match its commitment")
    return grown(base, entries, events, table)


def chained_events(
    table_id: str, game: str | None, entries: Sequence[Entry], after: int, head: str | None
) -> list[Event]:
    """The events after version `after`. With no `head` to go on from, the first is trusted."""
    events = []
    decoded = decode_events((entry.line for entry in entries), game)
    for version, entry in enumerate(entries, after + 1):
        try:
            event = next(decoded)
        except Undecodable as error:
            # Damage does not leave a hash that matches.
            if head is not None and _follows(entry.line, head):
                raise TooNew from error
            raise Damaged(table_id, f"event {version} cannot be read") from error
        if event.version != version:
            raise Damaged(table_id, f"event {version} is missing")
        if head is not None and event.hash != _hash_of(entry.line, head):
            raise Damaged(table_id, f"event {version} does not match its hash")
        head = event.hash
        events.append(event)
    return events


def _follows(line: bytes, previous: str) -> bool:
    try:
        return line.endswith(b'"%s"}' % _hash_of(line, previous).encode())
    except (ValueError, TypeError, KeyError, RecursionError):
        return False


def _hash_of(line: bytes, previous: str) -> str:
    # From the line and not the decoded event, which may have been upcast.
    fields = msgspec.json.decode(line)
    del fields["hash"]
    return hashlib.sha256(previous.encode() + canonical(fields)).hexdigest()
