import copy
import pickle
import random
import re
import sys

import numpy as np
import pytest
from pettingzoo.test import api_test, seed_test

import drey
from drey.domain.catalog import GAMES
from drey.domain.games.squirrels.grid import cell_at
from drey.kit.own_bots import BotError
from tests.conformance.setups import every_game, every_setup, setups_of
from tests.kit.test_turn import turn_at, twins_that_fool_the_mover
from tests.source import ROOT


def same(one, other):
    return all(np.array_equal(one[key], other[key]) for key in ("observation", "action_mask"))


def seat_of(agent):
    return int(agent.removeprefix("player_"))


def steps(env, seed):
    """Plays at random, and gives the seat, its observation and its action before each step."""
    dice = random.Random(seed)
    env.reset(seed=seed)
    while not env.terminations[agent := env.agent_selection]:
        seen = env.observe(agent)
        action = dice.choice(seen["action_mask"].nonzero()[0])
        yield seat_of(agent), seen, action
        env.step(action)


@every_game
@pytest.mark.filterwarnings("ignore::UserWarning")  # It warns of any observation that is a dict.
def test_pettingzoos_own_tests_pass(game):
    api_test(drey.env(game, 3), num_cycles=200)
    api_test(drey.env(game, 2, bots={0: "greedy"}, render_mode="ansi"), num_cycles=50)
    seed_test(lambda: drey.env(game, 2), num_cycles=20)


@every_setup
def test_an_environment_plays_the_game_of_a_match_with_its_seed(setup):
    env = drey.env(setup.game, setup.seats, setup.options)
    match = drey.Match(setup.game, setup.seats, options=setup.options, seed=3)
    space = env.observation_space("player_0")
    for ply, (seat, seen, action) in enumerate(steps(env, 3)):
        if ply % 7 == 0 and ply < 300:
            assert seat == match.to_move
            assert space.contains(seen)
            offered = [env.move_of(n, seat) for n in seen["action_mask"].nonzero()[0]]
            assert sorted(offered, key=str) == sorted(match.legal_moves(), key=str)
            assert same(env.observation_of(match.turn()), seen)
            assert env.action_of(env.move_of(action, seat), seat) == action
        match.play(env.move_of(action, seat))
    assert all(space.contains(env.observe(agent)) for agent in env.agents)
    assert [seat_of(a) for a in env.agents if env.rewards[a] == 1] == match.result["winners"]
    assert [info["score"] for info in env.infos.values()] == match.result["scores"]


@every_game
def test_twin_tables_give_the_same_observations_and_masks(game):
    setup = setups_of(game)[-1]
    env, twins = drey.env(game, setup.seats, setup.options), twins_that_fool_the_mover(setup)
    assert same(*(env.observation_of(turn_at(local, local.table.to_move)) for local in twins))


def remembered(env, seat, field):
    return env.fields(env.observe(f"player_{seat}")["observation"])[field]


def test_a_seat_remembers_the_acorns_that_it_has_seen_through_swaps():
    env = drey.env("truffles", 2, {"clever": True})
    for seat, _, _ in steps(env, 1):
        known, truth = remembered(env, seat, "known_acorns"), env._now.position.acorns
        assert all(truth[slot] == acorns + 1 for slot, acorns in np.argwhere(known))
    assert known.sum() == 6


def test_a_seat_remembers_its_own_caches_until_somebody_digs_there():
    env, recalled = drey.env("squirrels", 3), 0
    for seat, _, _ in steps(env, 1):
        known = remembered(env, seat, "known_food")
        for kind, row, column in np.argwhere(known):
            assert env._now.position.buried[cell_at(int(row), int(column))] == kind
            recalled += 1
        assert np.array_equal(known.sum(axis=0), remembered(env, seat, "buried_by")[0])
    assert recalled


def test_a_seat_remembers_what_it_gave_in_a_trade_while_the_rival_must_have_it():
    env, recalled = drey.env("nuts", 3), 0
    for seat, _, _ in steps(env, 1):
        known = remembered(env, seat, "known_cards")
        for place in (1, 2):
            assert (known[place] <= remembered(env, (seat + place) % 3, "hand")).all()
        recalled += known.sum()
    assert recalled


def test_bots_play_the_seats_that_are_not_trained():
    asked = []

    def own(turn):
        asked.append(turn.seat)
        return turn.legal_moves[0]

    env = drey.env("truffles", 3, bots={0: "easy", 2: own})
    assert {seat for seat, _, _ in steps(env, 1)} == {1}
    assert (env.possible_agents, set(asked)) == (["player_1"], {2})


@pytest.mark.parametrize("failure", [KeyboardInterrupt, ZeroDivisionError, None])
def test_no_action_is_made_for_a_bot_that_has_failed(failure):
    fails = False

    def own(turn):
        if fails and failure:
            raise failure
        return {"type": "fly"} if fails else turn.legal_moves[0]

    env = drey.env("nuts", 2, bots={1: own})
    game = steps(env, 1)
    _, first, _ = next(game)
    fails = True
    with pytest.raises((KeyboardInterrupt, BotError)):
        list(game)
    fails = False
    for action in range(env.action_space("player_0").n):
        with pytest.raises(RuntimeError, match="reset"):
            env.step(action)
    env.reset(seed=1)
    assert same(env.last()[0], first)


