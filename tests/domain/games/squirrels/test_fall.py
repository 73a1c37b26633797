import itertools
import random

import pytest

from drey.domain.games.squirrels.facts import FoodCard, FoodDug, ParkCell
from tests.domain.games.squirrels.parks import (
    END_TURN,
    bury,
    dealt,
    dig,
    discard,
    fall,
    forage,
    picture,
    spelled,
    step,
)

OPEN_PARK = """
    A A  A A
    A W  A A
    H R0 A A
    A A1 A A2
"""
ON_THE_EDGE = """
    A A  A A
    A A  A A1
    A A0 A A
"""


def test_s6_a_move_is_one_step_to_an_adjacent_cell_and_never_diagonal():
    scene = fall(OPEN_PARK)
    assert scene.legal(step) == [step(1, 1), step(2, 0), step(2, 2), step(3, 1)]
    for move in (step(1, 2), step(2, 3), step(2, 1)):
        assert scene.refusal(move) == "a squirrel moves to an adjacent cell, and never diagonally"


def test_s6_the_woods_are_not_cells_and_rows_do_not_wrap():
    scene = fall("""
        A A A A
        A A A A0
        A A A A1
    """)
    assert scene.legal(step) == [step(1, 2), step(2, 3)]
    assert scene.refusal(step(1, 4)) == "the Park has rows 0 to 2 and columns 0 to 3"


def test_s6_a_squirrel_moves_up_to_twice_and_may_step_back():
    scene = fall(OPEN_PARK)
    scene.play(step(2, 2), step(2, 1))
    assert scene.refusal(step(2, 2)) == "a turn has at most 2 steps"


def test_squirrels_may_share_a_cell():
    scene = fall(OPEN_PARK)
    scene.play(step(3, 1))
    assert scene.drawn()[3] == ["A", "A01", "A", "A2"]


@pytest.mark.parametrize("order", sorted(set(itertools.permutations("mmaa"))), ids="".join)
def test_s5_two_moves_and_two_actions_come_in_any_order(order):
    scene = fall(OPEN_PARK)
    for part in order:
        if part == "m":
            scene.play(scene.legal(step)[0])
        else:
            scene.play(scene.legal(dig)[0], bury("Acorn" if "A" in scene.hand(0) else "Rock"))
    assert scene.legal() == [END_TURN]


def test_s5_a_turn_may_end_with_nothing_done_and_saves_nothing_for_the_next():
    scene = fall(OPEN_PARK)
    scene.play(END_TURN)
    assert (scene.park.to_move, scene.state().moves_left, scene.state().actions_left) == (1, 2, 2)


def test_s5_an_action_may_be_repeated_on_the_same_cell_but_there_is_no_third():
    scene = fall(ON_THE_EDGE)
    scene.play(dig(1, 1), bury("Rock"), dig(1, 1), bury("Acorn"))
    for move in (dig(2, 0), forage("south")):
        assert scene.refusal(move) == "a fall turn has at most 2 actions"


def test_a_dig_takes_an_adjacent_card_into_the_hand():
    scene = fall(OPEN_PARK)
    assert scene.play(dig(1, 1)) == [FoodDug(0, ParkCell(1, 1), FoodCard("Walnut", 3))]
    assert (scene.hand(0), scene.drawn()[1]) == ("RAW", ["A", ".", "A", "A"])
    assert scene.state().hole == ParkCell(1, 1)


def test_a_dig_is_never_diagonal_or_further_off():
    scene = fall(OPEN_PARK)
    for move in (dig(1, 0), dig(2, 3)):
        assert scene.refusal(move) == "a squirrel digs in an adjacent cell, and never diagonally"


def test_s4_nobody_digs_under_a_squirrel_not_even_their_own():
    scene = fall(OPEN_PARK)
    assert scene.legal(dig) == [dig(1, 1), dig(2, 0), dig(2, 2)]
    for move in (dig(3, 1), dig(2, 1)):
        assert scene.refusal(move) == "you may not dig under a squirrel, not even your own"


