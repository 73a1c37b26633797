import random
from collections import Counter

import pytest

from drey.domain.players.handles import check_handle
from drey.domain.record.facts import Identity
from drey.domain.record.secret import Secret
from drey.domain.refusals import Cause, Refusal
from drey.domain.table import commands
from drey.domain.table.local import LocalTable
from drey.domain.table.opening import options_from
from drey.domain.tournaments import decide
from drey.domain.tournaments.facts import TablePlayed
from drey.domain.tournaments.standings import points, standings
from drey.domain.tournaments.state import after, evolve
from drey.domain.tournaments.tables import played, table_terms
from tests.domain.tables import move_on


def announced(rounds=1, bots=(), name="Cup", **terms):
    table = commands.Create(table="", **{"game": "truffles", "seats": 2, "turn_seconds": 9} | terms)
    return evolve(None, decide.announce("cup", name, "org", table, rounds, bots), 0)


def entered(players, **terms):
    cup = announced(**terms)
    for number in range(players):
        cup = after(cup, decide.enter(cup, Identity(f"p{number}", "program")))
    return cup


def going_on(cup, news):
    cup = after(cup, news)
    return after(cup, decide.open_tables(cup))


def started(players, **terms):
    cup = entered(players, **terms)
    return going_on(cup, decide.start(cup, "org"))


def ended(cup, number, absent=()):
    """The first seat wins, unless it is one of the absent."""
    away = tuple(s for s, each in enumerate(cup.seated(number)) if each.handle in absent)
    here = tuple(seat for seat in range(cup.terms.seats) if seat not in away)
    ranks = tuple(1 if (seat,) == here[:1] else 2 for seat in range(cup.terms.seats))
    return going_on(cup, decide.take_results(cup, [TablePlayed(number, "", ranks, away, here)]))


def at_tables(cup):
    return Counter(each.handle for number in cup.in_play for each in cup.seated(number))


def cause(command, *given, **terms):
    with pytest.raises(Refusal) as refused:
        command(*given, **terms)
    return refused.value.cause


@pytest.mark.parametrize(("players", "seats"), [(2, 2), (9, 2), (16, 2), (9, 3), (6, 4)])
def test_in_any_order_of_endings_each_table_opens_once_and_nobody_sits_at_two(players, seats):
    cup, dice = started(players, seats=seats, rounds=2), random.Random(players)
    while cup.status == "playing":
        assert set(at_tables(cup).values()) == {1}
        cup = ended(cup, dice.choice(cup.in_play))
    assert sorted(cup.opened) == [*range(len(cup.fixtures))]
    scores = cup.scores
    assert sum(score.points for score in scores) == pytest.approx(cup.tables * seats / 2, abs=0.01)
    assert len({score.games for score in scores}) == 1


def test_a_table_that_drags_on_holds_up_nobody_but_its_own_players():
    cup = started(6)
    slow = cup.in_play[0]
    while others := [number for number in cup.in_play if number != slow]:
        cup = ended(cup, others[0])
    assert len(cup.played) == 6


def test_an_absent_entrant_waits_out_all_their_clocks_side_by_side():
    cup = started(8)
    cup = ended(cup, cup.in_play[0], absent=["p0"])
    while others := [n for n in cup.in_play if cup.entrant("p0") not in cup.seated(n)]:
        cup = ended(cup, others[0])
    assert at_tables(cup)["p0"] == 6
    back = ended(cup, cup.in_play[0])
    assert (cup.absent, back.absent) == ({0}, set())


def test_levels_play_many_tables_at_once_but_few_among_themselves():
    cup = started(3, bots=["easy"] * 6)
    unwatched = [n for n in cup.in_play if not any(each.player for each in cup.seated(n))]
    assert len(unwatched) == decide.UNWATCHED_TABLES
    assert all(at_tables(cup)[f"p{number}"] == 1 for number in range(3))
    for entrant in cup.entrants[:6]:
        assert cause(check_handle, entrant.handle) == Cause.HANDLE_TAKEN


