# drey: compiled
"""How to search Sneaky Squirrels."""

from typing import Final, cast

from librt.vecs import append, vec
from mypy_extensions import i64

from drey.ai.games.squirrels.v1.greedy import discard_of_worst, greedy_move, last_meal, liking
from drey.ai.games.squirrels.v1.imagined import ImaginedPark
from drey.ai.games.squirrels.v1.instincts import TREAT
from drey.ai.search.tactics import Tactics
from drey.ai.search.tree import mixed
from drey.domain.games.bits import holds
from drey.domain.games.dice import Dice
from drey.domain.games.position import Position
from drey.domain.games.squirrels.codes import DIG, END_TURN, STEP, target_of, verb_of
from drey.domain.games.squirrels.pieces import ENOUGH
from drey.domain.games.squirrels.rules import ACTING, DISCARDING

_CONSOLATION: Final = 0.004
"""For each point of nutrition short of enough, so that a doomed squirrel still eats well."""


class ParkTactics(Tactics):
    def greedy(self, position: Position, dice: Dice) -> i64:
        return greedy_move(cast(ImaginedPark, position), dice)

    def rollout_move(self, position: Position, dice: Dice) -> i64:
        park = cast(ImaginedPark, position)
        if holds(park.drifters, park.to_move):
            return park.random_move(dice)
        return greedy_move(park, dice)

    def candidates(self, position: Position) -> vec[i64]:
        park = cast(ImaginedPark, position)
        if park.phase == DISCARDING:
            return vec[i64]([discard_of_worst(park)])
        if park.phase != ACTING:
            return park.legal_moves()
        if park.winter and park.actions_left > 0:
            errands = last_meal(park)
            if not errands.is_idle():
                return vec[i64]([m for m in park.legal_moves() if errands.can_begin_with(m)])[:1]
        return _purposeful_moves(park)

    def prior(self, position: Position, move: i64) -> float:
        return liking(cast(ImaginedPark, position), move)

    def outlook(self, position: Position) -> i64:
        park = cast(ImaginedPark, position)
        squirrel = park.mover()
        key = mixed(squirrel.nutrition, squirrel.hand)
        key = mixed(key, park.caches[park.to_move])
        key = mixed(key, park.filled)
        return mixed(key, park.open_cells())

    def reward(self, position: Position, seat: i64) -> float:
        nutrition = position.score(seat)
        return 1.0 if nutrition >= ENOUGH else _CONSOLATION * float(nutrition)

    def is_forced(self, position: Position) -> bool:
        # Only burying and discarding depend on a hand.
        return cast(ImaginedPark, position).phase == ACTING and len(position.legal_moves()) == 1


def _purposeful_moves(park: ImaginedPark) -> vec[i64]:
    """No step straight back, no stroll after the last dig, and no action wasted or left unused."""
    is_done = park.winter and park.rounds_left() == 0 and park.actions_left == 0
    moves = vec[i64](capacity=12)
    can_act = False
    for move in park.legal_moves():
        if move == END_TURN:
            continue
        if verb_of(move) == DIG and _is_idle_dig(park, target_of(move)):
            continue
        if verb_of(move) != STEP:
            can_act = True
        elif is_done or target_of(move) == park.came_from:
            continue
        moves = append(moves, move)
    return moves if can_act else append(moves, END_TURN)


def _is_idle_dig(park: ImaginedPark, cell: i64) -> bool:
    """Whether it opens a cache in fall that the seat can neither improve nor usefully move."""
    if park.winter or not holds(park.caches[park.to_move], cell):
        return False
    if cell == park.dug_this_turn:
        return True
    instincts = park.instincts
    hand = park.mover().hand
    if instincts.worth[instincts.best_in(hand)] > park.worth_at(cell):
        return False
    is_last_action = park.rounds_left() == 0 and park.actions_left == 1
    return is_last_action or park.worth_at(cell) < TREAT
