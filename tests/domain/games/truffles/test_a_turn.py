from drey.domain.games.truffles.moves import (
    GoAgain,
    KeepPiles,
    LiftPile,
    TakeHiddenTruffle,
    TakeTruffle,
)
from tests.domain.games.truffles.forests import forest, objection, run, spaces, state


def test_t4_a_lifted_pile_covers_the_open_tile_so_no_slot_comes_twice_running():
    local = forest([0, 16])
    assert local.legal_moves() == [LiftPile(slot) for slot in (0, 1, 2, 3, 4)]
    local.play(LiftPile(2))
    assert (state(local).open_slot, state(local).open_acorns) == (2, 3)
    assert local.legal_moves() == [LiftPile(slot) for slot in (0, 1, 3, 4, 5)]
    assert "only a covered slot" in objection(local, LiftPile(2))


def test_t4_acorn_tiles_stay_in_their_slots():
    local = forest([0, 16], acorns="312465")
    shown = []
    for slot in (0, 5, 0, 5):
        local.play(LiftPile(slot))
        shown.append(state(local).open_acorns)
    assert shown == [3, 5, 3, 5]


def test_a3_a_view_forgets_a_covered_tile_and_the_events_remember_it():
    tables = [forest([0, 16], acorns=acorns) for acorns in ("123456", "123465")]
    for local in tables:
        local.play(LiftPile(0))
    assert state(tables[0], 0) == state(tables[1], 0)
    first_seen = [
        next(event.data.acorns for event in local.seen_by(1) if event.type == "acorn_revealed")
        for local in tables
    ]
    assert first_seen == [6, 5]


def test_on_a_bare_space_the_turn_is_over():
    local = forest([0, 16])
    run(local, 3)
    assert (spaces(local), local.table.to_move) == ([3, 16], 1)


def test_t6_occupied_spaces_do_not_count():
    local = forest([0, 1, 3])
    run(local, 3)
    assert spaces(local) == [5, 1, 3]


def test_t6_the_path_is_a_loop_and_passing_over_a_leaf_or_clover_does_nothing():
    local = forest([31, 16], acorns="623451")
    run(local, 6)
    assert (spaces(local), local.table.to_move) == ([5, 16], 1)


def test_t6_a_pig_on_a_leaf_blocks_its_oak():
    local = forest([7, 8])
    run(local, 1)
    assert (spaces(local), local.table.to_move) == ([9, 8], 1)


def test_t7_a_clover_gives_a_full_extra_turn_that_cannot_be_declined():
    local = forest([0, 16])
    run(local, 4)
    assert (local.table.to_move, state(local).turn) == (0, 1)
    assert {type(move) for move in local.legal_moves()} == {LiftPile}


def test_t8_on_an_orange_leaf_take_any_one_new_truffle_and_the_turn_ends():
    local = forest([5, 16], oaks="1134 2241 2334 1234")
    run(local, 3)
    assert local.legal_moves() == [TakeTruffle(1), TakeTruffle(2), TakeTruffle(4), GoAgain()]
    local.play(TakeTruffle(2))
    assert state(local, 1).oaks[1].dots == [1, 2, 4]
    assert state(local, 1).pigs[0].truffles.dots == [2]
    assert local.table.to_move == 1


def test_t8_or_go_again_instead():
    local = forest([5, 16])
    run(local, 3)
    assert "either takes a truffle or goes again" in objection(local, LiftPile(0))
    local.play(GoAgain())
    assert (local.table.to_move, state(local).phase, state(local).oaks[1].count) == (0, "lift", 4)


def test_t2_a_truffle_with_the_same_dots_is_never_taken_twice():
    local = forest([5, 16], oaks="1134 2241 2334 1234", baskets=["2"])
    run(local, 3)
    assert objection(local, TakeTruffle(2)) == "you already have a 2-dot truffle"
    assert objection(local, TakeTruffle(3)) == "this oak has no 3-dot truffle"


def test_t9_an_oak_with_nothing_new_gives_the_extra_turn_by_itself():
    local = forest([5, 16], oaks="1111 2222 3333 4444", baskets=["2"])
    events = run(local, 3)
    assert (local.table.to_move, state(local).phase) == (0, "lift")
    assert (events[-1].data.ground, events[-1].data.again) == ("leaf", True)


def test_the_variants_moves_are_refused_in_the_basic_game():
    local = forest([5, 16])
    run(local, 3)
    assert "only in the expert variant" in objection(local, TakeHiddenTruffle())
    assert "only in the clever variant" in objection(local, KeepPiles())
