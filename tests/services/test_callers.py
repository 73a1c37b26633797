import asyncio
from functools import partial

import pytest

from drey.domain.refusals import Refusal
from drey.store import clock
from drey.store.errors import TooManyTables
from drey.store.projections.callers import RUNNING
from drey.store.redis import keys
from tests.store.playing import Party, terms

pytestmark = pytest.mark.anyio


async def opened(store, caller="Ann", limit=2, **chosen):
    made = await store.callers.open(caller, limit, partial(store.referee.create, terms(**chosen)))
    return Party(made.table, [made.token])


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
    await store.callers.admit("Ann", 2, lively.id)
    with pytest.raises(TooManyTables):
        await store.callers.admit("Ann", 2, quiet.id)


async def test_a_table_keeps_its_first_caller_until_it_is_over(store, raw):
    party = await opened(store)
    callers = keys.callers("idle", keys.shard_of(party.id))
    await store.callers.assign(party.id, "Bo")
    assert raw.hvals(callers) == [store.callers.digest("Ann").encode()]
    await party.abandon(store)
    await store.callers.assign(party.id, "Bo")
    assert not raw.exists(callers)


async def test_no_address_is_stored(store, raw):
    party = await opened(store, "192.0.2.7")
    stored = raw.hgetall(keys.callers("idle", keys.shard_of(party.id)))
    assert list(stored) == [party.id.encode()]
    assert "192.0.2.7" not in str([stored, raw.keys()])


async def test_all_that_an_address_causes_through_players_and_tournaments_is_one_callers(
    store, raw
):
    for owner in ("192.0.2.1", "player:Ann", "player:Bo"):
        await store.callers.open(owner, 1, partial(store.referee.create, terms()), "192.0.2.1")
    for organiser in ("Ann", "Bo"):
        await store.callers.note_organiser(organiser, "192.0.2.1")
        made = await store.referee.create(terms())
        await store.callers.assign_to_organiser(made.table.id, organiser)
    callers = [caller for key in raw.keys("drey:*:callers") for caller in raw.hvals(key)]
    assert callers == [store.callers.digest("192.0.2.1").encode()] * 5
