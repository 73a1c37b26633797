"""The record of when the server was there is written only as often as a clock needs it."""

import pytest

from drey.domain.limits import CUT_STEP_MILLIS
from drey.store import clock
from drey.store.redis import keys
from drey.store.uptime import BEAT
from tests.store.playing import started

pytestmark = pytest.mark.anyio


class Time:
    def __init__(self, raw):
        self.raw, self.now = raw, clock.now()

    async def served(self, seconds, *stores):
        """How often the record changed meanwhile."""
        records = [self.raw.zrange(keys.UPTIME, 0, -1, withscores=True)]
        for _ in range(seconds * 1000 // BEAT):
            self.now += BEAT
            for store in stores:
                await store.uptime._beat_as_needed()
            records.append(self.raw.zrange(keys.UPTIME, 0, -1, withscores=True))
        return len(set(map(tuple, records))) - 1


@pytest.fixture
def time(raw, monkeypatch):
    time = Time(raw)
    monkeypatch.setattr(clock, "now", lambda: time.now)
    return time


def left(store, party):
    return store.uptime.deadline(party.table, clock.now()) - clock.now()


async def test_an_idle_server_writes_nothing_and_still_knows_that_it_served(store, time):
    await store.uptime.beat()
    began = time.now
    assert await time.served(90, store) == 0
    assert await store.uptime.has_served(began, 90_000)


@pytest.mark.parametrize("turn", [30, 3600])
async def test_a_crash_gives_back_the_outage_and_little_more(store, other, time, turn):
    await time.served(20, store)
    party = await started(store, turn_seconds=turn)
    store.uptime._hear(b"people 0 %d" % party.table.deadline)
    writes = await time.served(25, store)
    assert writes == 50 if turn == 30 else 1 <= writes <= 2
    assert left(store, party) == (turn - 25) * 1000
    time.now += 600_000
    await other.uptime.beat()
    assert 0 <= left(other, party) - (turn - 25) * 1000 <= (0 if turn == 30 else turn * 1000 // 200)


async def test_the_writing_stops_with_the_last_clock(store, time):
    party = await started(store, turn_seconds=30)
    assert await time.served(2, store) == 4
    await party.abandon(store)
    await time.served(3, store)
    assert await time.served(30, store) == 0


async def test_a_process_that_starts_beside_a_quiet_one_makes_no_outage(store, other, time):
    party = await started(store, turn_seconds=86_400)
    await time.served(20, store)
    await other.uptime.beat()
    await time.served(1, store, other)
    assert left(store, party) == left(other, party) == 86_379_000


async def test_a_cuts_step_begins_again_when_one_process_of_two_comes_back(store, other, time):
    await time.served(2, store, other)
    party = await started(store, people=1, seed=None, cut=True)
    await time.served(1, store, other)
    assert left(store, party) == CUT_STEP_MILLIS - 1000
    await time.served(2, store)
    await other.uptime.beat()
    assert await store.uptime.time_left(party.table) == 2 * CUT_STEP_MILLIS
    await time.served(9, store, other)
    assert left(store, party) == left(other, party) == 0
