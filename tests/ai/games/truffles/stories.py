"""Positions of Trüffeln Schnüffeln, arranged or found in play."""

from functools import cache

from drey.ai.games.truffles.v1.worlds import ForestWorlds, imagined
from drey.domain.games.bits import all_below
from drey.domain.games.truffles.moves import TakeTruffle
from tests.ai.seats import bot_at, dice, greedy_game
from tests.conformance.setups import Setup
from tests.conformance.twins import snapshot
from tests.domain.games.truffles.forests import forest

ALL_SEEN = all_below(6)


def arranged(pigs, seen=ALL_SEEN, **arrangement):
    """The worlds of the first seat to move. Slot n hides n + 1 acorns, and the 6 lies open."""
    position = forest(pigs, **arrangement).table.position
    return ForestWorlds(imagined(position, seen), position.to_move)


@cache
def winning_chances():
    """For each of three seats: a table where one known lift and a take win, and those lifts."""
    found = {}
    for number in range(60):
        for local in greedy_game(Setup("truffles", 3, 0), number)[:-1]:
            seat, position = local.table.to_move, local.table.position
            if seat in found or position.score(seat) != 3 or local.view(seat).state.phase != "lift":
                continue
            if bot_at(local).knowledge.worlds(1.0, dice()).sample(dice()).seen != ALL_SEEN:
                continue
            winning = [move for move in local.legal_moves() if _takes(local, move, seat)]
            if len(winning) == 1:
                found[seat] = local, winning
        if len(found) == 3:
            return list(found.values())
    raise AssertionError("some seat never had such a chance")


def _takes(local, move, seat):
    """Whether the move is a take, or leads to one within the turn."""
    after = snapshot(local)
    after.play(move)
    if isinstance(move, TakeTruffle) or after.table.to_move != seat:
        return isinstance(move, TakeTruffle)
    return any(_takes(after, further, seat) for further in after.legal_moves())
