"""Checks that many commands share."""

from drey.domain import limits
from drey.domain.refusals import Cause, Refusal
from drey.domain.table.state import Table
from drey.domain.terms import Holder, Seat, Status


def require_status(table: Table, action: str, *allowed: Status) -> None:
    if table.status not in allowed:
        detail = f"the table is {table.status}; {action} needs one that is {' or '.join(allowed)}"
        raise Refusal(Cause.WRONG_STATUS, detail)


def require_host(table: Table, holder: Holder, action: str) -> None:
    table.viewer(holder)  # A revoked token is refused as that.
    if not table.is_host(holder):
        raise Refusal(Cause.NOT_HOST, f"only the host may {action}")


def require_seat_exists(table: Table, field: str, seat: Seat) -> None:
    if not 0 <= seat < len(table.seats):
        detail = f"`{field}` must be from 0 to {len(table.seats) - 1} at this table, not {seat}"
        raise Refusal(Cause.NO_SUCH_SEAT, detail)


def seat_held_by(table: Table, holder: Holder) -> Seat:
    seat = table.viewer(holder)
    if seat is None:
        raise Refusal(Cause.NOT_SEATED, "this token is the host's, and the host has no seat")
    return seat


def require_seat_changes_left(table: Table) -> None:
    if table.seat_changes >= limits.SEAT_CHANGES:
        detail = f"a table takes at most {limits.SEAT_CHANGES} seat changes"
        raise Refusal(Cause.TABLE_LIMIT, detail)
