import pytest

from drey.ai.catalog import levels_of
from drey.ai.games.nuts.v1.greedy import greedy_move
from drey.ai.games.nuts.v1.worlds import ImaginedYard, YardWorlds
from drey.domain.games.bits import NOTHING, all_below
from drey.domain.games.nuts import cards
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
)
from drey.domain.table.local import LocalTable
from drey.domain.terms import LEVELS
from drey.kit.arena import play_out
from drey.kit.players import player_named
from tests.ai.seats import bot_at, capped, dice, seed
from tests.domain.games.nuts.scenes import Scene, dealt, played

TACTICS = levels_of("nuts").tactics
MOST_SIMULATIONS = 400
ALL_BUT_NUTS_AND_SPOTS = all_below(cards.KINDS) - all_below(cards.GUARDIAN)
every_player = pytest.mark.parametrize("player", ["greedy", *LEVELS])


def plan_of(level):
    return capped(player_named("nuts", level), MOST_SIMULATIONS)


def worlds_of(yard, overlooked):
    blind, unseen = ImaginedYard(yard, yard.to_move, overlooked), list(yard.deck[yard.drawn :])
    for seat in range(yard.seats):
        if seat != yard.to_move:
            unseen += cards.cards_in(yard.hands[seat])
            blind.hands[seat] = cards.EMPTY_HAND
    return YardWorlds(blind, unseen, [], [], [0] * yard.seats, [0] * yard.seats)


def turn_of(player, scene, luck=0, overlooked=NOTHING):
    """Plays the active seat's whole turn, with no rival shielding, and gives its moves."""
    yard, rolls, moves = scene.yard, dice(luck), []
    while not moves or not isinstance(moves[-1], Discard):
        if yard.to_move != yard.active:
            scene.play(Allow())
            continue
        code = greedy_move(yard)
        if player != "greedy":
            worlds = worlds_of(yard, overlooked)
            candidates = TACTICS.candidates(worlds.sample(rolls))
            search = plan_of(player).search(worlds, TACTICS, rolls, candidates)
            search.run(True)
            code = search.best()
        moves.append(scene.game.move_of(code))
        scene.play(moves[-1])
    return moves


@pytest.mark.parametrize("player", LEVELS)
@pytest.mark.parametrize("seat", range(4))
def test_from_each_seat_a_bot_takes_a_win_that_is_one_move_away(player, seat):
    hands = ["nutsack nutsack nutsack hole hole trade"] * 4
    hands[seat] = "hairy bush baby dog guardian fire"
    local = played(dealt(*hands, goal=2), *[Discard("trade_cards")] * seat)
    played(local, PlayNutCard("hairy_nut"), LaySpot("bush"), HideNut(0))
    local.play(bot_at(local, seat).think(plan_of(player), seed(seat), hurry=True).move)
    assert local.view(None).result.winners == [seat]


@every_player
@pytest.mark.parametrize(
    "side",
    [
        "tough hairy baby hole bush fire | bush:6 hole:3",
        "hairy hairy hairy nutsack hole trade | bush:5 hole:4",
        "golden bush guardian guardian nutcracker dog | bush:6 hole:4",
        "chipmunk flood | bush:6 bush:6 hole:2",
        "raccoon baby nutsack trade | bush:6 hole:4 hole:3",
    ],
)
def test_a_win_that_takes_the_right_cards_in_the_right_order_is_found(player, side):
    scene = Scene(side, "hole | hole:3 nutsack:2+")
    turn_of(player, scene)
    assert scene.winners == [0]


def test_a_forgetful_bot_overlooks_action_cards_but_never_its_nuts_or_a_win():
    scene = Scene("flood chipmunk hairy hole dog dog", "hole | hole:4")
    turn_of("easy", scene, overlooked=ALL_BUT_NUTS_AND_SPOTS)
    assert (scene.row(0), scene.row(1)) == ("hole:2", "hole:4")
    scene = Scene("chipmunk dog | bush:6 bush:6 hole:2", "hole | hole:4")
    turn_of("easy", scene, overlooked=ALL_BUT_NUTS_AND_SPOTS)
    assert scene.winners == [0]


