import pytest

from drey.domain.games.nuts.facts import DefenseLost, NutLost, SpotLost
from drey.domain.games.nuts.moves import (
    Allow,
    AttackSpot,
    DefendSpot,
    Discard,
    DropNuts,
    HideNut,
    LaySpot,
    PlayNutCard,
    PlayWeather,
    Shield,
    Trade,
)
from tests.domain.games.nuts.scenes import Scene, pile

CRACKER, CHIPMUNK = "nutcracker", "sneaky_chipmunk"
RACCOON, DOG = "rotten_raccoon", "rabid_dog"
WEATHER = [("tornado", "nutsack"), ("flood", "hole"), ("fire", "bush")]


def allowed(card, own_row, rival_row, hand=""):
    scene = Scene(f"{card} {hand} ... | {own_row}", f"hole | {rival_row}")
    return scene.play(AttackSpot(card, 1, 0), Allow())


def test_a_nutcracker_sends_one_undefended_nut_back_to_the_supply():
    scene = allowed(CRACKER, "hole:1", "hole:4")
    assert (scene.row(0), scene.row(1), scene.state().phase) == ("hole:1", "hole:3", "play")
    assert (scene.facts, scene.discards) == ([NutLost(1, 0, "hole", False)], [CRACKER])


def test_a_chipmunk_moves_one_undefended_nut_into_a_spot_of_the_thief():
    scene = allowed(CHIPMUNK, "hole:1", "hole:4").play(HideNut(0))
    assert (scene.row(0), scene.row(1)) == ("hole:2", "hole:3")
    assert scene.facts == [NutLost(1, 0, "hole", True)]


@pytest.mark.parametrize(("card", "row"), [(CHIPMUNK, "hole:4"), (RACCOON, "hole:4+")])
def test_n9_a_stolen_nut_may_open_a_new_spot(card, row):
    assert allowed(card, "", row, hand="bush").play(LaySpot("bush")).row(0) == "bush:1"


@pytest.mark.parametrize("card", [CRACKER, CHIPMUNK])
def test_n12_a_spot_that_loses_its_last_nut_is_discarded_at_once(card):
    scene = allowed(card, "", "bush:1 hole:2")
    assert (scene.row(1), scene.discards) == ("hole:2", [card, "bush"])
    assert scene.facts[-1] == SpotLost(1, 0, "bush", 0)


@pytest.mark.parametrize("card", [CRACKER, CHIPMUNK])
def test_n13_a_guardian_keeps_its_own_spot_from_being_cracked_or_robbed_and_no_other(card):
    scene = Scene(f"{card} ...", "hole | hole:4+ hole:4 nutsack:2++")
    assert scene.legal(AttackSpot) == [AttackSpot(card, 1, 1)]
    assert "a Guardian Squirrel stops" in scene.refusal(AttackSpot(card, 1, 0))


def test_n17_a_raccoon_discards_a_guardian_and_takes_a_nut_from_that_spot():
    scene = allowed(RACCOON, "hole:1", "hole:4+ bush:3").play(HideNut(0))
    assert (scene.row(0), scene.row(1)) == ("hole:2", "hole:3 bush:3")
    assert scene.discards == pile("raccoon guardian")


def test_n17_a_raided_spot_is_refilled_before_it_is_guarded_again():
    scene = Scene("raccoon ...", "guardian baby | hole:4+")
    scene.play(AttackSpot(RACCOON, 1, 0), Allow(), DropNuts(), Discard("hard_shell_shield"))
    guard = DefendSpot("guardian_squirrel", 0)
    assert "needs a full hiding spot" in scene.refusal(guard)
    assert scene.play(PlayNutCard("baby_nut"), HideNut(0), guard).row(1) == "hole:4+"


@pytest.mark.parametrize("card", [RACCOON, DOG])
def test_a_raccoon_or_a_dog_needs_a_guardian_to_be_present(card):
    scene = Scene(f"{card} ...", "hole | hole:4")
    assert "needs a hiding spot with a Guardian" in scene.refusal(AttackSpot(card, 1, 0))


def test_n15_a_second_defense_stops_a_raccoon():
    scene = Scene("raccoon ...", "hole | hole:4++")
    assert "a Second Defense stops" in scene.refusal(AttackSpot(RACCOON, 1, 0))


def test_a_dog_discards_a_guardian_and_takes_no_nut():
    scene = allowed(DOG, "hole:1", "hole:4+")
    assert (scene.row(0), scene.row(1), scene.discards) == (
        "hole:1",
        "hole:4",
        pile("dog guardian"),
    )


def test_n15_n16_a_second_defense_absorbs_one_dog():
    scene = allowed(DOG, "", "hole:4++", hand="dog")
    assert (scene.row(1), scene.facts) == ("hole:4+", [DefenseLost(1, 0, "hole", "second_defense")])
    assert scene.play(AttackSpot(DOG, 1, 0), Allow()).row(1) == "hole:4"


def test_n18_a_chipmunks_nut_may_be_dropped_even_with_room():
    assert allowed(CHIPMUNK, "hole:1", "hole:4").play(DropNuts()).row(0) == "hole:1"


def test_n18_a_raccoons_nut_is_dropped_only_with_no_room():
    assert allowed(RACCOON, "hole:1", "hole:4+").legal() == [HideNut(0)]
    assert allowed(RACCOON, "hole:4", "hole:4+").legal() == [DropNuts()]


