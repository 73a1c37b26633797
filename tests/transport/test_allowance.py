import heapq
import math
from types import SimpleNamespace

import httpx
import pytest

from drey.transport import allowance
from drey.transport.allowance import Allowance

QUOTA, WINDOW, TABLES = 6000, 60, 50


@pytest.fixture
def clock(monkeypatch):
    clock = SimpleNamespace(now=0.0, monotonic=lambda: clock.now)
    monkeypatch.setattr(allowance, "time", clock)
    return clock


def told(left, seconds, **more):
    limit = {"RateLimit": f'"requests";r={left};t={seconds}'}
    return httpx.Headers(limit | {"RateLimit-Policy": f'"requests";q={QUOTA};w={WINDOW}'} | more)


@pytest.mark.parametrize(("programs", "requests"), [(1, 1), (2, 1), (1, 2)])
def test_tireless_programs_use_the_whole_limit_and_never_stand_still_for_long(
    clock, programs, requests
):
    allowances = [Allowance() for _ in range(programs)]
    calls = [(0.0, program) for program in range(programs) for _ in range(TABLES)]
    left, waits = QUOTA, []
    while calls[0][0] < WINDOW:
        clock.now, program = heapq.heappop(calls)
        left = max(0, left - requests)
        allowances[program].heed(told(left, math.ceil(WINDOW - clock.now)), reserve=1)
        waits.append(allowances[program].book(requests))
        heapq.heappush(calls, (clock.now + waits[-1] + 0.1, program))
    assert not any(waits[: QUOTA // requests // 2])
    assert max(waits) < 5
    assert left < QUOTA / 10


def test_only_calls_that_are_paced_keep_others_back_and_only_within_the_window(clock):
    kept = Allowance()
    kept.heed(told(9, 50), reserve=1)
    assert [kept.book(requests) for requests in (0, 1, 2, 100, 1, 1)] == [0, 0, 10, 30, 50, 50]


def test_an_answer_from_a_cache_is_not_heeded(clock):
    kept = Allowance()
    kept.heed(told(0, 50, Age="3"), reserve=1)
    assert kept.book(1) == 0
