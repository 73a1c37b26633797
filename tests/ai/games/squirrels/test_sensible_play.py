import pytest
from msgspec.structs import replace

from drey.ai.catalog import levels_of
from drey.domain.games.squirrels import moves
from drey.domain.games.squirrels.grid import cell_at
from drey.domain.record.facts import MoveMade
from drey.domain.table.evolve import evolve
from drey.domain.table.local import LocalTable
from drey.kit.arena import play_out
from tests.ai.games.squirrels.tables import WatchedScene, seed
from tests.domain.games.squirrels.parks import END_TURN, Scene, bury, dig, discard, forage, step

SEARCH = replace(levels_of("squirrels").plans["master"], simulations=300)

every_player = pytest.mark.parametrize("player", ["greedy", SEARCH], ids=["greedy", "search"])
quick_players = pytest.mark.parametrize(
    "player", ["greedy", levels_of("squirrels").plans["easy"]], ids=["greedy", "easy"]
)
either_seat = pytest.mark.parametrize("seat", [0, 1])


def larder(seat):
    """The seat to move is among a walnut and two hazelnuts."""
    return WatchedScene(
        f"""
        A A       A           A
        A W       A{1 - seat} A
        H A{seat} H           A
        """,
        first_seat=seat,
    )


def choice(scene, player):
    bot = scene.bots[scene.park.to_move]
    return bot.greedy(seed(0)) if player == "greedy" else bot.think(player, seed(0)).move


def turn_of(scene, player):
    made, turn = [], scene.park.turn
    while scene.park.turn == turn and scene.legal():
        made.append(choice(scene, player))
        scene.play(made[-1])
    return made


def one_dig_from_surviving(seat):
    """It has eaten 4 and knows of the walnut at (1, 1). It stands at (2, 1), in round 3."""
    scene = larder(seat)
    scene.play(dig(1, 1), bury("Walnut"))
    scene.pass_until("winter", 1)
    scene.play(dig(2, 0), END_TURN, dig(0, 2), END_TURN)
    scene.play(dig(2, 2), END_TURN, dig(1, 3), END_TURN)
    return scene


@either_seat
@every_player
def test_a_bot_takes_a_win_that_is_one_move_away(seat, player):
    scene = one_dig_from_surviving(seat)
    assert turn_of(scene, player) == [dig(1, 1)]
    assert scene.park.has_won(seat)


@every_player
def test_a_bot_steps_off_its_cache_to_eat_it(player):
    scene = one_dig_from_surviving(0)
    scene.play(step(1, 1))
    assert turn_of(scene, player)[1:] == [dig(1, 1)]


@every_player
def test_a_bot_buries_its_treat_before_hands_are_lost(player):
    scene = larder(0)
    scene.play(dig(1, 1), bury("Rock"))
    scene.pass_until("fall", 5)
    assert bury("Walnut") in turn_of(scene, player)


@every_player
def test_a_bot_discards_rocks_and_not_food(player):
    scene = larder(0)
    scene.play(dig(1, 1), bury("Acorn"), forage("south"))
    assert scene.hand(0) == "RAAW"
    assert choice(scene, player) == discard("Rock", "Acorn")


@every_player
def test_a_bot_does_not_eat_the_rock_that_it_buried(player):
    scene = larder(0)
    scene.play(dig(1, 1), bury("Rock"))
    scene.pass_until("winter", 1)
    assert dig(1, 1) not in turn_of(scene, player)


def considered(scene):
    (world,) = scene.samples(scene.park.to_move, 1)
    return [scene.game.move_of(code) for code in levels_of("squirrels").tactics.candidates(world)]


def test_a_bot_does_not_dig_one_cell_twice_in_a_turn():
    scene = larder(0)
    scene.play(dig(1, 1), bury("Rock"))
    assert dig(1, 1) not in considered(scene)
    scene.pass_until("fall", 2)
    assert dig(1, 1) in considered(scene)


def test_a_bot_may_move_a_treat_but_not_dig_it_up_with_the_last_action_of_fall():
    scene = larder(0)
    scene.play(dig(1, 1), bury("Walnut"))
    scene.pass_until("fall", 5)
    assert dig(1, 1) in considered(scene)
    scene.play(dig(2, 0), bury("Hazelnut"))
    assert dig(1, 1) not in considered(scene)


@every_player
def test_a_doomed_bot_eats_and_ends_its_last_turn_without_a_stroll(player):
    scene = WatchedScene("""
        R A  A  A
        R R  A1 A
        R R0 R  A
    """)
    scene.pass_until("winter", 1)
    for own, rivals in [((2, 0), (0, 2)), ((1, 1), (1, 3))]:
        scene.play(dig(*own), END_TURN, dig(*rivals), END_TURN)
    scene.play(step(2, 2), dig(2, 1), END_TURN, step(0, 2), dig(0, 3), END_TURN)
    *_, last_but_one, last = turn_of(scene, player)
    assert (type(last_but_one), last) == (moves.SquirrelDig, END_TURN)


def moves_with_their_parks(player):
    """Each move of three games, with the position in which it was made."""
    for game in range(3):
        local = LocalTable.started("squirrels", 3, seed=game)
        play_out(local, [player] * 3)
        table = None
        for event in local.events:
            if isinstance(event.data, MoveMade):
                yield event.data.move, Scene(table.game, table.position)
            table = evolve(table, event)


@quick_players
def test_a_bot_never_steps_straight_back(player):
    came_from = None
    for move, scene in moves_with_their_parks(player):
        if isinstance(move, step):
            assert cell_at(move.row, move.column) != came_from
        came_from = scene.park.mover().cell if isinstance(move, step) else None


@quick_players
def test_a_bot_gives_up_an_action_only_with_nothing_but_its_own_caches_around(player):
    owners = {}
    for move, scene in moves_with_their_parks(player):
        seat = scene.park.to_move
        if isinstance(move, dig):
            owners[move] = seat
        elif move == END_TURN:
            assert all(owners.get(action) == seat for action in scene.legal(dig | forage))
