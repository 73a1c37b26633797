"""A table's events as they happen, as the messages of a stream."""

from collections.abc import AsyncGenerator, Iterable

from msgspec import UnsetType

from drey.api.http.call import Call
from drey.api.http.server_sent import message
from drey.api.routes.viewing import eyes, shown_events
from drey.domain.table.filter import SeenEvent
from drey.domain.terms import Seat

_EVENTS_AT_ONCE = 16
_LOOK_AGAIN_SECONDS = 120


def framed(events: Iterable[SeenEvent]) -> bytes:
    return b"".join([message(event.version, event) for event in events])


async def table_messages(
    call: Call, after: int, head: str | None, seat: Seat | UnsetType
) -> AsyncGenerator[bytes]:
    """Until the table's last event, or until a failover has lost one that was already sent."""
    tables = call.store.tables
    with tables.watching(call.path("id")) as watch:
        while True:
            stored = await watch.wait(after, _LOOK_AGAIN_SECONDS, head)
            if stored.table.version < after or (head and head != await tables.head(stored, after)):
                return
            # Asked anew each time, because the token's seat may have been given up.
            viewer, _ = eyes(stored, call.credential, seat)
            if events := await tables.events(stored, after, _EVENTS_AT_ONCE):
                after, head = events[-1].version, events[-1].hash
                yield framed(shown_events(call, stored.table, viewer, events))
            elif stored.table.is_over:
                return
