from collections import Counter

import pytest

from drey.domain.games.nuts.facts import CardsDealt
from drey.domain.games.nuts.moves import Discard
from drey.domain.record.facts import PileShuffled
from drey.domain.refusals import Cause, Refusal
from drey.domain.table.local import LocalTable


def facts_of(local, kind):
    return [event.data for event in local.events if isinstance(event.data, kind)]


def test_the_box_holds_the_108_cards_that_the_rulebook_lists():
    local = LocalTable.started("nuts", 2, seed=1, first_seat=0)
    (shuffle,) = facts_of(local, PileShuffled)
    assert shuffle.size == 108
    assert Counter(shuffle.order) == {
        "nutsack": 15,
        "hole": 10,
        "bush": 5,
        "baby_nut": 7,
        "shriveled_nut": 7,
        "hairy_nut": 6,
        "mustachio_nut": 6,
        "tough_nut": 6,
        "golden_nut": 1,
        "guardian_squirrel": 9,
        "second_defense": 5,
        "hard_shell_shield": 5,
        "nutcracker": 6,
        "trade_cards": 5,
        "sneaky_chipmunk": 6,
        "rotten_raccoon": 3,
        "rabid_dog": 3,
        "tornado": 1,
        "flood": 1,
        "fire": 1,
    }


def test_six_cards_are_passed_out_to_each_seat_from_the_shuffled_deck():
    local = LocalTable.started("nuts", 3, seed=1, first_seat=1)
    (shuffle,) = facts_of(local, PileShuffled)
    for offset, seat in enumerate([1, 2, 0]):
        hand = local.view(seat).state.players[seat].hand
        assert Counter(hand) == Counter(shuffle.order[offset:18:3])
    assert local.view(None).state.draw_pile == 108 - 18


def test_the_cards_are_dealt_face_down():
    local = LocalTable.started("nuts", 3, seed=1)
    for viewer in (0, 1, 2, None):
        dealt = [e.data for e in local.seen_by(viewer) if isinstance(e.data, CardsDealt)]
        assert [(fact.count, bool(fact.cards)) for fact in dealt] == [
            (6, seat == viewer) for seat in range(3)
        ]
        hands = [player.hand is not None for player in local.view(viewer).state.players]
        assert hands == [seat == viewer for seat in range(3)]


def test_the_first_seat_begins_and_play_goes_on_clockwise():
    local = LocalTable.started("nuts", 4, seed=1, first_seat=2)
    order = []
    for _ in range(5):
        order.append(local.table.to_move)
        local.play(next(move for move in local.legal_moves() if isinstance(move, Discard)))
    assert order == [2, 3, 0, 1, 2]


@pytest.mark.parametrize(("seats", "goal"), [(2, 15), (3, 15), (4, 10), (6, 10), (7, 10), (10, 10)])
def test_n1_the_goal_is_15_for_up_to_three_seats_and_10_for_more(seats, goal):
    view = LocalTable.started("nuts", seats, seed=1).view(None)
    assert view.options.goal == view.state.goal == goal


@pytest.mark.parametrize("goal", [1, 30])
def test_n1_the_players_may_agree_on_a_goal(goal):
    assert LocalTable.started("nuts", 8, {"goal": goal}, seed=1).view(None).state.goal == goal


@pytest.mark.parametrize("goal", [0, 31, "10", 2.5])
def test_n1_a_goal_that_is_not_from_1_to_30_is_refused_by_name(goal):
    with pytest.raises(Refusal, match="goal") as refused:
        LocalTable.started("nuts", 2, {"goal": goal}, seed=1)
    assert refused.value.cause == Cause.INVALID_OPTIONS


@pytest.mark.parametrize("seats", [1, 11])
def test_n1_the_game_takes_two_to_ten_seats(seats):
    with pytest.raises(Refusal) as refused:
        LocalTable.started("nuts", seats, seed=1)
    assert refused.value.cause == Cause.INVALID_SEATS
