import asyncio

import pytest

from drey.domain.catalog import GAMES
from drey.domain.table import commands
from drey.domain.table.views import view_of
from drey.store.errors import Damaged
from drey.store.redis import keys
from tests.store.playing import events_of, eventually, started, waiting
from tests.waiting import PATIENCE

pytestmark = pytest.mark.anyio


async def test_the_stream_alone_gives_the_view_the_tokens_and_the_retries(store, other, raw):
    party = await started(store, listed=True)
    await party.move(store)
    said = await party.chat(store, retry_key="key")
    raw.delete(*(key for key in raw.scan_iter() if key.decode() != keys.stream(party.id)))
    stored = await other.tables.load(party.id)
    for seat, token in enumerate(party.tokens):
        assert view_of(stored.table, stored.table.viewer(stored.holder(token))) == view_of(
            said, seat
        )
    assert (await party.chat(other, retry_key="key")).head == said.head
    await party.move(other)


async def test_every_past_version_is_as_it_was_answered(store, other):
    party = await started(store)
    answers = []
    for _ in range(8):
        await party.move(store)
        answers.append(party.table)
    stored = await other.tables.load(party.id)
    for answer in answers:
        assert view_of(await other.tables.at(stored, answer.version), 0) == view_of(answer, 0)


async def test_pages_of_events_join_up_and_stop_at_the_loaded_version(store):
    party = await started(store)
    for _ in range(8):
        await party.move(store)
    stored, whole = await store.tables.load(party.id), await events_of(store, party.id)
    await party.move(store)
    for after in range(len(whole) + 3):
        for limit in (1, 4, 1000):
            assert await store.tables.events(stored, after, limit) == whole[after : after + limit]


@pytest.mark.parametrize("capacity", [0, 2])
async def test_the_cache_is_bounded_and_changes_nothing(open_store, capacity):
    store = await open_store(cached_tables=capacity)
    parties = [await started(store) for _ in range(4)]
    for party in parties:
        await party.move(store)
    assert sum(store.tables.cached(party.id) is not None for party in parties) == capacity


@pytest.mark.parametrize("game", GAMES)
async def test_redis_holds_an_event_in_under_400_bytes_and_trims_none(store, raw, game):
    party = await started(store, game=game)
    while not party.table.is_over and party.table.ply < 150:
        await party.move(store)
    stream = keys.stream(party.id)
    assert (raw.xlen(stream), raw.ttl(stream)) == (party.table.version, -1)
    assert raw.memory_usage(stream, samples=0) / party.table.version < 400


def rewritten(raw, stream, change):
    entries = raw.xrange(stream)
    raw.delete(stream)
    for entry_id, fields in entries:
        raw.xadd(stream, change(entry_id, fields), entry_id)


def edited(raw, stream):
    rewritten(raw, stream, lambda _, f: f | {b"e": f[b"e"].replace(b"Guest 1", b"Guest 2")})


def garbled(raw, stream):
    rewritten(raw, stream, lambda entry_id, f: {b"x": b"\xff"} if entry_id == b"4-0" else f)


def with_another_secret(raw, stream):
    rewritten(raw, stream, lambda _, f: f | {b"s": bytes(32)} if b"s" in f else f)


LOSSES = {
    "event 3 is missing": lambda raw, stream: raw.xdel(stream, 3),
    "event 1 is missing": lambda raw, stream: raw.xtrim(stream, 2, approximate=False),
    r"event \d+ is missing": lambda raw, stream: raw.xdel(stream, raw.xlen(stream)),
    "it has no events": lambda raw, stream: raw.set(stream, "something else"),
}
FORGERIES = {
    "event 3 does not match its hash": edited,
    "event 4 cannot be read": garbled,
    "its secret does not match": with_another_secret,
}


@pytest.mark.parametrize("fault", LOSSES | FORGERIES)
async def test_a_damaged_stream_is_reported_and_harms_no_other_table(store, other, raw, fault):
    party, neighbour = await started(store, listed=True), await started(store, listed=True)
    (LOSSES | FORGERIES)[fault](raw, keys.stream(party.id))
    damaged = raw.dump(keys.stream(party.id))
    for each in (store, other) if fault in LOSSES else (other,):
        with pytest.raises(Damaged, match=fault):
            await party.move(each)
    assert raw.dump(keys.stream(party.id)) == damaged
    await neighbour.move(other)
    assert [table.id for table in (await other.lobby.page()).tables] == [neighbour.id]


