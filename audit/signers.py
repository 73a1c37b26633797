"""Which seats signed their own play, and what was done for them without a signature."""

from collections.abc import Iterator, Sequence

from msgspec import UNSET

from drey.audit.report import SignedSeat, StandIn, StandInReason
from drey.domain.record import facts
from drey.domain.record.events import Event
from drey.domain.table.state import Table
from drey.domain.terms import Seat


def signed_seats(table: Table, events: Sequence[Event]) -> list[SignedSeat]:
    """The referee has checked each signature, and that none is missing."""
    return [
        _signed_seat(seat, occupant.public_key, [*_since_seated(seat, events)])
        for seat, occupant in enumerate(table.seats)
        if occupant.public_key
    ]


def _since_seated(seat: Seat, events: Sequence[Event]) -> Iterator[Event]:
    """The events of a seat's last holder."""
    own = [event for event in events if getattr(event.data, "seat", None) == seat]
    seated = max(event.version for event in own if type(event.data) is facts.SeatTaken)
    return (event for event in own if event.version > seated)


def _signed_seat(seat: Seat, public_key: str, events: Sequence[Event]) -> SignedSeat:
    stand_ins: list[StandIn] = []
    resigned: facts.Resignation | None = None
    cause: tuple[StandInReason, int] = "timeout", 0
    for event in events:
        match fact := event.data:
            case facts.TurnTimedOut():
                cause = "timeout", event.version
            case facts.SeatHandedOver():
                cause = fact.reason, event.version
            case facts.SeatResigned():
                cause, resigned = ("resigned", event.version), fact.reason
            case facts.MoveMade(by="bot" | "timeout"):
                if not stand_ins or (stand_ins[-1].reason, stand_ins[-1].version) != cause:
                    stand_ins.append(StandIn(*cause, []))
                stand_ins[-1].plies.append(fact.ply)
    signed = [event for event in events if getattr(event.data, "signature", UNSET)]
    moves = sum(type(event.data) is facts.MoveMade for event in signed)
    return SignedSeat(seat, public_key, moves, len(signed) - moves, stand_ins, resigned)