@pytest.mark.parametrize(("card", "kept"), [("Rock", "AW"), ("Acorn", "RW"), ("Walnut", "RA")])
def test_s7_any_of_the_three_cards_goes_into_the_cell_that_was_dug(card, kept):
    scene = fall(OPEN_PARK)
    scene.play(dig(1, 1), bury(card))
    assert scene.hand(0) == kept
    assert scene.drawn() == picture(OPEN_PARK.replace("W", card[0]))


def test_s7_burying_is_forced_and_takes_a_card_from_the_hand():
    scene = fall(OPEN_PARK)
    assert scene.refusal(bury("Rock")) == "a card is buried only right after a dig in fall"
    scene.play(dig(1, 1))
    assert scene.legal() == [bury("Rock"), bury("Acorn"), bury("Walnut")]
    for move in (END_TURN, step(2, 2), discard("Rock", "Acorn")):
        assert "must be buried in that cell" in scene.refusal(move)
    for name in ("Hazelnut", "Truffle"):
        assert scene.refusal(bury(name)) == "only a card in your hand can be buried"


@pytest.mark.parametrize("seats", [2, 5])
def test_s8_every_hand_has_two_cards_between_actions(seats):
    rng, scene = random.Random(seats), dealt(seats)
    while not scene.park.winter:
        if scene.state().phase == "act":
            assert {len(scene.hand(seat)) for seat in range(seats)} == {2}
        scene.play(rng.choice(scene.legal()))


def test_s9_foraging_takes_the_top_two_cards_and_discards_any_two_of_the_four():
    scene = fall(ON_THE_EDGE, woods={"south": "WHAA"})
    scene.play(forage("south"))
    assert (scene.hand(0), scene.state().woods[2].cards) == ("RAHW", 2)
    pairs = itertools.combinations(["Rock", "Acorn", "Hazelnut", "Walnut"], 2)
    assert scene.legal() == [discard(*pair) for pair in pairs]
    scene.play(discard("Walnut", "Rock"))
    assert (scene.hand(0), spelled(scene.park.squirrels[0].discards)) == ("AH", "RW")
    assert (scene.state().squirrels[0].discarded, scene.state().actions_left) == (2, 1)


def test_s9_discarding_is_forced_and_takes_two_cards_from_the_hand():
    scene = fall(ON_THE_EDGE, woods={"south": "RW"})
    assert "only right after foraging" in scene.refusal(discard("Rock", "Acorn"))
    scene.play(forage("south"))
    for move in (END_TURN, bury("Rock")):
        assert scene.refusal(move) == "after foraging, two cards must be discarded"
    for move in (discard("Acorn", "Acorn"), discard("Rock", "Fig")):
        assert scene.refusal(move) == "both discards must be cards in your hand"
    scene.play(discard("Rock", "Rock"))
    assert scene.hand(0) == "AW"


def test_s10_woods_that_run_out_are_not_refilled():
    scene = fall(ON_THE_EDGE, woods={"south": "AA"}, fox_cards=["clockwise"])
    scene.play(forage("south"), discard("Acorn", "Acorn"))
    scene.end_round()
    assert scene.refusal(forage("south")) == "the south Woods have run out"
    assert [pile.cards for pile in scene.state().woods] == [4, 4, 0, 4]


def test_foraging_takes_a_squirrel_on_the_outer_edge():
    scene = fall(OPEN_PARK)
    assert scene.legal(forage) == []
    assert "on the Park's west edge" in scene.refusal(forage("west"))


@pytest.mark.parametrize("column", [1, 2])
def test_s11_any_cell_of_an_edge_reaches_its_woods_and_no_other(column):
    scene = fall(ON_THE_EDGE)
    if column == 2:
        scene.play(step(2, 2))
    assert scene.legal(forage) == [forage("south")]


def test_s11_a_corner_chooses_either_woods_for_both_cards():
    scene = fall(ON_THE_EDGE, woods={"south": "RRRR", "west": "HHAA"})
    scene.play(step(2, 0))
    assert scene.legal(forage) == [forage("south"), forage("west")]
    scene.play(forage("west"))
    assert scene.hand(0) == "RAHH"
