import asyncio
import time
from collections import Counter

import pytest

from drey.workers.shares import HINT, LONG_TURN, REVIEW, TURN, Lane, Shares

pytestmark = pytest.mark.anyio


class Desk:
    """Work whose slices take one second each, by a clock that nothing else moves."""

    def __init__(self):
        self.shares = Shares(lambda: None)
        self.slices = Counter()
        self.tasks = []

    async def add(self, caller, kind, slices=10**6):
        def work():
            for _ in range(slices):
                self.slices[caller, kind] += 1
                yield
            return caller

        self.tasks.append(asyncio.create_task(self.shares.do(Lane(caller, kind), work())))
        await asyncio.sleep(0)
        return self.tasks[-1]

    def run(self, seconds):
        """How many slices each caller's kinds got."""
        before = self.slices.copy()
        self.shares.run(seconds)
        return self.slices - before


@pytest.fixture
async def desk(monkeypatch):
    desk = Desk()
    monkeypatch.setattr(time, "perf_counter", desk.slices.total)
    yield desk
    for task in desk.tasks:
        task.cancel()


async def test_callers_get_equal_time_however_much_they_ask_for(desk):
    for caller in ("Ann",) * 20 + ("Bo",):
        await desk.add(caller, TURN)
    assert desk.run(100) == {("Ann", TURN): 50, ("Bo", TURN): 50}


async def test_a_hint_gets_most_of_a_worker_and_the_rest_still_advance(desk):
    await desk.add("Ann", LONG_TURN)
    await desk.add("Ann", REVIEW)
    await desk.add("Bo", HINT)
    got = desk.run(190)
    assert got["Bo", HINT] == pytest.approx(160, abs=2)
    assert got["Ann", LONG_TURN] == pytest.approx(20, abs=2)
    assert got["Ann", REVIEW] == pytest.approx(10, abs=2)


async def test_a_newcomer_neither_waits_nor_makes_up_for_time_away(desk):
    await desk.add("Ann", LONG_TURN)
    desk.run(1000)
    await desk.add("Bo", LONG_TURN)
    assert desk.run(1) == {("Bo", LONG_TURN): 1}
    assert desk.run(100) == {("Ann", LONG_TURN): 50, ("Bo", LONG_TURN): 50}


async def test_work_is_timed_by_its_own_slices_alone(desk):
    await desk.add("Ann", TURN)
    short = await desk.add("Bo", TURN, slices=3)
    desk.run(20)
    assert await short == ("Bo", 3)