class TestWaiting:
    async def test_it_ends_at_once_if_there_is_news_or_can_be_none(self, store):
        party = await waiting(store)
        async with asyncio.timeout(PATIENCE):
            assert (await store.tables.wait(party.id, 1, 2 * PATIENCE)).table.version == 2
            await party.send(store, commands.Abandon)
            assert (await store.tables.wait(party.id, 99, 2 * PATIENCE)).table.is_over

    async def test_it_ends_in_time_with_the_table_as_it_is(self, store):
        party = await waiting(store)
        assert (await store.tables.wait(party.id, 2, 0.05)).table.version == 2

    async def test_thousands_share_two_connections_and_leave_nothing(self, store, other, raw):
        parties = [await waiting(other) for _ in range(20)]
        before = len(raw.client_list())
        waits = [
            asyncio.create_task(store.tables.wait(party.id, 2, 2 * PATIENCE))
            for party in parties * 100
        ]
        await eventually(lambda: len(raw.pubsub_channels("drey:table:*")) == 20)
        assert len(raw.client_list()) <= before + 1
        for dropped in waits[1000:]:
            dropped.cancel()
        for n, party in enumerate(parties):
            await party.chat(store if n % 2 else other)
        async with asyncio.timeout(PATIENCE):
            assert {stored.table.version for stored in await asyncio.gather(*waits[:1000])} == {3}
        await eventually(lambda: not raw.pubsub_channels("drey:table:*"))

    async def test_news_from_while_the_connection_was_cut_still_wakes(self, store, other, raw):
        party = await waiting(other)
        wait = asyncio.create_task(store.tables.wait(party.id, 2, 2 * PATIENCE))
        await eventually(lambda: raw.pubsub_channels("drey:table:*"))
        await store.link.ping()
        assert raw.client_kill_filter(_type="pubsub") == 1
        await party.chat(other)
        async with asyncio.timeout(PATIENCE):
            assert (await wait).table.version == 3


async def test_the_first_event_of_a_page_is_checked_too(store, raw):
    party = await waiting(store)
    for number in range(20):
        await party.chat(store, f"line {number}")
    stored, key = await store.tables.load(party.id), keys.stream(party.id)
    entries = raw.xrange(key)
    raw.delete(key)
    for at, fields in entries:
        raw.xadd(key, fields | {b"e": fields[b"e"].replace(b'line 1"', b'lie 1"')}, at)
    with pytest.raises(Damaged, match="event 4 does not match"):
        await store.tables.events(stored, 3, 5)


async def test_many_first_readers_of_a_table_fetch_its_events_once(store, other, raw):
    party = await waiting(store)
    for _ in range(20):
        await party.chat(store, "x" * 1000)
    before = raw.info("stats")["total_net_output_bytes"]
    loaded = await asyncio.gather(*(other.tables.load(party.id) for _ in range(20)))
    assert {stored.table.head for stored in loaded} == {party.table.head}
    assert raw.info("stats")["total_net_output_bytes"] - before < 60_000


async def test_a_retry_whose_answer_a_restore_has_undone_is_decided_afresh(store, raw):
    party = await started(store)
    version, earlier = party.table.version, raw.dump(keys.stream(party.id))
    await party.chat(store)
    await party.send(store, commands.Return, retry_key="key")
    raw.restore(keys.stream(party.id), 0, earlier, replace=True)
    assert (await party.send(store, commands.Return, retry_key="key")).version == version


async def test_a_wait_notices_an_event_that_was_lost_before_it_began(store, raw):
    party = await waiting(store)
    earlier = raw.dump(keys.stream(party.id))
    lost = await party.chat(store, "lost")
    raw.restore(keys.stream(party.id), 0, earlier, replace=True)
    kept = await party.chat(store, "kept")
    async with asyncio.timeout(PATIENCE):
        stored = await store.tables.wait(party.id, lost.version, 2 * PATIENCE, lost.head)
    assert stored.table.head == kept.head
