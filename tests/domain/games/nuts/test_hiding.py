import pytest

from drey.domain.games.nuts.facts import NutsDropped
from drey.domain.games.nuts.moves import (
    DefendSpot,
    Discard,
    DropNuts,
    HideNut,
    LaySpot,
    PlayNutCard,
    PlayWeather,
)
from tests.domain.games.nuts.scenes import Scene, pile

GUARDIAN, SECOND = "guardian_squirrel", "second_defense"


@pytest.mark.parametrize(
    ("card", "nuts"),
    [
        ("baby_nut", 1),
        ("shriveled_nut", 1),
        ("hairy_nut", 2),
        ("mustachio_nut", 2),
        ("tough_nut", 3),
        ("golden_nut", 5),
    ],
)
def test_a_nut_card_is_exchanged_for_its_nuts(card, nuts):
    scene = Scene(f"{card} ... | bush:1", "hole").play(PlayNutCard(card), *[HideNut(0)] * nuts)
    assert (scene.row(0), scene.state().phase, scene.discards) == (
        f"bush:{1 + nuts}",
        "play",
        [card],
    )


@pytest.mark.parametrize(("card", "holds"), [("nutsack", 2), ("hole", 4), ("bush", 6)])
def test_a_spot_holds_only_so_many_nuts(card, holds):
    scene = Scene(f"hairy ... | {card}:{holds - 1}", "hole")
    scene.play(PlayNutCard("hairy_nut"), HideNut(0))
    assert f"holds only {holds} nuts" in scene.refusal(HideNut(0))
    assert scene.state().players[0].spots[0].capacity == holds


def test_the_nuts_of_one_card_may_be_spread_over_several_spots():
    scene = Scene("tough ... | hole:1 bush:1", "hole")
    scene.play(PlayNutCard("tough_nut"), HideNut(1), HideNut(0), HideNut(1))
    assert scene.row(0) == "hole:2 bush:3"


def test_a_spot_need_not_be_full_before_another_is_laid():
    scene = Scene("baby hole ... | bush:1", "hole").play(PlayNutCard("baby_nut"), LaySpot("hole"))
    assert scene.row(0) == "bush:1 hole:1"


def test_hidden_nuts_and_guardians_cannot_be_moved():
    scene = Scene("... | nutsack:2+ hole:4 bush:1", "hole")
    assert scene.legal() == [Discard("hard_shell_shield")]
    assert "no loose nuts" in scene.refusal(HideNut(2))
    assert "you hold no Guardian Squirrel" in scene.refusal(DefendSpot(GUARDIAN, 1))


def test_loose_nuts_are_placed_before_anything_else():
    scene = Scene("hairy baby fire ... | bush:1", "hole").play(PlayNutCard("hairy_nut"))
    for move in (PlayNutCard("baby_nut"), PlayWeather("fire"), Discard("fire")):
        assert "loose nuts are placed" in scene.refusal(move)


def test_a_nut_goes_only_into_a_spot_of_ones_own():
    scene = Scene("baby ... | hole:1", "hole | hole:1 hole:1").play(PlayNutCard("baby_nut"))
    assert scene.refusal(HideNut(1)) == "you have no 2nd hiding spot"


def test_n8_the_nuts_never_run_out():
    full = "| " + "bush:6 hole:4 hole:4 nutsack:2 nutsack:2 nutsack:2"
    scene = Scene("golden ... | bush:1", full, full, full, full, goal=30)
    assert scene.play(PlayNutCard("golden_nut"), *[HideNut(0)] * 5).row(0) == "bush:6"


def test_n9_a_spot_is_laid_only_with_a_nut_to_put_in_it():
    assert "only with a nut" in Scene("hole baby ...", "hole").refusal(LaySpot("hole"))


def test_n9_one_nut_card_may_open_several_spots_within_the_five_plays():
    scene = Scene("golden hole hole hole hole hole", "bush").play(PlayNutCard("golden_nut"))
    scene.play(*[LaySpot("hole")] * 4)
    assert "at most 5 cards" in scene.refusal(LaySpot("hole"))
    assert scene.play(HideNut(0)).row(0) == "hole:2 hole:1 hole:1 hole:1"


