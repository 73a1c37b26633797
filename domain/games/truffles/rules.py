# drey: compiled
"""The rules of Trüffeln Schnüffeln. Ids such as T4 name the rulings in docs/games/truffles.md."""

from typing import Final

from librt.vecs import append, vec
from mypy_extensions import i64

from drey.domain.games.bits import NOTHING, holds, including
from drey.domain.games.dice import Dice
from drey.domain.games.position import CHANCE, OVER, Position
from drey.domain.games.truffles.board import BARE, CLOVER, OAKS, SLOTS, Board

FEWEST_DOTS: Final = 1
MOST_DOTS: Final = 4
FULL_SET: Final = MOST_DOTS  # One truffle of each kind.
TILES_PER_OAK: Final = 4
TILES: Final = 16  # T1
CENTRE: Final = 5  # The slot that starts open.
COVERED_SLOTS: Final = 5
FIRST_TURN: Final = 1
TURN_LIMIT: Final = 1000  # T16
UNPLACED: Final = -1

# Phases.
DEALING: Final = 0
MIXING: Final = 1
PLACING: Final = 2
LIFTING: Final = 3
CHOOSING: Final = 4
SWAPPING: Final = 5
ENDED: Final = 6

# Moves. Where a kind has several, the first code is named.
PLACE_PIG: Final = 0  # plus an oak
LIFT_PILE: Final = 4  # plus a slot
TAKE_FACE_DOWN: Final = 10
TAKE_DOTS: Final = TAKE_FACE_DOWN  # plus the dots, which are never 0
GO_AGAIN: Final = TAKE_DOTS + MOST_DOTS + 1
KEEP_PILES: Final = GO_AGAIN + 1
SWAP_PILES: Final = KEEP_PILES + 1  # plus a pair of slots

# Notes.
DEALT: Final = 0
REVEALED: Final = 1  # slot, acorns
RAN: Final = 2  # seat, from, to, whether it goes again at once
TOOK: Final = 3  # seat, oak, dots
LAST_ROUND: Final = 4  # seat
SHOWN: Final = 5


def swap_of(first: i64, second: i64) -> i64:
    return SWAP_PILES + min(first, second) * SLOTS + max(first, second)


def swapped_by(move: i64) -> tuple[i64, i64]:
    return (move - SWAP_PILES) // SLOTS, (move - SWAP_PILES) % SLOTS


def _root_place(oak: i64, place: i64) -> i64:
    return oak * TILES_PER_OAK + place


def _basket_place(seat: i64, dots: i64) -> i64:
    return seat * MOST_DOTS + dots - FEWEST_DOTS


