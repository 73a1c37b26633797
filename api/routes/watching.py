"""Views, events and histories, each with only what the caller may know."""

from msgspec import UNSET

from drey.api.bodies.answers import EventPage
from drey.api.bodies.requests import EventsQuery, Nothing, StreamQuery, ViewQuery
from drey.api.http.answer import (
    JSON,
    NEVER_STORE,
    Answer,
    empty_answer,
    encode,
    is_current,
    json_answer,
)
from drey.api.http.call import Call
from drey.api.http.decoding import whole_number
from drey.api.http.problems import ProblemError
from drey.api.routes.event_stream import EventStream
from drey.api.routes.operation import Success, operation
from drey.api.routes.viewing import eyes
from drey.domain.table.filter import seen_by
from drey.domain.table.guards import require_status
from drey.domain.table.state import Table
from drey.domain.table.views import view_of
from drey.domain.terms import HOST

_PRIVATE = (b"cache-control", b"private, no-cache"), (b"vary", b"Authorization")


@operation(
    "GET /v1/tables/{id}",
    Success(
        200,
        "The caller's view.",
        "TableView",
        headers=("ETag", "Cache-Control"),
        links=("make_move", "ask_hints", "list_events", "get_history", "ask_review", "rematch"),
    ),
    Success(304, "The view is the one that you have.", headers=("ETag", "Cache-Control")),
    token="optional",
    headers=("If-None-Match",),
    problems="no_such_version wrong_status no_such_seat too_many_streams server_busy",
)
async def get_table(call: Call, query: ViewQuery) -> Answer:
    """See a table, now, as it was, or as soon as it changes.

    With `after`, the answer waits until the table is past that version or over. If `wait` runs out
    first you get the view as it stands.
    """
    stored = await call.load()
    unchanged = query.after is not UNSET and stored.table.version <= query.after
    if unchanged and query.wait and not stored.table.is_over:
        async with call.services.waits.held(call.address, call.receive):
            stored = await call.store.tables.wait(stored.table.id, query.after or 0, query.wait)
    viewer, holder = eyes(stored, call.token, query.seat)
    table = stored.table
    if query.at is not UNSET:
        _require_version(table, "at", query.at)
        table = await call.store.tables.at(stored, query.at)
    who = f"{'host-' if holder == HOST else ''}{'spectator' if viewer is None else viewer}"
    etag = f'"{table.version}-{table.head[:16]}-{who}"'.encode()
    headers = (*_PRIVATE, (b"etag", etag))
    if is_current(etag, call.headers.get(b"if-none-match")):
        return empty_answer(304, *headers)
    return Answer(200, encode(view_of(table, viewer, host=holder == HOST)), JSON, headers)


@operation(
    "GET /v1/tables/{id}/events",
    Success(200, "A page.", "EventPage", headers=("Cache-Control",), links=("list_events",)),
    token="optional",
    problems="wrong_status no_such_seat",
)
async def list_events(call: Call, query: EventsQuery) -> Answer:
    """Page through a table's events.

    Every viewer gets every version, with what they may not know left out of `data`.
    """
    stored = await call.load()
    viewer, _ = eyes(stored, call.token, query.seat)
    events = await call.store.tables.events(stored, query.after, query.limit)
    last = query.after + len(events)
    more = last if last < stored.table.version else None
    return json_answer(EventPage([seen_by(viewer, event) for event in events], more))


@operation(
    "GET /v1/tables/{id}/stream",
    Success(
        200,
        "Server-sent events: `id` is the version, and `data` is one `Event` as JSON.",
        "Event",
        headers=("Cache-Control",),
        media_types=("text/event-stream",),
    ),
    Success(204, "The table is over and you have its last event. Do not reconnect."),
    token="optional",
    headers=("Last-Event-ID",),
    problems="no_such_version wrong_status no_such_seat too_many_streams server_busy",
)
async def stream_events(call: Call, query: StreamQuery) -> Answer:
    """Follow a table's events as they happen.

    The stream begins after `Last-Event-ID`, or with the first event, and ends with `table_ended`.
    If it ends sooner, connect again with the last `id` that you got: nothing is missed or repeated.
    A comment comes about every 15 seconds. A browser's `EventSource` cannot send a token, so a
    player reads this with `fetch`.
    """
    last = call.headers.get(b"last-event-id", b"").decode("latin-1")
    after = whole_number("Last-Event-ID", last) if last else query.after
    stored = await call.load()
    eyes(stored, call.token, query.seat)
    _require_version(stored.table, "Last-Event-ID" if last else "after", after)
    if stored.table.is_over and after == stored.table.version:
        return empty_answer(204, NEVER_STORE)
    return EventStream(call, after, query.seat)


@operation(
    "GET /v1/tables/{id}/history",
    Success(
        200,
        "JSON Lines, one event a line. Sent as plain text if `Accept` begins with that.",
        headers=("Content-Disposition",),
        media_types=("application/jsonl", "text/plain"),
    ),
    token="optional",
    problems="wrong_status",
)
async def get_history(call: Call, query: Nothing) -> Answer:
    """Download the whole history of a table that is over.

    It holds every secret, is hash-chained and signed, and `drey verify` audits it offline.
    """
    stored = await call.load()
    table = stored.table
    require_status(table, "the history", "finished", "abandoned")
    as_text = call.headers.get(b"accept", b"").startswith(b"text/plain")
    media_type = b"text/plain; charset=utf-8" if as_text else b"application/jsonl"
    name = f'attachment; filename="{table.terms.game}-{table.id}.jsonl"'.encode()
    headers = NEVER_STORE, (b"content-disposition", name)
    return Answer(200, await call.store.tables.history(stored), media_type, headers)


def _require_version(table: Table, field: str, version: int) -> None:
    if version > table.version:
        detail = f"`{field}` is {version}, and the table is at version {table.version}"
        raise ProblemError("no_such_version", detail)
