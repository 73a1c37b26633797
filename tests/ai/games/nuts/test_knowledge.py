import random
from itertools import islice

import pytest

from drey.ai.bot import Bot
from drey.ai.games.nuts.v1.traces import Traces
from drey.domain.games.bits import including, only
from drey.domain.games.nuts import cards
from drey.domain.games.nuts.facts import CardsTraded
from drey.domain.games.nuts.moves import (
    Allow,
    AttackSpot,
    Discard,
    HideNut,
    LaySpot,
    PlayNutCard,
    Trade,
)
from drey.domain.games.nuts.names import named
from drey.domain.table.local import LocalTable
from tests.ai.seats import bot_at, dice
from tests.domain.games.nuts.oracle import components, sight
from tests.domain.games.nuts.scenes import dealt, played

TRADER = "trade golden second second second second"
BUSHES = "bush bush bush bush bush fire"
HOLES = "hole hole hole hole hole trade"


def samples(local, seat, count=100, recall=1.0):
    knowledge, rolls = bot_at(local, seat).knowledge, dice()
    return [knowledge.worlds(recall, rolls).sample(rolls) for _ in range(count)]


def share_holding(worlds, seat, card):
    return sum(card in named(world.hands[seat]) for world in worlds) / len(worlds)


def test_worlds_vary_and_never_hold_a_second_copy_of_a_card_in_sight():
    local = played(dealt(TRADER, BUSHES), Discard("golden_nut"), Discard("fire"))
    worlds = samples(local, 0)
    assert len({world.hands[1] for world in worlds}) > 90
    assert all(components(world) == components(local.table.position) for world in worlds)
    assert share_holding(worlds, 1, "golden_nut") == share_holding(worlds, 1, "fire") == 0


def test_a_card_given_in_a_trade_is_in_the_targets_hand_until_it_shows():
    local = played(dealt(TRADER, BUSHES), Trade(1, "golden_nut"), Allow())
    assert share_holding(samples(local, 0), 1, "golden_nut") == 1
    played(local, Discard("second_defense"), Discard("golden_nut"))
    assert share_holding(samples(local, 0), 1, "golden_nut") == 0


def test_a_card_lost_in_a_trade_is_in_the_traders_hand():
    local = played(dealt(TRADER, BUSHES), Trade(1, "golden_nut"), Allow())
    assert share_holding(samples(local, 1), 0, local.events[-1].data.taken) == 1


def test_a_third_seat_learns_nothing_from_a_trade():
    local = played(dealt(TRADER, BUSHES, HOLES), Trade(1, "golden_nut"), Allow())
    assert share_holding(samples(local, 2), 1, "golden_nut") < 0.2


def test_after_two_rivals_trade_a_traced_card_is_with_one_of_them():
    local = played(dealt(TRADER, HOLES, BUSHES), Trade(2, "golden_nut"), Allow())
    played(local, Discard("second_defense"), Trade(2, "hole"), Allow())
    worlds = samples(local, 0)
    shares = [share_holding(worlds, seat, "golden_nut") for seat in (1, 2)]
    assert sum(shares) == pytest.approx(1)
    assert min(shares) > 0


def test_a_forgetful_seat_loses_track_of_a_traded_card_as_turns_go_by():
    local = played(dealt(TRADER, BUSHES), Trade(1, "golden_nut"), Allow())
    assert share_holding(samples(local, 0, recall=0.5), 1, "golden_nut") == 1
    played(local, Discard("second_defense"), Discard("bush"))
    assert 0.1 < share_holding(samples(local, 0, recall=0.5), 1, "golden_nut") < 0.5


def test_a_reshuffle_shows_the_whole_hand_of_a_lone_rival():
    local = LocalTable.started("nuts", 2, seed=1)
    reshuffled = False
    while not reshuffled:
        discard = next(move for move in local.legal_moves() if isinstance(move, Discard))
        reshuffled = any(event.type == "pile_shuffled" for event in local.play(discard))
    seat = local.table.to_move
    hands = {world.hands[1 - seat] for world in samples(local, seat, 20)}
    assert hands == {local.table.position.hands[1 - seat]}


def test_a_seat_that_did_not_shield_probably_holds_no_shield():
    local = dealt("baby hole dog dog dog second", "nutcracker bush bush bush bush bush")
    played(local, PlayNutCard("baby_nut"), LaySpot("hole"), Discard("rabid_dog"))
    local.play(AttackSpot("nutcracker", 0, 0))
    before = share_holding(samples(local, 1, 400), 0, "hard_shell_shield")
    after = share_holding(samples(played(local, Allow()), 1, 400), 0, "hard_shell_shield")
    assert 0 < after < before / 3


def test_a_seat_that_left_room_unfilled_probably_kept_no_nut_card():
    local = dealt("baby bush dog dog dog second", HOLES)
    played(local, PlayNutCard("baby_nut"), LaySpot("bush"), Discard("rabid_dog"))
    worlds = samples(local, 1, 400)
    assert (
        0 < share_holding(worlds, 0, "hairy_nut") < share_holding(worlds, 0, "second_defense") / 3
    )


def test_a_rival_who_plays_a_nut_card_with_no_room_holds_a_hiding_spot():
    local = dealt("hairy nutsack baby hole dog dog", BUSHES)
    played(local, PlayNutCard("hairy_nut"), LaySpot("nutsack"), HideNut(0), PlayNutCard("baby_nut"))
    worlds = samples(local, 1)
    assert all(cards.has_any(world.hands[0], cards.NUTSACK, cards.BUSH) for world in worlds)


def test_the_card_that_a_rival_offers_is_one_of_its_imagined_hand():
    for world in samples(played(dealt(TRADER, BUSHES), Trade(1, "golden_nut")), 1):
        box = components(world)
        world.apply(world.legal_moves()[-1])
        world.roll(dice())
        assert components(world) == box


def test_a_trace_is_widened_when_the_copy_that_showed_may_have_been_another():
    traces = Traces()
    traces.add(cards.HOLE, including(only(1), 2), turn=0)
    traces.add(cards.HOLE, including(only(2), 3), turn=0)
    traces.shown(2, cards.HOLE)
    assert [trace.holders for trace in traces] == [only(1) | only(2) | only(3)]


@pytest.mark.parametrize("seats", [2, 4, 10])
def test_through_trades_and_reshuffles_every_world_fits_the_table_and_no_trace_is_wrong(seats):
    local = LocalTable.started("nuts", seats, {"goal": 30}, seed=seats)
    rng, rolls, bot, heard = random.Random(seats), dice(seats), Bot(0), 0
    for moves in islice(iter(local.legal_moves, []), 900):
        for event in local.seen_by(0, after=heard):
            bot.observe(event)
        heard, truth = len(local.events), local.table.position
        if local.table.ply % 5 == 0:
            world = bot.knowledge.worlds(1.0, rolls).sample(rolls)
            assert (sight(world, 0), components(world)) == (sight(truth, 0), components(truth))
        for trace in bot.knowledge.traces:
            holders = [seat for seat in range(seats) if trace.holders & only(seat)]
            assert any(cards.has(truth.hands[seat], trace.card) for seat in holders)
        local.play(rng.choice(moves))
    assert any(isinstance(event.data, CardsTraded) for event in local.events)
    assert any(getattr(event.data, "pile", None) == "discard" for event in local.events)
