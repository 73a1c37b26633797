"""Leases, and what becomes of a turn whose job is slow, lost or doubled."""

import pytest
from rq.job import JobStatus

from drey.store.projections.agendas import LEASE
from drey.workers.job_monitor import CHECK_EVERY, LOST_AFTER


def seconds_pass(later, seconds, *benches, each=lambda: None):
    """Says whether anything was dispatched meanwhile."""
    dispatched = []
    for _ in range(seconds):
        later(1000)
        each()
        dispatched += [bench.dispatch() for bench in benches]
    return any(dispatched)


def begin_job(bench):
    job, _ = bench.take_job()
    execution = bench.worker.prepare_execution(job)
    bench.worker.prepare_job_execution(job, remove_from_intermediate_queue=False)
    assert job.get_status() == JobStatus.STARTED
    return job, execution


def test_a_dropped_job_is_enqueued_again_when_its_lease_ends_and_no_sooner(paced, raw, later):
    party = paced.bot_table()
    later(1000)
    assert paced.dispatch()
    raw.delete(*raw.keys("rq:*"))
    paced.wait(party.chat(paced.store))
    later(LEASE - 1)
    assert not paced.drain()
    later(1)
    assert paced.drain()
    assert paced.table(party).ply == 1


def test_a_job_that_waits_or_works_for_many_leases_is_enqueued_once(paced, bench_with, later):
    other = bench_with(bot_delay=1)
    for _ in range(2):
        paced.bot_table("Ann", bot_level="master")
    assert seconds_pass(later, 1, paced)
    assert not seconds_pass(later, 20, paced, other)
    running = begin_job(paced)
    beat = paced.worker.maintain_heartbeats
    assert not seconds_pass(later, 20, paced, other, each=lambda: beat(*running))


@pytest.mark.parametrize("dies", [begin_job, lambda bench: bench.take_job()])
def test_a_dead_workers_turn_and_its_callers_next_are_played_within_a_lease(
    paced, later, searches, dies
):
    parties = [paced.bot_table("Ann", bot_level="master") for _ in range(2)]
    seconds_pass(later, 1, paced)
    dies(paced)
    assert not seconds_pass(later, LOST_AFTER // 1000, paced)
    assert paced.take_job() is None
    assert LOST_AFTER + 2 * CHECK_EVERY <= LEASE
    later(CHECK_EVERY)
    paced.drain()
    assert [paced.table(party).ply for party in parties] == [1, 1]


def test_a_worker_that_dies_with_its_dispatcher_does_not_keep_its_callers_place(
    paced, bench_with, later, searches
):
    party, other = paced.bot_table("Ann", bot_level="master"), bench_with(bot_delay=1)
    seconds_pass(later, 1, paced)
    begin_job(paced)
    seconds_pass(later, 2 * LEASE // 1000, other)
    other.drain()
    assert other.table(party).ply == 1


def test_a_job_that_runs_twice_makes_one_move(paced, later, searches):
    party = paced.bot_table()
    seconds_pass(later, 1, paced)
    taken = paced.take_job()
    for _ in range(2):
        paced.perform(taken)
    assert (paced.table(party).ply, len(searches.seeds)) == (1, 1)


def test_a_dispatcher_that_stops_gives_its_leases_back(bench, bench_with):
    bench.bot_table(bot_level="master")
    other = bench_with()
    assert (bench.dispatch(), other.dispatch()) == (True, False)
    bench.wait(bench.dispatcher.give_all_back())
    assert other.dispatch()


def test_a_starved_worker_whose_job_was_given_up_ends_it_cleanly(
    paced, bench_with, raw, later, searches, caplog
):
    party, other = paced.bot_table("Ann", bot_level="master"), bench_with(bot_delay=1)
    seconds_pass(later, 1, other)
    given_again = []
    searches.meanwhile = lambda: given_again.append(seconds_pass(later, LEASE // 1000, other))
    paced.perform(paced.take_job())
    assert (given_again, paced.table(party).ply) == ([True], 1)
    paced.perform(paced.take_job())
    assert (raw.keys("rq:job:*"), caplog.messages) == ([], [])
