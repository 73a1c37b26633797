"""Who came where at a finished table: what records, ratings and tournaments count."""

from msgspec import Struct

from drey.domain.record.facts import Identity
from drey.domain.table.state import Table
from drey.domain.terms import Level, Seat


class Placing(Struct, frozen=True):
    """One seat's outcome. It is a `player`'s, a built-in `level`'s, or with neither a guest's."""

    seat: Seat
    rank: int
    """One more than the number of seats that did better, so ties share a rank."""
    won: bool
    resigned: bool
    stood_in: bool
    """Whether a bot moved in the person's place. Such a seat's win is nobody's."""
    absent: bool
    """Whether its person lost without making a move."""
    player: Identity | None
    level: Level | None
    bot_version: int | None
    """A built-in level's, unless the terms name none and no bot has moved."""


def placings(table: Table) -> list[Placing]:
    """By seat, and none without a result.

    The rules name winners and no second place, so all who lose tie, above all who resigned.
    """
    result = None if table.ending is None else table.ending.result
    if result is None:
        return []
    seats = list(enumerate(table.seats))
    won = [seat in result.winners and not occupant.stood_in for seat, occupant in seats]
    merits = [(won[seat], not occupant.resigned) for seat, occupant in seats]
    return [
        Placing(
            seat=seat,
            rank=1 + sum(merit > merits[seat] for merit in merits),
            won=won[seat],
            resigned=occupant.resigned,
            stood_in=occupant.stood_in,
            absent=occupant.is_absent,
            player=occupant.player,
            level=occupant.level if occupant.holder is None else None,
            bot_version=table.bot_version if occupant.holder is None else None,
        )
        for seat, occupant in seats
    ]
