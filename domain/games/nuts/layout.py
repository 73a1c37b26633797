# drey: compiled
"""Where the cards and nuts are, and the ways in which they can be moved about."""

from typing import Final

from librt.vecs import append, vec
from mypy_extensions import i64

from drey.domain.games.nuts.cards import EMPTY_HAND, capacity, with_card, without_card
from drey.domain.games.nuts.spots import (
    MOST_SPOTS,
    ONE_DEFENSE,
    ONE_NUT,
    card_of,
    nuts_in,
    outer_defense,
)
from drey.domain.games.position import Position

# Notes.
DEALT: Final = 0  # seat, cards as a hand
DREW: Final = 1  # seat, cards as a hand
TRADED: Final = 2  # seat, target, card given, card taken
NUT_TAKEN: Final = 3  # owner, place, spot card, action card
DEFENSE_LOST: Final = 4  # owner, place, spot card, defense card
SPOT_LOST: Final = 5  # owner, place, spot card, nuts
DROPPED: Final = 6  # seat, nuts


class Layout(Position):
    """The piles, the hands, and each seat's row of hiding spots."""

    def __init__(self, seats: i64, first_seat: i64) -> None:
        super().__init__(seats, first_seat)
        # The draw pile is `deck` from `drawn` on. Nothing writes to `deck`, so copies share it.
        self.deck = vec[i64]()
        self.drawn: i64 = 0
        self.discards = vec[i64]()
        self.hands = vec[i64]([EMPTY_HAND] * seats)
        self.held = vec[i64]([0] * seats)
        # Each seat has a run of MOST_SPOTS places, whose first `laid[seat]` hold spots.
        self.rows = vec[i64]([0] * (seats * MOST_SPOTS))
        self.laid = vec[i64]([0] * seats)
        # Sums over each row, kept up because imagined games ask for them at every move.
        self._hidden = vec[i64]([0] * seats)
        self._capacity = vec[i64]([0] * seats)

    def lay_out_like(self, other: "Layout") -> None:
        self.deck = other.deck
        self.drawn = other.drawn
        self.discards = other.discards[:]
        for seat in range(self.seats):
            self.hands[seat] = other.hands[seat]
            self.held[seat] = other.held[seat]
            self.laid[seat] = other.laid[seat]
            self._hidden[seat] = other._hidden[seat]
            self._capacity[seat] = other._capacity[seat]
            for place in range(other.laid[seat]):
                self.rows[seat * MOST_SPOTS + place] = other.spot(seat, place)

    def cards_to_draw(self) -> i64:
        return len(self.deck) - self.drawn

    def spot(self, seat: i64, place: i64) -> i64:
        return self.rows[seat * MOST_SPOTS + place]

    def score(self, seat: i64) -> i64:
        """The nuts that the seat has hidden."""
        return self._hidden[seat]

    def room(self, seat: i64) -> i64:
        """How many more nuts the seat's spots on the table can take."""
        return self._capacity[seat] - self._hidden[seat]

    def take_up(self, seat: i64, card: i64) -> None:
        self.hands[seat] = with_card(self.hands[seat], card)
        self.held[seat] += 1

    def give_up(self, seat: i64, card: i64) -> None:
        self.hands[seat] = without_card(self.hands[seat], card)
        self.held[seat] -= 1

    def draw(self, seat: i64) -> i64:
        card = self.deck[self.drawn]
        self.drawn += 1
        self.take_up(seat, card)
        return card

    def discard(self, card: i64) -> None:
        self.discards = append(self.discards, card)

    def lay_spot(self, seat: i64, card: i64) -> None:
        """Adds a spot to the end of the row, with its first nut."""
        place = self.laid[seat]
        self.rows[seat * MOST_SPOTS + place] = card
        self.laid[seat] += 1
        self._capacity[seat] += capacity(card)
        self.add_nuts(seat, place, 1)

    def add_nuts(self, seat: i64, place: i64, nuts: i64) -> None:
        self.rows[seat * MOST_SPOTS + place] += nuts * ONE_NUT
        self._hidden[seat] += nuts

    def add_defenses(self, seat: i64, place: i64, defenses: i64) -> None:
        self.rows[seat * MOST_SPOTS + place] += defenses * ONE_DEFENSE

    def lose_nut(self, seat: i64, place: i64, action_card: i64) -> None:
        self.add_nuts(seat, place, -1)
        spot = self.spot(seat, place)
        self.note(NUT_TAKEN, seat, place, card_of(spot), action_card)
        if nuts_in(spot) == 0:
            self.lose_spot(seat, place)

    def lose_defense(self, seat: i64, place: i64) -> None:
        spot = self.spot(seat, place)
        self.note(DEFENSE_LOST, seat, place, card_of(spot), outer_defense(spot))
        self.discard(outer_defense(spot))
        self.add_defenses(seat, place, -1)

    def lose_spot(self, seat: i64, place: i64) -> None:
        spot = self.spot(seat, place)
        self.note(SPOT_LOST, seat, place, card_of(spot), nuts_in(spot))
        self.discard(card_of(spot))
        self._hidden[seat] -= nuts_in(spot)
        self._capacity[seat] -= capacity(card_of(spot))
        self.laid[seat] -= 1
        for later in range(place, self.laid[seat]):
            self.rows[seat * MOST_SPOTS + later] = self.spot(seat, later + 1)