def test_a_reset_always_leaves_the_agent_a_move():
    env = drey.env("nuts", 4, {"goal": 1}, bots=dict.fromkeys(range(3), "greedy"))
    for seed in range(10):
        env.reset(seed=seed)
        assert env.last()[0]["action_mask"].any()


def test_the_table_is_rendered_as_the_selected_agent_sees_it(capsys):
    env = pickle.loads(pickle.dumps(drey.env("nuts", 2, render_mode="ansi")))
    env.reset(seed=1)
    text = drey.Match("nuts", 2, seed=1).view(seat_of(env.agent_selection), text=True)["text"]
    assert env.render() == f"{text['board']}\n{text['prompt']}"
    drey.env("nuts", 2, render_mode="human").reset(seed=1)
    assert capsys.readouterr().out.strip() == env.render()


@pytest.mark.parametrize(
    ("action", "complaint"),
    [
        (4, "placed on an orange leaf"),
        (-1, "from 0 to 31"),
        (32, "not 32"),
        (None, "not None"),
        (1.0, "not 1.0"),
        (2**70, f"not {2**70}"),
    ],
)
def test_an_illegal_action_is_refused_with_its_reason_and_changes_nothing(action, complaint):
    env = drey.env("truffles", 2)
    env.reset(seed=1)
    before = env.last()[0]
    with pytest.raises(drey.Refusal, match=complaint):
        env.step(action)
    assert same(env.last()[0], before)


@pytest.mark.parametrize(
    ("mistake", "complaint"),
    [
        (lambda: drey.env("chess", 2), "no game 'chess'"),
        (lambda: drey.env("truffles", 5), "2 to 4"),
        (lambda: drey.env("nuts", 2, {"gaol": 3}), "unknown field `gaol`"),
        (lambda: drey.env("nuts", 2, bots={2: "easy"}), "seats from 0 to 1"),
        (lambda: drey.env("nuts", 2, bots={0: "easy", 1: "easy"}), "leave one free"),
        (lambda: drey.env("nuts", 2, bots={0: "genius"}), "no player 'genius'"),
        (lambda: drey.env("nuts", 2, render_mode="rgb_array"), "ansi or human"),
        (lambda: drey.env("nuts", 2).step(0), "reset"),
        (lambda: drey.env("nuts", 2).last(), "reset"),
        (lambda: drey.env("nuts", 2).move_of(0, -1), "`seat`"),
        (lambda: drey.env("nuts", 2).action_of({"type": "allow"}, 2), "`seat`"),
        (lambda: drey.env("nuts", 2).observe("player_0"), "reset"),
        (lambda: drey.env("nuts", 2).observation_of(drey.Match("nuts", 3).turn()), "not those"),
    ],
)
def test_a_mistake_is_named(mistake, complaint):
    with pytest.raises((drey.Refusal, ValueError, RuntimeError), match=complaint):
        mistake()


def test_without_the_extra_it_says_what_to_install(monkeypatch):
    monkeypatch.delitem(sys.modules, "drey.kit.env.aec", raising=False)
    monkeypatch.setitem(sys.modules, "pettingzoo", None)
    with pytest.raises(ModuleNotFoundError, match=r"needs pettingzoo.*\[rl\]"):
        drey.env("nuts", 2)


@pytest.mark.parametrize("game", GAMES)
def test_the_manual_lists_every_field_in_order(game):
    page = (ROOT / "docs/learning.md").read_text("utf-8")
    listed = re.search(rf"^\| \[{game}\].*", page, re.M)[0].split("`")[1::2]
    env = drey.env(game, 2)
    assert ["to_move", "first_seat", *listed] == [
        *env.fields(env.observation_space("player_0")["observation"].high)
    ]


def test_the_discards_are_counted_through_reshuffles_and_resets():
    env = drey.env("nuts", 3)
    for seed in (1, 2):
        for seat, _, _ in steps(env, seed):
            pile = list(env._now.position.discards)
            counts = remembered(env, seat, "discards")
            assert counts.tolist() == [pile.count(kind) for kind in range(len(counts))]


@pytest.mark.parametrize("game", ["nuts", "squirrels", "truffles"])
@pytest.mark.parametrize(
    "copied", [copy.copy, copy.deepcopy, lambda env: pickle.loads(pickle.dumps(env))]
)
def test_a_copy_in_mid_game_goes_on_alike_through_later_deals(game, copied):
    def steps(env, count):
        for _ in range(count):
            if not env.agents:
                env.reset()
            agent = env.agent_selection
            seen, reward, is_over, _, _ = env.last()
            yield agent, seen["observation"].tobytes(), reward
            env.step(None if is_over else env.action_space(agent).sample(seen["action_mask"]))

    env = drey.env(game, 3, bots={1: "greedy"})
    env.reset(seed=5)
    for agent in env.agents:
        env.action_space(agent).seed(1)
    list(steps(env, 9))
    twin = copied(env)
    assert list(steps(twin, 30)) == list(steps(env, 30))
    for each in (env, twin):
        each.reset()
    assert list(steps(twin, 5)) == list(steps(env, 5))
