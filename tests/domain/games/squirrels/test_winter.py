from drey.domain.games.squirrels.facts import (
    FoodCard,
    FoodEaten,
    ParkCell,
    ParkFallEnded,
    ParkRoundBegan,
    SquirrelSurvived,
)
from drey.domain.record.facts import Result
from drey.domain.table.local import LocalTable
from tests.domain.games.squirrels.parks import (
    END_TURN,
    bury,
    dig,
    fall,
    forage,
    picture,
    step,
    winter,
)

LARDER = """
    A W  A  A
    H A0 A1 W
    A R  A  A
"""
BARE_PATCH = """
    .0 . A A
    .  . A A
    A  A A A1
"""


def test_s16_when_fall_ends_hands_fox_and_woods_go_and_the_squirrels_stay():
    scene = fall(LARDER, round=5, hand="WW", first_seat=1)
    assert scene.end_round() == [ParkFallEnded(), ParkRoundBegan("winter", 1, 4)]
    state = scene.state()
    assert [(s.hand.count, s.discarded, s.nutrition) for s in state.squirrels] == [(0, 2, 0)] * 2
    assert (state.fox.side, [pile.cards for pile in state.woods]) == (None, [0, 0, 0, 0])
    assert (scene.drawn(), scene.park.to_move) == (picture(LARDER), 1)


def test_the_foxs_last_edge_is_open_in_winter_and_there_is_nothing_to_forage():
    scene = fall(LARDER, round=5)
    scene.end_round()
    scene.play(step(0, 1))
    assert dig(0, 0) in scene.legal()
    assert scene.refusal(forage("north")) == "there are no Woods to forage in winter"


def test_a_card_dug_in_winter_is_revealed_and_eaten():
    scene = winter(LARDER)
    walnut = FoodCard("Walnut", 3)
    (eaten,) = scene.play(dig(0, 1))
    assert eaten.seen_by(None) == FoodEaten(0, ParkCell(0, 1), walnut, 3)
    assert (scene.state().squirrels[0].eaten, scene.state().squirrels[0].nutrition) == ([walnut], 3)
    assert scene.refusal(bury("Walnut")) == "a card is buried only right after a dig in fall"


def test_a_winter_turn_has_one_dig_and_two_moves():
    scene = winter(LARDER)
    scene.play(step(1, 0), dig(0, 0), step(2, 0))
    assert scene.refusal(dig(2, 1)) == "a winter turn has only 1 dig"
    assert scene.legal() == [END_TURN]


def test_s17_a_winter_dig_is_adjacent_and_under_no_squirrel():
    scene = winter(LARDER)
    assert scene.legal(dig) == [dig(0, 1), dig(1, 0), dig(2, 1)]


def test_s17_a_cell_stays_empty_once_its_card_is_eaten():
    scene = winter(LARDER)
    scene.play(dig(0, 1), END_TURN, step(0, 2))
    assert scene.drawn()[0] == ["A", ".", "A1", "A"]
    assert scene.refusal(dig(0, 1)) == "the card in that cell has been eaten"


def test_s18_a_turn_cannot_end_while_a_dig_is_possible_from_where_the_squirrel_stands():
    scene = winter(BARE_PATCH)
    scene.play(step(0, 1))
    assert "you must dig before ending your turn" in scene.refusal(END_TURN)


def test_s18_a_dig_that_is_not_possible_from_there_is_lost():
    scene = winter(BARE_PATCH)
    scene.play(END_TURN, dig(1, 3), END_TURN)
    assert (scene.park.to_move, scene.state().actions_left) == (0, 1)


def test_s18_both_moves_may_follow_the_dig():
    scene = winter(LARDER)
    scene.play(dig(2, 1), step(1, 0), step(0, 0))
    assert scene.drawn()[0][0] == "A0"


def test_s19_entering_an_empty_cell_costs_the_usual_move():
    scene = winter(BARE_PATCH)
    scene.play(step(0, 1), step(1, 1))
    assert scene.refusal(step(1, 0)) == "a turn has at most 2 steps"


def test_s20_a_rock_is_revealed_is_worth_nothing_and_uses_up_the_dig():
    scene = winter(LARDER, nutrition=[2])
    assert scene.play(dig(2, 1)) == [FoodEaten(0, ParkCell(2, 1), FoodCard("Rock", 0), 2)]
    assert scene.legal(dig) == []


def test_five_nutrition_is_not_enough():
    scene = winter(LARDER, nutrition=[3])
    scene.play(dig(1, 0))
    assert (scene.state().squirrels[0].survived, scene.park.to_move) == (False, 0)


def test_s21_at_six_a_squirrel_leaves_at_once_and_unblocks_its_cell():
    scene = winter(LARDER, nutrition=[3])
    assert scene.play(dig(0, 1))[1] == SquirrelSurvived(0, 6)
    assert (scene.state().squirrels[0].cell, scene.park.to_move) == (None, 1)
    assert dig(1, 1) in scene.legal()


def test_s21_a_survivor_takes_no_more_turns():
    scene = winter(LARDER, nutrition=[5])
    scene.play(dig(0, 1), dig(0, 2), END_TURN)
    assert (scene.state().round, scene.park.to_move) == (2, 1)


def test_s21_the_game_ends_early_when_all_have_left():
    scene = winter(LARDER, nutrition=[5, 5])
    scene.play(dig(0, 1), dig(0, 2))
    assert (scene.state().phase, scene.state().round) == ("over", 1)


def test_s22_every_survivor_wins_whatever_its_nutrition():
    scene = winter(LARDER, nutrition=[5, 5])
    scene.play(dig(0, 1), dig(0, 2))
    assert (scene.winners(), scene.park.score(0), scene.park.score(1)) == ([0, 1], 8, 6)


def test_a_squirrel_short_of_six_after_its_fourth_turn_does_not_survive():
    scene = winter(LARDER, nutrition=[2, 3], round=4)
    scene.play(dig(0, 1), END_TURN, dig(1, 3))
    assert scene.winners() == [1]


def test_the_last_round_ends_the_game_even_if_the_last_seat_has_left():
    scene = winter(LARDER, nutrition=[0, 5], round=3)
    scene.play(dig(2, 1), END_TURN, dig(0, 2), dig(1, 0), END_TURN)
    assert scene.winners() == [1]


def test_s16_s22_the_first_seat_leads_five_rounds_and_then_four_and_nobody_need_win():
    local = LocalTable.started("squirrels", 3, seed=3, first_seat=2)
    leaders = []
    while legal := local.legal_moves():
        for event in local.play(END_TURN if END_TURN in legal else legal[-1]):
            if isinstance(event.data, ParkRoundBegan):
                leaders.append((event.data.season, event.data.round, local.table.to_move))
    seasons = [("fall", 5), ("winter", 4)]
    assert leaders == [(name, n + 1, 2) for name, rounds in seasons for n in range(rounds)]
    view = local.view(None)
    assert view.result == Result([], [squirrel.nutrition for squirrel in view.state.squirrels])
