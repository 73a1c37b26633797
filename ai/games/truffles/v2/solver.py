# drey: compiled
"""Exact play at two seats, where the truffles lie face up and every pile is known.

It asks four questions of each move, for one more round each time: can this seat, or that one, force
a win, or at least a shared one, within so many rounds? A seat takes at most one truffle a turn,
which cuts most lines short. Swaps are left out, as they hide nothing from a perfect memory.
"""

from typing import Final

from librt.vecs import vec
from mypy_extensions import i64

from drey.ai.games.truffles.v1.worlds import ImaginedForest
from drey.ai.search.proof import LOSS, SHARED_WIN, WIN, Proof
from drey.ai.search.tree import mixed
from drey.domain.games.bits import (
    NOTHING,
    all_below,
    holds,
    including,
    lowest,
    only,
    size_of,
    without_lowest,
)
from drey.domain.games.truffles import rules
from drey.domain.games.truffles.board import BARE, CLOVER, OAKS, SLOTS
from drey.domain.games.truffles.rules import MOST_DOTS, TILES_PER_OAK

_STEPS_A_SLICE: Final = 20_000
_MOST_ROUNDS: Final = 20
_MOST_ANSWERS: Final = 1 << 19
_FULL_BASKET: Final = (1 << MOST_DOTS) - 1
# What `ForestTactics.reward` gives for each outcome, whatever the margin.
_LEAST_REWARDS: Final = [0.0, 0.6, 0.97]
_MOST_REWARDS: Final = [0.03, 0.6, 1.0]

# A kept answer is a position and a question, the fewest turns for a yes, and the most for a no.
_TURN_BITS: Final = 6
_TURN_MASK: Final = 63
_SPACE_BITS: Final = 6
_SLOT_BITS: Final = 3


def is_solvable(forest: ImaginedForest) -> bool:
    is_known = forest.seats == 2 and not forest.expert and forest.seen == all_below(SLOTS)
    return is_known and forest.phase in (rules.LIFTING, rules.CHOOSING)


