import asyncio
import time

import pytest

from drey.audit import verify
from drey.domain.table.views import view_of
from drey.store.errors import Damaged, Unavailable
from drey.store.log.streams import PAGE_BYTES
from drey.store.redis import keys
from drey.store.tables.archive import Archive
from tests.store.fixtures import *  # noqa: F403
from tests.store.playing import history_of, started

pytestmark = pytest.mark.anyio

LINE = "🐿" * 1000
LINES = 400


async def talkative(store):
    """A table that has ended, and how it stood now and then."""
    party, pasts = await started(store), []
    for number in range(LINES):
        await party.chat(store, LINE)
        if number % 70 == 0:
            await party.move(store)
            pasts.append(party.table)
    return await party.abandon(store), pasts


def sent_by(raw):
    return raw.info("stats")["total_net_output_bytes"]


@pytest.mark.parametrize("is_archived", [False, True])
async def test_a_long_table_is_read_in_small_pages_that_join_up(
    store, open_store, raw, tmp_path, is_archived
):
    party, pasts = await talkative(store)
    if is_archived:
        Archive(tmp_path).write(
            party.id, (await store.tables.streams.read(party.id, room=2**30)).entries
        )
        await store.tables.drop(party.id)
    reader = await open_store(archive_dir=str(tmp_path))
    stored = await reader.tables.load(party.id)
    pages = [lines async for lines in reader.tables.history(stored)]
    assert max(map(len, pages)) < 3 * PAGE_BYTES
    (tmp_path / "history").write_bytes(b"".join(pages))
    assert verify(tmp_path / "history").fault is None
    for past in pasts:
        assert view_of(await reader.tables.at(stored, past.version), 0) == view_of(past, 0)


async def test_a_past_version_costs_no_walk_through_the_chat(store, other, raw):
    party, pasts = await talkative(store)
    for reader in (store, other):
        stored = await reader.tables.load(party.id)
        before = sent_by(raw)
        assert (await reader.tables.at(stored, pasts[-1].version)).chats == pasts[-1].chats
        assert sent_by(raw) - before < LINES * len(LINE.encode()) / 3


async def test_a_history_stops_where_it_is_damaged_or_replaced(store, raw):
    party = await started(store)
    earlier = raw.dump(key := keys.stream(party.id))
    for _ in range(20):
        await party.chat(store, LINE)
    pages = store.tables.history(await store.tables.load(party.id))
    await anext(pages)
    raw.restore(key, 0, earlier, replace=True)
    with pytest.raises(Unavailable):
        await anext(pages)
    raw.xdel(key, 2)
    with pytest.raises(Damaged, match="event 2 is missing"):
        await history_of(store, party.id)


async def test_a_process_that_was_busy_does_not_take_redis_for_silent(store, open_store):
    party, hasty = await started(store), await open_store(redis_timeout=1)
    # Redis answers after the call has gone out, while this process is held up.
    slow = asyncio.create_task(hasty.link.call("BLPOP", "drey:nothing", 0.2))
    asyncio.get_running_loop().call_later(0.05, time.sleep, 1.2)
    assert await slow is None
    assert (await hasty.tables.load(party.id)).table.head == party.table.head
