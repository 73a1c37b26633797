# drey: compiled
"""The simple player. It reads the table, its own hand and its own caches, and looks no further.

In fall it gathers treats and stocks cells with plain food, and it buries the treats late. In
winter it eats what gives it the best odds. It ends a turn on top of food, where nobody can dig.
"""

from typing import Final

from mypy_extensions import i64

from drey.ai.squirrels.errands import Errands, any_of
from drey.ai.squirrels.imagined import ImaginedPark
from drey.ai.squirrels.instincts import GROUNDS, TREAT, ground_of
from drey.domain.bits import NOTHING, holds, lowest, only, without_lowest
from drey.domain.dice import Dice
from drey.domain.squirrels.cards import bag_of
from drey.domain.squirrels.codes import BURY, DISCARD, END_TURN, PLACE, coded, pair_of, target_of
from drey.domain.squirrels.pieces import ENOUGH
from drey.domain.squirrels.rules import ACTING, BURYING, DISCARDING, PLACING, WINTER_ROUNDS

_NEAREST_FIRST: Final = 0.99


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
    instincts = park.instincts
    hand = park.mover().hand
    high = instincts.worth[instincts.best_in(hand)]
    low = instincts.worth[instincts.worst_in(hand)]
    if park.rounds_left() == 0:
        return _planting_errands(park, high, low)
    errands = Errands(park, instincts.fall_stride)
    errands.offer_forage(instincts.foraging * instincts.forage_gain(high, low))
    caches = park.caches[park.to_move]
    stocked: i64 = 0
    rest = caches
    while rest != NOTHING:
        stocked += 1 if park.worth_at(lowest(rest)) > 0 else 0
        rest = without_lowest(rest)
    stocking = instincts.stocking if stocked < WINTER_ROUNDS else instincts.spare_stocking
    for ground in range(i64(GROUNDS)):
        errands.offer_dig(park.grounds[ground] & ~caches, instincts.excess(ground, low) + stocking)
    return errands


def _planting_errands(park: ImaginedPark, high: i64, low: i64) -> Errands:
    """Hands are lost after this round, so a dig is worth the card that it leaves in the ground."""
    instincts = park.instincts
    errands = Errands(park, instincts.planting_stride if high >= TREAT else instincts.fall_stride)
    caches = park.caches[park.to_move]
    if park.actions_left > 1 and low < TREAT:
        errands.offer_forage(instincts.last_foraging * (1.0 + instincts.forage_gain(high, low)))
    for ground in range(i64(GROUNDS)):
        value = float(high) + instincts.excess(ground, high)
        errands.offer_dig(park.grounds[ground] & ~caches, value)
    while caches != NOTHING:
        cell = lowest(caches)
        if park.worth_at(cell) < high:
            errands.offer_dig(only(cell), float(high - park.worth_at(cell)))
        caches = without_lowest(caches)
    return errands


def _winter_errands(park: ImaginedPark) -> Errands:
    errands = Errands(park, park.instincts.winter_stride)
    if offer_last_meal(park, errands):
        return errands
    squirrel = park.mover()
    need = ENOUGH - squirrel.nutrition
    later_digs = park.rounds_left()
    _offer_meals(park, errands, errands.diggable, later_digs, need, 1.0)
    if later_digs > 0 and holds(park.caches[park.to_move], squirrel.cell):
        # The card underfoot is safe for the last dig, so long as the squirrel does not stir.
        beside = park.grid.beside(squirrel.cell)
        need = max(need - park.worth_at(squirrel.cell), 1)
        _offer_meals(park, errands, beside, later_digs - 1, need, park.instincts.guarding)
    return errands


def offer_last_meal(park: ImaginedPark, errands: Errands) -> bool:
    """Offers each cache that would be enough, and tells whether one is within reach."""
    caches = park.caches[park.to_move]
    while caches != NOTHING:
        if park.mover().nutrition + park.worth_at(lowest(caches)) >= ENOUGH:
            errands.offer_dig(only(lowest(caches)), 1.0)
        caches = without_lowest(caches)
    return not errands.is_idle()


def _offer_meals(
    park: ImaginedPark, errands: Errands, cells: i64, later_digs: i64, need: i64, weight: float
) -> None:
    instincts = park.instincts
    caches = park.caches[park.to_move]
    for ground in range(i64(GROUNDS)):
        unknown = cells & park.grounds[ground] & ~caches
        errands.offer_dig(unknown, weight * instincts.gamble(ground, later_digs, need))
    caches &= cells
    while caches != NOTHING:
        cell = lowest(caches)
        errands.offer_dig(
            only(cell), weight * instincts.meal(park.worth_at(cell), later_digs, need)
        )
        caches = without_lowest(caches)


def _resting_places(park: ImaginedPark) -> Errands:
    instincts = park.instincts
    errands = Errands(park, _NEAREST_FIRST)
    errands.offer_rest(errands.here, instincts.roosting)
    if park.winter and park.rounds_left() == 0:
        return errands
    caches = park.caches[park.to_move]
    for ground in range(i64(GROUNDS)):
        errands.offer_rest(park.grounds[ground] & ~caches, instincts.excess(ground, 0))
    while caches != NOTHING:
        errands.offer_rest(only(lowest(caches)), float(park.worth_at(lowest(caches))))
        caches = without_lowest(caches)
    return errands
