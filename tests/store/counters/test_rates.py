import asyncio

import pytest

from tests.waiting import PATIENCE

pytestmark = pytest.mark.anyio


async def test_a_small_limit_is_exact_across_processes(store, other):
    taken = [await each.rates.take("calls", "me", 5, 3600) for each in [store, other] * 4]
    assert [allowance.allowed for allowance in taken] == [True] * 5 + [False] * 3
    assert [allowance.remaining for allowance in taken[:5]] == [4, 3, 2, 1, 0]
    assert 0 < taken[-1].reset_seconds <= 3600
    assert (await store.rates.take("calls", "another", 5, 3600)).allowed
    assert (await store.rates.take("tables", "me", 5, 3600)).allowed


async def test_a_large_limit_is_never_passed_and_costs_few_calls(store, other, raw):
    raw.config_resetstat()

    async def client(process):
        return sum([(await process.rates.take("c", "me", 5000, 3600)).allowed for _ in range(700)])

    assert 4900 <= sum(await asyncio.gather(*map(client, [store, other] * 4))) <= 5000
    assert raw.info("commandstats")["cmdstat_incrby"]["calls"] < 500


async def test_a_new_window_opens(store):
    async with asyncio.timeout(PATIENCE):
        while (await store.rates.take("calls", "me", 1, 1)).allowed:
            pass
        while not (await store.rates.take("calls", "me", 1, 1)).allowed:
            await asyncio.sleep(0.05)


async def test_a_step_back_of_the_clock_does_not_lengthen_a_window(store, other, raw):
    await store.rates.take("calls", "me", 1, 60)
    [window] = raw.keys("drey:rate:*")
    raw.expire(window, 3660)
    refused = await other.rates.take("calls", "me", 1, 60)
    assert not refused.allowed
    assert refused.reset_seconds <= 60
