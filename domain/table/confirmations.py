"""Holds a command to the view on which a person confirmed it, so that it strikes nothing else."""

from drey.domain.refusals import Cause, Refusal
from drey.domain.table import commands
from drey.domain.table.state import SeatState, Table


def require_unchanged(shown: Table, table: Table, command: commands.Command) -> None:
    """Only what the command acts on counts, so chat never makes it stale."""
    match command:
        case commands.Unseat(seat=seat):
            what, is_same = f"seat {seat}", _who(shown.seats[seat]) == _who(table.seats[seat])
        case commands.Start():
            what, is_same = "the seating", [*map(_who, shown.seats)] == [*map(_who, table.seats)]
        case commands.CallClock():
            what, is_same = "the turn", (shown.ply, shown.to_move) == (table.ply, table.to_move)
        case _:
            what, is_same = "the table's status", shown.status == table.status
    if not is_same:
        raise Refusal(Cause.TABLE_CHANGED, f"{what} has changed since `version` {shown.version}")


def _who(occupant: SeatState) -> object:
    return occupant.holder, occupant.is_held
