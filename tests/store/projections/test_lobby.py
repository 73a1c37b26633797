import pytest

from drey.domain.table import commands
from drey.store import clock
from drey.store.errors import BadCursor
from drey.store.projections.lobby import DESERTED_AFTER
from tests.store.playing import started, waiting

pytestmark = pytest.mark.anyio


async def listed(store, **filters):
    ids, cursor = [], None
    while True:
        page = await store.lobby.page(cursor=cursor, limit=4, **filters)
        assert len(page.tables) == 4 or page.next is None
        ids += [table.id for table in page.tables]
        if (cursor := page.next) is None:
            return ids


async def test_pages_hold_each_listed_table_once_newest_first(store, raw):
    tables = [(await waiting(store, listed=True)).table for _ in range(12)]
    await waiting(store)
    tables.sort(key=lambda table: (table.created_at, table.id), reverse=True)
    raw.config_resetstat()
    assert await listed(store) == [table.id for table in tables]
    assert not {"cmdstat_scan", "cmdstat_keys"} & raw.info("commandstats").keys()


async def test_filters_follow_a_table_through_its_life(store):
    open_one, playing = await waiting(store, listed=True), await started(store, listed=True)
    ended = await waiting(store, listed=True)
    await ended.send(store, commands.Abandon)
    assert await listed(store, status="waiting") == [open_one.id]
    assert await listed(store, status="playing", game="truffles") == [playing.id]
    assert await listed(store, status="abandoned") == [ended.id]
    assert len(await listed(store, game="truffles")) == 3
    assert await listed(store, status="finished") == await listed(store, game="nuts") == []


async def test_a_cursor_from_nowhere_is_refused(store):
    with pytest.raises(BadCursor):
        await store.lobby.page(cursor="+")


async def test_a_table_that_all_have_left_leaves_the_lobby_until_somebody_sits_down(store):
    kept = await waiting(store, listed=True)
    deserted = [await waiting(store, listed=True) for _ in range(6)]
    for party in deserted:
        await party.send(store, commands.Leave)
    assert await listed(store) == await listed(store, status="waiting") == [kept.id]
    await store.referee.join(deserted[0].id, commands.Join("Latecomer"))
    assert set(await listed(store, status="waiting")) == {kept.id, deserted[0].id}


async def test_a_waiting_table_leaves_the_lobby_after_a_long_silence(store, monkeypatch):
    silent, playing = await waiting(store, listed=True), await started(store, listed=True)
    due = silent.table.last_at + DESERTED_AFTER
    monkeypatch.setattr(clock, "now", lambda: due - 1)
    assert len(await listed(store)) == 2
    monkeypatch.setattr(clock, "now", lambda: due)
    assert await listed(store) == [playing.id]
    await silent.chat(store)
    assert len(await listed(store)) == 2
