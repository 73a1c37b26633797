import copy
import json
import pickle
import random

import pytest

import drey
from drey.domain.table import commands
from drey.kit.memory import Memory
from drey.kit.plain import plain
from drey.kit.players import bot_named
from tests.conformance.setups import every_game, setups_of
from tests.conformance.twins import Original


def under_way(game, moves=12):
    match = drey.Match(game, 3, seed=1)
    for _ in range(moves):
        trial = match.copy()
        trial.play(trial.bot_move("random"))
        match = match if trial.to_move is None else trial
    return match


def all_views(match):
    return [match.view(seat)["state"] for seat in range(len(match.view()["seats"]))]


def played_on(match):
    while match.to_move is not None:
        match.play(match.bot_move("greedy"))
    return all_views(match), match.result


def turn_at(local, seat):
    return drey.Turn(plain(local.view(seat)), plain(local.seen_by(seat)))


def twins_that_fool_the_mover(setup):
    original = Original(setup, str(setup), most_plies=30)
    ply = len(original.moves) // 2
    pairs = (twins for _ in range(300) for twins in original.twins(ply))
    twins = next(t for t in pairs if t.one.table.ply >= ply and t.one.table.to_move in t.viewers)
    return twins.one, twins.other


@every_game
def test_a_turn_is_what_the_seat_sees_and_an_imagined_match_fits_it(game):
    match = under_way(game)
    turn = match.turn()
    assert (turn.seat, turn.legal_moves) == (match.to_move, match.legal_moves())
    assert (turn.view, turn.events) == (match.view(turn.seat), match.events(turn.seat))
    world = turn.imagine(1)
    assert isinstance(world, drey.Match)
    assert (world.view(turn.seat), world.events(turn.seat)) == (turn.view, turn.events)
    played_on(world)
    versions = [event["version"] for event in world.events(turn.seat)]
    assert versions == list(range(1, world.view()["version"] + 1))
    assert world.events(None)[0]["version"] == turn.view["version"] + 1
    assert world.rollout() == world.result
    assert match.turn().view == turn.view


@every_game
def test_a_seed_repeats_an_imagined_match_and_other_seeds_give_others(game):
    turn = under_way(game, 3).turn()
    endings = [json.dumps(played_on(turn.imagine(seed))) for seed in (1, 1, *range(2, 8))]
    assert endings[0] == endings[1]
    assert len(set(endings)) > 1


@every_game
def test_twin_tables_give_the_same_imagined_worlds(game):
    twins = twins_that_fool_the_mover(setups_of(game)[-1])
    one, other = (turn_at(local, local.table.to_move) for local in twins)
    assert one.view["head"] != other.view["head"]
    for seed in range(3):
        assert all_views(one.imagine(seed)) == all_views(other.imagine(seed))
        assert one.imagine(seed).rollout() == other.imagine(seed).rollout()


@every_game
def test_a_turn_that_is_kept_or_pickled_still_imagines_its_own_moment(game):
    match = under_way(game, 1)
    turn = match.turn()
    world = all_views(turn.imagine(1))
    played_on(match)
    assert all_views(turn.imagine(1)) == world
    assert all_views(pickle.loads(pickle.dumps(turn)).imagine(1)) == world
    assert turn.events[-1]["version"] == turn.view["version"]


@every_game
def test_a_bot_that_changes_its_events_spoils_no_later_turn(game):
    match = under_way(game, 1)
    for event in match.turn().events:
        event["data"].clear()
    assert match.turn().events == match.events(match.to_move)


@every_game
@pytest.mark.parametrize("imagined", [False, True])
@pytest.mark.parametrize(
    "duplicate", [copy.copy, copy.deepcopy, lambda match: pickle.loads(pickle.dumps(match))]
)
def test_a_copy_goes_on_by_itself_to_the_same_end(game, imagined, duplicate):
    match = under_way(game, 0)
    match = match.turn().imagine(1) if imagined else match
    match.play(match.bot_move("greedy"))
    before = match.events(0), all_views(match)
    ending = played_on(duplicate(match))
    assert (match.events(0), all_views(match)) == before
    assert played_on(match) == ending


@every_game
def test_events_from_a_newer_server_with_words_and_talk_make_the_same_turn(game):
    local = setups_of(game)[0].start(1)
    seat = local.table.to_move
    world = all_views(turn_at(local, seat).imagine(1))
    local.submit(commands.Chat(local.holder(0), "hello"))
    local.submit(commands.Chat(local.holder(0), "again"))
    events = [
        event | {"text": "", "data": event["data"] | {"weather": "fine"}}
        for event in plain(local.seen_by(seat))
    ]
    events[-1]["type"] = "owl_hooted"
    memory = Memory(seat)
    memory.hear(events[:5])
    memory.hear(events[3:])
    turn = drey.Turn(plain(local.view(seat)), memory)
    assert (turn.events, all_views(turn.imagine(1))) == (events, world)
    for name in ("easy", "easy@1", "mcts:3", "greedy", "random"):
        assert bot_named(name)(turn) in turn.legal_moves


def test_a_turn_needs_the_seat_to_move_and_every_event():
    match = drey.Match("nuts", 2, seed=1, first_seat=0)
    for view, events, complaint in [
        (match.view(1), match.events(1), "the seat to move"),
        (match.view(0), match.events(0)[:-1], "the events end at"),
        (match.view(0), match.events(0, after=2), "event 1 is missing"),
        (match.view(0), drey.Match("nuts", 2, seed=2).events(0), "of different tables"),
    ]:
        with pytest.raises(ValueError, match=complaint):
            drey.Turn(view, events)


@pytest.mark.parametrize(
    ("game", "options"), [("nuts", {}), ("squirrels", {}), ("truffles", {"expert": True})]
)
def test_a_turn_refuses_another_viewers_events_once_they_differ(game, options):
    match, refused = drey.Match(game, 3, options=options, seed=3), 0
    while (seat := match.to_move) is not None and refused < 60:
        view, own = match.view(seat), match.events(seat)
        for events in map(match.events, (None, 0, 1, 2)):
            if events == own:
                assert drey.Turn(view, events).events == own
            else:
                refused += 1
                with pytest.raises(ValueError, match=f"not as seat {seat} saw it"):
                    drey.Turn(view, events)
        match.play(match.bot_move("random"))
    assert refused


@every_game
def test_a_turn_can_be_made_from_an_imagined_match(game):
    turn = under_way(game).turn()
    world = turn.imagine(1)
    while world.view()["ply"] == turn.view["ply"] or world.to_move != turn.seat:
        world.play(world.bot_move("random"))
    view = world.view(turn.seat)
    assert drey.Turn(view, world.events(turn.seat)).legal_moves == view["legal_moves"]


def test_an_imagined_match_keeps_the_rules_and_has_no_history():
    world = drey.Match("truffles", 2, seed=1).turn().imagine()
    with pytest.raises(drey.Refusal, match="placed on an orange leaf"):
        world.play({"type": "go_again"})
    dice = random.Random(1)
    while world.to_move is not None:
        world.play(dice.choice(world.legal_moves()))
    with pytest.raises(drey.Refusal, match="has no history"):
        world.history()
    with pytest.raises(drey.Refusal, match="finished"):
        world.play({"type": "go_again"})
