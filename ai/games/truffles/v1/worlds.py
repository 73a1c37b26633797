# drey: compiled
"""Forests that fit what a seat remembers."""

from librt.vecs import append, vec
from mypy_extensions import i64

from drey.ai.search.worlds import Worlds
from drey.domain.games.bits import NOTHING, all_below, excluding, holds, including, size_of
from drey.domain.games.dice import Dice
from drey.domain.games.truffles.board import BARE, OAKS, SLOTS
from drey.domain.games.truffles.rules import MOST_DOTS, TILES, TILES_PER_OAK, Forest


class ImaginedForest(Forest):
    """A forest that also keeps what its players have in mind. Begin one with `imagined`."""

    def __init__(self, model: Forest, seen: i64, marked: i64, fruitful: vec[i64]) -> None:
        super().__init__(model.seats, model.first_seat, model.board, model.expert, model.clever)
        self.take_after(model)
        # The set of slots whose acorns everyone has seen.
        self.seen = seen
        # The set of leaves and clovers, and for each seat those where it could take a truffle.
        self.marked = marked
        self.fruitful = fruitful

    def copy(self) -> "ImaginedForest":
        return ImaginedForest(self, self.seen, self.marked, self.fruitful[:])

    def survey(self, seat: i64, oak: i64) -> None:
        leaf = self.board.leaves[oak]
        if self.can_take(seat, oak):
            self.fruitful[seat] = including(self.fruitful[seat], leaf)
        else:
            self.fruitful[seat] = excluding(self.fruitful[seat], leaf)

    def see(self, slots: i64) -> None:
        self.seen |= slots
        # The tiles are known, so five of them give away the sixth.
        if size_of(self.seen) == SLOTS - 1:
            self.seen = all_below(SLOTS)

    def lift_pile(self, slot: i64) -> None:
        if not holds(self.seen, slot):
            self.see(including(NOTHING, slot))
        super().lift_pile(slot)

    def take_truffle(self, move: i64) -> None:
        taker = self.to_move
        super().take_truffle(move)
        for seat in range(self.seats):
            if seat != taker:
                self.survey(seat, self.oak_beside(taker))
        for oak in range(i64(OAKS)):
            self.survey(taker, oak)

    def swap_piles(self, first: i64, second: i64) -> None:
        if holds(self.seen, first) != holds(self.seen, second):
            known, unknown = (first, second) if holds(self.seen, first) else (second, first)
            self.seen = including(excluding(self.seen, known), unknown)
        super().swap_piles(first, second)


def imagined(forest: Forest, seen: i64) -> ImaginedForest:
    """A copy of a forest, in which everyone knows the acorns of this set of slots."""
    twin = ImaginedForest(forest, NOTHING, NOTHING, vec[i64]([NOTHING] * forest.seats))
    twin.see(seen)
    for space in range(forest.board.spaces):
        if forest.board.ground[space] != BARE:
            twin.marked = including(twin.marked, space)
    for seat in range(forest.seats):
        for oak in range(i64(OAKS)):
            twin.survey(seat, oak)
    return twin


class ForestWorlds(Worlds):
    """Mixes the unseen acorns of a model, and in the expert game all but one seat's truffles."""

    def __init__(self, model: ImaginedForest, seat: i64) -> None:
        self._model = model
        self._seat = seat
        self._acorns = vec[i64]()
        for slot in range(i64(SLOTS)):
            if not holds(model.seen, slot):
                self._acorns = append(self._acorns, model.acorns[slot])
        self._truffles = vec[i64]()
        for dots in range(i64(1), MOST_DOTS + 1):
            for _ in range(TILES // MOST_DOTS - model.tiles_with(seat, dots)):
                self._truffles = append(self._truffles, dots)

    def sample(self, dice: Dice) -> ImaginedForest:
        forest = self._model.copy()
        if len(self._acorns) > 0:
            self._mix_acorns(forest, dice)
        if forest.expert:
            self._mix_truffles(forest, dice)
        return forest

    def _mix_acorns(self, forest: ImaginedForest, dice: Dice) -> None:
        acorns = self._acorns[:]
        dice.shuffle(acorns)
        dealt: i64 = 0
        for slot in range(i64(SLOTS)):
            if not holds(forest.seen, slot):
                forest.acorns[slot] = acorns[dealt]
                dealt += 1

    def _mix_truffles(self, forest: ImaginedForest, dice: Dice) -> None:
        truffles = self._truffles[:]
        dice.shuffle(truffles)
        dealt: i64 = 0
        for oak in range(i64(OAKS)):
            for place in range(forest.left[oak]):
                forest.roots[oak * TILES_PER_OAK + place] = truffles[dealt]
                dealt += 1
        for rival in range(forest.seats):
            if rival != self._seat:
                count = tiles_of(forest, rival)
                for kind in range(i64(MOST_DOTS)):
                    forest.baskets[rival * MOST_DOTS + kind] = 0
                for _tile in range(count):
                    forest.baskets[rival * MOST_DOTS + truffles[dealt] - 1] += 1
                    dealt += 1


def tiles_of(forest: Forest, seat: i64) -> i64:
    """How many truffles a seat has, which everyone can see."""
    total: i64 = 0
    for dots in range(i64(1), MOST_DOTS + 1):
        total += forest.tiles_with(seat, dots)
    return total
