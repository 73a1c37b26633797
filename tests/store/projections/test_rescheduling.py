import pytest

from drey.domain.table import commands
from drey.store import clock
from drey.store.projections.agendas import LEASE
from drey.store.redis import keys
from drey.store.store import Store
from tests.store.playing import Party, terms

pytestmark = pytest.mark.anyio
HOUR = 3_600_000


async def bots_at_play(store):
    made = await store.referee.create(terms(name=None))
    party = Party(made.table, [made.token])
    await party.send(store, commands.Start)
    return party


async def start_another_process(store):
    async with Store(store.settings) as other:
        await other.keep_up()


def due_time(raw, party):
    return raw.zscore(keys.agenda("bots", keys.shard_of(party.id)), party.id)


async def test_after_a_step_back_turns_marked_before_it_and_since_are_due(store, raw, monkeypatch):
    party = await bots_at_play(store)
    earlier = party.table.last_at - HOUR
    monkeypatch.setattr(clock, "now", lambda: earlier)
    await start_another_process(store)
    assert due_time(raw, party) == earlier
    await store.tables.rederive(party.table)
    assert due_time(raw, party) == earlier


async def test_a_lease_by_the_old_clock_ends_though_whoever_took_it_died(store, raw, monkeypatch):
    earlier = clock.now() - HOUR
    with monkeypatch.context() as doubting:
        doubting.setattr(clock, "is_in_doubt", lambda: True)
        await start_another_process(store)
    monkeypatch.setattr(clock, "now", lambda: earlier)
    party = await bots_at_play(store)
    raw.zadd(keys.agenda("bots", keys.shard_of(party.id)), {party.id: earlier + HOUR + LEASE})
    await start_another_process(store)
    assert due_time(raw, party) == earlier


async def test_with_no_step_a_lease_stands(store, raw):
    party = await bots_at_play(store)
    lease_end = clock.now() + HOUR
    raw.zadd(keys.agenda("bots", keys.shard_of(party.id)), {party.id: lease_end})
    await start_another_process(store)
    assert due_time(raw, party) == lease_end


@pytest.mark.parametrize("key", [keys.agenda("hints"), keys.agenda("reviews")])
async def test_advice_does_not_wait_for_the_clock_to_catch_up(store, raw, key):
    lease_end = clock.now() + LEASE
    raw.zadd(key, {"from before the step": clock.now() + HOUR, "leased": lease_end})
    await start_another_process(store)
    assert raw.zscore(key, "from before the step") <= clock.now()
    assert raw.zscore(key, "leased") == lease_end
