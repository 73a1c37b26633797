import asyncio
from functools import partial

import pytest

from drey.domain.record.facts import Identity
from drey.domain.refusals import Refusal
from drey.domain.table import commands
from drey.store import clock
from drey.store.counters.usage import Limits
from drey.store.errors import TooManyTables
from drey.store.projections.callers import RUNNING
from drey.store.redis import keys
from drey.store.tournaments import tournaments
from tests.store.playing import Party, terms

pytestmark = pytest.mark.anyio

TRUFFLES = commands.Create(table="", game="truffles", seats=2, turn_seconds=60)


async def opened(store, caller="Ann", limit=2, **chosen):
    await store.budgets.declare(Limits(running=limit))
    with store.budgets.charging(caller):
        made = await store.callers.open(partial(store.referee.create, terms(**chosen)))
    return Party(made.table, [made.token])


async def cup_of_bots(store, handle, caller="Ann"):
    organiser = Identity(handle, "person")
    with store.budgets.charging(caller):
        cup = await store.tournament_commands.announce(organiser, "Cup", TRUFFLES, 1, ["easy"] * 4)
        return await store.tournament_commands.start(cup.id, organiser)


async def test_requests_that_come_together_get_no_more_than_the_limit(store, other, raw):
    asked = (opened(either, limit=5) for either in (store, other) for _ in range(10))
    answers = await asyncio.gather(*asked, return_exceptions=True)
    assert sum(isinstance(answer, TooManyTables) for answer in answers) == 15
    assert len(raw.keys(keys.STREAM_PATTERN)) == 5
    await opened(store, "Bo", limit=5)


async def test_a_table_that_has_ended_or_was_refused_takes_no_room(store):
    with pytest.raises(Refusal):
        await opened(store, seats=99)
    first, _ = await opened(store), await opened(store)
    with pytest.raises(TooManyTables, match="2 tables"):
        await opened(store)
    await first.abandon(store)
    await opened(store)


async def test_a_quiet_table_takes_no_room_until_it_is_started(store, monkeypatch):
    quiet, lively = await opened(store), await opened(store)
    later = clock.now() + RUNNING
    monkeypatch.setattr(clock, "now", lambda: later)
    await lively.chat(store)
    await opened(store)
    with store.budgets.charging("Ann"):
        await store.callers.admit(lively.id)
        with pytest.raises(TooManyTables):
            await store.callers.admit(quiet.id)


async def test_a_table_is_its_makers_until_it_is_over(store):
    party = await opened(store)
    with store.budgets.charging("Bo"):
        await party.chat(store)
    assert await store.callers.tables.by_caller() == {"Ann": [party.id]}
    await party.abandon(store)
    assert await store.callers.tables.by_caller() == {}


async def test_tournaments_take_half_of_an_addresss_tables_under_any_handles(store, other):
    for process in (store, other):
        await process.budgets.declare(Limits(running=10))
    starts = (cup_of_bots(each, f"org{n}") for n, each in enumerate([store, other] * 2))
    cups = await asyncio.gather(*starts)
    assert sum(len(cup.opened) for cup in cups) == 5
    tables = (await store.callers.tables.by_caller())["Ann"]
    assert sorted(tables) == sorted(cup.table_id(n) for cup in cups for n in cup.opened)
    assert len((await cup_of_bots(store, "far", "Bo")).opened) == 4
    await opened(store, limit=10)


async def test_a_tournament_that_had_no_room_goes_on_when_there_is_some(store):
    party = await opened(store)
    cup = await cup_of_bots(store, "org")
    assert (cup.status, cup.opened) == ("playing", ())
    await party.abandon(store)
    await store.director.sweep()
    assert (await store.tournaments.load(cup.id)).opened == (0,)


async def test_a_tournament_opens_no_table_once_its_address_has_stored_its_share(store):
    await store.budgets.declare(Limits(stored=40_000))
    assert len((await cup_of_bots(store, "org")).opened) == 4
    assert (await cup_of_bots(store, "second")).opened == ()
    await store.budgets.declare(Limits(stored=400_000))
    await store.director.sweep()
    assert len((await store.callers.tables.by_caller())["Ann"]) == 8


async def test_an_address_has_only_so_many_tournaments_in_play(store, monkeypatch):
    monkeypatch.setattr(tournaments, "MOST_IN_PLAY", 2)
    await store.budgets.declare(Limits(running=2))
    await cup_of_bots(store, "one"), await cup_of_bots(store, "two")
    with pytest.raises(Refusal, match="at most 2 tournaments in play"):
        await cup_of_bots(store, "three")
    await cup_of_bots(store, "three", "Bo")


async def test_a_player_belongs_to_the_address_that_they_last_wrote_from(store, other):
    assert await other.callers.of_player("ann") == store.callers.digest("player:ann")
    for caller in ("home", "work"):
        with store.budgets.charging(caller) as meter:
            meter.player, meter.stored = "ann", 1
        await store.usage.flush()
        assert await other.callers.of_player("ann") == caller
