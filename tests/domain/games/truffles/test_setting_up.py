import itertools
import random
from collections import Counter

import pytest

from drey.domain.games.truffles.board import ENDLESS, Board
from drey.domain.games.truffles.moves import LiftPile, PlacePig
from drey.domain.refusals import Cause, Refusal
from drey.domain.table.local import LocalTable
from tests.domain.games.truffles.forests import forest, objection, run, spaces, state

HOUSE_ACORNS = [1, 2, 3, 4, 5, 6]


def started(seats=2, seed=0, first_seat=0, **options):
    return LocalTable.started("truffles", seats, options, seed=seed, first_seat=first_seat)


@pytest.mark.parametrize("seats", [1, 5])
def test_t1_it_takes_two_to_four_players(seats):
    with pytest.raises(Refusal, match="takes 2 to 4 `seats`"):
        started(seats)


@pytest.mark.parametrize("seats", [2, 3, 4])
def test_t1_t2_all_sixteen_truffles_lie_face_up_four_to_an_oak(seats):
    oaks = state(started(seats)).oaks
    assert [oak.count for oak in oaks] == [4, 4, 4, 4]
    assert Counter(dots for oak in oaks for dots in oak.dots) == {1: 4, 2: 4, 3: 4, 4: 4}


def test_t3_a_random_acorn_tile_lies_open_in_the_centre():
    states = [state(started(seed=seed)) for seed in range(60)]
    assert {seen.open_slot for seen in states} == {5}
    assert {seen.open_acorns for seen in states} == set(HOUSE_ACORNS)


def test_t5_pigs_are_placed_in_seat_order_on_free_orange_leaves_and_earn_nothing():
    local = started(3, first_seat=2)
    assert (local.table.to_move, local.legal_moves()) == (2, [PlacePig(oak) for oak in range(4)])
    assert "placed on an orange leaf" in objection(local, LiftPile(0))
    local.play(PlacePig(1))
    assert local.table.to_move == 0
    assert "only one pig" in objection(local, PlacePig(1))
    local.play(PlacePig(3))
    local.play(PlacePig(0))
    assert spaces(local) == [24, 0, 8]
    assert (local.table.to_move, state(local).phase) == (2, "lift")
    assert [pig.truffles.count for pig in state(local).pigs] == [0, 0, 0]


def test_the_house_board_is_a_loop_of_32_with_four_leaves_and_four_clovers():
    board = state(started()).board
    assert (board.spaces, board.leaves, board.clovers) == (32, (0, 8, 16, 24), (4, 12, 20, 28))


@pytest.mark.parametrize(("seats", "reveals"), [(2, 5), (3, 7), (4, 9)])
def test_t10_a_turn_on_the_house_board_ends(seats, reveals):
    board = Board(32, [0, 8, 16, 24], [4, 12, 20, 28], HOUSE_ACORNS)
    assert board.longest_turn(seats - 1) == reveals


@pytest.mark.parametrize("spaces", [20, 24, 28])
def test_t10_a_board_that_allows_an_endless_turn_is_refused(spaces):
    leaves = [oak * spaces // 4 for oak in range(4)]
    board = {"spaces": spaces, "leaves": leaves, "clovers": [s + spaces // 8 for s in leaves]}
    with pytest.raises(Refusal, match="a turn that never ends") as refused:
        started(4, board=board)
    assert refused.value.cause == Cause.INVALID_OPTIONS


def longest_by_brute_force(size, marked, acorns, rivals):
    longest = 0
    for pigs in itertools.combinations(range(size), rivals):
        free = [space for space in range(size) if space not in pigs]
        goes = {(place, slot) for place in range(len(free)) for slot in range(6)}
        reveals = 0
        while goes:
            reveals += 1
            if reveals > 6 * len(marked) + 1:
                return ENDLESS
            landings = {
                ((place + acorns[slot]) % len(free), slot)
                for place, open_slot in goes
                for slot in range(6)
                if slot != open_slot
            }
            goes = {(place, slot) for place, slot in landings if free[place] in marked}
        longest = max(longest, reveals)
    return longest


def test_t10_the_longest_turn_is_what_trying_every_placing_finds():
    rng, outcomes = random.Random(10), set()
    for _ in range(25):
        size, rivals = rng.randint(12, 22), rng.randint(1, 2)
        marked = rng.sample(range(size), rng.randint(4, 5))
        acorns = [rng.randint(1, 4) for _ in range(6)]
        longest = Board(size, marked[:4], marked[4:], acorns).longest_turn(rivals)
        assert longest == longest_by_brute_force(size, marked, acorns, rivals)
        outcomes.add(longest == ENDLESS)
    assert outcomes == {True, False}


@pytest.mark.parametrize(
    ("options", "reason"),
    [
        ({"board": {"spaces": 20}}, "marks space 24, and its last space is 19"),
        ({"board": {"clovers": [8]}}, "marks space 8 more than once"),
        ({"board": {"leaves": [0, 8, 16]}}, "leaves"),
        ({"acorns": [1, 2, 3]}, "acorns"),
        ({"acorns": [0, 1, 2, 3, 4, 5]}, "acorns"),
        ({"export": True}, "unknown field `export`"),
    ],
)
def test_components_that_make_no_game_are_refused_with_the_reason(options, reason):
    with pytest.raises(Refusal, match=reason):
        started(**options)


def test_an_owner_can_enter_the_board_and_acorns_of_their_own_box():
    board = {"spaces": 40, "leaves": [1, 11, 21, 31], "clovers": []}
    local = LocalTable.started("truffles", 2, {"board": board, "acorns": [2] * 6}, seed=0)
    local.play(PlacePig(3))
    assert 31 in spaces(local)
    assert state(local).open_acorns == 2
    local = forest([39, 11], board=board)
    run(local, 2)
    assert (spaces(local), state(local).phase) == ([1, 11], "choose")
