import pytest
from prometheus_client.parser import text_string_to_metric_families

from drey.store import clock
from drey.store.redis import keys
from tests.store.playing import started, until_true

pytestmark = pytest.mark.anyio


async def sample(store, name, **labels):
    families = text_string_to_metric_families((await store.exposition()).decode())
    found = (s for family in families for s in family.samples if s.name == name)
    return next(s.value for s in found if s.labels == labels)


async def test_any_process_reports_the_sum_of_all(store, other, open_store):
    for each, seconds in ((store, 0.002), (other, 0.2)):
        each.metrics.count("drey_http_requests_total", route='a"b', status="200")
        each.metrics.observe("drey_http_request_seconds", seconds)
        each.metrics.adjust("drey_open_streams", 2)
        await each.metrics.flush()
    third = await open_store()
    assert await sample(third, "drey_http_requests_total", route='a"b', status="200") == 2
    assert await sample(third, "drey_http_request_seconds_bucket", le="0.01") == 1
    assert await sample(third, "drey_http_request_seconds_count") == 2
    assert await sample(third, "drey_http_request_seconds_sum") == pytest.approx(0.202)
    assert await sample(third, "drey_open_streams") == 4


@pytest.mark.parametrize("step", [60_000, -3_600_000])
async def test_a_dead_process_keeps_its_counts_and_loses_its_gauges(
    store, other, monkeypatch, step
):
    other.metrics.count("drey_appends_total")
    other.metrics.adjust("drey_open_streams", 1)
    await other.close()
    later = clock.now() + step
    monkeypatch.setattr(clock, "now", lambda: later)
    assert await sample(store, "drey_open_streams") == 0
    assert await sample(store, "drey_appends_total") == 1


async def test_appends_conflicts_and_waiting_turns_are_counted(store, other):
    party = await started(store, people=1, first_seat=1)
    await party.chat(other)
    await party.chat(store)
    await other.metrics.flush()
    assert await sample(store, "drey_appends_total") == 4
    assert await sample(store, "drey_conflicts_total") == 1
    assert await sample(store, "drey_queue_depth", queue="people") == 1
    assert await sample(store, "drey_queue_depth", queue="bots") == 0


async def test_a_live_process_keeps_its_gauges_without_writing(store, other, raw, monkeypatch):
    other.metrics.adjust("drey_open_streams", 1)
    await other.metrics.flush()
    await until_true(lambda: store.link.is_heard(keys.process_channel(other.metrics._process)))
    await other.metrics.flush()
    later = clock.now() + 3_600_000
    monkeypatch.setattr(clock, "now", lambda: later)
    other.metrics.count("drey_http_requests_total", route="check_ready", status="200")
    await other.metrics.flush()
    assert not raw.exists(keys.METRIC_TOTALS)
    assert await sample(store, "drey_open_streams") == 1
    assert await sample(other, "drey_http_requests_total", route="check_ready", status="200") == 1
