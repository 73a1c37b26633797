"""What a kit game gets for nothing: `Match`, `imagine`, advice and an environment."""

import pickle
import random

import pytest
from pettingzoo.test import api_test, seed_test

import drey
from drey.ai.advice.hints import ranking
from drey.ai.advice.review import review
from drey.domain.table.local import LocalTable
from drey.kit.plain import plain
from tests.ai.seats import bot_at, seed
from tests.domain.games.kit.jumble import Jumble
from tests.outside_games import catalog, every_example, faces, match_of, played

__all__ = ["catalog"]


@every_example
def test_a_match_is_played_copied_and_verified(game):
    match = played(match_of(game), 3)
    twins = match.copy(), pickle.loads(pickle.dumps(match))
    assert {played(each).history() for each in twins} == {played(match).history()}
    assert drey.verify(match.history()).verdict == "sound"


@every_example
def test_an_imagined_match_looks_the_same_to_its_seat_and_can_be_played_out(game):
    match = played(match_of(game), 3)
    seat = match.to_move
    imagined = drey.Turn(match.view(seat), match.events(seat)).imagine(1)
    assert imagined.rollout()["winners"]
    assert imagined.view(seat)["state"] == match.view(seat)["state"]
    assert imagined.legal_moves() == match.legal_moves()
    assert played(imagined).result["winners"]


@every_example
@pytest.mark.parametrize("viewer", [None, 1])
def test_a_turn_refuses_another_viewers_events(game, viewer):
    match = match_of(game)
    while match.to_move != 0:
        played(match, 1)
    with pytest.raises(ValueError, match="not as seat 0 saw it"):
        drey.Turn(match.view(0), match.events(viewer))


def facing_a_bet_with(card):
    tables = (LocalTable.started("kuhn", 2, {"hands": 1}, seed=n, first_seat=0) for n in range(99))
    local = next(t for t in tables if faces(plain(t.view(1)), "hand", 1) == [card])
    local.play(local.legal_moves()[1])
    return local


def test_a_hint_calls_a_bet_with_the_king():
    best, other = ranking(bot_at(facing_a_bet_with("K♠")), seed())
    assert plain(best.move) == {"type": "bet"}
    assert best.value > other.value + 0.5


def test_a_review_finds_that_folding_the_king_threw_the_game_away():
    local = facing_a_bet_with("K♠")
    local.play(local.legal_moves()[0])
    [move] = review(local.seen_by(1), 1).moves
    assert plain(move.best.move) == {"type": "bet"}


@every_example
@pytest.mark.filterwarnings("ignore::UserWarning")  # It warns of any observation that is a dict.
def test_pettingzoos_own_tests_pass(game):
    seats = 3 if game == "oh_hell" else 2
    api_test(drey.env(game, seats), num_cycles=30)
    seed_test(lambda: drey.env(game, seats, bots={0: "greedy"}), num_cycles=5)


def test_an_environment_plays_the_game_of_a_match_with_its_seed():
    game, chooser = drey.add_game(Jumble), random.Random(0)
    env, match = drey.env(game, 3), drey.Match(game, 3, seed=4)
    env.reset(seed=4)
    while (seat := match.to_move) is not None:
        seen, direct = env.observe(env.agent_selection), env.observation_of(match.turn())
        assert (seen["observation"] == direct["observation"]).all()
        actions = seen["action_mask"].nonzero()[0]
        moves = [env.move_of(action, seat) for action in actions]
        assert sorted(moves, key=str) == sorted(match.legal_moves(), key=str)
        env.step(action := chooser.choice(actions))
        match.play(env.move_of(action, seat))
    assert all(env.terminations.values())
