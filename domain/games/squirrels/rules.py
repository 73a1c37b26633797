# drey: compiled
"""The rules of Sneaky Squirrels."""

from typing import Final

from librt.vecs import append, vec
from mypy_extensions import i64

from drey.domain.games.bits import NOTHING, excluding, holds, including, lowest, without_lowest
from drey.domain.games.position import OVER, Position
from drey.domain.games.squirrels.cards import EMPTY_BAG, NO_CARD, bag_of, cards_in, copies_in
from drey.domain.games.squirrels.codes import (
    BURY,
    DIG,
    DISCARD,
    END_TURN,
    FORAGE,
    PLACE,
    STEP,
    cards_of,
    coded,
    pair_of,
    target_of,
    verb_of,
)
from drey.domain.games.squirrels.grid import CELLS, NORTH, NOWHERE, SIDES, away_from
from drey.domain.games.squirrels.pieces import Box, Squirrel

MOVES_A_TURN: Final = 2
FALL_ACTIONS: Final = 2
WINTER_DIGS: Final = 1
WINTER_ROUNDS: Final = 4
FORAGED_CARDS: Final = 2

# Phases.
DEALING_FOOD: Final = 0
DEALING_FOX: Final = 1
PLACING: Final = 2
ACTING: Final = 3
BURYING: Final = 4
DISCARDING: Final = 5
ENDED: Final = 6

# Notes.
ROUND_BEGAN: Final = 0  # round
DUG: Final = 1  # seat, cell, card
FORAGED: Final = 2  # seat, side, card, card
FOX_MOVED: Final = 3  # fox card, from, to
PUSHED: Final = 4  # seat, from, to
FALL_ENDED: Final = 5
ATE: Final = 6  # seat, cell, card, nutrition so far
SURVIVED: Final = 7  # seat, nutrition


def _with_each(moves: vec[i64], verb: i64, targets: i64) -> vec[i64]:
    while targets != NOTHING:
        moves = append(moves, coded(verb, lowest(targets)))
        targets = without_lowest(targets)
    return moves


