"""A review says why, in the game's words and from what the seat knew."""

import pytest

from drey.ai.advice.reasons import reason_for
from drey.ai.advice.review import review
from drey.ai.catalog import levels_of
from drey.ai.reason import Reason
from drey.ai.search.proof import LOSS, WIN
from drey.domain.catalog import GAMES
from drey.domain.games.nuts.moves import Discard, PlayNutCard
from drey.domain.games.squirrels.rules import BURYING
from tests.ai.games.squirrels.test_sensible_play import larder, one_dig_from_surviving
from tests.ai.games.truffles.test_solver import endings, proved
from tests.ai.seats import bot_at, capped, dice, greedy_game, moments
from tests.conformance.setups import Setup, every_game, setups_of
from tests.conformance.twins import snapshot
from tests.domain.games.nuts.scenes import Scene
from tests.domain.games.squirrels.parks import bury, dig


@pytest.fixture(autouse=True)
def _quick_masters(monkeypatch):
    for game in GAMES:
        plans = levels_of(game).plans
        monkeypatch.setitem(plans, "master", capped(plans["master"], 300))


def in_the_park(scene, played, better):
    [world] = scene.samples(scene.park.to_move, 1)
    return reason_for(scene.game, world, *map(scene.game.code_of, (played, better)))


def reviewed(local, move):
    """What a review says of this move, made at a copy of the table."""
    local, seat = snapshot(local), local.table.to_move
    local.play(move)
    return review(local.seen_by(seat), seat).moves[-1]


def test_a_cache_that_was_passed_over_is_named_with_its_cell():
    reason = in_the_park(one_dig_from_surviving(0), dig(2, 2), dig(1, 1))
    assert reason == Reason("You had buried a Walnut at B2. It was enough to survive on.", True)


def test_holding_a_treat_back_is_a_plain_mistake_only_with_the_last_action_of_fall():
    scene = larder(0)
    scene.pass_until("fall", 5)
    scene.play(dig(2, 0))
    assert not in_the_park(scene, bury("Acorn"), bury("Hazelnut")).is_plain
    scene.play(bury("Rock"), dig(2, 2))
    assert in_the_park(scene, bury("Acorn"), bury("Hazelnut")).is_plain


def last_burials():
    """Tables at which a seat with an Acorn and a Hazelnut has its last card of fall to bury."""
    for number in range(40):
        for local in greedy_game(Setup("squirrels", 2, 0), number)[:-1]:
            park = local.table.position
            is_last = park.phase == BURYING and park.round == 5 and park.actions_left == 0
            if is_last and {bury("Acorn"), bury("Hazelnut")} <= set(local.legal_moves()):
                yield local


def test_a_review_marks_an_acorn_that_is_buried_last_while_a_hazelnut_is_held():
    for local, _ in zip(last_burials(), range(3), strict=False):
        move = reviewed(local, bury("Acorn"))
        assert move.costly
        assert move.reason.startswith("You buried an Acorn while you held a ")
        assert move.reason.endswith("Hands are lost when fall ends.")


def test_a_review_tells_of_a_forced_win_that_was_given_away():
    local, outcomes = next(
        (local, outcomes)
        for local, forest in endings()
        if {(WIN, WIN), (LOSS, LOSS)} <= set((outcomes := proved(forest)).values())
    )
    move = reviewed(local, local.table.game.move_of(min(outcomes, key=outcomes.get)))
    assert move.costly
    assert move.cost > 0.9
    assert move.reason.endswith("you could have forced a win.")


def test_a_discard_with_the_win_in_hand_is_a_plain_mistake():
    scene = Scene("tough ... | bush:3", "...", goal=6)
    codes = map(scene.game.code_of, (Discard("hard_shell_shield"), PlayNutCard("tough_nut")))
    reason = reason_for(scene.game, scene.yard, *codes)
    assert reason == Reason("You had the nuts and the room to win this turn.", True)


@every_game
def test_a_reason_is_the_same_in_every_world_that_the_seat_cannot_tell_apart(game):
    told = set()
    for local in moments(setups_of(game)[0], 40):
        worlds = bot_at(local).knowledge.worlds(1.0, dice())
        samples = [worlds.sample(dice(n)) for n in range(3)]
        moves = list(samples[0].legal_moves())
        for pair in ((played, better) for played in moves for better in moves if played != better):
            reasons = {reason_for(local.table.game, world, *pair) for world in samples}
            assert len(reasons) == 1, f"at ply {local.table.ply}"
            told |= reasons
    assert len(told) > 8
