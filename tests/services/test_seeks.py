import asyncio

import pytest
from msgspec import UNSET

from drey.audit import first_fault
from drey.domain.record.facts import Identity
from drey.domain.refusals import Cause, Refusal
from drey.services.seeks import STANDS_SECONDS
from drey.store import clock
from drey.store.players.presence import GONE_AFTER, GONE_AFTER_HANGING_UP
from drey.store.redis import keys
from tests.store.playing import KEY, caught_up, history_of, latest, reindexed, seek
from tests.store.test_clock import Machine

pytestmark = pytest.mark.anyio
STANDS = STANDS_SECONDS * 1000


@pytest.fixture
def use_clock_of(monkeypatch):
    def use(machine):
        monkeypatch.setattr(clock, "now", machine.clock.now)
        monkeypatch.setattr(clock, "_clock", machine.clock)

    return use


@pytest.fixture
def machine(use_clock_of):
    """One that has been up for long, and whose time passes only when it is told to."""
    use_clock_of(machine := Machine())
    machine.uptime += STANDS
    return machine


async def seats_held(store, handle):
    ids = {id async for id in store.tables.streams.ids()}
    tables = [(await store.tables.load(id)).table for id in ids]
    return [table for table in tables if handle in table.players and not table.is_over]


async def test_the_next_seeker_ends_a_seek_that_has_stood_too_long(store, use_clock_of):
    use_clock_of(machine := Machine())
    old = await seek(store, "ann")
    machine.uptime += STANDS
    await store.presence.begin_seeking("ann")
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


class TestOneSeekOfAKind:
    @pytest.mark.parametrize("wishes", [(UNSET, 60), (60, UNSET)])
    @pytest.mark.parametrize("signs", [{}, {"public_key": KEY.public_key}])
    async def test_the_later_wish_about_bots_replaces_the_earlier(self, store, wishes, signs):
        first, second = [await seek(store, "ann", wish, **signs) for wish in wishes]
        assert first.id != second.id
        assert [table.id for table in await seats_held(store, "ann")] == [second.id]
        assert (second.starts_at is None) == (wishes[1] is UNSET)

    async def test_racing_wishes_leave_one_seat(self, store, other):
        for seats in range(2, 9):
            handle = f"ann{seats}"
            await asyncio.gather(seek(store, handle, UNSET, seats), seek(other, handle, 60, seats))
            assert len(await seats_held(store, handle)) == 1

    async def test_a_late_retry_does_not_bring_back_a_wish_for_bots(self, store):
        await seek(store, "ann", 0, key="first")
        patient = await seek(store, "ann", key="second")
        await seek(store, "ann", 0, key="first")
        assert [table.id for table in await seats_held(store, "ann")] == [patient.id]

    async def test_a_repeat_takes_no_last_seat_beside_its_own(self, store):
        own = await seek(store, "ann", seats=3)
        for handle in ("bob", "cat"):
            await seek(store, handle, 60, seats=3)
        assert (await seek(store, "ann", seats=3)).id == own.id
        assert len(await seats_held(store, "ann")) == 1

    @pytest.mark.parametrize(("theirs", "mine"), [(60, UNSET), (UNSET, 60)])
    async def test_a_last_seat_that_is_last_no_longer_brings_nobody_bots(
        self, store, other, monkeypatch, theirs, mine
    ):
        await seek(other, "bob", theirs, seats=3)
        nearly_full = await seek(other, "cat", theirs, seats=3)
        carry_out = store.referee.carry_out

        async def after_a_withdrawal(request):
            await other.seeks.withdraw(nearly_full.id, Identity("cat", "person"))
            return await carry_out(request)

        monkeypatch.setattr(store.referee, "carry_out", after_a_withdrawal)
        assert (await seek(store, "ann", mine, seats=3)).players == ["ann"]
        assert (await latest(store, nearly_full)).players == ["bob"]


async def test_withdrawing_is_never_resigning(store):
    ann = Identity("ann", "person")
    table = await seek(store, "ann")
    for _ in range(2):
        await store.seeks.withdraw(table.id, ann)
    assert (await seek(store, "bob")).players == ["bob"]
    await seek(store, "ann")
    with pytest.raises(Refusal) as refused:
        await store.seeks.withdraw(table.id, ann)
    assert refused.value.cause == Cause.WRONG_STATUS
    assert (await latest(store, table)).status == "playing"


class TestPresence:
    async def test_whoever_has_gone_is_not_paired_and_their_feed_says_so(self, store, machine):
        table = await seek(store, "ann")
        machine.uptime += GONE_AFTER
        assert (await seek(store, "bob")).players == ["bob"]
        await caught_up(store)
        assert [item.type for item in (await store.feeds.page("ann", None, 9)).items] == ["ended"]
        assert first_fault((await history_of(store, table.id)).splitlines()) is None

    async def test_a_call_to_any_process_keeps_a_seek(self, store, other, machine):
        await seek(store, "ann")
        machine.uptime += GONE_AFTER - 1
        other.presence.seen("ann")
        await other.presence.flush()
        machine.uptime += GONE_AFTER - 1
        assert (await seek(store, "bob")).players == ["ann", "bob"]

    async def test_an_open_stream_keeps_it_though_another_hangs_up(self, store, machine):
        await seek(store, "ann")
        with store.presence.connected("ann"):
            machine.uptime += 10 * GONE_AFTER
            store.presence.hung_up("ann")
            await store.presence.flush()
            machine.uptime += GONE_AFTER_HANGING_UP
            assert (await seek(store, "bob")).players == ["ann", "bob"]

    async def test_a_closed_tab_loses_it_in_seconds(self, store, machine):
        await seek(store, "ann")
        store.presence.hung_up("ann")
        await store.presence.flush()
        machine.uptime += GONE_AFTER_HANGING_UP
        assert (await seek(store, "bob")).players == ["bob"]

    async def test_an_outage_costs_nobody_their_seek(self, store, machine):
        await store.uptime.beat()
        await seek(store, "ann")
        machine.uptime += 10 * GONE_AFTER
        await store.uptime.beat()
        assert (await seek(store, "bob")).players == ["ann", "bob"]

    async def test_bots_start_only_with_those_who_are_there_and_at_their_time(self, store, machine):
        await seek(store, "ann", 200, seats=4)
        table = await seek(store, "bob", 300, seats=4)
        for waited, status in ((200_000, "waiting"), (100_000, "playing")):
            machine.uptime += waited
            await store.presence.begin_seeking("bob")
            assert await store.deadlines.call_time(table) is None
            table = await latest(store, table)
            assert (table.status, table.players) == (status, ["bob"])

    async def test_only_seekers_are_stored(self, store, raw):
        store.presence.seen("ann")
        await store.presence.flush()
        assert not raw.exists(keys.SEEKERS)


@pytest.mark.parametrize("damaged", [b"\xff", b"another"])
async def test_a_reindex_finds_the_table_of_a_damaged_pool_again(store, raw, damaged):
    await seek(store, "ann")
    raw.set(*raw.keys(keys.seek_pool("*")), damaged)
    await reindexed(store)
    await caught_up(store)
    assert (await seek(store, "bob")).players == ["ann", "bob"]
