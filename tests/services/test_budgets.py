import hashlib

import pytest

from drey.domain.record.signing import ServerKey
from drey.domain.table import commands
from drey.services.budgets import NEW_GAME, NOTHING, PLAY, WORK, WRITE
from drey.store.counters.usage import Limits
from drey.store.errors import OverBudget, ShortOfMemory
from drey.store.redis import keys
from tests.store.playing import started

pytestmark = pytest.mark.anyio

NEEDS = NEW_GAME, WORK, WRITE, PLAY, NOTHING


async def allowed(store, caller="Ann"):
    return [need for need in NEEDS if await store.budgets.allows(caller, need)]


def held(raw):
    return sum(raw.memory_usage(key, samples=0) for key in raw.scan_iter())


async def test_what_is_new_stops_first_then_moves_and_never_an_ending(store):
    await store.budgets.declare(Limits(stored=1000))
    for size, left in [(749, NEEDS), (1, (PLAY, NOTHING)), (200, (NOTHING,))]:
        with store.budgets.charging("Ann") as meter:
            meter.stored = size
        assert await allowed(store) == [*left]
    assert await allowed(store, "Bo") == [*NEEDS]


async def test_spent_workers_time_stops_only_what_would_take_more(store):
    await store.budgets.declare(Limits(worked=120_000))
    store.budgets.charge_work("Ann", 120_000)
    assert await allowed(store) == [WRITE, PLAY, NOTHING]
    with pytest.raises(OverBudget, match="its 2 minutes") as refusal:
        await store.budgets.require("Ann", WORK)
    assert 86_000 < refusal.value.retry_after <= 86_400


async def test_processes_share_the_limits_and_the_count_which_lasts_a_day(store, open_store, raw):
    await store.budgets.declare(Limits(worked=10))
    for process in (store, await open_store()):
        process.budgets.charge_work("Ann", 5)
        await process.usage.flush()
    assert NEW_GAME not in await allowed(await open_store())
    assert 86_000 < raw.ttl(keys.usage("Ann")) <= 86_400
    raw.delete(keys.usage("Ann"))
    assert NEW_GAME in await allowed(await open_store())


async def test_a_game_is_charged_no_less_than_redis_holds_of_it(store, raw):
    before = held(raw)
    with store.budgets.charging("Ann") as meter:
        await (await started(store)).play_out(store)
    assert held(raw) - before <= meter.stored <= 3 * (held(raw) - before)


async def test_nor_are_players_and_tournaments_of_one_event(store, raw):
    before, table = held(raw), commands.Create(table="", game="nuts", seats=2, turn_seconds=60)
    with store.budgets.charging("Ann") as meter:
        for number in range(5):
            account, _ = await store.accounts.register(f"player{number}", "person")
            await store.tournament_commands.announce(account.identity, "Cup", table, 1)
    assert held(raw) - before <= meter.stored


async def test_fresh_keys_on_a_command_that_does_nothing_are_charged_and_do_not_pile_up(store, raw):
    party, sizes = await started(store), []
    with store.budgets.charging("Ann") as meter:
        for batch in "ab":
            for number in range(100):
                key = f"{batch}{number}"
                await store.referee.submit(
                    party.id, party.tokens[0], commands.Return, retry_key=key
                )
            sizes.append(raw.memory_usage(keys.retry_notes(party.id, "table"), samples=0))
    assert sizes[1] <= sizes[0] < 5000
    assert meter.stored > 200 * 64


async def test_short_memory_refuses_new_games_first_and_never_a_move(servers, open_store):
    node = servers.redis()
    store = await open_store(node.url)
    node.client.set("ballast", bytes(20_000_000))
    for share, left in [(0.85, NEEDS[1:]), (0.95, NEEDS[3:]), (0.5, NEEDS)]:
        node.client.config_set("maxmemory", int((await store.memory.fullest(0)).used / share))
        await store.memory.fullest(0, afresh=True)
        assert await allowed(store) == [*left]
    await store.budgets.declare(Limits(memory=20_000_000))
    await store.memory.fullest(20_000_000, afresh=True)
    with pytest.raises(ShortOfMemory):
        await store.budgets.require("Ann", NEW_GAME)


async def test_no_key_gives_an_address_away_without_the_servers_key(open_store, raw):
    names = []
    for seed in (b"a", b"b"):
        raw.flushall()
        store = await open_store(key=ServerKey(hashlib.sha256(seed).digest()))
        await store.rates.take("requests", "192.0.2.7", 5, 60)
        store.budgets.charge_work(store.callers.digest("192.0.2.7"), 1)
        await store.usage.flush()
        names.append({*raw.keys("drey:rate:*"), *raw.keys(keys.usage("*"))})
    assert len(names[0] | names[1]) == 4
    assert "192.0.2.7" not in str(names)
