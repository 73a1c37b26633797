"""All that a closed or barred account was waiting for ends with it."""

import pytest

from drey.audit import first_fault
from drey.domain.record.facts import Identity, Invitation
from drey.domain.refusals import Cause, Refusal
from drey.domain.table import commands
from drey.store.redis import keys
from drey.store.store import Store
from tests.services.test_tournaments import ANN, PLAYERS, announced, end_tables, started
from tests.store.playing import KEY, caught_up, history_of, latest, seek, settings_for, terms

pytestmark = pytest.mark.anyio

BOB = PLAYERS[1]
EVE = Identity("Eve", "person")


@pytest.fixture(params=["closed", "barred"])
async def depart(request, redis_url):
    """From a process that has no server key and runs no follower, as the operator's command is."""
    async with Store(settings_for(redis_url)) as keyless:
        tokens = {
            each.handle: (await keyless.accounts.register(each.handle, each.kind))[1]
            for each in (*PLAYERS, EVE)
        }
        if request.param == "closed":
            yield lambda handle: keyless.accounts.close(tokens[handle])
        else:
            yield keyless.accounts.bar


async def table_of(store, host, *invited, **chosen):
    invitations = [Invitation(seat, each.handle) for seat, each in enumerate(invited, 1)]
    wanted = terms(player=host, invitations=invitations, turn_seconds=60, rated=True, **chosen)
    return (await store.referee.create(wanted)).table


async def waits_of_eve(store):
    seated = await table_of(store, ANN, seats=3)
    await store.referee.join(seated.id, commands.Join("Eve", player=EVE, public_key=KEY.public_key))
    old = await table_of(store, EVE, BOB, start="when_full")
    await store.referee.join(old.id, commands.Join("Bob", player=BOB))
    await store.referee.submit(old.id, BOB, commands.Resign)
    tables = {
        "seek": await seek(store, "Eve", bots_after=600),
        "challenge": await table_of(store, EVE, ANN),
        "rematch": (await store.rematches.ask(old.id, EVE)).table,
        "invitation": await table_of(store, ANN, EVE),
        "seat": seated,
        "game": await table_of(store, EVE, start="now"),
    }
    return tables, await announced(store, EVE, [ANN]), await announced(store, ANN, [EVE, BOB])


async def require_ended(store, tables, organised, entered):
    now = {name: await latest(store, table) for name, table in tables.items()}
    assert [name for name in now if now[name].is_over] == ["seek", "challenge", "rematch"]
    for table in (now["invitation"], now["seat"]):
        assert (table.players, table.invited) == (["ann"], [])
        await store.referee.submit(table.id, ANN, commands.Abandon)
    for name in now.keys() - {"game"}:
        assert first_fault((await history_of(store, now[name].id)).splitlines()) is None
    organised, entered = [await store.tournaments.load(id) for id in (organised, entered)]
    assert (organised.status, organised.is_called_off) == ("finished", True)
    assert (entered.status, [each.handle for each in entered.entrants]) == ("waiting", ["bob"])


@pytest.mark.parametrize("were_listed", [True, False])
async def test_every_wait_ends_whichever_news_is_followed_first(store, other, depart, were_listed):
    waits = await waits_of_eve(store)
    if were_listed:
        await caught_up(store)
    await depart("Eve")
    await caught_up(other)
    await require_ended(other, *waits)


async def test_they_end_too_for_an_account_that_ended_before_the_upgrade(store, raw, depart):
    waits = await waits_of_eve(store)
    await caught_up(store)
    await depart("Eve")
    raw.delete(keys.outbox(keys.shard_of("eve")))
    raw.sadd(keys.TAKEN_IN, "redis")
    await store.backfill.run()
    await caught_up(store)
    await require_ended(store, *waits)


async def test_nobody_is_paired_with_it_even_before_a_follower_has_run(store, depart):
    challenge = await table_of(store, EVE, ANN, start="when_full")
    sought = await seek(store, "Eve", bots_after=0, game="truffles")
    await seek(store, "Eve")
    cup = await announced(store, ANN, [EVE, ANN, BOB])
    await depart("Eve")
    assert (await seek(store, "bob")).players == ["bob"]
    with pytest.raises(Refusal) as refused:
        await store.referee.join(challenge.id, commands.Join("Ann", player=ANN))
    assert refused.value.cause == Cause.WRONG_STATUS
    await store.deadlines.call_time(sought)
    assert not (await latest(store, sought)).has_started
    assert (await store.tournament_commands.start(cup, ANN)).tables == 1


async def test_a_later_rematch_holds_no_seat_for_it(store, depart):
    old = await table_of(store, ANN, EVE, start="when_full")
    await store.referee.join(old.id, commands.Join("Eve", player=EVE))
    await store.referee.submit(old.id, EVE, commands.Resign)
    await depart("Eve")
    await caught_up(store)
    rematch = (await store.rematches.ask(old.id, ANN)).table
    await caught_up(store)
    assert (await latest(store, rematch)).invited == []


@pytest.mark.parametrize(("handle", "tables"), [("dan", 4), ("ann", 2)])
async def test_a_tournament_in_play_opens_none_of_its_tables_or_none_if_it_organises(
    store, depart, handle, tables
):
    id = await started(store)
    await depart(handle)
    for _ in range(4):
        await end_tables(store, id)
        await caught_up(store)
    cup = await store.tournaments.load(id)
    assert (cup.status, cup.tables, len(cup.played)) == ("finished", tables, tables)
    assert {score.handle: score.games for score in cup.scores}[handle] == 1
