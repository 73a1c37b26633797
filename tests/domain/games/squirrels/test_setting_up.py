from collections import Counter

import pytest

from drey.domain.games.squirrels.facts import ParkCell, ParkRoundBegan
from drey.domain.record.facts import PileShuffled
from drey.domain.refusals import Cause, Refusal
from drey.domain.table.local import LocalTable
from tests.domain.games.squirrels.parks import END_TURN, dealt, place, step

every_seat_count = pytest.mark.parametrize("seats", [2, 3, 4, 5])


def table(seats=2, seed=1, **options):
    return LocalTable.started("squirrels", seats, options, seed=seed, first_seat=0)


def shuffles(local):
    return {e.data.pile: e.data.order for e in local.events if isinstance(e.data, PileShuffled)}


def deck(*kinds):
    return [{"name": name, "nutrition": worth, "count": count} for name, worth, count in kinds]


@pytest.mark.parametrize("seats", [1, 6])
def test_the_game_is_for_two_to_five(seats):
    with pytest.raises(Refusal) as refused:
        table(seats)
    assert refused.value.cause == Cause.INVALID_SEATS


@pytest.mark.parametrize(
    ("seats", "rows", "columns", "woods"), [(2, 3, 4, 4), (3, 4, 4, 4), (4, 4, 5, 6), (5, 5, 5, 8)]
)
def test_s1_s2_the_park_is_a_full_grid_with_four_equal_woods(seats, rows, columns, woods):
    state = table(seats).view(None).state
    assert (state.rows, state.columns) == (rows, columns)
    assert [space.has_card for space in state.park] == [True] * rows * columns
    assert [pile.cards for pile in state.woods] == [woods] * 4


@pytest.mark.parametrize(
    ("seats", "counts"),
    [(2, [10, 18, 3, 1]), (3, [11, 21, 4, 2]), (4, [15, 28, 6, 3]), (5, [19, 37, 7, 4])],
)
def test_the_deck_contents_for_the_seat_count_lie_face_up_and_go_on_record(seats, counts):
    view = table(seats).view(None)
    kinds = list(zip(["Rock", "Acorn", "Hazelnut", "Walnut"], range(4), counts, strict=True))
    assert [(kind.name, kind.nutrition, kind.count) for kind in view.state.food] == kinds
    assert list(view.options.food) == view.state.food


@every_seat_count
def test_each_seat_starts_with_a_hidden_acorn_and_rock(seats):
    local = table(seats)
    for seat in range(seats):
        hands = [squirrel.hand for squirrel in local.view(seat).state.squirrels]
        assert [card.name for card in hands.pop(seat).cards] == ["Rock", "Acorn"]
        assert {(hand.count, hand.cards) for hand in hands} == {(2, None)}


@every_seat_count
def test_s1_the_rest_of_the_same_deck_is_shuffled_into_park_and_woods(seats):
    local = table(seats)
    state, order = local.view(None).state, shuffles(local)["food"]
    assert Counter(order + ["Acorn", "Rock"] * seats) == {k.name: k.count for k in state.food}
    assert len(order) == len(state.park) + sum(pile.cards for pile in state.woods)
    assert order != shuffles(table(seats, seed=2))["food"]


def test_eight_fox_cards_are_shuffled_and_four_removed():
    local = table()
    assert Counter(shuffles(local)["fox"]) == {"clockwise": 3, "counterclockwise": 3, "across": 2}
    assert local.view(0).state.fox.cards_left == 4


def test_shorter_fall_removes_five_fox_cards():
    assert table(shorter_fall=True).view(0).state.fox.cards_left == 3


def test_s2_the_fox_starts_in_the_north_along_row_0():
    state = dealt().state()
    assert state.fox.side == "north"
    assert [(s.row, s.column) for s in state.park if s.fox_edge] == [(0, c) for c in range(4)]


def test_s3_a_squirrel_is_placed_anywhere_off_the_foxs_edge():
    scene = dealt()
    assert scene.legal() == [place(row, column) for row in (1, 2) for column in range(4)]
    assert scene.refusal(place(0, 1)) == "a squirrel may not start on the fox's edge"
    assert scene.refusal(place(3, 0)) == "the Park has rows 0 to 2 and columns 0 to 3"


def test_s3_squirrels_are_placed_in_seat_order_and_may_share_a_cell():
    scene = dealt(3, first_seat=1)
    facts = scene.play(place(1, 1), place(2, 2), place(1, 1))
    cells = [squirrel.cell for squirrel in scene.state().squirrels]
    assert cells == [ParkCell(1, 1), ParkCell(1, 1), ParkCell(2, 2)]
    assert (facts, scene.park.to_move) == ([ParkRoundBegan("fall", 1, 5)], 1)


def test_placing_comes_first_and_only_once():
    scene = dealt()
    for move in (step(1, 1), END_TURN):
        assert "placed in the Park before the first turn" in scene.refusal(move)
    scene.play(place(1, 1), place(1, 2))
    assert "placed only once" in scene.refusal(place(2, 2))


def test_an_owner_can_enter_the_printed_decks():
    food = deck(("Gland 🌰", 5, 20), ("Acorn", 2, 10), ("Rock", 0, 2))
    local = table(food=food, fox={"clockwise": 0, "counterclockwise": 0, "across": 8})
    assert Counter(shuffles(local)["food"]) == {"Gland 🌰": 20, "Acorn": 8}
    assert shuffles(local)["fox"] == ["across"] * 8
    hand = local.view(0).state.squirrels[0].hand.cards
    assert [(card.name, card.nutrition) for card in hand] == [("Acorn", 2), ("Rock", 0)]


ROCKS, ACORNS = ("Rock", 0, 10), ("Acorn", 1, 18)


@pytest.mark.parametrize(
    ("options", "reason"),
    [
        ({"food": deck(ROCKS, ACORNS, ("Fig", 2, 5))}, "takes 32 cards .*, not 33"),
        ({"food": deck(ROCKS, ("Fig", 2, 22))}, "at least 2 cards named 'Acorn', not 0"),
        ({"food": deck(("Rock", 0, 1), ("Acorn", 2, 31))}, "at least 2 cards named 'Rock', not 1"),
        ({"food": deck(ROCKS, ("Acorn", 1, 21), ("Fig", 2, 1))}, "nobody could survive .* give 5"),
        ({"food": deck(ROCKS, ACORNS, ("Acorn", 2, 4))}, "lists 'Acorn' more than once"),
        ({"food": deck(ROCKS, ACORNS, ("Acorn ", 2, 4))}, r"`food\[2\].name` .* with a space"),
        ({"food": deck(ROCKS, ACORNS, ("\x1b[2J", 2, 4))}, r"`food\[2\].name` .* U\+001B"),
        ({"food": deck(ROCKS, ACORNS, ("", 2, 4))}, r"food\[2\].name"),
        ({"food": deck(ROCKS, ACORNS, ("Fig", -1, 4))}, r"food\[2\].nutrition"),
        ({"food": deck(*((f"Nut {n}", 2, 1) for n in range(9)))}, "length <= 8"),
        ({"food": []}, "length >= 2"),
        ({"fox": {"across": 3}}, "`fox` takes 8 cards in all, not 9"),
    ],
)
def test_a_deck_that_cannot_be_played_is_refused_with_the_reason(options, reason):
    with pytest.raises(Refusal, match=reason):
        table(**options)


def test_a_deck_on_which_one_squirrel_can_just_survive_is_taken():
    local = table(food=deck(ROCKS, ("Acorn", 1, 21), ("Fig", 3, 1)))
    assert local.view(0).status == "playing"
