"""Through whose eyes a caller sees a table."""

from msgspec import UNSET, UnsetType

from drey.api.answers import Admission
from drey.api.replies import Reply, json_reply
from drey.domain.guards import require_seat_exists, require_status
from drey.domain.terms import HOST, Holder, Seat, Viewer
from drey.domain.views import AnyView, view_of
from drey.store.entries import StoredTable
from drey.store.referee import Outcome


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


def view_reply(outcome: Outcome) -> Reply:
    return json_reply(_view(outcome))


def admission_reply(outcome: Outcome) -> Reply:
    location = b"location", f"/v1/tables/{outcome.table.id}".encode()
    return json_reply(Admission(str(outcome.token), _view(outcome)), 201, location)


def _view(outcome: Outcome) -> AnyView:
    # Whoever has just given up a seat is answered as the spectator that they have become.
    table, holder = outcome.table, outcome.holder
    seats = (seat for seat, chair in enumerate(table.chairs) if chair.holder == holder)
    return view_of(table, next(seats, None), host=holder == HOST)
