"""What a line of Sneaky Squirrels comes to, as far as its seat can tell."""

from collections import Counter

from drey.ai.coach import Moves
from drey.ai.games.squirrels.v1.imagined import ImaginedPark
from drey.domain.games.bits import NOTHING, holds, nth, only, size_of
from drey.domain.games.squirrels import codes
from drey.domain.games.squirrels.codes import target_of, verb_of
from drey.domain.games.squirrels.facts import ParkCell
from drey.domain.games.squirrels.game import Squirrels
from drey.domain.games.squirrels.grid import NOWHERE, column_of, row_of
from drey.domain.games.squirrels.moves import SIDE_NAMES
from drey.domain.games.squirrels.pieces import ENOUGH
from drey.domain.games.squirrels.rules import MOVES_A_TURN
from drey.domain.games.squirrels.words import called
from drey.domain.voice import a, capitalised, counted, listed


class Turn:
    """`end` is the Park before the line's last move, which ends the turn or shows a new card."""

    def __init__(self, game: Squirrels, park: ImaginedPark, moves: Moves) -> None:
        self._game, self.seat, self.moves = game, park.to_move, moves
        self.end, self.last = park.copy(), moves[-1]
        for step in moves[:-1]:
            self.end.apply(step)
        self.cell = self.end.mover().cell
        if verb_of(self.last) == codes.PLACE:
            self.cell = target_of(self.last)
        digs = [target_of(move) for move in moves if verb_of(move) == codes.DIG]
        own = park.caches[self.seat] | self.end.caches[self.seat]
        self.reopens = [cell for cell in digs if holds(own, cell)]
        """Its own caches at which it digs."""
        self.gamble = next((cell for cell in digs if not holds(own, cell)), NOWHERE)
        """The cell at which it digs up a card that it does not know."""
        self.forages = verb_of(self.last) == codes.FORAGE
        self.ends = verb_of(self.last) in (codes.END, codes.PLACE)
        self.meal = park.worth_at(self.reopens[0]) if park.winter and self.reopens else None
        self.survives = self.meal is not None and park.mover().nutrition + self.meal >= ENOUGH
        self.name = capitalised(self._doing(moves[0]))
        self.told = self._told()

    def caches(self, least: int) -> list[int]:
        """Those worth at least so much when it is over, the richest first."""
        return sorted(members(self.end.caches_worth(least)), key=self.end.worth_at, reverse=True)

    def stored(self) -> int:
        """By how much its caches are richer than plain food, which can be dug up anywhere."""
        return sum(self.end.worth_at(cell) - 1 for cell in self.caches(1))

    def best_held(self) -> int:
        return self.end.instincts.best_in(self.end.mover().hand)

    def can_dig(self) -> int:
        """The cells at which it could dig next turn, if nobody else moved."""
        return self._reach(self.cell)

    def rivals_can_dig(self) -> int:
        cells = NOTHING
        for seat, squirrel in enumerate(self.end.squirrels):
            if seat != self.seat and squirrel.cell != NOWHERE:
                cells |= self._reach(squirrel.cell)
        return cells

    def gap_to_rivals(self, cell: int) -> int | None:
        rivals = (s.cell for seat, s in enumerate(self.end.squirrels) if seat != self.seat)
        return min((gap(cell, other) for other in rivals if other != NOWHERE), default=None)

    def card(self, card: int) -> str:
        return self._game.food[card].name

    def _reach(self, cell: int) -> int:
        cells = only(cell)
        for _ in range(MOVES_A_TURN + 1):
            cells |= self.end.grid.around(cells)
        return cells & self.end.filled

    def _told(self) -> str:
        """All of it but the end of the turn, which goes without saying."""
        later = [self._doing(move) for move in self.moves[1:] if move != codes.END_TURN]
        return f"{self.name}, then {listed(later)}," if later else self.name

    def _doing(self, move: int) -> str:
        target = target_of(move)
        match verb_of(move):
            case codes.PLACE:
                return f"starting at {cell_name(target)}"
            case codes.STEP:
                return f"going to {cell_name(target)}"
            case codes.DIG:
                return f"digging at {cell_name(target)}"
            case codes.BURY:
                return f"burying {a(self.card(target))}"
            case codes.FORAGE:
                return f"foraging in the {SIDE_NAMES[target]} Woods"
            case codes.DISCARD:
                thrown = Counter(map(self.card, codes.cards_of(target)))
                names = (a(name) if n == 1 else counted(n, name) for name, n in thrown.items())
                return f"discarding {listed(names)}"
        return "ending the turn"


def members(cells: int) -> list[int]:
    return [nth(cells, index) for index in range(size_of(cells))]


def gap(one: int, other: int) -> int:
    """The steps between two cells."""
    return abs(row_of(one) - row_of(other)) + abs(column_of(one) - column_of(other))


def cell_name(cell: int) -> str:
    return called(ParkCell(row_of(cell), column_of(cell)))
