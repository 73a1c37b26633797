"""A player can have only a few rated games open against bots alone."""

import asyncio

import pytest

from drey.domain.record.facts import Identity
from drey.domain.refusals import Cause, Refusal
from drey.domain.table import commands
from drey.store.players.bot_games import OPEN_BOT_GAMES
from drey.store.redis import keys
from tests.store.playing import caught_up, latest, seek, terms

pytestmark = pytest.mark.anyio

ANN = Identity("Ann", "person")


async def create(store, key=None, **chosen):
    wanted = terms(**{"player": ANN, "rated": True, "start": "now"} | chosen)
    return (await store.referee.create(wanted, retry_key=key)).table


async def refusal_of(call):
    with pytest.raises(Refusal) as refused:
        await call
    return refused.value.cause


@pytest.fixture
async def at_the_limit(store):
    return [await create(store, key=str(number)) for number in range(OPEN_BOT_GAMES)]


async def test_racing_requests_open_exactly_as_many_as_the_limit(store, other):
    ends = await asyncio.gather(*map(create, [store, other] * 6), return_exceptions=True)
    causes = [end.cause for end in ends if isinstance(end, Exception)]
    assert causes == [Cause.PLAYER_LIMIT] * (12 - OPEN_BOT_GAMES)


async def test_an_ending_makes_room_at_once_and_a_retry_needs_none(store, at_the_limit):
    first = at_the_limit[0]
    await store.referee.submit(first.id, ANN, commands.Resign)
    await create(store)
    assert await refusal_of(create(store)) == Cause.PLAYER_LIMIT
    assert (await create(store, key="0")).id == first.id


async def test_no_route_starts_one_more(store, at_the_limit):
    await store.referee.submit(at_the_limit[0].id, ANN, commands.Resign)
    await create(store)
    rematch = (await store.rematches.ask(at_the_limit[0].id, ANN)).table
    own = await create(store, start="when_full", turn_seconds=60)
    guests = await store.referee.create(terms(name=None, rated=True))
    await store.referee.join(guests.table.id, commands.Join("Ann", player=ANN))
    for call in (
        store.referee.submit(rematch.id, ANN, commands.Start),
        store.referee.submit(own.id, ANN, commands.Start),
        store.referee.submit(guests.table.id, guests.token, commands.Start),
        seek(store, "Ann", bots_after=0),
    ):
        assert await refusal_of(call) == Cause.PLAYER_LIMIT


async def test_a_seek_from_before_the_limit_waits_for_room(store):
    sought = await seek(store, "Ann", bots_after=0)
    games = [await create(store) for _ in range(OPEN_BOT_GAMES)]
    assert await store.deadlines.call_time(sought) > 0
    assert (await latest(store, sought)).status == "waiting"
    await store.referee.submit(games[0].id, ANN, commands.Resign)
    assert await store.deadlines.call_time(sought) is None
    assert (await latest(store, sought)).status == "playing"


async def test_casual_games_and_games_with_people_do_not_count(store, at_the_limit):
    assert (await create(store, rated=False)).status == "playing"
    await seek(store, "Ann")
    assert (await seek(store, "bob")).status == "playing"


async def test_games_that_were_open_at_the_upgrade_count(store, raw, at_the_limit):
    await caught_up(store)
    raw.delete(keys.bot_games("ann"))
    await store.backfill.run()
    await caught_up(store)
    assert await refusal_of(create(store)) == Cause.PLAYER_LIMIT
