# drey: compiled
"""Judgement in Trüffeln Schnüffeln."""

from typing import Final, cast

from librt.vecs import vec
from mypy_extensions import i64

from drey.ai.games.truffles.v1.greedy import TRUFFLE, GreedyPlayer
from drey.ai.games.truffles.v1.worlds import ImaginedForest, tiles_of
from drey.ai.search.tactics import Tactics
from drey.ai.search.tree import mixed
from drey.domain.games.bits import holds
from drey.domain.games.dice import Dice
from drey.domain.games.position import Position
from drey.domain.games.truffles import rules
from drey.domain.games.truffles.board import BARE, SLOTS

_MARGIN_SHARE: Final = 0.1
_SHARED_WIN: Final = 0.6
"""Valued like a win alone, a shared win would give a bot no reason to hinder its rivals."""
_MOST_WORTH: Final = 2 * TRUFFLE


class ForestTactics(Tactics):
    def greedy(self, position: Position, dice: Dice) -> i64:
        forest = cast(ImaginedForest, position)
        if forest.phase == rules.SWAPPING:
            return _confusing_swap(forest)
        return _best(forest, dice)

    def candidates(self, position: Position) -> vec[i64]:
        forest = cast(ImaginedForest, position)
        if forest.phase == rules.SWAPPING:
            return vec[i64]([_confusing_swap(forest)])
        moves = forest.legal_moves()
        if not forest.expert and tiles_of(forest, forest.to_move) == rules.MOST_DOTS - 1:
            player = GreedyPlayer(forest, wary=False)
            wins = vec[i64]([move for move in moves if player.is_sure_of_a_truffle(move)])
            if len(wins) > 0:
                return wins
        return moves

    def stand_in(self, position: Position, move: i64) -> i64:
        forest = cast(ImaginedForest, position)
        return _confusing_swap(forest) if forest.phase == rules.SWAPPING else move

    def is_reflex(self, position: Position) -> bool:
        return cast(ImaginedForest, position).phase == rules.SWAPPING

    def prior(self, position: Position, move: i64) -> float:
        worth = GreedyPlayer(cast(ImaginedForest, position), wary=False).worth(move)
        return min(float(worth) / _MOST_WORTH, 1.0)

    def outlook(self, position: Position) -> i64:
        forest = cast(ImaginedForest, position)
        key = forest.open_slot
        for slot in range(i64(SLOTS)):
            key = mixed(key, forest.acorns[slot] if holds(forest.seen, slot) else i64(0))
        for space in forest.pigs:
            key = mixed(key, space)
        return key

    def reward(self, position: Position, seat: i64) -> float:
        """Goes by numbers of truffles, never by dots, so that no reward rests on a secret."""
        forest = cast(ImaginedForest, position)
        if forest.out_of_turns:
            return 0.0
        most: i64 = 0
        for rival in range(forest.seats):
            if rival != seat:
                most = max(most, tiles_of(forest, rival))
        lead = float(tiles_of(forest, seat) - most)
        margin = 0.5 + 0.5 * lead / (abs(lead) + 1.5)
        if forest.expert or forest.phase != rules.ENDED:
            return margin
        if not forest.has_set(seat):
            return _MARGIN_SHARE * margin
        if lead == 0.0:
            return _SHARED_WIN
        return 1.0 - _MARGIN_SHARE + _MARGIN_SHARE * margin


def _best(forest: ImaginedForest, dice: Dice) -> i64:
    player = GreedyPlayer(forest, wary=True)
    best: i64 = 0
    highest: i64 = -1
    ties: i64 = 0
    for move in forest.legal_moves():
        worth = player.worth(move)
        if worth > highest:
            best = move
            highest = worth
            ties = 1
        elif worth == highest:
            ties += 1
            if dice.below(ties) == 0:
                best = move
    return best


def _confusing_swap(forest: ImaginedForest) -> i64:
    """Moves a pile that the next pig is known to have a use for.

    A perfect memory follows any swap, so to the search all are alike. A person may lose track.
    """
    rival = forest.seat_after(forest.to_move)
    wanted = (forest.open_slot + 1) % SLOTS
    for slot in range(i64(SLOTS)):
        if slot != forest.open_slot and holds(forest.seen, slot):
            steps = forest.acorns[slot]
            landing = forest.board.landing(forest.pigs[rival], steps, forest.rivals_spaces(rival))
            if forest.board.ground[landing] != BARE:
                wanted = slot
    other = (wanted + 1 + forest.turn % (SLOTS - 1)) % SLOTS
    while other == wanted or other == forest.open_slot:
        other = (other + 1) % SLOTS
    return rules.swap_of(wanted, other)
