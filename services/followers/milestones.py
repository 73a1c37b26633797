"""News of tables, checked against their streams, since a failover may have taken an event back."""

from collections.abc import Sequence

from msgspec import Struct

from drey.domain.terms import Seat
from drey.store.errors import Damaged, NoSuchTable
from drey.store.log.outboxes import OutboxEntry
from drey.store.tables.codec import TABLE
from drey.store.tables.milestones import Reason, reasons_for
from drey.store.tables.stored_table import StoredTable
from drey.store.tables.table_log import Tables


class Milestone(Struct, frozen=True):
    """A command that concerns a follower. Its last event is known to be in the table's stream."""

    reasons: Reason
    version: int
    head: str
    to_move: Seat | None
    """The seat to move at `version`."""
    stored: StoredTable
    """The table at `version` or later."""
    asked_by: str = ""


async def milestones_in(
    news: Sequence[OutboxEntry], wanted: Reason, tables: Tables
) -> list[Milestone]:
    found = [
        await _milestone(entry, tables)
        for entry in news
        if entry.kind == TABLE and (entry.reasons & wanted or not entry.version)
    ]
    return [milestone for milestone in found if milestone and milestone.reasons & wanted]


async def _milestone(entry: OutboxEntry, tables: Tables) -> Milestone | None:
    """None if the table no longer has the event, or is damaged, which `reindex` reports."""
    stored = tables.cached(entry.id)
    # Of a turn only the event matters, and not what became of the table since.
    if entry.reasons == Reason.TURN and stored and stored.has_recent(entry.version, entry.head):
        return Milestone(Reason.TURN, entry.version, entry.head, entry.to_move, stored)
    try:
        if stored is None or stored.table.head != entry.head:
            stored = await tables.load(entry.id)
        table = stored.table
        if not entry.version:
            reasons = reasons_for(None, table) | Reason.AFRESH
            return Milestone(reasons, table.version, table.head, table.to_move, stored)
        if table.head != entry.head:
            events = await tables.events(stored, entry.version - 1, 1)
            if not events or events[0].hash != entry.head:
                return None
    except (NoSuchTable, Damaged):
        return None
    reasons = Reason(entry.reasons)
    return Milestone(reasons, entry.version, entry.head, entry.to_move, stored, entry.asked_by)
