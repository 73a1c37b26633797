import pytest

from drey.ai.bot import Bot
from drey.domain.terms import LEVELS
from drey.kit.arena import play_out
from tests.ai.seats import (
    bot_at,
    capped,
    dice,
    greedy_game,
    moments,
    ranked_moves,
    seed,
    some_setups,
)
from tests.conformance.setups import every_game, every_setup, setups_of
from tests.conformance.twins import snapshot


@every_game
@pytest.mark.parametrize("level", LEVELS)
def test_hurrying_saves_work_and_never_changes_the_move(game, level):
    saved = 0
    for local in moments(setups_of(game)[0], 12):
        bot = bot_at(local)
        plan = capped(bot.levels.plans[level], 400)
        calm, hurried = bot.think(plan, seed()), bot.think(plan, seed(), hurry=True)
        assert hurried.move == calm.move
        saved += calm.simulations - hurried.simulations
    assert saved > 0 or level == "easy"


@every_game
def test_at_a_real_table_a_bot_works_as_long_however_little_choice_it_has(game):
    for local in moments(setups_of(game)[0], 40):
        bot = bot_at(local)
        tactics, world = bot.levels.tactics, bot.knowledge.worlds(1.0, dice()).sample(dice())
        plan = capped(bot.levels.plans["hard"], 20)
        at_once = tactics.is_reflex(world) or tactics.is_forced(world)
        assert bot.think(plan, seed()).simulations == (0 if at_once else 20)
        assert not tactics.is_forced(world) or len(local.legal_moves()) == 1


@every_game
def test_every_level_makes_legal_moves_with_any_seats_and_options(game):
    for setup in some_setups(game):
        for local in moments(setup, 10):
            bot = bot_at(local)
            for plan in bot.levels.plans.values():
                assert (
                    bot.think(capped(plan, 10), seed(local.table.ply)).move in local.legal_moves()
                )


@every_setup
def test_a_master_imagines_at_most_fifteen_million_moves_at_any_table(setup):
    local = setup.start("effort")
    bot = bot_at(local)
    master = bot.levels.plans["master"]
    thought = bot.think(capped(master, 20), seed())
    assert 0 < thought.moves_applied / thought.simulations * master.simulations <= 15_000_000


@every_game
def test_from_each_seat_a_bot_takes_a_win_that_is_one_move_away(game):
    setup = next(setup for setup in setups_of(game) if setup.seats == 3)
    waiting = {0, 1, 2}
    for number in range(60):
        before, end = greedy_game(setup, number)[-2:]
        seat = before.table.to_move
        if seat in waiting and _wins_for_sure(before, end.table.move_codes[-1]):
            waiting.remove(seat)
            for plan in bot_at(before).levels.plans.values():
                assert play_out(snapshot(before), [capped(plan, 200)] * 3)[seat].won
        if not waiting:
            return
    pytest.fail(f"no game gave seats {waiting} such a win")


def _wins_for_sure(local, move):
    """Whether the move wins even for a seat that remembers nothing."""
    knowledge = bot_at(local).knowledge
    worlds = [knowledge.worlds(0.0, dice(n)).sample(dice(n)) for n in range(20)]
    for world in worlds:
        world.apply(move)
    return all(world.to_move < 0 and world.has_won(knowledge.seat) for world in worlds)


def test_a_bot_refuses_to_move_out_of_turn_or_before_play():
    local = moments(setups_of("truffles")[0], 2)[1]
    waiting = bot_at(local, 1 - local.table.to_move)
    for ask in (lambda: waiting.choose("easy", seed()), lambda: ranked_moves(waiting, seed())):
        with pytest.raises(ValueError, match="is not to move"):
            ask()
    with pytest.raises(ValueError, match="play has not begun"):
        Bot(0).choose("easy", seed())
