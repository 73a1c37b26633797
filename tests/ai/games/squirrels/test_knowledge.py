import random
from collections import Counter

import pytest

from drey.ai.bot import Bot
from drey.domain.games.dice import Dice
from drey.domain.games.squirrels import moves
from drey.domain.games.squirrels.grid import cell_at
from drey.domain.table.local import LocalTable
from tests.ai.games.squirrels.tables import WatchedScene, card_at, cards_of, seed
from tests.domain.games.squirrels import oracle
from tests.domain.games.squirrels.parks import END_TURN, bury, dig, forage, spelled, step

PARK = """
    A A  A  R
    A W  A  R
    H A0 A  A1
"""


def share(samples, row, column, initials):
    return sum(card_at(park, row, column) in initials for park in samples) / len(samples)


def test_a_seat_remembers_what_it_buried_and_where():
    scene = WatchedScene(PARK)
    scene.play(dig(1, 1), bury("Rock"), dig(2, 0), bury("Walnut"))
    scene.pass_until("winter", 1)
    assert {(card_at(p, 1, 1), card_at(p, 2, 0)) for p in scene.samples(0)} == {("R", "W")}
    assert len({card_at(park, 2, 0) for park in scene.samples(1)}) > 1


def test_the_only_walnut_is_nowhere_else_once_it_has_been_discarded():
    scene = WatchedScene(PARK)
    scene.play(dig(1, 1), bury("Rock"), forage("south"))
    scene.play(next(move for move in scene.legal() if "Walnut" in move.cards))
    for park in scene.samples(0):
        assert park.squirrels[0].discards == scene.park.squirrels[0].discards
        assert oracle.components(park) == oracle.components(scene.park)


def test_a_card_that_a_rival_dug_up_is_where_it_was_or_with_that_rival():
    scene = WatchedScene(PARK)
    scene.play(dig(1, 1), bury("Walnut"), END_TURN, step(2, 2), step(1, 2), dig(1, 1), bury("Rock"))
    places = {(card_at(p, 1, 1) == "W", "W" in cards_of(p, 1)) for p in scene.samples(0)}
    assert places == {(True, False), (False, True)}


def test_finding_a_robbed_cell_changed_shows_who_has_the_card():
    scene = WatchedScene(PARK)
    scene.play(dig(1, 1), bury("Walnut"), END_TURN, step(2, 2), step(1, 2), dig(1, 1), bury("Rock"))
    scene.play(END_TURN, dig(1, 1))
    assert {cards_of(park, 1) for park in scene.samples(0)} == {"AW"}


def test_a_rival_holds_its_acorn_and_rock_until_it_acts():
    assert {cards_of(park, 1) for park in WatchedScene(PARK).samples(0)} == {"RA"}


def test_a_rival_is_taken_to_discard_its_worst_cards():
    scene = WatchedScene(PARK, first_seat=1)
    scene.play(forage("south"))
    scene.play(scene.legal(moves.SquirrelDiscard)[0])
    rocks = Counter("R" in spelled(park.squirrels[1].discards) for park in scene.samples(0))
    assert rocks[True] > 10 * rocks[False]


def test_a_cache_that_its_owner_stands_on_probably_holds_a_treat():
    def treats(*last_steps):
        scene = WatchedScene(PARK)
        for _ in range(2):
            scene.play(forage("south"))
            scene.play(scene.legal(moves.SquirrelDiscard)[0])
        scene.end_round()
        scene.play(dig(1, 1), bury("Walnut"), *last_steps, END_TURN)
        return share(scene.samples(1, 400), 1, 1, "HW")

    assert treats(step(1, 1)) > 1.5 * treats(step(2, 0))


def test_a_rival_who_keeps_robbing_is_imagined_as_a_thief():
    def thieves(cell):
        scene = WatchedScene(PARK)
        scene.play(dig(2, 2), bury("Acorn"), END_TURN)
        scene.play(dig(*cell), bury("Acorn"))
        return Counter(park.thieves for park in scene.samples(0))[0b10]

    assert thieves((2, 2)) > 1.5 * thieves((1, 3))