@every_player
def test_a_winning_theft_is_made_from_a_hand_that_cannot_shield(player):
    scene = Scene("chipmunk ... | bush:6 bush:6 hole:2", "hole | bush:6 bush:5", "| hole:2")
    assert turn_of(player, scene)[0] == AttackSpot("sneaky_chipmunk", 2, 0)


@every_player
def test_a_seat_with_enough_nuts_ends_its_turn_at_once(player):
    scene = Scene("fire nutcracker baby hole | bush:6 bush:6 hole:3", "hole | bush:3")
    assert len(turn_of(player, scene)) == 1


@every_player
@pytest.mark.parametrize(
    "side",
    [
        "golden chipmunk | hole:3",
        "golden flood | hole:3",
        "golden trade | hole:3",
        "golden baby hole",
        "golden chipmunk hole | nutsack:1",
        "golden nutcracker nutcracker flood guardian second | nutsack:2 hole:3",
    ],
)
def test_the_golden_nut_is_never_thrown_away(player, side):
    for luck in range(3):
        scene = Scene(side, "hole | hole:4 bush:3")
        moves = turn_of(player, scene, luck)
        assert PlayNutCard("golden_nut") in moves or "golden_nut" in scene.hand(0)


@every_player
def test_a_guardian_is_not_discarded_beside_a_full_spot_while_another_card_is_useless(player):
    for luck in range(5):
        scene = Scene("guardian guardian dog | bush:6", "hole | hole:1")
        assert DefendSpot("guardian_squirrel", 0) in turn_of(player, scene, luck)


@pytest.mark.parametrize("player", ["greedy", "hard", "master"])
def test_weather_is_played_against_a_rival_who_is_about_to_win(player):
    scene = Scene("fire hairy | hole:1", "hole | bush:6 bush:5 hole:3")
    assert turn_of(player, scene)[0] == PlayWeather("fire")


@pytest.mark.parametrize("player", ["greedy", "hard", "master"])
def test_the_leader_is_attacked(player):
    scene = Scene(
        "nutcracker dog | hole:1", "hole | hole:2", "hole | bush:5 hole:3 hole:1", goal=10
    )
    assert turn_of(player, scene)[0].target == 2


@every_player
def test_a_seat_that_is_far_behind_still_hides_its_nuts(player):
    scene = Scene("tough bush dog", "hole | bush:6+ bush:6+ hole:2")
    turn_of(player, scene)
    assert scene.row(0) == "bush:3"


@pytest.mark.parametrize("level", LEVELS)
@pytest.mark.parametrize(("kept", "answer"), [("shield", Shield()), ("raccoon", Allow())])
def test_n22_a_bot_answers_an_attack_with_no_search_shield_or_not(level, kept, answer):
    local = dealt(f"baby hole dog dog dog {kept}", "nutcracker bush bush bush bush bush")
    played(local, PlayNutCard("baby_nut"), LaySpot("hole"), Discard("rabid_dog"))
    local.play(AttackSpot("nutcracker", 0, 0))
    thought = bot_at(local, 0).think(player_named("nuts", level), seed(level))
    assert (thought.move, thought.simulations) == (answer, 0)


def test_a_bot_skips_its_thinking_only_when_all_can_see_that_it_has_no_choice():
    def is_forced(side):
        return TACTICS.is_forced(Scene(side, "hole").play(PlayNutCard("baby_nut")).yard)

    assert is_forced("baby dog | hole:1")
    assert not is_forced("baby dog dog | hole:1")
    assert not is_forced("baby dog | hole:1 hole:2")


def test_cards_and_spots_that_are_alike_are_searched_once():
    scene = Scene("baby shriveled nutcracker dog | hole:1", "hole | hole:2 hole:2 hole:3")
    assert {scene.game.move_of(code) for code in TACTICS.candidates(scene.yard)} == {
        PlayNutCard("baby_nut"),
        AttackSpot("nutcracker", 1, 0),
        AttackSpot("nutcracker", 1, 2),
    }


@pytest.mark.parametrize(("seats", "goal"), [(2, 1), (2, 30), (7, None), (10, None)])
def test_bots_alone_play_a_game_out_to_a_winner(seats, goal):
    local = LocalTable.started("nuts", seats, {"goal": goal}, seed=seats)
    players = [plan_of("easy"), *["greedy"] * (seats - 1)]
    assert sum(showing.won for showing in play_out(local, players)) == 1