class Park(Position):
    """A game of Sneaky Squirrels."""

    def __init__(self, seats: i64, first_seat: i64, box: Box) -> None:
        super().__init__(seats, first_seat)
        self.box = box
        self.grid = box.grid
        self.phase: i64 = DEALING_FOOD
        self.winter = False
        self.round: i64 = 0
        self.moves_left: i64 = 0
        self.actions_left: i64 = 0
        self.squirrels = [Squirrel(box.starting_hand) for _seat in range(seats)]
        # The card in each cell, and the set of cells that have one.
        self.buried = vec[i64]([NO_CARD] * CELLS)
        self.filled: i64 = NOTHING
        self.hole: i64 = NOWHERE
        # Each side has a run of `woods_size` places, whose first `woods_left` hold cards, top last.
        self.woods = vec[i64]([NO_CARD] * (SIDES * box.woods_size))
        self.woods_left = vec[i64]([0] * SIDES)
        self.boxed: i64 = EMPTY_BAG
        self.fox: i64 = NORTH
        # Top first, and never changed in place. The cards removed unseen are those never reached.
        self.fox_cards = box.fox_cards
        self.fox_moves: i64 = 0

    def copy(self) -> "Park":
        twin = Park(self.seats, self.first_seat, self.box)
        twin.take_after(self)
        return twin

    def take_after(self, other: "Park") -> None:
        """Becomes the same position as another of the same table."""
        self.to_move = other.to_move
        self.turn = other.turn
        self.phase = other.phase
        self.winter = other.winter
        self.round = other.round
        self.moves_left = other.moves_left
        self.actions_left = other.actions_left
        for seat in range(self.seats):
            self.squirrels[seat].take_after(other.squirrels[seat])
        self.buried = other.buried[:]
        self.filled = other.filled
        self.hole = other.hole
        self.woods = other.woods[:]
        self.woods_left = other.woods_left[:]
        self.boxed = other.boxed
        self.fox = other.fox
        self.fox_cards = other.fox_cards
        self.fox_moves = other.fox_moves

    # What can be seen and counted.

    def mover(self) -> Squirrel:
        return self.squirrels[self.to_move]

    def rounds(self) -> i64:
        if self.winter:
            return WINTER_ROUNDS
        return self.box.fall_rounds

    def woods_place(self, side: i64, height: i64) -> i64:
        return side * self.box.woods_size + height

    def open_cells(self) -> i64:
        """The cells that are off the fox's edge."""
        return self.grid.cells if self.winter else self.grid.cells & ~self.grid.edges[self.fox]

    def occupied(self) -> i64:
        cells: i64 = NOTHING
        for squirrel in self.squirrels:
            if squirrel.cell != NOWHERE:
                cells = including(cells, squirrel.cell)
        return cells

    def diggable_from(self, cell: i64) -> i64:
        return self.grid.beside(cell) & self.open_cells() & self.filled & ~self.occupied()

    def can_forage(self, cell: i64, side: i64) -> bool:
        # The fox's Woods need no check, as no squirrel is ever on the fox's edge.
        return self.woods_left[side] > 0 and self.grid.is_on_edge(cell, side)

    def must_dig(self) -> bool:
        can_dig = self.actions_left > 0 and self.diggable_from(self.mover().cell) != NOTHING
        return self.winter and can_dig

    def has_won(self, seat: i64) -> bool:
        return self.squirrels[seat].has_survived()

    def score(self, seat: i64) -> i64:
        return self.squirrels[seat].nutrition

    # Setting up.

    def pile(self) -> vec[i64]:
        return cards_in(self.box.food) if self.phase == DEALING_FOOD else self.fox_cards[:]

    def settle(self, order: vec[i64]) -> None:
        if self.phase == DEALING_FOOD:
            self.lay_out(order)
            self.phase = DEALING_FOX
        else:
            self.fox_cards = order
            self.phase = PLACING
            self.to_move = self.first_seat

    def lay_out(self, cards: vec[i64]) -> None:
        """Deals the Park row by row, and then one Woods after another, clockwise from the north."""
        dealt: i64 = 0
        for cell in range(i64(CELLS)):
            if holds(self.grid.cells, cell):
                self.buried[cell] = cards[dealt]
                dealt += 1
        self.filled = self.grid.cells
        for place in range(i64(len(self.woods))):
            self.woods[place] = cards[dealt + place]
        for side in range(i64(SIDES)):
            self.woods_left[side] = self.box.woods_size

    # Moves.

    def legal_moves(self) -> vec[i64]:
        moves = vec[i64](capacity=12)
        if self.phase == ACTING:
            return self.with_turn_moves(moves)
        if self.phase == PLACING:
            return _with_each(moves, PLACE, self.open_cells())
        if self.phase in (BURYING, DISCARDING):
            return self.with_hand_moves(moves)
        return moves

    def with_turn_moves(self, moves: vec[i64]) -> vec[i64]:
        cell = self.mover().cell
        if self.moves_left > 0:
            moves = _with_each(moves, STEP, self.grid.beside(cell) & self.open_cells())
        if self.actions_left > 0:
            moves = _with_each(moves, DIG, self.diggable_from(cell))
            for side in range(i64(SIDES)):
                if self.can_forage(cell, side):
                    moves = append(moves, coded(FORAGE, side))
        return moves if self.must_dig() else append(moves, END_TURN)

    def with_hand_moves(self, moves: vec[i64]) -> vec[i64]:
        hand = self.mover().hand
        for card in range(self.box.kinds):
            if copies_in(hand, card) == 0:
                continue
            if self.phase == BURYING:
                moves = append(moves, coded(BURY, card))
                continue
            for other in range(card, self.box.kinds):
                if copies_in(hand - bag_of(card), other) > 0:
                    moves = append(moves, coded(DISCARD, pair_of(card, other)))
        return moves

    def apply(self, move: i64) -> None:
        verb = verb_of(move)
        target = target_of(move)
        if verb == STEP:
            self.mover().cell = target
            self.moves_left -= 1
        elif verb == DIG and self.winter:
            self.eat(target)
        elif verb == DIG:
            self.dig(target)
        elif verb == BURY:
            self.bury(target)
        elif verb == FORAGE:
            self.forage(target)
        elif verb == DISCARD:
            self.discard(target)
        elif verb == PLACE:
            self.place(target)
        else:
            self.end_turn()

    def place(self, cell: i64) -> None:
        self.mover().cell = cell
        self.to_move = self.seat_after(self.to_move)
        if self.to_move == self.first_seat:
            self.begin_round()

    def unearth(self, cell: i64) -> i64:
        card = self.buried[cell]
        self.buried[cell] = NO_CARD
        self.filled = excluding(self.filled, cell)
        self.actions_left -= 1
        return card

    def dig(self, cell: i64) -> None:
        card = self.unearth(cell)
        self.mover().hand += bag_of(card)
        self.note(DUG, self.to_move, cell, card, 0)
        self.hole = cell
        self.phase = BURYING

    def bury(self, card: i64) -> None:
        self.mover().hand -= bag_of(card)
        self.buried[self.hole] = card
        self.filled = including(self.filled, self.hole)
        self.hole = NOWHERE
        self.phase = ACTING

    def forage(self, side: i64) -> None:
        top = self.woods_place(side, self.woods_left[side] - 1)
        first = self.woods[top]
        second = self.woods[top - 1]
        self.woods_left[side] -= FORAGED_CARDS
        self.mover().hand += bag_of(first) + bag_of(second)
        self.note(FORAGED, self.to_move, side, first, second)
        self.actions_left -= 1
        self.phase = DISCARDING

    def discard(self, pair: i64) -> None:
        first, second = cards_of(pair)
        squirrel = self.mover()
        squirrel.hand -= bag_of(first) + bag_of(second)
        squirrel.discards += bag_of(first) + bag_of(second)
        self.phase = ACTING

    def eat(self, cell: i64) -> None:
        card = self.unearth(cell)
        squirrel = self.mover()
        squirrel.eaten += bag_of(card)
        squirrel.nutrition += self.box.nutrition[card]
        self.note(ATE, self.to_move, cell, card, squirrel.nutrition)
        if squirrel.has_survived():
            squirrel.cell = NOWHERE
            self.note(SURVIVED, self.to_move, squirrel.nutrition, 0, 0)
            self.end_turn()

    # Turns, rounds and seasons.

    def end_turn(self) -> None:
        if not self.is_last_seat(self.to_move):
            self.begin_turn(self.seat_after(self.to_move))
        elif self.winter and (self.round == WINTER_ROUNDS or self.occupied() == NOTHING):
            self.phase = ENDED
            self.to_move = OVER
            self.moves_left = 0
            self.actions_left = 0
        else:
            if not self.winter and self.round == self.box.fall_rounds:
                self.end_fall()
            elif not self.winter:
                self.move_fox()
            self.begin_round()

    def begin_round(self) -> None:
        self.round += 1
        self.note(ROUND_BEGAN, self.round, 0, 0, 0)
        self.begin_turn(self.first_seat)

    def begin_turn(self, seat: i64) -> None:
        self.to_move = seat
        if self.mover().has_survived():
            self.end_turn()
            return
        self.turn += 1
        self.phase = ACTING
        self.moves_left = MOVES_A_TURN
        self.actions_left = WINTER_DIGS if self.winter else FALL_ACTIONS

    def move_fox(self) -> None:
        card = self.fox_cards[self.fox_moves]
        side = (self.fox + card) % SIDES
        self.note(FOX_MOVED, card, self.fox, side, 0)
        self.fox = side
        self.fox_moves += 1
        for seat in range(self.seats):
            squirrel = self.squirrels[seat]
            if self.grid.is_on_edge(squirrel.cell, side):
                self.note(PUSHED, seat, squirrel.cell, away_from(side, squirrel.cell), 0)
                squirrel.cell = away_from(side, squirrel.cell)

    def end_fall(self) -> None:
        for squirrel in self.squirrels:
            squirrel.discards += squirrel.hand
            squirrel.hand = EMPTY_BAG
        for side in range(i64(SIDES)):
            for height in range(self.woods_left[side]):
                self.boxed += bag_of(self.woods[self.woods_place(side, height)])
            self.woods_left[side] = 0
        self.fox = NOWHERE
        self.winter = True
        self.round = 0
        self.note(FALL_ENDED, 0, 0, 0, 0)
