from msgspec import UNSET

from drey.domain.games.truffles.moves import (
    GoAgain,
    KeepPiles,
    LiftPile,
    SwapPiles,
    TakeHiddenTruffle,
    TakeTruffle,
)
from drey.domain.record.facts import Result
from tests.domain.games.truffles.forests import forest, objection, run, state


def leave_on_oaks(local, counts):
    for oak, count in enumerate(counts):
        local.table.position.left[oak] = count


def test_t12_an_expert_takes_the_top_tile_blind_and_alone_sees_it():
    local = forest([5, 16], oaks="1234 1243 1234 1234", expert=True)
    assert [(oak.count, oak.dots) for oak in state(local, 0).oaks] == [(4, None)] * 4
    run(local, 3)
    assert local.legal_moves() == [TakeHiddenTruffle(), GoAgain()]
    assert "taken blind" in objection(local, TakeTruffle(3))
    local.play(TakeHiddenTruffle())
    assert [local.seen_by(viewer)[-1].data.dots for viewer in (0, 1, None)] == [3, UNSET, UNSET]
    baskets = [state(local, viewer).pigs[0].truffles for viewer in (0, 1)]
    assert [(tiles.count, tiles.dots) for tiles in baskets] == [(1, [3]), (1, None)]


def test_t12_an_empty_oak_gives_the_extra_turn():
    local = forest([5, 16], expert=True)
    leave_on_oaks(local, [4, 0, 4, 4])
    run(local, 3)
    assert (local.table.to_move, state(local).phase) == (0, "lift")


def test_t13_experts_take_duplicates_and_a_set_means_nothing():
    local = forest([5, 16], expert=True, baskets=["1234"])
    run(local, 3)
    local.play(TakeHiddenTruffle())
    assert state(local, 0).pigs[0].truffles.dots == [1, 2, 3, 4, 4]
    assert not state(local).last_round


def test_t13_the_last_tile_ends_the_game_at_once_and_most_dots_win():
    local = forest([5, 16], expert=True, baskets=["1111", "44"])
    leave_on_oaks(local, [0, 1, 0, 0])
    run(local, 3)
    local.play(TakeHiddenTruffle())
    assert local.view(None).result == Result(winners=[1], scores=[5, 8])
    assert state(local).pigs[1].truffles.dots == [4, 4]


def test_t13_experts_who_tie_share_the_win():
    local = forest([5, 16, 24], expert=True, baskets=["3", "4", "2"])
    leave_on_oaks(local, [0, 1, 0, 0])
    run(local, 3)
    local.play(TakeHiddenTruffle())
    assert local.view(None).result.winners == [0, 1]


def test_t14_after_a_take_a_clever_pig_may_swap_any_two_covered_piles_unseen():
    local = forest([5, 16], clever=True)
    run(local, 3)
    local.play(TakeTruffle(1))
    assert len(local.legal_moves()) == 11
    for pair in ((2, 4), (1, 1)):
        assert "two different slots, both covered" in objection(local, SwapPiles(*pair))
    events = local.play(SwapPiles(4, 0))
    assert [event.type for event in events] == ["move_made"]
    local.play(LiftPile(0))
    assert state(local).open_acorns == 5


def test_t14_the_swap_can_be_declined_and_comes_only_with_a_take():
    local = forest([5, 14], clever=True)
    run(local, 3)
    local.play(TakeTruffle(1))
    local.play(KeepPiles())
    run(local, 2)
    local.play(GoAgain())
    assert (local.table.to_move, state(local).phase) == (1, "lift")


def test_t14_there_is_no_swap_after_the_take_that_ends_the_game():
    local = forest([5, 14], clever=True, baskets=["123", "123"])
    run(local, 3)
    local.play(TakeTruffle(4))
    local.play(KeepPiles())
    run(local, 2)
    local.play(TakeTruffle(4))
    assert local.table.is_over


def test_t15_the_variants_combine():
    local = forest([5, 16], expert=True, clever=True)
    run(local, 3)
    local.play(TakeHiddenTruffle())
    assert state(local).phase == "swap"
