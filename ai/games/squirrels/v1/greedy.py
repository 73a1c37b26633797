# drey: compiled
"""The simple player. It reads the table, its own hand and its own caches, and looks no further.

In fall it gathers treats and stocks cells with plain food, and it buries the treats late. In
winter it eats what gives it the best odds. It ends a turn on top of food, where nobody can dig.
"""

from typing import Final

from mypy_extensions import i64

from drey.ai.games.squirrels.v1.imagined import ImaginedPark
from drey.ai.games.squirrels.v1.instincts import GROUNDS, TREAT, ground_of
from drey.ai.games.squirrels.v1.pathfinding import Errands, any_of
from drey.domain.games.bits import NOTHING, lowest, only, size_of, without_lowest
from drey.domain.games.dice import Dice
from drey.domain.games.squirrels.cards import bag_of
from drey.domain.games.squirrels.codes import (
    BURY,
    DISCARD,
    END_TURN,
    PLACE,
    coded,
    pair_of,
    target_of,
)
from drey.domain.games.squirrels.pieces import ENOUGH
from drey.domain.games.squirrels.rules import ACTING, BURYING, DISCARDING, PLACING, WINTER_ROUNDS

# What is left of an errand's value for each step. With a treat to guard, steps are worth saving.
_STRIDE: Final = 0.95
_LADEN_STRIDE: Final = 0.79
_NEAREST_FIRST: Final = 0.99

# Values, roughly in points of nutrition.
_FORAGING: Final = 4.0
_STOCKING: Final = 0.72
_OVERSTOCKING: Final = 0.1
_RESTOCKING: Final = 0.5
_STAYING: Final = 0.7


def greedy_move(park: ImaginedPark, dice: Dice) -> i64:
    if park.phase == ACTING:
        if park.moves_left == 0 and park.actions_left == 0:
            return END_TURN
        return _errands(park).first_move(dice)
    if park.phase == BURYING:
        instincts = park.instincts
        hand = park.mover().hand
        plants = dice.fraction() < instincts.planting[ground_of(park.rounds_left())]
        return coded(BURY, instincts.best_in(hand) if plants else instincts.spare_in(hand))
    if park.phase == DISCARDING:
        return discard_of_worst(park)
    return coded(PLACE, any_of(park.open_cells(), dice))


def liking(park: ImaginedPark, move: i64) -> float:
    """From 0 for a move that this player never makes here to 1 for one as good as any."""
    if park.phase == ACTING:
        return 1.0 if _errands(park).can_begin_with(move) else 0.0
    if park.phase == BURYING:
        planting = park.instincts.planting[ground_of(park.rounds_left())]
        return park.instincts.chance_to_bury(park.mover().hand, target_of(move), planting)
    return 1.0 if park.phase == PLACING or move == discard_of_worst(park) else 0.0


def _errands(park: ImaginedPark) -> Errands:
    if park.actions_left > 0:
        errands = _winter_errands(park) if park.winter else _fall_errands(park)
        if not errands.is_idle():
            return errands
    return _resting_places(park)


def discard_of_worst(park: ImaginedPark) -> i64:
    hand = park.mover().hand
    worst = park.instincts.worst_in(hand)
    return coded(DISCARD, pair_of(worst, park.instincts.worst_in(hand - bag_of(worst))))


def _fall_errands(park: ImaginedPark) -> Errands:
    temper = park.temper()
    hand = park.mover().hand
    high = temper.worth[temper.best_in(hand)]
    low = temper.worth[temper.worst_in(hand)]
    errands = Errands(park, _LADEN_STRIDE if high >= TREAT else _STRIDE)
    if park.rounds_left() == 0:
        _offer_plantings(park, errands, high)
        return errands
    errands.offer_forage(_FORAGING * temper.forage_gain(high, low))
    caches = park.caches[park.to_move]
    stocked = park.caches_worth(1)
    stocking = _STOCKING if size_of(stocked) < WINTER_ROUNDS else _OVERSTOCKING
    for ground in range(i64(GROUNDS)):
        value = temper.digging[ground] * (temper.excess(ground, low) + stocking)
        errands.offer_dig(park.grounds[ground] & ~caches, value)
    if high > 0:
        errands.offer_dig(caches & ~stocked, _RESTOCKING)
    return errands


def _offer_plantings(park: ImaginedPark, errands: Errands, high: i64) -> None:
    """Hands are lost after this round, so a dig is worth the card that it leaves in the ground."""
    temper = park.temper()
    caches = park.caches[park.to_move]
    for ground in range(i64(GROUNDS)):
        value = temper.last_digging[ground] * (float(high) + temper.excess(ground, high))
        errands.offer_dig(park.grounds[ground] & ~caches, value)
    while caches != NOTHING:
        cell = lowest(caches)
        if park.worth_at(cell) < high:
            errands.offer_dig(only(cell), float(high - park.worth_at(cell)))
        caches = without_lowest(caches)


def last_meal(park: ImaginedPark) -> Errands:
    """The shortest way to a cache that is enough to survive on. Idle if none is within reach."""
    errands = Errands(park, _STRIDE)
    errands.offer_dig(park.caches_worth(ENOUGH - park.mover().nutrition), 1.0)
    return errands


def _winter_errands(park: ImaginedPark) -> Errands:
    errands = last_meal(park)
    if not errands.is_idle():
        return errands
    temper = park.temper()
    need = ENOUGH - park.mover().nutrition
    later_digs = park.rounds_left()
    caches = park.caches[park.to_move]
    for ground in range(i64(GROUNDS)):
        errands.offer_dig(park.grounds[ground] & ~caches, temper.gamble(ground, later_digs, need))
    while caches != NOTHING:
        cell = lowest(caches)
        errands.offer_dig(only(cell), temper.meal(park.worth_at(cell), later_digs, need))
        caches = without_lowest(caches)
    return errands


def _resting_places(park: ImaginedPark) -> Errands:
    errands = Errands(park, _NEAREST_FIRST)
    errands.offer_rest(errands.here, _STAYING)
    if park.winter and park.rounds_left() == 0:
        return errands
    temper = park.temper()
    caches = park.caches[park.to_move]
    for ground in range(i64(GROUNDS)):
        errands.offer_rest(park.grounds[ground] & ~caches, temper.excess(ground, 0))
    while caches != NOTHING:
        cell = lowest(caches)
        errands.offer_rest(only(cell), float(park.worth_at(cell)))
        caches = without_lowest(caches)
    return errands