def test_a_rival_who_wastes_steps_and_actions_is_imagined_as_a_drifter():
    def drifters(*turn):
        scene = WatchedScene(PARK)
        scene.play(END_TURN, *turn)
        return Counter(park.drifters for park in scene.samples(0))

    busy = dig(1, 3), bury("Acorn"), dig(2, 2), bury("Acorn"), END_TURN
    assert drifters(*busy) == {0: 150}
    assert 70 < drifters(END_TURN)[0b10] < drifters(step(1, 3), step(2, 3), END_TURN)[0b10]


def test_each_imagined_seat_knows_only_the_cells_where_it_buried_last():
    scene = WatchedScene(PARK)
    scene.play(dig(1, 1), bury("Walnut"), dig(2, 2), bury("Rock"), END_TURN)
    scene.play(dig(2, 2), bury("Acorn"))
    (park,) = scene.samples(0, 1)
    assert list(park.caches) == [1 << cell_at(1, 1), 1 << cell_at(2, 2)]


def test_the_fox_cards_to_come_vary_and_those_revealed_do_not():
    scene = WatchedScene(PARK)
    scene.pass_until("fall", 3)
    decks = {tuple(park.fox_cards) for park in scene.samples(0)}
    assert {deck[:2] for deck in decks} == {tuple(scene.park.fox_cards)[:2]}
    assert len({deck[2] for deck in decks}) == 3


def test_a_forgetful_seat_loses_old_burials_but_not_this_turns_or_its_hand():
    scene = WatchedScene(PARK)
    scene.play(dig(1, 1), bury("Walnut"))
    scene.pass_until("fall", 2)
    scene.play(dig(2, 0), bury("Hazelnut"))
    samples = scene.samples(0, recall=0.0)
    assert share(samples, 1, 1, "W") < 0.2
    assert {(card_at(park, 2, 0), cards_of(park, 0)) for park in samples} == {("H", "RA")}
    assert share(scene.samples(0), 1, 1, "W") == 1


def test_worlds_stay_as_they_were_when_the_game_goes_on():
    scene = WatchedScene(PARK, first_seat=1)
    scene.play(dig(2, 2), bury("Rock"), END_TURN)
    knowledge = scene.bots[0].knowledge
    early, late = knowledge.worlds(1.0, Dice(seed(0))), knowledge.worlds(1.0, Dice(seed(0)))

    def cards(worlds):
        return [list(worlds.sample(Dice(seed(number))).buried) for number in range(20)]

    before = cards(early)
    scene.play(dig(2, 2), bury("Rock"))
    assert cards(late) == before


@pytest.mark.parametrize("seats", [2, 5])
def test_worlds_keep_the_cards_even_where_rivals_make_no_sense(seats):
    """Rivals who rob and bury at random, from a deck of many rare cards, fit few stories."""
    rng, dice = random.Random(seats), Dice(seed(seats))
    for game in range(3):
        local = LocalTable.started("squirrels", seats, oracle.options_for(seats)[0], seed=game)
        bot, heard = Bot(0), 0
        while legal := local.legal_moves():
            for event in local.seen_by(0, after=heard):
                bot.observe(event)
            heard, truth = len(local.events), local.table.position
            world = bot.knowledge.worlds(1.0, dice).sample(dice)
            assert oracle.components(world) == oracle.components(truth)
            assert oracle.sight(world, 0) == oracle.sight(truth, 0)
            own = [cell for cell in range(30) if world.caches[0] >> cell & 1]
            assert [world.buried[cell] for cell in own] == [truth.buried[cell] for cell in own]
            local.play(rng.choice([m for m in legal if isinstance(m, moves.SquirrelDig)] or legal))
