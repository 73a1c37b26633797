# drey: compiled
"""What a learner observes of Hide Your Nuts."""

from typing import Final, cast

from librt.vecs import vec
from mypy_extensions import i64

from drey.ai.learning.actions import Actions
from drey.ai.learning.observer import Cells, Observer
from drey.domain.games.bits import NOTHING, including, lowest, without_lowest
from drey.domain.games.nuts.cards import KINDS, NO_CARD, TRADE, capacity, copies_in
from drey.domain.games.nuts.codes import (
    ATTACK,
    DEFEND,
    HIDE_NUT,
    LAY_SPOT,
    NO_MOVE,
    OFFER_TRADE,
    action_of,
    card_used,
    coded,
    detail_of,
    target_of,
)
from drey.domain.games.nuts.layout import DEFENSE_LOST, NUT_TAKEN, SPOT_LOST, TRADED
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
        # For each viewer, the seats whose rows of spots have changed since its last look.
        self._changed = vec[i64]([NOTHING] * self.seats)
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
        if action_of(move) in (HIDE_NUT, LAY_SPOT, DEFEND):
            self._row_changes(self._yard.to_move)
        if card_used(move) != NO_CARD:
            for viewer in range(self.seats):
                self._gone(viewer, self._yard.to_move, card_used(move))

    def remember_note(self, note: Note) -> None:
        kind, seat, target, given, taken = note
        if kind in (NUT_TAKEN, DEFENSE_LOST, SPOT_LOST):
            self._row_changes(seat)
        elif kind == TRADED:
            self._traded(seat, target, given, taken)

    def _traded(self, seat: i64, target: i64, given: i64, taken: i64) -> None:
        self._gone(seat, target, taken)
        self.cells[seat].add_one(self._known(target, seat) + given)
        self._gone(target, seat, given)
        self.cells[target].add_one(self._known(seat, target) + taken)
        for viewer in range(self.seats):
            if viewer not in (seat, target):  # Any card of either may have changed hands.
                self.cells[viewer].clear(self._known(seat, viewer), KINDS, 1)
                self.cells[viewer].clear(self._known(target, viewer), KINDS, 1)

    def show(self, cells: Cells, viewer: i64) -> None:
        yard = self._yard
        cells.mark(self._phase + yard.phase - _LAST_SHUFFLE, 1)
        cells.mark(self._active + self.place_of(yard.active, viewer), 1)
        if yard.phase != ENDED:
            cells.mark(self._plays_left, yard.plays_left())
        cells.put(self._loose_nuts, yard.loose_nuts)
        hand = yard.hands[viewer]
        for card in range(i64(KINDS)):
            cells.put(self._hand + card, copies_in(hand, card))
        for seat in range(self.seats):
            place = self.place_of(seat, viewer)
            cells.put(self._hand_sizes + place, yard.held[seat])
            cells.put(self._nuts + place, yard.score(seat))
        while self._changed[viewer] != NOTHING:
            seat = lowest(self._changed[viewer])
            self._put_row(cells, seat, self.place_of(seat, viewer))
            self._changed[viewer] = without_lowest(self._changed[viewer])
        if yard.attack != NO_MOVE:
            cells.mark(self._attack_card + card_used(yard.attack), 1)
            if card_used(yard.attack) != TRADE:
                cells.mark(self._attack_spot + detail_of(yard.attack), 1)
            elif viewer == yard.active:
                cells.mark(self._attack_gift + detail_of(yard.attack), 1)
        cells.put(self._draw_pile, yard.cards_to_draw())
        cells.tally(self._discards, KINDS, yard.discards)

    def _put_row(self, cells: Cells, seat: i64, place: i64) -> None:
        start = self._spots + place * MOST_SPOTS * SPOT_CELLS
        end = start + MOST_SPOTS * SPOT_CELLS
        for index in range(self._yard.laid[seat]):
            spot = self._yard.spot(seat, index)
            cells.put(start, capacity(card_of(spot)))
            cells.put(start + 1, nuts_in(spot))
            cells.put(start + 2, defenses_of(spot))
            start += SPOT_CELLS
        while start < end and cells.at(start) != 0:  # The row has grown shorter.
            cells.clear(start, SPOT_CELLS, 1)
            start += SPOT_CELLS

    def _row_changes(self, seat: i64) -> None:
        for viewer in range(self.seats):
            self._changed[viewer] = including(self._changed[viewer], seat)

    def _known(self, seat: i64, viewer: i64) -> i64:
        """The first cell of the cards that the viewer knows the seat to hold."""
        return self._known_cards + self.place_of(seat, viewer) * KINDS

    def _gone(self, viewer: i64, seat: i64, card: i64) -> None:
        """The viewer has seen such a card leave the seat's hand."""
        cells, cell = self.cells[viewer], self._known(seat, viewer) + card
        if cells.at(cell) > 0:
            cells.put(cell, cells.at(cell) - 1)
