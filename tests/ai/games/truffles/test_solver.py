"""The solver, against a plain search of every line by the referee's own rules."""

from functools import cache

import pytest
from msgspec.structs import replace

from drey.ai.catalog import levels_of
from drey.ai.search.proof import LOSS, SHARED_WIN, WIN
from drey.ai.search.slices import prove
from drey.domain.games.bits import only
from drey.domain.games.position import OVER
from tests.ai.games.truffles.stories import arranged
from tests.ai.seats import bot_at, dice, greedy_game, seed
from tests.conformance.setups import Setup

TACTICS = levels_of("truffles").tactics
PLENTY = 300_000


def proved(forest, steps=PLENTY):
    proof = TACTICS.proof(forest, steps, True)
    prove(proof)
    return {move: (proof.at_least(move), proof.at_most(move)) for move in forest.legal_moves()}


def bounds(forest, move, last_turn):
    """What the mover is sure of and can hope for, if nothing is known beyond `last_turn`."""
    seat, ahead = forest.to_move, forest.copy()
    ahead.apply(move)
    if ahead.to_move == OVER:
        outcome = WIN - ahead.has_won(1 - seat) if ahead.has_won(seat) else LOSS
        return outcome, outcome
    if ahead.turn > last_turn:
        return LOSS, WIN
    replies = [bounds(ahead, reply, last_turn) for reply in ahead.legal_moves()]
    least, most = map(max, zip(*replies, strict=True))
    return (least, most) if ahead.to_move == seat else (WIN - most, WIN - least)


@cache
def endings():
    """Solvable tables in the last turns of some games, each with the seat's forest."""
    found = []
    for number in range(12):
        plies = greedy_game(Setup("truffles", 2, 0), number)
        for local in plies[:-1]:
            if local.table.position.turn >= plies[-1].table.position.turn - 2:
                forest = bot_at(local).knowledge.worlds(1.0, dice()).sample(dice())
                found += [(local, forest)] if TACTICS.proof(forest, 1, True) else []
    return found


def test_what_is_proved_agrees_with_a_search_of_every_line():
    certain = set()
    for _, forest in endings():
        for move, (least, most) in proved(forest).items():
            sure, hope = bounds(forest, move, forest.turn + 2)
            assert sure <= least <= most <= hope
            certain |= {sure} if sure == hope else set()
    assert certain == {LOSS, SHARED_WIN, WIN}


def test_a_proof_that_runs_out_of_steps_claims_less_and_nothing_false():
    forest = arranged([7, 13], baskets=["12", "34"]).sample(dice())
    whole, cut = proved(forest), proved(forest, 300)
    assert whole != cut
    assert all(
        cut[move][0] <= least == most <= cut[move][1] for move, (least, most) in whole.items()
    )


@pytest.mark.parametrize(
    "worlds",
    [
        arranged([7, 13], seen=only(5)),
        arranged([7, 13, 20]),
        arranged([7, 13], expert=True),
    ],
    ids=["unseen piles", "three seats", "expert"],
)
def test_nothing_is_proved_that_rests_on_a_secret_or_a_third_seat(worlds):
    assert TACTICS.proof(worlds.sample(dice()), PLENTY, True) is None


def test_a_master_with_no_search_to_speak_of_keeps_the_best_outcome_and_wins_without_delay():
    plan = replace(levels_of("truffles").plans["master"], simulations=1, proving=PLENTY)
    wins = 0
    for local, forest in endings():
        outcomes, bot = proved(forest), bot_at(local)
        move = bot.think(plan, seed()).move
        code = bot.knowledge.game.code_of(move)
        assert outcomes[code] == max(outcomes.values())
        soon = [m for m in outcomes if bounds(forest, m, forest.turn + 1)[0] == WIN]
        assert code in soon or not soon
        wins += bool(soon)
    assert wins > 5
