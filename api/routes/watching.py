"""Reading one table."""

from collections.abc import AsyncGenerator
from typing import Annotated

from litestar import Controller, Response, get
from litestar.openapi import ResponseSpec
from litestar.params import HeaderParameter, QueryParameter

from drey.api.bodies.answers import ChatPage, EventPage
from drey.api.http.authentication import ANYONE
from drey.api.http.headers import CONTENT_DISPOSITION, ETAG, cache_control, is_current
from drey.api.http.long_pages import rendered
from drey.api.http.middleware import exchange_of
from drey.api.http.problems import ProblemError
from drey.api.http.request import ApiRequest
from drey.api.http.streams import EVENT_STREAM, Download, EventStream
from drey.api.http.waits import long_poll
from drey.api.routes.dependencies import Injected
from drey.api.routes.parameters import AsSeat, LongPageLimit, TableId, Wait, whole_number
from drey.api.routes.views import Views, load_table, viewpoint
from drey.domain.table.filter import SeenEvent
from drey.domain.table.guards import require_status
from drey.domain.table.state import Table
from drey.domain.table.views import AnyView
from drey.domain.terms import Seat
from drey.services.container import Services
from drey.store.tables.stored_table import StoredTable

At = Annotated[int | None, whole_number("Show the table as it was at this version.", 1)]
PollAfter = Annotated[int | None, whole_number("Long poll: wait for a version above this.")]
After = Annotated[int, whole_number("The last version that you have.")]
AfterLine = Annotated[int, whole_number("The `number` of the last line that you have.")]
Head = Annotated[
    str | None,
    QueryParameter(
        description="The hash of the last event that you have. 409 if the table has lost it.",
        pattern="^[0-9a-f]{64}$",
    ),
]
IfNoneMatch = Annotated[
    str | None,
    HeaderParameter(name="If-None-Match", description="An `ETag` that you hold. 304 if it stands."),
]
LastVersion = Annotated[
    str | None,
    HeaderParameter(
        name="Last-Event-ID",
        description="The last version that you have. It goes before `after`.",
        pattern="^[0-9]{0,16}$",
    ),
]

_JSON_LINES = "application/jsonl"
_EVENTS_AT_ONCE = 16
_LOOK_AGAIN_SECONDS = 120


class Watching(Controller):
    """Views, events and histories, each with only what the caller may know."""

    path = "/tables/{id:str}"
    tags = ("watching",)

    @get(
        guards=[ANYONE],
        response_description="The caller's view.",
        response_headers=[ETAG, cache_control("private, no-cache")],
        responses={304: ResponseSpec(None, description="The view is the one that you have.")},
        links="make_move ask_hints list_events get_history get_proof ask_review rematch",
        problems="no_such_version wrong_status no_such_seat too_many_streams history_changed",
    )
    async def get_table(
        self,
        request: ApiRequest,
        services: Injected[Services],
        views: Injected[Views],
        id: TableId,
        at: At = None,
        after: PollAfter = None,
        wait: Wait = 25,
        seat: AsSeat = None,
        head: Head = None,
        if_none_match: IfNoneMatch = None,
    ) -> Response[AnyView] | Response[None]:
        """See a table, now, as it was, or as soon as it changes.

        With `after`, the answer waits until the table is past that version or over. If `wait` runs
        out first you get the view as it stands.
        """
        if after is not None and wait:
            stored = await _polled(request, services, id, after, wait, head)
        else:
            stored = await load_table(services, id, request.auth)
        await _require_head(services, stored, after or 0, head)
        viewer, holder = viewpoint(stored, request.auth, seat)
        table, is_host, is_past = stored.table, stored.table.is_host(holder), at is not None
        if at is not None:
            _require_version(table, "at", at)
            table = await services.tables.at(stored, at)
        who = f"{'host-' if is_host else ''}{'spectator' if viewer is None else viewer}"
        ends = views.deadline(table, is_past=is_past)
        more = "-text" * views.text + ("" if ends == table.deadline else f"-{ends}")
        # A claim after the end changes a view, and adds no event.
        more += f"-{len(table.ever_players)}" if table.is_over and table.ever_players else ""
        headers = {"ETag": f'"{table.version}-{table.head[:16]}-{who}{more}"'}
        # Not among the response's own headers, whose `Vary` Litestar's CORS may replace.
        exchange_of(request.scope).headers.append((b"vary", b"Authorization"))
        if is_current(headers["ETag"], if_none_match):
            return Response(None, status_code=304, headers=headers)
        view = views.for_viewer(table, viewer, host=is_host, is_past=is_past)
        return Response(view, headers=headers)

    @get(
        "/events",
        guards=[ANYONE],
        response_description="A page.",
        links="list_events",
        problems="wrong_status no_such_seat too_many_streams history_changed",
    )
    async def list_events(
        self,
        request: ApiRequest,
        services: Injected[Services],
        views: Injected[Views],
        id: TableId,
        after: After = 0,
        limit: LongPageLimit = 200,
        seat: AsSeat = None,
        head: Head = None,
    ) -> EventPage:
        """Page through a table's events.

        Every viewer gets every version, with what they may not know left out of `data`.
        """
        stored = await services.tables.load(id)
        viewer, _ = viewpoint(stored, request.auth, seat)
        await _require_head(services, stored, after, head)
        events = await services.tables.events(stored, after, limit)
        last = after + len(events)
        more = last if last < stored.table.version else None
        seen = await rendered(request, views.event_filter(stored.table, viewer), events)
        return EventPage(seen, more)

    @get(
        "/stream",
        media_type=EVENT_STREAM,
        guards=[ANYONE],
        response_description="Server-sent events: `id` is the version, and `data` is one `Event` "
        "as JSON.",
        responses={
            204: ResponseSpec(
                None, description="The table is over and you have its last event. Do not reconnect."
            )
        },
        problems="no_such_version wrong_status no_such_seat too_many_streams history_changed",
    )
    async def stream_events(
        self,
        request: ApiRequest,
        services: Injected[Services],
        views: Injected[Views],
        id: TableId,
        after: After = 0,
        seat: AsSeat = None,
        head: Head = None,
        last_event_id: LastVersion = None,
    ) -> EventStream[SeenEvent] | Response[None]:
        """Follow a table's events as they happen.

        The stream begins after `Last-Event-ID`, or with the first event, and ends with
        `table_ended`. If it ends sooner, connect again with the last `id` that you got: nothing is
        missed or repeated. A comment comes about every 15 seconds. A browser's `EventSource` cannot
        send a token, so a player reads this with `fetch`.
        """
        last = int(last_event_id) if last_event_id else after
        stored = await services.tables.load(id)
        viewpoint(stored, request.auth, seat)
        # An `EventSource` reconnects with its first address, in which `head` belongs to `after`.
        vouched = after or last
        await _require_head(services, stored, vouched, head)
        _require_version(stored.table, "Last-Event-ID" if last_event_id else "after", last)
        if stored.table.is_over and last == stored.table.version:
            return Response(None, status_code=204)
        head = head if last and vouched == last else None
        return EventStream(_live_events(services, views, request, id, last, head, seat))

    @get(
        "/chat",
        guards=[ANYONE],
        response_description="The lines after `after`.",
        problems="wrong_status too_many_streams",
    )
    async def list_chat(
        self,
        request: ApiRequest,
        services: Injected[Services],
        id: TableId,
        after: AfterLine = 0,
        wait: Wait = 0,
    ) -> ChatPage:
        """Read what has been said at a table since its end.

        With `wait`, the answer waits for a line. Earlier chat is among the table's events.
        """
        stored = await load_table(services, id, request.auth)
        require_status(stored.table, "chat after the end", "finished", "abandoned")
        lines = await services.tables.epilogues.chat(id, after)
        if wait and not lines:
            async with long_poll(request, wait):
                lines = await services.tables.epilogues.until_chat(id, after)
        return ChatPage(lines, after + len(lines))

    @get(
        "/history",
        media_type=_JSON_LINES,
        other_media_type="text/plain",
        guards=[ANYONE],
        response_description="JSON Lines, one event a line. Sent as plain text if `Accept` begins "
        "with that, and to a script's `fetch` unless `Accept` names the other.",
        response_headers=[CONTENT_DISPOSITION],
        problems="wrong_status too_many_streams",
    )
    async def get_history(
        self, request: ApiRequest, services: Injected[Services], id: TableId
    ) -> Download:
        """Download the whole history of a table that is over.

        It holds every secret, is hash-chained and signed, and `drey verify` audits it offline. It
        counts as an open stream while it is sent.
        """
        stored = await load_table(services, id, request.auth)
        require_status(stored.table, "the history", "finished", "abandoned")
        filename = f"{stored.table.terms.game}-{id}.jsonl"
        return Download(services.tables.history(stored), _history_type(request), filename)


