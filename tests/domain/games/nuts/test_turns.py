import pytest

from drey.domain.games.nuts.facts import CardsDrawn
from drey.domain.games.nuts.moves import (
    Allow,
    AttackSpot,
    DefendSpot,
    Discard,
    HideNut,
    LaySpot,
    PlayNutCard,
    PlayWeather,
    Shield,
    Trade,
)
from drey.domain.games.position import OVER
from tests.domain.games.nuts.scenes import Scene, pile

PASS = Discard("hard_shell_shield")


def test_n2_a_turn_starts_by_drawing_back_up_to_six():
    scene = Scene("...", "hole bush", draw="fire baby dog tough golden").play(PASS)
    assert scene.hand(1) == pile("hole bush baby tough dog fire")
    assert scene.facts == [CardsDrawn(1, 4, pile("baby tough dog fire"))]


def test_n2_a_seat_that_holds_six_draws_nothing():
    assert Scene("...", "...").play(PASS).facts == []


def test_n2_nobody_draws_after_a_discard_a_trade_or_a_shield():
    scene = Scene("trade nutcracker baby ...", "...", "hole shield | hole:2")
    scene.play(Trade(2, "baby_nut"), Allow(), AttackSpot("nutcracker", 2, 0), Shield(), PASS)
    assert [player.hand_size for player in scene.state().players] == [3, 6, 1]


def test_cards_are_drawn_from_the_draw_pile_and_not_from_the_discards():
    scene = Scene("...", "hole hole hole hole hole", draw="baby", discards="golden").play(PASS)
    assert scene.hand(1) == pile("hole hole hole hole hole baby")
    assert scene.discards == pile("golden shield")


def test_one_turn_may_hide_nuts_defend_them_and_attack():
    scene = Scene("hairy nutsack guardian nutcracker ...", "| hole:3")
    scene.play(PlayNutCard("hairy_nut"), LaySpot("nutsack"), HideNut(0))
    scene.play(DefendSpot("guardian_squirrel", 0), AttackSpot("nutcracker", 1, 0), PASS)
    assert (scene.row(0), scene.row(1), scene.yard.to_move) == ("nutsack:2+", "hole:2", 1)


def test_n3_at_most_five_cards_are_played_and_spots_and_blocked_cards_count():
    scene = Scene("hairy nutsack guardian nutcracker fire flood", "shield | hole:3")
    left = []
    for moves in (
        [PlayNutCard("hairy_nut")],
        [LaySpot("nutsack"), HideNut(0)],
        [DefendSpot("guardian_squirrel", 0)],
        [AttackSpot("nutcracker", 1, 0), Shield()],
        [PlayWeather("fire")],
    ):
        left.append(scene.play(*moves).state().plays_left)
    assert left == [4, 3, 2, 1, 0]
    assert "at most 5 cards" in scene.refusal(PlayWeather("flood"))
    assert scene.legal() == [Discard("flood")]


def test_n3_the_card_given_in_a_trade_is_not_a_play():
    scene = Scene("trade baby ...", "hole").play(Trade(1, "baby_nut"), Allow())
    assert scene.state().plays_left == 4


def test_n3_a_seat_may_keep_its_cards_and_only_discard():
    scene = Scene("golden bush ...", "hole").play(PASS)
    assert (scene.yard.to_move, scene.hand(0)[:2]) == (1, pile("bush golden"))


def test_n4_only_a_discard_ends_the_turn_and_there_is_just_one():
    scene = Scene("fire ...", "hole").play(PlayWeather("fire"))
    assert scene.yard.to_move == 0
    assert scene.play(PASS).yard.to_move == 1
    assert scene.discards == pile("fire shield")


def test_n4_any_card_may_be_discarded_and_has_no_effect():
    scene = Scene("bush golden guardian shield dog fire", "hole | bush:5")
    assert scene.legal(Discard) == [Discard(card) for card in scene.hand(0)]
    assert scene.play(Discard("fire")).row(1) == "bush:5"


def test_n4_after_a_short_draw_the_last_card_is_kept_for_the_discard():
    scene = Scene("fire flood", "hole").play(PlayWeather("fire"))
    assert "kept for the discard" in scene.refusal(PlayWeather("flood"))


def test_n4_no_seat_has_to_pass_since_the_last_discard_is_always_there_to_draw():
    scene = Scene("fire", "", draw="").play(Discard("fire"))
    assert scene.legal() == [Discard("fire")]
    assert scene.yard.to_move == 1


def test_n5_when_the_draw_pile_runs_out_the_discards_are_shuffled_and_the_draw_goes_on():
    scene = Scene("...", "hole hole hole", draw="baby", discards="tough fire dog").play(PASS)
    assert scene.shuffles == [("discard", 4)]
    assert scene.hand(1) == pile("hole hole hole baby tough fire")
    assert (scene.state().draw_pile, scene.discards) == (2, [])


def test_n5_an_empty_draw_pile_is_not_refilled_until_a_card_is_needed():
    scene = Scene("...", "hole hole hole hole hole", draw="baby", discards="fire").play(PASS)
    assert (scene.shuffles, scene.state().draw_pile) == ([], 0)


def test_n6_when_both_piles_run_out_a_seat_draws_what_there_is():
    scene = Scene("...", "hole", draw="baby", discards="fire").play(PASS)
    assert scene.hand(1) == pile("hole baby shield fire")
    assert scene.state().plays_left == 3


def test_n7_everyone_sees_the_discard_pile_and_the_size_of_each_hand():
    state = Scene("fire ...", "hole bush", discards="dog").play(PlayWeather("fire")).state(None)
    assert state.discard_pile == pile("dog fire")
    assert [(player.hand_size, player.hand) for player in state.players] == [(5, None), (2, None)]


def test_a_card_that_is_not_in_the_hand_is_neither_played_nor_discarded():
    scene = Scene("... | hole:1", "tough")
    assert scene.refusal(PlayNutCard("tough_nut")) == "you hold no Tough Nut"
    assert scene.refusal(Discard("fire")) == "you hold no Fire"


@pytest.mark.parametrize("seat", [0, 1])
def test_n27_enough_nuts_win_at_the_end_of_the_turn_and_nobody_plays_again(seat):
    sides = ["baby ... | bush:6 bush:6 hole:2"] * 2
    scene = Scene(*sides, active=seat).play(PlayNutCard("baby_nut"), HideNut(2))
    assert (scene.yard.to_move, scene.winners) == (seat, [])
    scene.play(PASS)
    assert (scene.yard.to_move, scene.winners, scene.state().phase) == (OVER, [seat], "over")


def test_n27_spots_need_not_be_full_or_defended_to_win():
    scene = Scene("... | bush:5 bush:5 hole:3 nutsack:1 nutsack:1", "hole").play(PASS)
    assert scene.winners == [0]


def test_n27_one_nut_short_is_no_win():
    assert Scene("... | bush:6 bush:6 nutsack:2", "hole").play(PASS).yard.to_move == 1


def test_n27_only_the_seat_whose_turn_ends_can_win():
    assert Scene("...", "hole | hole:3", goal=3).play(PASS).yard.to_move == 1


def test_n28_the_game_ends_with_no_winner_after_1000_turns():
    scene = Scene("... | bush:6", "...", turn=999).play(PASS)
    assert scene.yard.to_move == 1
    assert (scene.play(PASS).yard.to_move, scene.winners) == (OVER, [])


def test_n28_the_last_turn_can_still_be_won():
    assert Scene("... | bush:6", "...", turn=1000, goal=6).play(PASS).winners == [0]
