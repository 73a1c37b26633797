"""Through whose eyes a caller sees a table."""

from msgspec import UNSET, UnsetType

from drey.api.bodies.answers import Admission
from drey.api.http.answer import Answer, json_answer
from drey.domain.table.guards import require_seat_exists, require_status
from drey.domain.table.views import AnyView, view_of
from drey.domain.terms import HOST, Holder, Seat, Viewer
from drey.store.tables.entries import StoredTable
from drey.store.tables.referee import Outcome


def eyes(
    stored: StoredTable, token: str | None, seat: Seat | UnsetType
) -> tuple[Viewer, Holder | None]:
    """The caller's own, or once the table is over those of any `seat`."""
    table, holder = stored.table, stored.holder(token)
    if seat is UNSET:
        return table.viewer(holder), holder
    require_status(table, "`seat`", "finished", "abandoned")
    require_seat_exists(table, "seat", seat)
    return seat, table.chairs[seat].holder


def view_answer(outcome: Outcome) -> Answer:
    return json_answer(_view(outcome))


def admission_answer(outcome: Outcome) -> Answer:
    location = b"location", f"/v1/tables/{outcome.table.id}".encode()
    return json_answer(Admission(str(outcome.token), _view(outcome)), 201, location)


def _view(outcome: Outcome) -> AnyView:
    # Whoever has just given up a seat is answered as the spectator that they have become.
    table, holder = outcome.table, outcome.holder
    seats = (seat for seat, chair in enumerate(table.chairs) if chair.holder == holder)
    return view_of(table, next(seats, None), host=holder == HOST)
