"""Why one move of Trüffeln Schnüffeln beats another."""

from collections.abc import Iterator

from drey.ai.games.truffles.v1.greedy import GreedyPlayer
from drey.ai.games.truffles.v1.reach import Reach, has_a_way
from drey.ai.games.truffles.v1.worlds import ImaginedForest
from drey.ai.reason import Reason
from drey.domain.games.bits import holds
from drey.domain.games.truffles import rules
from drey.domain.games.truffles.board import OAKS
from drey.domain.games.truffles.game import Truffles
from drey.domain.games.truffles.words import SLOT_NAMES
from drey.domain.voice import counted


def reasons(game: Truffles, forest: ImaginedForest, played: int, better: int) -> Iterator[Reason]:
    if forest.phase == rules.LIFTING:
        yield from _of_lifting(forest, played, better)
    elif forest.phase == rules.CHOOSING:
        yield from _of_choosing(forest, played, better)


def _of_lifting(forest: ImaginedForest, played: int, better: int) -> Iterator[Reason]:
    slot = better - rules.LIFT_PILE
    if not _is_seen(forest, better):
        if _is_seen(forest, played):
            yield Reason(f"{_known(forest, played)} An unseen pile was the better bet.")
        return
    player, reach, seat = GreedyPlayer(forest, wary=False), Reach(forest), forest.to_move
    known = _known(forest, better)
    if player.is_sure_of_a_truffle(better) and not player.is_sure_of_a_truffle(played):
        landing = reach.after(reach.place_of(forest.pigs[seat]), forest.acorns[slot])
        way = "" if holds(reach.fruitful, landing) else ", by way of another go"
        yield Reason(f"{known} That led to a truffle{way}.")
    if _is_seen(forest, played):
        good, poor = _after(forest, better), _after(forest, played)
        if seat in (good.to_move, poor.to_move):
            if poor.to_move != seat:
                yield Reason(f"{known} That would have kept your turn going.")
        elif _can_reach(poor, forest.seat_after(seat)) > _can_reach(good, forest.seat_after(seat)):
            yield Reason(f"{known} Lifting it left the next pig with no way to a truffle.")
        elif _can_reach(good, seat) > _can_reach(poor, seat):
            yield Reason(f"{known} That led to a space within reach of a truffle.")


def _of_choosing(forest: ImaginedForest, played: int, better: int) -> Iterator[Reason]:
    if played == rules.GO_AGAIN:
        yield Reason("Going again gave up a truffle that was yours for the taking.")
    elif better == rules.GO_AGAIN:
        yield Reason("Taking a truffle ended your turn, and another go led somewhere better.")
    else:
        seat, dots = forest.to_move, better - rules.TAKE_DOTS
        here = forest.oak_beside(seat)
        tiles = [forest.tile(here, place) for place in range(forest.left[here])]
        if not holds(forest.new_dots(seat, (here + 1) % OAKS), dots):
            yield Reason(f"The next oak had no {dots}-dot truffle, so this was the place for one.")
        if tiles.count(dots) == 1 and forest.tiles_with(forest.seat_after(seat), dots) == 0:
            yield Reason(f"The next pig needed this oak's last {dots}-dot truffle.")


def _is_seen(forest: ImaginedForest, lift: int) -> bool:
    return holds(forest.seen, lift - rules.LIFT_PILE)


def _known(forest: ImaginedForest, lift: int) -> str:
    slot = lift - rules.LIFT_PILE
    return f"The {SLOT_NAMES[slot]} pile was known to hide {counted(forest.acorns[slot], 'acorn')}."


def _after(forest: ImaginedForest, move: int) -> ImaginedForest:
    ahead = forest.copy()
    ahead.apply(move)
    return ahead


def _can_reach(forest: ImaginedForest, seat: int) -> bool:
    """By the next turn, the tile that lies open now is covered again for all but the next pig."""
    open_steps = forest.acorns[forest.open_slot] if seat == forest.to_move else 0
    return has_a_way(forest, seat, forest.rivals_spaces(seat), open_steps)
