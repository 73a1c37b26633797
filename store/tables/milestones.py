"""Which of a table's commands are news for the followers of the outbox, and why."""

from enum import IntFlag

from drey.domain.table.state import Table
from drey.domain.terms import Seat
from drey.store.log.outboxes import OutboxEntry


class Reason(IntFlag):
    """Why an entry is written. The numbers are a stored format."""

    BEGAN = 1
    ENDED = 2
    SEATS = 4
    """A table that players have to do with was made, or its seats or invitations changed."""
    TURN = 8
    """A player is to move."""
    AFRESH = 16
    """The table was imported or reindexed, so what it has passed is told again."""
    CUT = 32
    """A step of the cut began, at a table that players have to do with."""
    ASKED = 64
    """A player who reads their feed with events lacks the latest."""


def news_of(before: Table | None, after: Table, *, is_retold: bool) -> OutboxEntry | None:
    if not (reasons := reasons_for(before, after)):
        return None
    if is_retold:
        reasons |= Reason.AFRESH
    return OutboxEntry(after.id, int(reasons), after.version, after.head, after.to_move)


def reasons_for(before: Table | None, after: Table) -> Reason:
    """With no `before`, all that the table has passed."""
    reasons = 0
    if after.has_started and not (before and before.has_started):
        reasons |= Reason.BEGAN
    if after.is_over and not (before and before.is_over):
        reasons |= Reason.ENDED
    if after.ever_players:
        if before is None or _seating(before) != _seating(after):
            reasons |= Reason.SEATS
        if (turn := _players_turn(after)) and (before is None or turn != _players_turn(before)):
            reasons |= Reason.TURN
        if (cut := after.open_cut) and not (before and before.cut and before.cut.step == cut.step):
            reasons |= Reason.CUT
    return Reason(reasons)


def _seating(table: Table) -> list[object]:
    seats = [(each.player, each.is_held, each.controller) for each in table.seats]
    return [table.host_player, *seats]


def _players_turn(table: Table) -> tuple[Seat, int] | None:
    seat = table.to_move
    if seat is None or table.seats[seat].player is None or table.seats[seat].is_played_by_bot:
        return None
    return seat, table.ply