def test_a_result_counts_once_and_one_that_a_failover_changed_counts_as_it_is_now():
    cup = ended(started(2), 0)
    assert decide.take_results(cup, [cup.played[0]]) == []
    cup = after(cup, decide.take_results(cup, [TablePlayed(0, "other", (2, 1), (), ())]))
    assert [(each.handle, each.points) for each in cup.scores] == [("p1", 1), ("p0", 0)]


def test_one_that_is_called_off_ends_with_the_tables_in_play():
    cup = started(4)
    assert cause(decide.call_off, cup, "p0") == Cause.NOT_HOST
    cup = after(cup, decide.call_off(cup, "org"))
    for number in cup.in_play:
        assert cup.status == "playing"
        cup = ended(cup, number)
    assert (cup.status, cup.tables) == ("finished", 2)


def test_entries_close_at_the_start_and_a_repeat_changes_nothing():
    cup, first = entered(2), Identity("p0", "program")
    assert cause(decide.start, cup, "p0") == Cause.NOT_HOST
    fewer = after(cup, decide.withdraw(cup, "p0"))
    assert cause(decide.start, fewer, "org") == Cause.TOO_FEW_ENTRANTS
    cup = after(cup, decide.start(cup, "org"))
    assert decide.enter(cup, first) == []
    assert cause(decide.enter, cup, first, "ab" * 32) == Cause.WRONG_STATUS
    assert cause(decide.enter, cup, Identity("late", "person")) == Cause.WRONG_STATUS
    assert cause(decide.withdraw, cup, "p0") == Cause.WRONG_STATUS


def test_what_is_past_a_limit_or_against_the_rules_is_refused():
    assert cause(entered, decide.ENTRANTS, bots=["easy"]) == Cause.TOURNAMENT_FULL
    assert len(entered(6, rounds=100).entrants) == 6
    assert cause(entered, 7, rounds=100) == Cause.TOURNAMENT_FULL
    assert cause(announced, name="two\nlines") == Cause.INVALID_TEXT
    assert cause(announced, seats=5) == Cause.INVALID_SEATS
    expert = options_from("truffles", {"expert": True})
    assert cause(announced, rated=True, options=expert) == Cause.NOT_FOR_RATED


@pytest.mark.parametrize("rated", [False, True])
def test_each_table_is_one_that_the_referee_accepts(rated):
    cup = started(1, seats=3, bots=["hard", "easy", "easy"], rated=rated)
    for number in range(cup.tables):
        table, seated = (
            LocalTable(table_terms(cup, number), Secret.from_seed(1)).table,
            cup.seated(number),
        )
        sitting = [c.player.handle if c.player else c.level for c in table.seats]
        assert sitting == [each.level or each.handle for each in seated]
        assert table.is_rated == (rated and "p0" in sitting)
        assert table.is_rated or table.position.first_seat == 0


def test_whoever_loses_on_time_without_a_move_is_absent():
    local = LocalTable(table_terms(started(2), 0), Secret.from_seed(1))
    while local.table.to_move == 0:
        move_on(local)
    local.now = 9000
    local.submit(commands.TimeOut())
    result = played(0, local.table)
    assert (result.ranks, result.absent, result.present) == ((1, 2), (1,), (0,))


@pytest.mark.parametrize(
    ("ranks", "shares"),
    [((1, 2), [1, 0]), ((1, 1), [0.5, 0.5]), ((2, 1, 2, 4), [0.5, 1, 0.5, 0]), ((), [])],
)
def test_a_seat_gets_the_share_of_the_others_that_it_beat(ranks, shares):
    assert points(ranks) == shares


def test_standings_share_ranks_and_have_intervals_that_narrow():
    games = [(("a", "b"), (2, 1))] * 7 + [(("a", "b"), (1, 2))] * 3 + [(("a", "c"), ())]
    assert [
        (s.handle, s.rank, s.points, s.games, s.interval) for s in standings("abcd", games)
    ] == [
        ("b", 1, 7, 10, (0.3968, 0.8922)),
        ("a", 2, 3, 10, (0.1078, 0.6032)),
        ("c", 3, 0, 0, (0, 1)),
        ("d", 3, 0, 0, (0, 1)),
    ]
