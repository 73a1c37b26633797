# drey: compiled
"""From where on the path a pig can reach a truffle.

A way to a truffle is one lift, or two by way of a clover or a spent oak. Places number the path
with the occupied spaces cut out, so that a run is a plain sum. All of this reads which acorn tiles
there are, but never which slot holds which.
"""

from mypy_extensions import i64

from drey.ai.games.truffles.v1.worlds import ImaginedForest
from drey.domain.games.bits import NOTHING, all_below, holds, lowest, size_of, without_lowest
from drey.domain.games.truffles.board import SLOTS


class Reach:
    """The ways of the seat to move, worked out for every place at once."""

    def __init__(self, forest: ImaginedForest) -> None:
        occupied = forest.rivals_spaces(forest.to_move)
        places = forest.board.spaces - size_of(occupied)
        fruitful = _closed_up(forest.fruitful[forest.to_move], occupied)
        again = _closed_up(forest.marked, occupied) & ~fruitful
        # The places from which at least one tile, and at least two, lead straight to a truffle.
        once: i64 = NOTHING
        twice: i64 = NOTHING
        for steps in forest.acorns:
            direct = _before(fruitful, steps, places)
            twice |= once & direct
            once |= direct
        one: i64 = NOTHING
        two: i64 = NOTHING
        three: i64 = NOTHING
        for steps in forest.acorns:
            # The tile that brings a pig to a clover then lies open, so it needs another.
            onward = again & (twice | once & ~_before(fruitful, steps, places))
            starts = _before(fruitful | onward, steps, places)
            three |= two & starts
            two |= one & starts
            one |= starts
        self._occupied = occupied
        self._places = places
        self.fruitful = fruitful
        self.again = again
        # The places from which at least so many tiles begin a way.
        self.one_way = one
        self.two_ways = two
        self.three_ways = three

    def place_of(self, space: i64) -> i64:
        return _place_of(space, self._occupied)

    def space_of(self, place: i64) -> i64:
        space = place
        pigs = self._occupied
        while pigs & all_below(space + 1) != NOTHING:
            space += 1
            pigs = without_lowest(pigs)
        return space

    def after(self, place: i64, steps: i64) -> i64:
        return _wrapped(place + steps, self._places)

    def distance(self, place: i64) -> i64:
        """How far the next truffle is, or the whole way round if there is none."""
        ahead = _before(self.fruitful, place + 1, self._places)
        return self._places if ahead == NOTHING else lowest(ahead) + 1


def has_a_way(forest: ImaginedForest, seat: i64, occupied: i64, open_steps: i64) -> bool:
    """Whether the seat would have one, with the other pigs on these spaces and this tile open."""
    places = forest.board.spaces - forest.seats + 1
    start = _place_of(forest.pigs[seat], occupied)
    fruitful = _closed_up(forest.fruitful[seat], occupied)
    marked = _closed_up(forest.marked, occupied)
    for first in range(i64(SLOTS)):
        if forest.acorns[first] == open_steps:
            open_steps = 0  # Another tile with as many acorns is still covered.
            continue
        landing = _wrapped(start + forest.acorns[first], places)
        if holds(fruitful, landing):
            return True
        if holds(marked, landing):
            for second in range(i64(SLOTS)):
                end = _wrapped(landing + forest.acorns[second], places)
                if holds(fruitful, end) and second != first:
                    return True
    return False


def _place_of(space: i64, occupied: i64) -> i64:
    return space - size_of(occupied & all_below(space))


def _wrapped(place: i64, places: i64) -> i64:
    while place >= places:
        place -= places
    return place


def _before(ends: i64, steps: i64, places: i64) -> i64:
    """The set of places that lie so many steps before these."""
    steps = _wrapped(steps, places)
    return ends >> steps | (ends & all_below(steps)) << (places - steps)


def _closed_up(spaces: i64, occupied: i64) -> i64:
    """A set of spaces as a set of places."""
    while occupied != NOTHING:
        behind = (occupied - 1) & ~occupied
        spaces = spaces & behind | (spaces >> 1) & ~behind
        occupied = without_lowest(occupied) >> 1
    return spaces
