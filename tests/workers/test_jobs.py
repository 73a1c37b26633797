"""Shifts as RQ's jobs."""

import json
import logging
import signal
import zlib

import pytest
from rq import Queue
from rq.serializers import JSONSerializer
from rq.suspension import suspend

from drey.cli.logs import JsonFormatter


@pytest.fixture(autouse=True)
def short_shifts(monkeypatch):
    monkeypatch.setattr("drey.workers.run.SHIFT_SECONDS", 0.1)


def released_job(raw, function, *arguments):
    """As Drey 0.1 queued it."""
    queue = Queue("drey-people", connection=raw, serializer=JSONSerializer)
    queue.enqueue_call(function, args=arguments, description="people", timeout=300, result_ttl=0)
    return queue


def test_a_job_is_json_and_names_no_table(bench, raw):
    bench.bot_table()
    bench.worker.jobs.enqueue_shift()
    [job] = raw.keys("rq:job:*")
    call = json.loads(zlib.decompress(raw.hget(job, "data")))
    assert call == ["drey.workers.jobs.work_shift", None, [], {}]


def test_one_job_plays_many_turns_and_leaves_nothing_behind(bench, raw, searches, monkeypatch):
    async def shift(_):
        while await shifts.round() or not shifts.is_idle:
            pass
        return False

    shifts, handler = bench.worker.shifts, signal.getsignal(signal.SIGINT)
    monkeypatch.setattr(shifts, "work", shift)
    parties = [bench.bot_table() for _ in range(10)]
    bench.worker.work()
    assert all(bench.table(party).ply for party in parties)
    [worker] = raw.keys("rq:worker:*")
    assert raw.hget(worker, "successful_job_count") == b"1"
    assert raw.keys("rq:job:*") == []
    assert signal.getsignal(signal.SIGINT) is handler


def test_a_job_that_the_first_release_queued_plays_its_turn_once(paced, raw, later):
    party = paced.bot_table()
    later(1000)
    assert paced.lease()
    for _ in range(3):
        queue = released_job(raw, "drey.workers.jobs.attend", "people", party.id)
    paced.worker.jobs.perform()
    assert paced.table(party).ply == 1
    assert queue.count == queue.failed_job_registry.count == 0


def test_no_line_of_rqs_names_a_table(bench, raw, caplog, capfd):
    caplog.set_level(logging.DEBUG)
    party = bench.bot_table()
    queue = released_job(raw, "drey.workers.jobs.attend", "people", party.id, party.id)
    bench.worker.jobs.perform()
    assert queue.failed_job_registry.count == 1
    # pytest also listens to loggers that pass nothing on.
    passed_on = [record for record in caplog.records if record.name.startswith("drey")]
    lines = "".join([*map(JsonFormatter().format, passed_on), *capfd.readouterr()])
    assert not logging.getLogger("rq").propagate
    assert "exception raised" in lines
    assert party.id not in lines


def test_another_program_that_suspends_rq_does_not_stop_the_bots(bench, raw):
    suspend(raw)
    party = bench.bot_table()
    bench.worker.work()
    assert bench.table(party).ply
