from drey.domain.refusals import Cause
from drey.domain.table.commands import Chat, Leave, MakeMove, Return, TimeOut
from drey.domain.terms import HOST
from tests.domain.tables import move_on, playing, refusal, types, until_turn_of


def timed():
    """Two people, ten seconds a turn, and the pigs placed."""
    local = playing("North", "East", seats=2, turn_seconds=10)
    move_on(local)
    move_on(local)
    return local


def sleep_through_a_turn(local):
    until_turn_of(local, 0)
    local.now = local.table.deadline
    events = local.submit(TimeOut())
    until_turn_of(local, 1)
    return types(events)


def test_a_table_without_turn_seconds_has_no_deadline():
    local = playing("North")
    local.now = 10**12
    assert local.view(0).deadline is None
    assert refusal(local, TimeOut()) == Cause.NOT_DUE


def test_the_deadline_covers_a_whole_turn_however_many_moves_it_has():
    local = timed()
    turns_of_many_moves = 0
    for _ in range(30):
        seat, deadline = local.table.to_move, local.view(None).deadline
        local.now += 1000
        local.submit(Chat(HOST, "hm"))
        move_on(local)
        turns_of_many_moves += local.table.to_move == seat
        assert local.table.deadline == (
            deadline if local.table.to_move == seat else local.now + 10_000
        )
    assert turns_of_many_moves


def test_past_the_deadline_a_bot_moves_until_the_turn_passes_on():
    local = timed()
    local.now = 9_999
    assert refusal(local, TimeOut()) == Cause.NOT_DUE
    local.now = 10_000
    assert types(local.submit(TimeOut())) == ["turn_timed_out"]
    assert refusal(local, TimeOut()) == Cause.NOT_DUE
    late = MakeMove(HOST, local.table.ply, local.legal_moves()[0])
    assert refusal(local, late) == Cause.SEAT_WITH_BOT
    assert move_on(local)[0].data.by == "timeout"
    until_turn_of(local, 1)
    until_turn_of(local, 0)
    assert move_on(local)[0].data.by == "human"


def test_a_late_move_is_stale_even_if_the_bot_made_the_very_same():
    local = timed()
    local.now, ply = 10_000, local.table.ply
    local.submit(TimeOut())
    made = move_on(local)[0].data
    assert (made.seat, made.by) == (0, "timeout")
    assert refusal(local, MakeMove(HOST, ply, made.move)) == Cause.STALE_PLY


def test_a_late_move_that_beats_the_timeout_counts():
    local = timed()
    local.now = 99_000
    until_turn_of(local, 1)
    assert refusal(local, TimeOut()) == Cause.NOT_DUE


def test_after_three_timeouts_running_the_bot_keeps_the_seat_until_its_player_returns():
    local = timed()
    assert [sleep_through_a_turn(local) for _ in range(3)] == [
        ["turn_timed_out"],
        ["turn_timed_out"],
        ["turn_timed_out", "seat_handed_over"],
    ]
    until_turn_of(local, 0)
    assert (local.table.bot_to_move, local.table.deadline) == (0, None)
    local.now += 60_000
    local.submit(Return(HOST))
    assert local.table.deadline == local.now + 10_000
    assert sleep_through_a_turn(local) == ["turn_timed_out"]


def test_a_turn_played_in_time_starts_the_count_again():
    local = timed()
    for _ in range(2):
        assert sleep_through_a_turn(local) + sleep_through_a_turn(local) == ["turn_timed_out"] * 2
        until_turn_of(local, 0)
        until_turn_of(local, 1)


def test_leaving_and_returning_wins_no_time():
    local = timed()
    local.now = 9_000
    local.submit(Leave(HOST))
    local.submit(Return(HOST))
    assert local.table.deadline == 10_000


def test_time_never_runs_backwards_in_a_history():
    local = timed()
    local.now = 5_000
    move_on(local)
    local.now = 3_000
    assert move_on(local)[0].at == 5_000
