"""A table as its stream's entries add up to it, with its secret and its tokens' hashes."""

from collections.abc import Mapping, Sequence

from msgspec import Struct
from msgspec.structs import replace

from drey.domain.record.events import Event
from drey.domain.record.facts import Identity
from drey.domain.record.secret import Secret
from drey.domain.refusals import Cause, Refusal
from drey.domain.table.state import Table
from drey.domain.terms import Holder
from drey.store.errors import WrongToken
from drey.store.ids import token_hash
from drey.store.log.entries import Answered, Entry, Tip, answered_after

Credential = str | Identity
"""A table's own token, or the player whose token has been checked."""

_RECENT = 10
_BETWEEN_WAYPOINTS = 128


class StoredTable(Struct, frozen=True):
    """A table at one version, with its side fields. Shared between callers: never change it."""

    table: Table
    secret: Secret
    holders: dict[bytes, Holder]
    answered: Mapping[bytes, Answered]
    recent: Sequence[Event] = ()
    """The last few events, which is what those who follow a table ask for."""
    waypoints: tuple[Table, ...] = ()
    """The table at intervals, so that a past version is a short fold from one of these."""

    @property
    def tip(self) -> Tip:
        return self.table.version, self.table.head

    @property
    def is_final(self) -> bool:
        return self.table.is_over

    def has_recent(self, version: int, head: str) -> bool:
        """Whether one of the last few events has this version, and a hash that begins so."""
        index = version - self.table.version - 1
        return -len(self.recent) <= index < 0 and self.recent[index].hash.startswith(head)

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
    holders, answered = base.holders, answered_after(base.answered, entries, table.version)
    numbered = enumerate(entries, table.version - len(entries) + 1)
    if issued := {entry.token: version for version, entry in numbered if entry.token}:
        holders = holders | issued
    recent = (*base.recent, *events)[-_RECENT:]
    waypoints = base.waypoints
    if table.version >= (waypoints[-1].version if waypoints else 0) + _BETWEEN_WAYPOINTS:
        waypoints += (table,)
    return StoredTable(table, base.secret, holders, answered, recent, waypoints)
