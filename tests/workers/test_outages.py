"""Clocks run only while the server takes requests."""

import pytest

from drey.domain.table import commands
from drey.store import clock
from tests.store.playing import started


@pytest.fixture
def serve(bench, later):
    """Lets so many seconds pass with an API process there."""

    def for_seconds(seconds):
        bench.wait(bench.store.uptime.beat())
        for _ in range(seconds):
            later(1000)
            bench.wait(bench.store.uptime.beat())
        bench.drain()

    for_seconds(0)
    return for_seconds


def timeouts(bench, party):
    return len(bench.facts(party, "turn_timed_out"))


def seconds_left(bench, party):
    return (bench.store.uptime.deadline(bench.table(party), clock.now()) - clock.now()) / 1000


@pytest.mark.parametrize("is_called", [False, True])
def test_a_clock_stands_while_the_server_is_away(bench, later, serve, is_called):
    party = bench.wait(started(bench.store, turn_seconds=None if is_called else 30))
    if is_called:
        later(500_000)
        serve(0)
        bench.wait(party.send(bench.store, lambda by: commands.CallClock(by, 30), seat=1))
    serve(10)
    later(40_000)
    bench.drain()
    serve(19)
    assert (timeouts(bench, party), seconds_left(bench, party)) == (0, 1)
    serve(1)
    assert timeouts(bench, party) == 1


def test_time_that_was_given_back_lasts_for_the_rest_of_the_turn(bench, later, serve):
    party = bench.wait(started(bench.store, game="nuts", turn_seconds=30))
    later(40_000)
    serve(5)
    bench.wait(party.move(bench.store, choice=0))
    assert party.table.to_move == 0
    serve(5)
    assert (timeouts(bench, party), seconds_left(bench, party)) == (0, 20)
    while party.table.to_move == 0:
        bench.wait(party.move(bench.store))
    assert seconds_left(bench, party) == 30


def test_a_clock_from_before_the_record_gets_its_turn_anew(bench, later):
    short, long = (bench.wait(started(bench.store, turn_seconds=n)) for n in (30, 86_400))
    later(3_600_000)
    bench.wait(bench.store.uptime.beat())
    assert [seconds_left(bench, party) for party in (short, long)] == [30, 82_800]
    bench.drain()
    assert timeouts(bench, short) == 0


def test_clocks_run_on_after_the_machines_clock_steps_back(bench, later, serve):
    later(-3_600_000)
    serve(0)
    party = bench.wait(started(bench.store, turn_seconds=3))
    serve(3)
    assert timeouts(bench, party) == 1
