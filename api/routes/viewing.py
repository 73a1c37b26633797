"""Through whose eyes a caller sees a table. Every view and event of an answer is made here."""

from collections.abc import Iterable

from msgspec import UNSET, UnsetType
from msgspec.structs import replace

from drey.api.bodies.answers import Admission
from drey.api.http.answer import Answer, Header, json_answer
from drey.api.http.call import Call
from drey.domain.record.events import Event
from drey.domain.table.filter import SeenEvent, seen_by
from drey.domain.table.guards import require_seat_exists, require_status
from drey.domain.table.state import Table
from drey.domain.table.views import AnyView, view_of
from drey.domain.terms import Holder, Millis, Seat, Viewer
from drey.domain.words.teller import Teller
from drey.services.referee import Outcome
from drey.store import clock
from drey.store.tables.entries import Credential, StoredTable


def eyes(
    stored: StoredTable, who: Credential | None, seat: Seat | UnsetType
) -> tuple[Viewer, Holder | None]:
    """The caller's own, or once the table is over those of any `seat`."""
    table, holder = stored.table, stored.holder(who)
    if seat is UNSET:
        return table.viewer(holder), holder
    require_status(table, "`seat`", "finished", "abandoned")
    require_seat_exists(table, "seat", seat)
    return seat, table.chairs[seat].holder


def shown(
    call: Call, table: Table, viewer: Viewer, *, host: bool = False, is_past: bool = False
) -> AnyView:
    if call.wants_text:
        view = Teller(table, viewer).view(host=host)
    else:
        view = view_of(table, viewer, host=host)
    if (ends := deadline(call, table, is_past=is_past)) is None:
        return view
    if view.cut is not None:
        return replace(view, cut=replace(view.cut, deadline=ends))
    return replace(view, deadline=ends)


def deadline(call: Call, table: Table, *, is_past: bool) -> Millis | None:
    """It moves with each outage, except in what is shown as it was or may be repeated by a key."""
    is_fixed = is_past or b"idempotency-key" in call.headers
    return call.store.uptime.deadline(table, table.last_at if is_fixed else clock.now())


def shown_events(
    call: Call, table: Table, viewer: Viewer, events: Iterable[Event]
) -> list[SeenEvent]:
    seen = [seen_by(viewer, event) for event in events]
    return [*map(Teller(table, viewer).event, seen)] if call.wants_text else seen


def view_answer(call: Call, outcome: Outcome) -> Answer:
    return json_answer(_view(call, outcome.table, outcome.holder))


def admission_answer(call: Call, outcome: Outcome) -> Answer:
    location = location_of(outcome.table.id)
    token = call.required_token if call.player else str(outcome.token)
    return json_answer(Admission(token, _view(call, outcome.table, outcome.holder)), 201, location)


def location_of(table_id: str) -> Header:
    return b"location", f"/v1/tables/{table_id}".encode()


def players_view(call: Call, table: Table) -> AnyView:
    return _view(call, table, table.holder_of(call.required_player.handle))


def _view(call: Call, table: Table, holder: Holder | None) -> AnyView:
    # Whoever has just given up a seat is answered as the spectator that they have become.
    seats = (seat for seat, chair in enumerate(table.chairs) if holder and chair.holder == holder)
    return shown(call, table, next(seats, None), host=table.is_host(holder))
