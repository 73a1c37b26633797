"""What can be seen of a game of Hide Your Nuts."""

from typing import Annotated, Literal

from msgspec import Meta

from drey.domain.games.nuts.names import Card, Place, SpotCard
from drey.domain.shapes import Record, State
from drey.domain.terms import Seat

Phase = Literal["shuffle", "play", "place", "answer", "over"]


class HidingSpot(Record, frozen=True):
    """A hiding spot on the table. Moves and events call it by `spot`."""

    spot: Place
    card: SpotCard
    capacity: int
    nuts: int
    guardian: bool
    second_defense: bool


class NutsPlayer(Record, frozen=True):
    """One seat's side of the table."""

    seat: Seat
    nuts: Annotated[int, Meta(description="All the nuts in its hiding spots.")]
    spots: list[HidingSpot]
    hand_size: int
    hand: Annotated[list[Card] | None, Meta(description="Sorted by kind. Null for other viewers.")]


class LooseNuts(Record, frozen=True):
    """Nuts that the active seat has yet to place, and the card that brought them."""

    card: Card
    nuts: int


class PendingAttack(Record, frozen=True):
    """An action card that waits for its target's `shield` or `allow`."""

    card: Card
    attacker: Seat
    target: Seat
    spot: Annotated[Place | None, Meta(description="The target's spot. Null in a trade.")]
    give: Annotated[Card | None, Meta(description="In a trade, and for the attacker alone.")]


class NutsState(State, frozen=True, tag="nuts"):
    """The table. A turn is any plays, each followed by its placing or answer, then one discard."""

    phase: Annotated[
        Phase,
        Meta(
            description="`play`: play a card or discard. `place`: place the `loose_nuts`. "
            "`answer`: the target answers the `attack`. `shuffle` shows only in past views."
        ),
    ]
    turn: int
    goal: Annotated[int, Meta(description="Nuts needed at the end of one's turn to win.")]
    active: Annotated[Seat, Meta(description="Whose turn it is, even while another seat answers.")]
    plays_left: Annotated[int, Meta(description="Cards that the active seat may still play.")]
    loose_nuts: LooseNuts | None
    attack: PendingAttack | None
    draw_pile: Annotated[int, Meta(description="How many cards are left to draw.")]
    discard_pile: Annotated[list[Card], Meta(description="Face up, the top card last.")]
    players: list[NutsPlayer]
