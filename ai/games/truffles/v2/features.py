# drey: compiled
"""What the nets are told of a forest. No unseen acorn and no face-down truffle is ever read."""

from typing import Final, cast

from librt.vecs import vec
from mypy_extensions import i64

from drey.ai.games.truffles.v1.greedy import TRUFFLE, GreedyPlayer
from drey.ai.games.truffles.v1.reach import Reach, has_a_way
from drey.ai.games.truffles.v1.worlds import ImaginedForest, tiles_of
from drey.ai.learning.judge import Judge
from drey.ai.learning.net import Reading
from drey.domain.games.bits import excluding, holds, including, size_of
from drey.domain.games.position import Position
from drey.domain.games.truffles import rules
from drey.domain.games.truffles.board import OAKS, SLOTS
from drey.domain.games.truffles.rules import MOST_DOTS, TILES

_FAR: Final = 24
_LIFT_FEATURES: Final = 8
_MOST_SEATS: Final = 4
_SEAT_FEATURES: Final = 14


class ForestJudge(Judge):
    def describe_standing(self, position: Position, seat: i64, reading: Reading) -> None:
        forest = cast(ImaginedForest, position)
        reading.one_of(forest.seats - 2, _MOST_SEATS - 1)
        reading.share(SLOTS - size_of(forest.seen), SLOTS)
        reading.flag(forest.last_round)
        reading.flag(forest.expert)
        reading.share(forest.tiles_left() if forest.expert else 0, TILES)
        other = seat
        for _step in range(forest.seats):
            _describe_pig(forest, other, tiles_of(forest, seat), reading)
            other = forest.seat_after(other)
        reading.skip(_SEAT_FEATURES * (_MOST_SEATS - forest.seats))

    def describe_moves(self, position: Position, moves: vec[i64], reading: Reading) -> None:
        forest = cast(ImaginedForest, position)
        seat, rival = forest.to_move, forest.seat_after(forest.to_move)
        reading.flag(forest.seats == 2)
        reading.flag(forest.expert)
        reading.flag(forest.is_last_seat(seat))
        reading.share(0 if forest.expert else tiles_of(forest, seat), MOST_DOTS)
        reading.share(0 if forest.expert else tiles_of(forest, rival), MOST_DOTS)
        player, reach = GreedyPlayer(forest, wary=True), Reach(forest)
        worths = vec[i64]([player.worth(move) for move in moves])
        highest: i64 = 0
        for worth in worths:
            highest = max(highest, worth)
        reading.keep()
        for index in range(i64(len(moves))):
            move = moves[index]
            reading.share(highest - worths[index], TRUFFLE)
            reading.flag(worths[index] == highest)
            _describe_lift(forest, reach, move, reading)
            reading.flag(move == rules.GO_AGAIN)
            if forest.phase == rules.CHOOSING and not forest.expert and move != rules.GO_AGAIN:
                _describe_take(forest, move - rules.TAKE_DOTS, reading)
            elif forest.phase == rules.CHOOSING:
                reading.skip(OAKS)
                reading.flag(holds(reach.one_way, reach.place_of(forest.pigs[seat])))
            reading.close()


def _describe_pig(forest: ImaginedForest, seat: i64, own_tiles: i64, reading: Reading) -> None:
    tiles = tiles_of(forest, seat)
    if forest.expert:
        reading.skip(MOST_DOTS + 1)
    else:
        reading.one_of(tiles, MOST_DOTS + 1)
    reading.put(float(tiles - own_tiles) / 2.0)
    # Whether it has already had its turn of this round.
    reading.flag(_order(forest, seat) < _order(forest, forest.to_move))
    mover = forest.to_move
    forest.to_move = seat  # Reach is that of the seat to move.
    reach = Reach(forest)
    forest.to_move = mover
    place = reach.place_of(forest.pigs[seat])
    open_steps = forest.acorns[forest.open_slot]
    reading.flag(seat == mover)
    reading.flag(seat == mover and has_a_way(forest, seat, forest.rivals_spaces(seat), open_steps))
    reading.flag(holds(reach.one_way, place))
    reading.flag(holds(reach.two_ways, place))
    reading.share(reach.distance(place), _FAR)
    reading.share(OAKS - size_of(reach.fruitful), OAKS)
    reading.share(_second_distance(reach, place), _FAR)


def _order(forest: ImaginedForest, seat: i64) -> i64:
    return seat - forest.first_seat + (forest.seats if seat < forest.first_seat else i64(0))


def _second_distance(reach: Reach, place: i64) -> i64:
    """From the next truffle to the one after it."""
    return reach.distance(reach.after(place, reach.distance(place)))


def _describe_lift(forest: ImaginedForest, reach: Reach, move: i64, reading: Reading) -> None:
    slot = move - rules.LIFT_PILE
    is_lift = forest.phase == rules.LIFTING
    reading.flag(is_lift and not holds(forest.seen, slot))
    if not is_lift or not holds(forest.seen, slot):
        reading.skip(_LIFT_FEATURES)
        return
    seat, rival = forest.to_move, forest.seat_after(forest.to_move)
    steps = forest.acorns[slot]
    landing = reach.after(reach.place_of(forest.pigs[seat]), steps)
    occupied = excluding(forest.rivals_spaces(rival), forest.pigs[seat])
    reading.flag(holds(reach.fruitful, landing))
    reading.flag(holds(reach.again, landing))
    reading.flag(holds(reach.one_way, landing))
    reading.flag(holds(reach.two_ways, landing))
    reading.flag(holds(reach.three_ways, landing))
    reading.share(reach.distance(landing), _FAR)
    reading.share(steps, 2 * SLOTS)
    reading.flag(has_a_way(forest, rival, including(occupied, reach.space_of(landing)), steps))


def _describe_take(forest: ImaginedForest, dots: i64, reading: Reading) -> None:
    """Whether the next rival wants this very truffle, and which oaks ahead have another."""
    seat = forest.to_move
    here = forest.oak_beside(seat)
    copies: i64 = 0
    for height in range(forest.left[here]):
        if forest.tile(here, height) == dots:
            copies += 1
    reading.flag(copies == 1 and forest.tiles_with(forest.seat_after(seat), dots) == 0)
    for step in range(i64(1), OAKS):
        reading.flag(holds(forest.new_dots(seat, (here + step) % OAKS), dots))
