"""With honest parties, every deal is proved for each of its players, however its table starts."""

import asyncio
import secrets
from collections import Counter
from contextlib import AsyncExitStack

import pytest

import drey
from tests.kit.client.playing import SHORT, greedy
from tests.waiting import PATIENCE

pytestmark = pytest.mark.xdist_group("client")


async def by_the_host(ann, bo, guest):
    table = await ann.create_table("nuts", 4, **SHORT)
    await bo.join(table)
    await guest.join(table, name="Guest")
    await ann.start(table)
    return [(table, [ann, bo, guest])]


async def now(ann, bo, guest):
    return [(await guest.create_table("nuts", 2, name="Me", start="now", **SHORT), [guest])]


async def when_full(ann, bo, guest):
    table = await guest.create_table("nuts", 2, name="Me", start="when_full", **SHORT)
    return [(await bo.join(table), [guest, bo])]


async def by_a_seek(ann, bo, guest):
    await ann.seek("truffles", 2, rated=True)
    return [(await bo.seek("truffles", 2, rated=True), [ann, bo])]


async def as_a_rematch(ann, bo, guest):
    [(old, clients)] = await when_full(ann, bo, guest)
    await bo.resign(old)
    await guest.rematch(old)
    if (table := await bo.rematch(old))["status"] == "waiting":
        await guest.start(table)
    return [(old, clients), (table, clients)]


async def in_a_tournament(ann, bo, guest):
    terms = {"rounds": 1, "turn_seconds": 600, "options": SHORT["options"]}
    cup = await ann.create_tournament("Cup", "nuts", 2, **terms)
    await ann.enter(cup)
    await bo.enter(cup)
    count, played = (await ann.start_tournament(cup))["tables"], {}
    while len(played) < count:
        async for table in ann.tournament_tables(cup):
            played[table["id"]] = await asyncio.gather(*(c.play(table, greedy) for c in (ann, bo)))
        await asyncio.sleep(0.05)
    return [(table, [ann, bo]) for table in played]


STARTS = by_the_host, now, when_full, by_a_seek, as_a_rematch, in_a_tournament


async def run(url, least_tables):
    tables, warnings = Counter(), []
    async with AsyncExitStack() as stack:
        everyone = [
            await stack.enter_async_context(drey.AsyncClient(url, warn=warnings.append))
            for _ in range(3)
        ]
        for client in everyone[:2]:
            await client.register(f"P{secrets.token_hex(6)}")
        while tables.total() < least_tables:
            for start in STARTS:
                async with asyncio.timeout(PATIENCE):
                    for table, clients in await start(*everyone):
                        checks = await asyncio.gather(*(c.play(table, greedy) for c in clients))
                        assert {each.deal for each in checks} == {"proved"}, [*map(str, checks)]
                        assert len({each.seat for each in checks}) == len(clients)
                        tables[start.__name__] += 1
    assert not warnings
    return tables


@pytest.mark.parametrize("least_tables", [1, pytest.param(200, marks=pytest.mark.slow)])
def test_every_deal_is_proved_for_each_of_its_players(server, least_tables):
    tables = asyncio.run(run(server.url, least_tables))
    print(tables)
    assert len(tables) == len(STARTS)
