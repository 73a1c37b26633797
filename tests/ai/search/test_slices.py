from drey.ai.search import slices
from tests.ai.seats import bot_at, moments, seed
from tests.conformance.setups import every_game, setups_of


@every_game
def test_a_search_comes_out_the_same_however_it_is_sliced(game, monkeypatch):
    bot, thoughts = bot_at(moments(setups_of(game)[0], 4)[0]), set()
    for size in (3, 10**9):
        monkeypatch.setattr(slices, "SLICE", size)
        thoughts.add(bot.think(bot.levels.plans["hard"], seed()))
    [thought] = thoughts
    assert thought.simulations > 3