class ForestProof(Proof):
    """A basket is the set of its dots less one, and `tiles` the set of places under the oaks.

    The game ends with a round, so the seat that is second has an odd number of `turns` to go.
    Unless it is `thorough`, it stops at the quickest wins.
    """

    def __init__(self, forest: ImaginedForest, steps: i64, thorough: bool) -> None:
        board = forest.board
        self._forest = forest
        self._thorough = thorough
        self._spaces: i64 = board.spaces
        self._ground = board.ground
        # How far each slot's acorns carry a pig, by how far ahead the other one stands.
        self._strides = vec[i64](
            [
                board.landing(0, forest.acorns[slot], only(gap)) if gap > 0 else 0
                for gap in range(board.spaces)
                for slot in range(i64(SLOTS))
            ]
        )
        self._tiles: i64 = NOTHING
        self._under = vec[i64]([NOTHING] * OAKS)
        self._showing = vec[i64]([NOTHING] * MOST_DOTS)
        for oak in range(i64(OAKS)):
            for height in range(forest.left[oak]):
                place, kind = oak * TILES_PER_OAK + height, forest.tile(oak, height) - 1
                self._tiles = including(self._tiles, place)
                self._under[oak] = including(self._under[oak], place)
                self._showing[kind] = including(self._showing[kind], place)
        self._wanted = vec[i64]([self._tiles_for(basket) for basket in range(_FULL_BASKET + 1)])
        self._moves = list(forest.legal_moves())
        self._least = dict.fromkeys(self._moves, LOSS)
        self._most = dict.fromkeys(self._moves, WIN)
        self._rounds: i64 = 1
        self._steps_left = steps
        self._slice_left: i64 = 0
        size: i64 = 16
        while size < min(steps, _MOST_ANSWERS):
            size *= 2
        self._answers = vec[i64]([0] * size)
        self._last_answer: i64 = size - 1
        # The question: whether the seat that is second (1) or first (0) can force this outcome.
        self._asker: i64 = 0
        self._goal: i64 = WIN

    def at_least(self, move: i64) -> i64:
        return self._least[move]

    def at_most(self, move: i64) -> i64:
        return self._most[move]

    def within(self, move: i64, reward: float) -> float:
        return min(max(reward, _LEAST_REWARDS[self._least[move]]), _MOST_REWARDS[self._most[move]])

    def advance(self) -> bool:
        """A slice that runs out is begun again, and finds its way back by the kept answers."""
        self._slice_left = min(self._steps_left, _STEPS_A_SLICE)
        self._steps_left -= self._slice_left
        while self._rounds <= _MOST_ROUNDS:
            for move in self._moves:
                self._examine(move)
                if self._slice_left < 0:
                    return self._steps_left > 0
            if self._is_enough():
                break
            self._rounds += 1
        return False

    def _is_enough(self) -> bool:
        if not self._thorough and WIN in self._least.values():
            return True
        return self._least == self._most

    def _examine(self, move: i64) -> None:
        own: i64 = 1 if self._forest.is_last_seat(self._forest.to_move) else 0
        while self._least[move] < self._most[move] and self._ask(own, self._least[move] + 1, move):
            self._least[move] += 1
        while self._least[move] < self._most[move] and self._ask(
            1 - own, WIN + 1 - self._most[move], move
        ):
            self._most[move] -= 1

    def _ask(self, asker: i64, goal: i64, move: i64) -> bool:
        forest, tiles = self._forest, self._tiles
        self._asker, self._goal = asker, goal
        seat, rival = forest.to_move, forest.seat_after(forest.to_move)
        here, there, slot = forest.pigs[seat], forest.pigs[rival], forest.open_slot
        own, other = _basket_of(forest, seat), _basket_of(forest, rival)
        turns = 2 * self._rounds - (1 if forest.is_last_seat(seat) else 0)
        if move == rules.GO_AGAIN:
            answer = self._lifting(here, there, slot, tiles, own, other, turns)
        elif forest.phase == rules.CHOOSING:
            kind = move - rules.TAKE_DOTS - 1
            answer = self._taking(here, there, slot, tiles, own, other, turns, kind)
        else:
            slot = move - rules.LIFT_PILE
            landing = self._landing(here, there, slot)
            answer = self._landed(landing, there, slot, tiles, own, other, turns)
        return answer and self._slice_left >= 0

    def _lifting(
        self, here: i64, there: i64, open_slot: i64, tiles: i64, own: i64, other: i64, turns: i64
    ) -> bool:
        """The answer with a pile to be lifted by the seat whose pig is `here`."""
        hope = turns & 1 == self._asker
        lacking = MOST_DOTS - size_of(own if hope else other)
        if lacking > (turns + (1 if hope else 0)) >> 1:
            return False
        question = (self._goal - SHARED_WIN) << 2 | self._asker << 1 | turns & 1
        pieces = ((question << _SPACE_BITS | here) << _SPACE_BITS | there) << _SLOT_BITS | open_slot
        truffles = (tiles << MOST_DOTS | own) << MOST_DOTS | other
        key = pieces << (rules.TILES + 2 * MOST_DOTS) | truffles
        index = mixed(mixed(0, pieces), truffles) & self._last_answer
        kept = self._answers[index]
        yes_from: i64 = _TURN_MASK
        no_until: i64 = 0
        if kept >> 2 * _TURN_BITS == key:
            yes_from, no_until = kept >> _TURN_BITS & _TURN_MASK, kept & _TURN_MASK
            if turns >= yes_from or turns <= no_until:
                return turns >= yes_from
        self._slice_left -= 1
        if self._slice_left < 0:
            return False
        answer = self._best_lift(here, there, open_slot, tiles, own, other, turns)
        if self._slice_left >= 0:
            yes_from, no_until = (turns, no_until) if answer else (yes_from, turns)
            self._answers[index] = (key << _TURN_BITS | yes_from) << _TURN_BITS | no_until
        return answer

    def _best_lift(
        self, here: i64, there: i64, open_slot: i64, tiles: i64, own: i64, other: i64, turns: i64
    ) -> bool:
        """Lifts that find a truffle are tried first, then those that earn another go."""
        hope = turns & 1 == self._asker
        for promise in range(i64(3)):
            for slot in range(i64(SLOTS)):
                if slot != open_slot:
                    landing = self._landing(here, there, slot)
                    if (
                        self._promise(landing, tiles, own) == promise
                        and self._landed(landing, there, slot, tiles, own, other, turns) == hope
                    ):
                        return hope
        return not hope

    def _promise(self, space: i64, tiles: i64, own: i64) -> i64:
        if self._ground[space] == BARE:
            return 2
        return 1 if self._finds(space, tiles, own) == NOTHING else 0

    def _landed(
        self, here: i64, there: i64, slot: i64, tiles: i64, own: i64, other: i64, turns: i64
    ) -> bool:
        if self._ground[here] == BARE:
            return self._turn_over(here, there, slot, tiles, own, other, turns)
        hope = turns & 1 == self._asker
        finds = self._finds(here, tiles, own)
        for kind in range(i64(MOST_DOTS)):
            if (
                finds & self._showing[kind] != NOTHING
                and self._taking(here, there, slot, tiles, own, other, turns, kind) == hope
            ):
                return hope
        return self._lifting(here, there, slot, tiles, own, other, turns)

    def _taking(
        self,
        here: i64,
        there: i64,
        slot: i64,
        tiles: i64,
        own: i64,
        other: i64,
        turns: i64,
        kind: i64,
    ) -> bool:
        alike = tiles & self._showing[kind]
        if holds(other, kind):
            tiles -= alike  # Nobody wants the rest, and without them more positions are the same.
        else:
            tiles -= only(lowest(alike & self._under[self._ground[here]]))
        return self._turn_over(here, there, slot, tiles, including(own, kind), other, turns)

    def _turn_over(
        self, here: i64, there: i64, slot: i64, tiles: i64, own: i64, other: i64, turns: i64
    ) -> bool:
        if turns & 1 == 1 and (own == _FULL_BASKET or other == _FULL_BASKET):
            askers, rivals = (own, other) if self._asker == 1 else (other, own)
            return askers == _FULL_BASKET and (self._goal == SHARED_WIN or rivals != _FULL_BASKET)
        return turns > 1 and self._lifting(there, here, slot, tiles, other, own, turns - 1)

    def _landing(self, here: i64, there: i64, slot: i64) -> i64:
        gap = there - here if there > here else there - here + self._spaces
        landing = here + self._strides[gap * SLOTS + slot]
        return landing if landing < self._spaces else landing - self._spaces

    def _finds(self, space: i64, tiles: i64, basket: i64) -> i64:
        """The set of tiles that could be taken from a leaf or a clover."""
        oak = self._ground[space]
        if oak == CLOVER:
            return NOTHING
        return tiles & self._under[oak] & self._wanted[basket]

    def _tiles_for(self, basket: i64) -> i64:
        tiles: i64 = NOTHING
        lacking = _FULL_BASKET - basket
        while lacking != NOTHING:
            tiles |= self._showing[lowest(lacking)]
            lacking = without_lowest(lacking)
        return tiles


def _basket_of(forest: ImaginedForest, seat: i64) -> i64:
    basket: i64 = NOTHING
    for kind in range(i64(MOST_DOTS)):
        if forest.tiles_with(seat, kind + 1) > 0:
            basket = including(basket, kind)
    return basket
