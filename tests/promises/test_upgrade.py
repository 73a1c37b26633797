"""What the first start after an upgrade does to the data that it finds."""

import pytest

from drey.domain.limits import SOLO_RATED_TURN_SECONDS
from drey.store import clock
from drey.store.backup.archiving import Archiver
from drey.store.redis import keys
from tests.promises.club import CLUBS
from tests.promises.stored import RELEASED, load, read
from tests.store.fixtures import *  # noqa: F403
from tests.store.playing import caught_up
from tests.workers.bench import *  # noqa: F403


def test_a_rated_table_that_had_no_clock_gets_a_whole_turn_and_then_runs_out(
    raw, bench_with, later
):
    load(raw, read(RELEASED / "rated-without-a-clock.json.gz"))
    assert not raw.keys("*:due:people")
    later(7 * 86_400_000)
    bench = bench_with(idle_days=36_500)
    store, began = bench.store, clock.now()
    bench.wait(store.backfill.run())
    [table_id] = bench.wait(store.tables.all_ids())
    for wait, is_over in ((0, False), (SOLO_RATED_TURN_SECONDS * 1000 - 1000, False), (1000, True)):
        later(wait)
        raw.zadd(keys.UPTIME, {began: clock.now()})
        bench.drain()
        assert bench.wait(store.tables.load(table_id)).table.is_over == is_over


@pytest.mark.anyio
async def test_the_tables_that_had_ended_are_archived(raw, open_store, tmp_path):
    load(raw, read(CLUBS / "format-2/keys.json.gz"))
    raw.delete(keys.CURRENT_KEY)
    store = await open_store(archive_dir=str(tmp_path))
    await store.backfill.run()
    await caught_up(store)
    tables = [(await store.tables.load(id)).table for id in await store.tables.all_ids()]
    assert await Archiver(store).move_due(2**60) == sum(table.is_over for table in tables) > 0
    assert len(raw.keys(keys.STREAM_PATTERN)) == sum(not table.is_over for table in tables)