def test_n10_unneeded_nuts_are_dropped_and_do_not_carry_over():
    scene = Scene("tough ... | hole:2", "hole")
    scene.play(PlayNutCard("tough_nut"), HideNut(0), HideNut(0), DropNuts())
    assert (scene.facts, scene.state().loose_nuts) == ([NutsDropped(0, 1)], None)


def test_n10_no_nut_is_dropped_while_a_spot_has_room():
    scene = Scene("tough ... | hole:2", "hole").play(PlayNutCard("tough_nut"), HideNut(0))
    assert "only when all your hiding spots are full" in scene.refusal(DropNuts())


def test_n10_nobody_has_to_open_a_new_spot_for_surplus_nuts():
    scene = Scene("tough bush ... | hole:3", "hole").play(PlayNutCard("tough_nut"), HideNut(0))
    assert scene.legal() == [LaySpot("bush"), DropNuts()]


def test_n10_a_seat_with_no_spot_card_is_still_asked_so_that_its_hand_stays_secret():
    scene = Scene("tough ... | hole:3", "hole").play(PlayNutCard("tough_nut"), HideNut(0))
    assert scene.legal() == [DropNuts()]


def test_n10_surplus_nuts_drop_by_themselves_when_all_can_see_that_no_play_is_left():
    scene = Scene("tough bush | hole:3", "hole").play(PlayNutCard("tough_nut"), HideNut(0))
    assert (scene.facts, scene.state().phase) == ([NutsDropped(0, 2)], "play")


def test_n11_a_nut_card_needs_room_for_at_least_one_nut():
    assert "needs room" in Scene("baby ... | hole:4", "hole").refusal(PlayNutCard("baby_nut"))


def test_n11_a_spot_in_hand_is_no_room_without_a_play_left_to_lay_it():
    scene = Scene("baby bush | hole:4", "hole")
    assert "takes two plays" in scene.refusal(PlayNutCard("baby_nut"))


def test_n11_the_first_nut_of_a_card_cannot_be_dropped():
    scene = Scene("baby bush ... | hole:4", "hole").play(PlayNutCard("baby_nut"))
    assert "at least one nut" in scene.refusal(DropNuts())


def test_n14_a_guardian_needs_a_full_spot():
    scene = Scene("guardian ... | hole:3 nutsack:2", "hole")
    assert "needs a full hiding spot" in scene.refusal(DefendSpot(GUARDIAN, 0))
    assert scene.play(DefendSpot(GUARDIAN, 1)).row(0) == "hole:3 nutsack:2+"


def test_n14_a_second_defense_needs_a_guardian():
    scene = Scene("second ... | hole:4 nutsack:2+", "hole")
    assert "with a Guardian Squirrel" in scene.refusal(DefendSpot(SECOND, 0))
    assert scene.play(DefendSpot(SECOND, 1)).row(0) == "hole:4 nutsack:2++"


def test_n14_a_spot_takes_one_guardian_and_one_second_defense():
    scene = Scene("guardian second ... | hole:4+ nutsack:2++", "hole")
    assert "only one Guardian Squirrel" in scene.refusal(DefendSpot(GUARDIAN, 0))
    assert "only one Guardian Squirrel" in scene.refusal(DefendSpot(GUARDIAN, 1))
    assert "only one Second Defense" in scene.refusal(DefendSpot(SECOND, 1))


def test_n14_both_defenses_may_be_played_in_the_turn_that_the_spot_fills():
    scene = Scene("baby guardian second ... | hole:3", "hole")
    scene.play(PlayNutCard("baby_nut"), HideNut(0), DefendSpot(GUARDIAN, 0), DefendSpot(SECOND, 0))
    assert (scene.row(0), scene.discards) == ("hole:4++", pile("baby"))


def test_n14_only_ones_own_spots_are_defended():
    assert Scene("guardian second ...", "hole | hole:4 hole:4+").legal(DefendSpot) == []
