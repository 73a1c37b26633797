"""Views, events and histories, each with only what the caller may know."""

from msgspec import UNSET, UnsetType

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
from drey.api.http.download import Download
from drey.api.http.problems import ProblemError
from drey.api.http.server_sent import EventStream, last_event_id
from drey.api.routes.event_stream import table_messages
from drey.api.routes.operation import Success, operation
from drey.api.routes.viewing import deadline, eyes, shown, shown_events
from drey.domain.table.guards import require_status
from drey.domain.table.state import Table
from drey.store.tables.entries import StoredTable

_JSON_LINES = b"application/jsonl"
_PRIVATE = (b"cache-control", b"private, no-cache"), (b"vary", b"Authorization")


@operation(
    "GET /v1/tables/{id}",
    Success(
        200,
        "The caller's view.",
        "TableView",
        headers=("ETag", "Cache-Control"),
        links=(
            *("make_move", "ask_hints", "list_events"),
            *("get_history", "get_proof", "ask_review", "rematch"),
        ),
    ),
    Success(304, "The view is the one that you have.", headers=("ETag", "Cache-Control")),
    token="optional",
    headers=("If-None-Match",),
    problems="no_such_version wrong_status no_such_seat too_many_streams history_changed",
)
async def get_table(call: Call, query: ViewQuery) -> Answer:
    """See a table, now, as it was, or as soon as it changes.

    With `after`, the answer waits until the table is past that version or over. If `wait` runs out
    first you get the view as it stands.
    """
    is_poll = query.after is not UNSET and query.wait
    stored = await (_polled(call, query) if is_poll else call.load())
    await _require_head(call, stored, query.after or 0, query.head)
    viewer, holder = eyes(stored, call.credential, query.seat)
    table = stored.table
    if query.at is not UNSET:
        _require_version(table, "at", query.at)
        table = await call.store.tables.at(stored, query.at)
    is_host = stored.table.is_host(holder)
    who = f"{'host-' if is_host else ''}{'spectator' if viewer is None else viewer}"
    is_past = query.at is not UNSET
    ends = deadline(call, table, is_past=is_past)
    more = "-text" * call.wants_text + ("" if ends == table.deadline else f"-{ends}")
    etag = f'"{table.version}-{table.head[:16]}-{who}{more}"'.encode()
    headers = (*_PRIVATE, (b"etag", etag))
    if is_current(etag, call.headers.get(b"if-none-match")):
        return empty_answer(304, *headers)
    view = shown(call, table, viewer, host=is_host, is_past=is_past)
    return Answer(200, encode(view), JSON, headers)


@operation(
    "GET /v1/tables/{id}/events",
    Success(200, "A page.", "EventPage", headers=("Cache-Control",), links=("list_events",)),
    token="optional",
    problems="wrong_status no_such_seat history_changed",
)
async def list_events(call: Call, query: EventsQuery) -> Answer:
    """Page through a table's events.

    Every viewer gets every version, with what they may not know left out of `data`.
    """
    stored = await call.load()
    viewer, _ = eyes(stored, call.credential, query.seat)
    await _require_head(call, stored, query.after, query.head)
    events = await call.store.tables.events(stored, query.after, query.limit)
    last = query.after + len(events)
    more = last if last < stored.table.version else None
    return json_answer(EventPage(shown_events(call, stored.table, viewer, events), more))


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
    problems="no_such_version wrong_status no_such_seat too_many_streams history_changed",
)
async def stream_events(call: Call, query: StreamQuery) -> Answer:
    """Follow a table's events as they happen.

    The stream begins after `Last-Event-ID`, or with the first event, and ends with `table_ended`.
    If it ends sooner, connect again with the last `id` that you got: nothing is missed or repeated.
    A comment comes about every 15 seconds. A browser's `EventSource` cannot send a token, so a
    player reads this with `fetch`.
    """
    last = last_event_id(call)
    after = whole_number("Last-Event-ID", last) if last else query.after
    stored = await call.load()
    eyes(stored, call.credential, query.seat)
    # An `EventSource` reconnects with its first address, in which `head` belongs to `after`.
    vouched = query.after or after
    await _require_head(call, stored, vouched, query.head)
    _require_version(stored.table, "Last-Event-ID" if last else "after", after)
    if stored.table.is_over and after == stored.table.version:
        return empty_answer(204, NEVER_STORE)
    head = query.head if query.head and after and vouched == after else None
    return EventStream(call, table_messages(call, after, head, query.seat))


@operation(
    "GET /v1/tables/{id}/history",
    Success(
        200,
        "JSON Lines, one event a line. Sent as plain text if `Accept` begins with that, and to a "
        "script's `fetch` unless `Accept` names the other.",
        headers=("Content-Disposition",),
        media_types=("application/jsonl", "text/plain"),
    ),
    token="optional",
    problems="wrong_status too_many_streams",
)
async def get_history(call: Call, query: Nothing) -> Answer:
    """Download the whole history of a table that is over.

    It holds every secret, is hash-chained and signed, and `drey verify` audits it offline. It
    counts as an open stream while it is sent.
    """
    stored = await call.load()
    table = stored.table
    require_status(table, "the history", "finished", "abandoned")
    name = f'attachment; filename="{table.terms.game}-{table.id}.jsonl"'.encode()
    headers = NEVER_STORE, (b"content-disposition", name), (b"content-type", _history_type(call))
    return Download(call, call.store.tables.history(stored), headers)


def _history_type(call: Call) -> bytes:
    # Clients that are generated for `fetch` read `application/json…` as one JSON value.
    accepted = call.headers.get(b"accept", b"")
    is_fetch = call.headers.get(b"sec-fetch-mode") == b"cors"
    if accepted.startswith(b"text/plain") or (is_fetch and _JSON_LINES not in accepted):
        return b"text/plain; charset=utf-8"
    return _JSON_LINES


async def _polled(call: Call, query: ViewQuery) -> StoredTable:
    who, after = call.credential, query.after or 0
    with call.store.tables.watching(call.path("id")) as watch:
        stored = await watch.latest()
        stored.holder(who)
        if stored.table.version <= after and not stored.table.is_over:
            await _require_head(call, stored, after, query.head)
            async with call.waiting():
                stored = await watch.wait(after, query.wait, query.head or None)
    return stored


async def _require_head(
    call: Call, stored: StoredTable, version: int, head: str | UnsetType
) -> None:
    if head is UNSET or not version:
        return
    if version > stored.table.version or head != await call.store.tables.head(stored, version):
        detail = f"the table has no event {version} with this `head`; read it again from the start"
        raise ProblemError("history_changed", detail)


def _require_version(table: Table, field: str, version: int) -> None:
    if version > table.version:
        detail = f"`{field}` is {version}, and the table is at version {table.version}"
        raise ProblemError("no_such_version", detail)
