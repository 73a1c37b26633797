from drey.domain.games.truffles.moves import GoAgain, TakeTruffle
from drey.domain.record.facts import Result
from tests.domain.games.truffles.forests import forest, run, state


def test_t11_after_a_full_set_the_round_is_played_out_and_the_first_seat_has_no_more_turn():
    local = forest([13, 21, 5], first=2, baskets=["", "", "123"])
    run(local, 3)
    local.play(TakeTruffle(4))
    assert (state(local).last_round, local.table.to_move) == (True, 0)
    run(local, 1)
    assert local.table.to_move == 1
    run(local, 2)
    assert local.view(None).result == Result(winners=[2], scores=[0, 0, 4])


def test_t11_the_last_seat_ends_the_game_at_once():
    local = forest([0, 5], baskets=["", "123"])
    run(local, 1)
    run(local, 3)
    local.play(TakeTruffle(4))
    assert local.view(None).result == Result(winners=[1], scores=[0, 4])


def test_t11_all_who_have_a_set_share_the_win():
    local = forest([5, 14], baskets=["123", "234"])
    run(local, 3)
    local.play(TakeTruffle(4))
    run(local, 2)
    local.play(TakeTruffle(1))
    assert local.view(None).result.winners == [0, 1]


def test_t16_after_a_thousand_turns_nobody_wins():
    local = forest([0, 16], expert=True, baskets=["4"])
    turns = 0
    while not local.table.is_over:
        seat, moves = local.table.to_move, local.legal_moves()
        local.play(GoAgain() if GoAgain() in moves else moves[0])
        turns += local.table.to_move != seat
    assert turns == 1000
    assert (local.table.status, local.view(None).result.winners) == ("finished", [])