def _history_type(request: ApiRequest) -> str:
    # Clients that are generated for `fetch` read `application/json…` as one JSON value.
    accepted = request.headers.get("accept", "")
    is_fetch = request.headers.get("sec-fetch-mode") == "cors"
    if accepted.startswith("text/plain") or (is_fetch and _JSON_LINES not in accepted):
        return "text/plain"
    return _JSON_LINES


async def _polled(
    request: ApiRequest, services: Services, id: str, after: int, wait: int, head: str | None
) -> StoredTable:
    with services.tables.watching(id) as watch:
        stored = await watch.latest()
        stored.holder(request.auth.credential)
        if stored.table.version <= after and not stored.table.is_over:
            await _require_head(services, stored, after, head)
            async with long_poll(request):
                stored = await watch.wait(after, wait, head)
    return stored


async def _live_events(
    services: Services,
    views: Views,
    request: ApiRequest,
    id: str,
    after: int,
    head: str | None,
    seat: Seat | None,
) -> AsyncGenerator[list[tuple[int, SeenEvent]]]:
    """Until the table's last event, or until a failover has lost one that was already sent."""
    tables = services.tables
    with tables.watching(id) as watch:
        while True:
            stored = await watch.wait(after, _LOOK_AGAIN_SECONDS, head)
            if stored.table.version < after or (head and head != await tables.head(stored, after)):
                return
            # Asked anew each time, because the token's seat may have been given up.
            viewer, _ = viewpoint(stored, request.auth, seat)
            if events := await tables.events(stored, after, _EVENTS_AT_ONCE):
                after, head = events[-1].version, events[-1].hash
                render = views.event_filter(stored.table, viewer)
                seen = await rendered(request, render, events, in_stream=True)
                yield [(each.version, each) for each in seen]
            elif stored.table.is_over:
                return


async def _require_head(
    services: Services, stored: StoredTable, version: int, head: str | None
) -> None:
    if head is None or not version:
        return
    if version > stored.table.version or head != await services.tables.head(stored, version):
        detail = f"the table has no event {version} with this `head`; read it again from the start"
        raise ProblemError("history_changed", detail)


def _require_version(table: Table, field: str, version: int) -> None:
    if version > table.version:
        detail = f"`{field}` is {version}, and the table is at version {table.version}"
        raise ProblemError("no_such_version", detail)
