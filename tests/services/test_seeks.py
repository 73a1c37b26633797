import pytest

from drey.domain.record.facts import Identity
from drey.domain.table import commands
from drey.services.seeks import STANDS_SECONDS, Pool
from drey.store import clock
from tests.store.test_clock import Machine

pytestmark = pytest.mark.anyio
STANDS = STANDS_SECONDS * 1000


@pytest.fixture
def use_clock_of(monkeypatch):
    def use(machine):
        monkeypatch.setattr(clock, "now", machine.clock.now)
        monkeypatch.setattr(clock, "_clock", machine.clock)

    return use


async def seek(store, handle):
    player = Identity(handle, "person")
    pool = Pool("nuts", 2, rated=True, takes_bots=False)
    return await store.seeks.seat(pool, player, commands.Join(handle, player=player))


async def test_the_next_seeker_ends_a_seek_that_has_stood_too_long(store, use_clock_of):
    use_clock_of(machine := Machine())
    old = await seek(store, "ann")
    machine.uptime += STANDS
    assert (await seek(store, "bob")).id != old.id
    assert (await store.tables.load(old.id)).table.is_over


async def test_a_process_that_doubts_a_step_back_does_not_take_a_new_seek_for_old(
    store, other, use_clock_of
):
    doubting, restarted = Machine(), Machine()
    for machine in (doubting, restarted):
        machine.uptime, machine.error = STANDS, -2 * STANDS
    restarted.clock.restart()
    use_clock_of(restarted)
    new = await seek(store, "ann")
    use_clock_of(doubting)
    met = await seek(other, "bob")
    assert (met.id, met.status) == (new.id, "playing")