def test_n19_the_attacker_names_any_other_seat_and_its_spot():
    scene = Scene("hole | hole:1", "nutcracker ... | hole:1", "| hole:1 bush:1", active=1)
    assert [(move.target, move.spot) for move in scene.legal(AttackSpot)] == [
        (0, 0),
        (2, 0),
        (2, 1),
    ]


def test_n19_nobody_attacks_or_trades_with_themselves():
    scene = Scene("nutcracker trade ... | hole:1", "hole")
    assert "on another seat" in scene.refusal(AttackSpot(CRACKER, 0, 0))
    assert "on another seat" in scene.refusal(Trade(0, CRACKER))


def test_n19_an_action_card_is_not_played_without_a_target():
    scene = Scene("nutcracker chipmunk raccoon dog trade ...", "")
    assert scene.legal() == scene.legal(Discard)
    assert scene.refusal(AttackSpot(CRACKER, 1, 0)) == "no rival has a hiding spot yet"
    assert scene.refusal(AttackSpot(CRACKER, 2, 0)) == "this table has no seat 2"
    assert "does not exist" in scene.refusal(AttackSpot(CRACKER, 1, 30))


@pytest.mark.parametrize(
    "attack",
    [
        AttackSpot(CRACKER, 2, 0),
        AttackSpot(CHIPMUNK, 2, 0),
        AttackSpot(RACCOON, 2, 1),
        AttackSpot(DOG, 2, 1),
        Trade(2, CRACKER),
    ],
)
def test_n20_n23_the_targets_shield_stops_any_action_card_and_both_are_discarded(attack):
    hand = "nutcracker chipmunk raccoon dog trade shield"
    scene = Scene(hand, "shield", "shield bush | hole:1 hole:4+").play(attack)
    assert (scene.yard.to_move, scene.state().active) == (2, 0)
    scene.play(Shield())
    assert (scene.row(2), scene.hand(2), scene.facts) == ("hole:1 hole:4+", ["bush"], [])
    assert scene.discards == [getattr(attack, "card", "trade_cards"), "hard_shell_shield"]
    assert (scene.yard.to_move, scene.state().plays_left) == (0, 4)


def test_n20_a_shield_is_only_an_answer_and_cannot_itself_be_shielded():
    scene = Scene("nutcracker ...", "shield | hole:1")
    assert "only answers an action card" in scene.refusal(Shield())
    scene.play(AttackSpot(CRACKER, 1, 0), Shield())
    assert "only answers an action card" in scene.refusal(Shield())
    assert "no action card is waiting" in scene.refusal(Allow())


def test_a_shield_is_the_only_card_that_is_played_out_of_turn():
    scene = Scene("nutcracker ... | hole:1", "shield baby fire nutcracker | hole:1")
    assert scene.play(AttackSpot(CRACKER, 1, 0)).legal() == [Shield(), Allow()]
    assert "blocked with a shield, or allowed" in scene.refusal(PlayWeather("fire"))


def test_n21_a_target_with_no_shield_is_asked_all_the_same():
    scene = Scene("nutcracker ...", "bush | hole:2").play(AttackSpot(CRACKER, 1, 0))
    assert (scene.yard.to_move, scene.legal()) == (1, [Allow()])
    assert scene.refusal(Shield()) == "you hold no Hard Shell Shield"


def test_n21_a_target_with_an_empty_hand_is_not_asked():
    scene = Scene("nutcracker ...", "| hole:2").play(AttackSpot(CRACKER, 1, 0))
    assert (scene.yard.to_move, scene.row(1)) == (0, "hole:1")


def test_n23_a_thief_picks_no_destination_until_the_target_has_answered():
    scene = Scene("chipmunk bush ...", "shield | hole:2").play(AttackSpot(CHIPMUNK, 1, 0))
    assert scene.state().loose_nuts is None
    assert "bush" in scene.play(Shield()).hand(0)


@pytest.mark.parametrize(("weather", "card"), WEATHER)
def test_n26_weather_discards_every_other_seats_undefended_spots_of_its_kind(weather, card):
    row = "nutsack:1 hole:2 bush:3 nutsack:2 hole:4 bush:6 nutsack:2+ hole:4+ bush:6++"
    scene = Scene(f"{weather} ... | {row}", f"| {row}", f"| {row}").play(PlayWeather(weather))
    spared = " ".join(s for s in row.split() if not s.startswith(card) or s.endswith("+"))
    assert [scene.row(seat) for seat in range(3)] == [row, spared, spared]
    assert scene.discards == [weather, *[card] * 4]


def test_each_loss_to_weather_names_the_place_that_the_spot_had_before_the_card():
    scene = Scene("fire ...", "| bush:1 hole:1 bush:5").play(PlayWeather("fire"))
    assert scene.facts == [SpotLost(1, 2, "bush", 5), SpotLost(1, 0, "bush", 1)]


def test_n26_no_shield_stops_the_weather():
    scene = Scene("flood ...", "shield | hole:4").play(PlayWeather("flood"))
    assert (scene.yard.to_move, scene.row(1), scene.hand(1)) == (0, "", pile("shield"))


def test_n26_weather_may_hit_nothing_and_is_reshuffled_like_any_card():
    scene = Scene("flood ...", "", draw="").play(PlayWeather("flood"), Discard("hard_shell_shield"))
    assert scene.hand(1) == pile("shield flood")
