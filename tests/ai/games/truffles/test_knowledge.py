import random

import pytest

from drey.domain.games.bits import holds
from drey.domain.games.truffles.moves import LiftPile, SwapPiles, TakeHiddenTruffle, TakeTruffle
from tests.ai.seats import bot_at, dice
from tests.conformance.setups import random_play, setups_of
from tests.domain.games.truffles.forests import forest, run


def samples(local, seat, recall=1.0, count=40):
    knowledge = bot_at(local, seat).knowledge
    return [knowledge.worlds(recall, dice(n)).sample(dice(-n)) for n in range(count)]


def acorns_by_slot(worlds):
    return [{world.acorns[slot] for world in worlds} for slot in range(6)]


def test_seen_acorns_stay_put_and_the_others_are_anywhere():
    local = forest([0, 8])
    run(local, 1)
    run(local, 3)
    unseen = {2, 4, 5}
    assert acorns_by_slot(samples(local, 0)) == [{1}, unseen, {3}, unseen, unseen, {6}]


def test_five_tiles_give_away_the_sixth():
    local = forest([0, 8])
    for acorns in (1, 2, 5, 3):
        run(local, acorns)
    assert all(holds(world.seen, 3) for world in samples(local, 1, count=2))


def test_a_swap_is_followed_even_between_a_seen_pile_and_an_unseen_one():
    local = forest([0, 8], clever=True)
    for acorns in (5, 1, 3):
        run(local, acorns)
    local.play(TakeTruffle(1))
    local.play(SwapPiles(0, 1))
    assert acorns_by_slot(samples(local, 1))[:2] == [{2, 4}, {1}]


def test_only_its_taker_knows_a_face_down_truffle():
    local = forest([0, 8], expert=True)
    for acorns in (5, 1, 3):
        run(local, acorns)
    local.play(TakeHiddenTruffle())
    assert {world.score(0) for world in samples(local, 0)} == {local.table.position.score(0)}
    assert {world.score(0) for world in samples(local, 1)} == {1, 2, 3, 4}


def test_a_forgetful_seat_loses_old_sights_first_and_never_the_open_tile():
    local = forest([0, 8])
    for slot in (0, 1, 0, 1, 0, 2):
        local.play(LiftPile(slot))
    worlds = samples(local, 0, recall=0.7, count=300)
    kept = [sum(holds(world.seen, slot) for world in worlds) for slot in (5, 1, 0, 2)]
    assert 0 < kept[0] < kept[1] < kept[2] < kept[3] == 300


@pytest.mark.parametrize("setup", setups_of("truffles")[:5], ids=str)
def test_whatever_a_seat_holds_for_seen_is_true_and_is_all_that_was_shown(setup):
    local = setup.start("memory")
    bot, read, shown = bot_at(local, 0), local.table.version, {5}
    for table in random_play(local, random.Random(0)):
        if table.is_over or table.ply > 150:
            break
        for event in local.seen_by(0, after=read):
            bot.observe(event)
            move = getattr(event.data, "move", None)
            if isinstance(move, LiftPile):
                shown.add(move.pile)
            elif isinstance(move, SwapPiles):
                moved = {move.first: move.second, move.second: move.first}
                shown = {moved.get(slot, slot) for slot in shown}
        read = table.version
        world = bot.knowledge.worlds(1.0, dice()).sample(dice(read))
        seen = {slot for slot in range(6) if holds(world.seen, slot)}
        assert seen == (set(range(6)) if len(shown) == 5 else shown)
        assert all(world.acorns[slot] == table.position.acorns[slot] for slot in seen)
