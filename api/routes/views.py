"""Tables and events as a caller may see them. Every view and event of an answer is made here."""

from collections.abc import Callable
from functools import partial

from litestar import Response
from msgspec.structs import replace

from drey.api.bodies.answers import Admission
from drey.api.http.authentication import Caller
from drey.domain.record.events import Event
from drey.domain.table.filter import SeenEvent, seen_by
from drey.domain.table.guards import require_seat_exists, require_status
from drey.domain.table.state import Table
from drey.domain.table.views import AnyView, view_of
from drey.domain.terms import Holder, Millis, Seat, Viewer
from drey.domain.words.narrator import Narrator
from drey.services.container import Services
from drey.services.referee import Outcome
from drey.store import clock
from drey.store.tables.stored_table import StoredTable
from drey.store.uptime import Uptime


class Views:
    """With `text`, each also has its words. `is_keyed` says that a retry must get the same."""

    def __init__(self, uptime: Uptime, *, text: bool, is_keyed: bool) -> None:
        self.text = text
        self._uptime = uptime
        self._is_keyed = is_keyed

    def for_viewer(
        self, table: Table, viewer: Viewer, *, host: bool = False, is_past: bool = False
    ) -> AnyView:
        if self.text:
            view = Narrator(table, viewer).view(host=host)
        else:
            view = view_of(table, viewer, host=host)
        if (ends := self.deadline(table, is_past=is_past)) is None:
            return view
        if view.cut is not None:
            return replace(view, cut=replace(view.cut, deadline=ends))
        return replace(view, deadline=ends)

    def for_holder(self, table: Table, holder: Holder | None) -> AnyView:
        # Whoever has just given up a seat is answered as the spectator that they have become.
        seats = (
            n for n, occupant in enumerate(table.seats) if holder and occupant.holder == holder
        )
        return self.for_viewer(table, next(seats, None), host=table.is_host(holder))

    def for_player(self, table: Table, handle: str) -> AnyView:
        return self.for_holder(table, table.holder_of(handle))

    def after(self, outcome: Outcome) -> AnyView:
        return self.for_holder(outcome.table, outcome.holder)

    def admission(self, outcome: Outcome, caller: Caller) -> Response[Admission]:
        token = caller.required_token if caller.player else str(outcome.token)
        return Response(Admission(token, self.after(outcome)), headers=location(outcome.table))

    def event_filter(self, table: Table, viewer: Viewer) -> Callable[[Event], SeenEvent]:
        if not self.text:
            return partial(seen_by, viewer)
        narrator = Narrator(table, viewer)
        return lambda event: narrator.event(seen_by(viewer, event))

    def deadline(self, table: Table, *, is_past: bool) -> Millis | None:
        """It moves with each outage, except in what is shown as it was or may be repeated."""
        is_fixed = is_past or self._is_keyed
        return self._uptime.deadline(table, table.last_at if is_fixed else clock.now())


def location(table: Table) -> dict[str, str]:
    return {"Location": f"/v1/tables/{table.id}"}


async def load_table(services: Services, table_id: str, caller: Caller) -> StoredTable:
    """For a caller whose token, if any, is good for it."""
    stored = await services.tables.load(table_id)
    stored.holder(caller.credential)
    return stored


def viewpoint(
    stored: StoredTable, caller: Caller, seat: Seat | None = None
) -> tuple[Viewer, Holder | None]:
    """The caller's own, or once the table is over that of any `seat`."""
    table, holder = stored.table, stored.holder(caller.credential)
    if seat is None:
        return table.viewer(holder), holder
    require_status(table, "`seat`", "finished", "abandoned")
    require_seat_exists(table, "seat", seat)
    return seat, table.seats[seat].holder