class Forest(Position):
    """A game of Trüffeln Schnüffeln."""

    def __init__(
        self,
        seats: i64,
        first_seat: i64,
        board: Board,
        expert: bool,
        clever: bool,
    ) -> None:
        super().__init__(seats, first_seat)
        self.board = board
        self.expert = expert
        self.clever = clever
        self.phase: i64 = DEALING
        self.acorns = board.acorn_tiles[:]
        self.open_slot: i64 = CENTRE
        # Each oak has a run of TILES_PER_OAK places, whose first `left[oak]` hold tiles, top last.
        self.roots = vec[i64]([0] * TILES)
        self.left = vec[i64]([0] * OAKS)
        self.pigs = vec[i64]([UNPLACED] * seats)
        # How many tiles of each number of dots each seat has.
        self.baskets = vec[i64]([0] * (seats * MOST_DOTS))
        self.last_round = False
        self.out_of_turns = False

    def copy(self) -> "Forest":
        twin = Forest(self.seats, self.first_seat, self.board, self.expert, self.clever)
        twin.take_after(self)
        return twin

    def take_after(self, other: "Forest") -> None:
        """Becomes the same position as another of the same table."""
        self.to_move = other.to_move
        self.turn = other.turn
        self.phase = other.phase
        self.acorns = other.acorns[:]
        self.open_slot = other.open_slot
        self.roots = other.roots[:]
        self.left = other.left[:]
        self.pigs = other.pigs[:]
        self.baskets = other.baskets[:]
        self.last_round = other.last_round
        self.out_of_turns = other.out_of_turns

    # What can be seen and counted.

    def tile(self, oak: i64, place: i64) -> i64:
        return self.roots[_root_place(oak, place)]

    def tiles_with(self, seat: i64, dots: i64) -> i64:
        return self.baskets[_basket_place(seat, dots)]

    def has_set(self, seat: i64) -> bool:
        return not self.expert and self.score(seat) == FULL_SET

    def tiles_left(self) -> i64:
        total: i64 = 0
        for left in self.left:
            total += left
        return total

    def oak_beside(self, seat: i64) -> i64:
        return self.board.ground[self.pigs[seat]]

    def rivals_spaces(self, seat: i64) -> i64:
        spaces: i64 = NOTHING
        for rival in range(self.seats):
            if rival != seat and self.pigs[rival] != UNPLACED:
                spaces = including(spaces, self.pigs[rival])
        return spaces

    def new_dots(self, seat: i64, oak: i64) -> i64:
        """The set of dots that lie on the oak and that the seat still lacks."""
        wanted: i64 = NOTHING
        for place in range(self.left[oak]):
            if self.tiles_with(seat, self.tile(oak, place)) == 0:
                wanted = including(wanted, self.tile(oak, place))
        return wanted

    def can_take(self, seat: i64, oak: i64) -> bool:
        return self.left[oak] > 0 if self.expert else self.new_dots(seat, oak) != NOTHING

    def score(self, seat: i64) -> i64:
        """Dots in the expert game, and otherwise tiles."""
        total: i64 = 0
        for dots in range(i64(FEWEST_DOTS), MOST_DOTS + 1):
            tiles = self.tiles_with(seat, dots)
            total += tiles * dots if self.expert else tiles
        return total

    def has_won(self, seat: i64) -> bool:
        if self.out_of_turns:
            return False
        if not self.expert:
            return self.has_set(seat)
        score = self.score(seat)
        return all(self.score(rival) <= score for rival in range(self.seats))

    # Setting up.

    def pile(self) -> vec[i64]:
        if self.phase == MIXING:
            return self.acorns[:]
        return vec[i64]([FEWEST_DOTS + tile % MOST_DOTS for tile in range(TILES)])

    def settle(self, order: vec[i64]) -> None:
        if self.phase == DEALING:
            for tile in range(i64(TILES)):
                oak = tile // TILES_PER_OAK
                self.roots[_root_place(oak, self.left[oak])] = order[tile]
                self.left[oak] += 1
            self.note(DEALT, 0, 0, 0, 0)
            self.phase = MIXING
            self.to_move = CHANCE
        else:
            self.acorns = order
            self.note(REVEALED, CENTRE, order[CENTRE], 0, 0)
            self.phase = PLACING
            self.to_move = self.first_seat

    # Moves.

    def legal_moves(self) -> vec[i64]:
        moves = vec[i64](capacity=SLOTS)
        seat = self.to_move
        if self.phase == LIFTING:
            for slot in range(i64(SLOTS)):
                if slot != self.open_slot:
                    moves = append(moves, LIFT_PILE + slot)
        elif self.phase == CHOOSING:
            if self.expert:
                moves = append(moves, TAKE_FACE_DOWN)
            else:
                wanted = self.new_dots(seat, self.oak_beside(seat))
                for dots in range(i64(FEWEST_DOTS), MOST_DOTS + 1):
                    if holds(wanted, dots):
                        moves = append(moves, TAKE_DOTS + dots)
            moves = append(moves, GO_AGAIN)
        elif self.phase == SWAPPING:
            moves = append(moves, KEEP_PILES)
            for first in range(i64(SLOTS)):
                for second in range(first + 1, SLOTS):
                    if first != self.open_slot and second != self.open_slot:
                        moves = append(moves, swap_of(first, second))
        elif self.phase == PLACING:
            occupied = self.rivals_spaces(seat)
            for oak in range(i64(OAKS)):
                if not holds(occupied, self.board.leaves[oak]):
                    moves = append(moves, PLACE_PIG + oak)
        return moves

    def random_move(self, dice: Dice) -> i64:
        if self.phase != LIFTING:
            return dice.pick(self.legal_moves())
        slot = dice.below(COVERED_SLOTS)
        return LIFT_PILE + (slot + 1 if slot >= self.open_slot else slot)

    def apply(self, move: i64) -> None:
        if self.phase == LIFTING:
            self.lift_pile(move - LIFT_PILE)
        elif self.phase == PLACING:
            self.place_pig(move - PLACE_PIG)
        elif move == GO_AGAIN:
            self.phase = LIFTING
        elif self.phase == CHOOSING:
            self.take_truffle(move)
        else:
            if move != KEEP_PILES:
                first, second = swapped_by(move)
                self.swap_piles(first, second)
            self.end_turn()

    def place_pig(self, oak: i64) -> None:
        seat = self.to_move
        self.pigs[seat] = self.board.leaves[oak]
        self.to_move = self.seat_after(seat)
        if self.is_last_seat(seat):
            self.phase = LIFTING
            self.turn = FIRST_TURN

    def lift_pile(self, slot: i64) -> None:
        seat = self.to_move
        start = self.pigs[seat]
        self.open_slot = slot
        self.note(REVEALED, slot, self.acorns[slot], 0, 0)
        landing = self.board.landing(start, self.acorns[slot], self.rivals_spaces(seat))
        self.pigs[seat] = landing
        ground = self.board.ground[landing]
        # An oak with nothing to take leaves only another go, as everyone can see (T9).
        again = ground == CLOVER or (ground != BARE and not self.can_take(seat, ground))
        self.note(RAN, seat, start, landing, 1 if again else 0)
        if ground == BARE:
            self.end_turn()
        elif not again:
            self.phase = CHOOSING

    def take_truffle(self, move: i64) -> None:
        seat = self.to_move
        oak = self.oak_beside(seat)
        top = self.left[oak] - 1
        place = top
        while not self.expert and self.tile(oak, place) != move - TAKE_DOTS:
            place -= 1
        dots = self.tile(oak, place)
        self.roots[_root_place(oak, place)] = self.tile(oak, top)
        self.left[oak] = top
        self.baskets[_basket_place(seat, dots)] += 1
        self.note(TOOK, seat, oak, dots, 0)
        if self.has_set(seat) and not self.last_round:
            self.last_round = True
            self.note(LAST_ROUND, seat, 0, 0, 0)
        if self.clever and not self.is_decided() and self.turn < TURN_LIMIT:
            self.phase = SWAPPING
        else:
            self.end_turn()

    def swap_piles(self, first: i64, second: i64) -> None:
        acorns = self.acorns[first]
        self.acorns[first] = self.acorns[second]
        self.acorns[second] = acorns

    def is_decided(self) -> bool:
        """Whether the game ends with the present turn (T11, T13)."""
        if self.expert:
            return self.tiles_left() == 0
        return self.last_round and self.is_last_seat(self.to_move)

    def end_turn(self) -> None:
        if self.is_decided() or self.turn == TURN_LIMIT:
            self.out_of_turns = not self.is_decided()
            self.phase = ENDED
            self.to_move = OVER
            if self.expert:
                self.note(SHOWN, 0, 0, 0, 0)
        else:
            self.phase = LIFTING
            self.to_move = self.seat_after(self.to_move)
            self.turn += 1
