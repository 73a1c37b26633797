# drey: compiled
"""What a learner observes of Hide Your Nuts."""

from typing import Final, cast

from mypy_extensions import i64

from drey.ai.learning.actions import Actions
from drey.ai.learning.observer import Cells, Observer
from drey.domain.games.nuts.cards import KINDS, NO_CARD, TRADE, capacity, copies_in
from drey.domain.games.nuts.codes import (
    ATTACK,
    NO_MOVE,
    OFFER_TRADE,
    action_of,
    card_used,
    coded,
    detail_of,
    target_of,
)
from drey.domain.games.nuts.layout import TRADED
from drey.domain.games.nuts.rules import ENDED, TRADING, Yard
from drey.domain.games.nuts.spots import MOST_SPOTS, card_of, defenses_of, nuts_in
from drey.domain.games.position import Note, Position

SPOT_CELLS: Final = 3
_LAST_SHUFFLE: Final = TRADING
"""A view shows all the phases up to this one as its first, and the later ones in their order."""


class YardObserver(Observer):
    def __init__(
        self, position: Position, starts: dict[str, int], size: i64, actions: Actions
    ) -> None:
        super().__init__(position, starts, size, actions)
        self._yard = cast(Yard, position)
        self._phase: i64 = starts["phase"]
        self._active: i64 = starts["active"]
        self._plays_left: i64 = starts["plays_left"]
        self._loose_nuts: i64 = starts["loose_nuts"]
        self._hand: i64 = starts["hand"]
        self._hand_sizes: i64 = starts["hand_sizes"]
        self._nuts: i64 = starts["nuts"]
        self._spots: i64 = starts["spots"]
        self._attack_card: i64 = starts["attack_card"]
        self._attack_spot: i64 = starts["attack_spot"]
        self._attack_gift: i64 = starts["attack_gift"]
        self._draw_pile: i64 = starts["draw_pile"]
        self._discards: i64 = starts["discards"]
        self._known_cards: i64 = starts["known_cards"]

    def at_seat_0(self, move: i64, seat: i64) -> i64:
        action = action_of(move)
        if action not in (ATTACK, OFFER_TRADE):
            return move
        return coded(action, card_used(move), self.place_of(target_of(move), seat), detail_of(move))

    def remember_move(self, move: i64) -> None:
        if card_used(move) != NO_CARD:
            for viewer in range(self.seats):
                self._gone(viewer, self._yard.to_move, card_used(move))

    def remember_note(self, note: Note) -> None:
        kind, seat, target, given, taken = note
        if kind != TRADED:
            return
        self._gone(seat, target, taken)
        self.cells[seat].remember_one_more(self._known(target, seat) + given)
        self._gone(target, seat, given)
        self.cells[target].remember_one_more(self._known(seat, target) + taken)
        for viewer in range(self.seats):
            if viewer not in (seat, target):  # Any card of either may have changed hands.
                self.cells[viewer].forget(self._known(seat, viewer), KINDS, 1)
                self.cells[viewer].forget(self._known(target, viewer), KINDS, 1)

    def show(self, cells: Cells, viewer: i64) -> None:
        yard = self._yard
        cells.show(self._phase + yard.phase - _LAST_SHUFFLE, 1)
        cells.show(self._active + self.place_of(yard.active, viewer), 1)
        if yard.phase != ENDED:
            cells.show(self._plays_left, yard.plays_left())
        cells.show(self._loose_nuts, yard.loose_nuts)
        for card in range(i64(KINDS)):
            cells.show(self._hand + card, copies_in(yard.hands[viewer], card))
        for seat in range(self.seats):
            self._show_side(cells, seat, self.place_of(seat, viewer))
        if yard.attack != NO_MOVE:
            cells.show(self._attack_card + card_used(yard.attack), 1)
            if card_used(yard.attack) != TRADE:
                cells.show(self._attack_spot + detail_of(yard.attack), 1)
            elif viewer == yard.active:
                cells.show(self._attack_gift + detail_of(yard.attack), 1)
        cells.show(self._draw_pile, yard.cards_to_draw())
        for card in yard.discards:
            cells.show(self._discards + card, 1)

    def _show_side(self, cells: Cells, seat: i64, place: i64) -> None:
        yard = self._yard
        cells.show(self._hand_sizes + place, yard.held[seat])
        cells.show(self._nuts + place, yard.score(seat))
        for index in range(yard.laid[seat]):
            spot = yard.spot(seat, index)
            start = self._spots + (place * MOST_SPOTS + index) * SPOT_CELLS
            cells.show(start, capacity(card_of(spot)))
            cells.show(start + 1, nuts_in(spot))
            cells.show(start + 2, defenses_of(spot))

    def _known(self, seat: i64, viewer: i64) -> i64:
        """The first cell of the cards that the viewer knows the seat to hold."""
        return self._known_cards + self.place_of(seat, viewer) * KINDS

    def _gone(self, viewer: i64, seat: i64, card: i64) -> None:
        """The viewer has seen such a card leave the seat's hand."""
        cells, cell = self.cells[viewer], self._known(seat, viewer) + card
        if cells.at(cell) > 0:
            cells.remember(cell, cells.at(cell) - 1)
