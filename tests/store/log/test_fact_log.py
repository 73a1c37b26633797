import asyncio

import pytest
from msgspec.structs import replace

from drey.domain.players import facts
from drey.store.errors import Damaged, TooNew
from drey.store.redis import keys
from tests.store.servers import Relay

pytestmark = pytest.mark.anyio

KEY = keys.stream("ann", "player")
ANN = facts.Registered("Ann", "person")


async def record(store, *news):
    async def decide(_):
        return news

    return await store.accounts.log.record("ann", decide)


def issue(store, hash):
    return record(store, facts.TokenIssued(hash, "Spare"))


@pytest.fixture
async def log(store):
    await record(store, ANN)
    return store.accounts.log


async def test_racing_commands_are_each_recorded_once(log, store, other, raw):
    await asyncio.gather(*(issue((store, other)[n % 2], str(n)) for n in range(10)))
    assert sorted((await log.state("ann")).devices) == [str(n) for n in range(10)]
    assert raw.xlen(KEY) == 11


async def test_an_append_whose_reply_is_lost_is_not_made_twice(log, redis_url, open_store, raw):
    async with Relay(redis_url) as relay:
        store = await open_store(relay.url)
        await issue(store, "first")
        relay.replies_to_lose = 1
        await issue(store, "second")
        assert (relay.replies_to_lose, raw.xlen(KEY)) == (0, 3)


async def test_a_cached_event_that_a_failover_lost_is_forgotten(log, store, other, raw):
    earlier = raw.dump(KEY)
    await issue(store, "lost")
    raw.restore(KEY, 0, earlier, replace=True)
    await issue(other, "kept")
    assert [*(await issue(store, "after")).devices] == ["kept", "after"]


async def test_a_changed_or_missing_event_is_damage(log, store, other, raw):
    await issue(store, "mine")
    first, second = (await log.streams.read("ann")).entries
    changed = replace(second, line=second.line.replace(b"mine", b"ours"))
    with pytest.raises(Damaged, match="player ann is damaged: event 2 does not match its hash"):
        log.codec.folded("ann", None, [first, changed])
    with pytest.raises(Damaged, match="those of another player"):
        log.codec.folded("bob", None, [first])
    raw.xdel(KEY, "2-0")
    with pytest.raises(Damaged, match="event 2 is missing"):
        await other.accounts.log.state("ann")


async def test_a_sound_event_of_an_unknown_type_is_not_taken_for_damage(log, raw):
    [entry] = log.codec.encoded((await log.find("ann")).tip, [{"type": "knighted"}], 5)
    raw.xadd(KEY, {"e": entry.line}, "2-0")
    with pytest.raises(TooNew):
        await log.state("ann")
