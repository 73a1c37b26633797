"""In every game, a bot and the rivals that it imagines go by what their seats know."""

import pytest

from drey.ai.catalog import levels_of
from drey.domain.catalog import GAMES
from drey.domain.table.commands import Chat
from drey.domain.terms import LEVELS
from tests.ai.seats import bot_at, capped, dice, moments, seed, some_setups
from tests.conformance.setups import every_game, setups_of
from tests.conformance.twins import Original, snapshot

some_setup = pytest.mark.parametrize(
    "setup", [s for game in GAMES for s in some_setups(game)], ids=str
)


def moves_of_every_level(bot, simulations=30):
    plans = [capped(bot.levels.plans[level], simulations) for level in LEVELS]
    return [bot.greedy(seed()), *(bot.think(plan, seed()) for plan in plans)]


@some_setup
def test_the_same_filtered_history_and_seed_give_the_same_move_whatever_the_truth(setup):
    original = Original(setup, str(setup), most_plies=80)
    compared = set()
    for ply in [0] * 4 + list(range(0, len(original.plies) - 1, 6)):
        for one, other, viewers in original.twins(from_ply=ply):
            # The kinds of move on offer stand for the phase.
            phase = frozenset(type(move) for move in one.legal_moves())
            if phase and one.table.to_move in viewers and phase not in compared:
                assert moves_of_every_level(bot_at(one)) == moves_of_every_level(bot_at(other))
                compared.add(phase)
    assert len(compared) >= 2


@some_setup
def test_tactics_judge_alike_all_the_worlds_that_the_seat_to_move_cannot_tell_apart(setup):
    def judgement(tactics, world):
        candidates = list(tactics.candidates(world))
        return (
            tactics.greedy(world, dice()),
            tactics.rollout_move(world, dice()),
            candidates,
            [tactics.prior(world, move) for move in candidates],
            list(tactics.priors(world, tactics.candidates(world))),
            tactics.reward(world, world.to_move),
            tactics.proof(world, 1, False) is None,
            [tactics.stand_in(world, move) for move in world.legal_moves()],
            tactics.outlook(world),
            tactics.is_reflex(world),
            tactics.is_forced(world),
        )

    for local in moments(setup, 20):
        knowledge = bot_at(local).knowledge
        worlds = knowledge.worlds(1.0, dice())
        first, *others = (
            judgement(levels_of(setup.game).tactics, worlds.sample(dice(n))) for n in range(6)
        )
        assert others == [first] * 5, f"at ply {local.table.ply}"


@every_game
def test_chat_changes_no_move(game):
    quiet = moments(setups_of(game)[0], 3)[1]
    chatty = snapshot(quiet)
    chatty.now += 5000
    chatty.submit(Chat(chatty.holder(0), "I have nothing, honestly."))
    assert moves_of_every_level(bot_at(chatty)) == moves_of_every_level(bot_at(quiet))


@every_game
def test_a_bot_that_has_been_thinking_all_along_moves_like_a_fresh_one(game):
    tables = moments(setups_of(game)[0], 12)
    bot, read = bot_at(tables[0], 0), tables[0].table.version
    own_turns = [local for local in tables if local.table.to_move == 0]
    for local in own_turns:
        for event in local.seen_by(0, after=read):
            bot.observe(event)
        read = local.table.version
        assert moves_of_every_level(bot) == moves_of_every_level(bot_at(local))
    assert len(own_turns) >= 2
