"""The time, as events and agendas count it: the wall clock, less the steps that do not last.

A history's time never runs backwards, so one event from a wrong clock stays in a table for good.
Steps of the clock are known here alone. Other code asks this module whether a time has come.
"""

import logging
import os
import time
from collections.abc import Callable
from functools import partial

from drey.domain.terms import Millis

log = logging.getLogger("drey.clock")

STEP: Millis = 1_000
"""A smaller jump is followed at once."""
BELIEVED_AFTER: Millis = 30_000
_LONGEST_WAIT_AFTER_A_STEP: Millis = 600_000

# Unlike the monotonic clock, this one goes on while a machine sleeps.
_UPTIME = getattr(time, "CLOCK_BOOTTIME", time.CLOCK_MONOTONIC)


class SteadyClock:
    """Both sources count nanoseconds. It must be read every few seconds to tell how steps last."""

    def __init__(self, wall: Callable[[], int], uptime: Callable[[], int]) -> None:
        self._wall = wall
        self._uptime = uptime
        self.restart()

    def restart(self) -> None:
        self.steady_since = self._wall() // 1_000_000
        self._booted = self._doubted = self.steady_since - self._uptime() // 1_000_000
        self._doubted_since = 0

    def now(self) -> Millis:
        wall, uptime = self._wall() // 1_000_000, self._uptime() // 1_000_000
        booted = wall - uptime
        if abs(booted - self._booted) >= STEP:
            if abs(booted - self._doubted) >= STEP:
                self._doubted, self._doubted_since = booted, uptime
                self.steady_since = self._booted + uptime
            if uptime - self._doubted_since < BELIEVED_AFTER:
                return self._booted + uptime
            seconds = (booted - self._booted) / 1000
            log.warning("this machine's clock has stepped by %+.0f s, and Drey follows it", seconds)
            self.steady_since = wall
        self._booted = self._doubted = booted
        return wall

    def is_in_doubt(self) -> bool:
        """Whether the last reading showed a step that others may have followed already."""
        return self._doubted != self._booted


_clock = SteadyClock(time.time_ns, partial(time.clock_gettime_ns, _UPTIME))
# A supervisor does not read its clock, so what a child would inherit may be months old.
os.register_at_fork(after_in_child=_clock.restart)

now = _clock.now
is_in_doubt = _clock.is_in_doubt


def steady_since() -> Millis:
    """When this process started, or last saw or followed a step.

    For `BELIEVED_AFTER` from then, other processes may be on the far side of that step.
    """
    return _clock.steady_since


def is_due(since: Millis, span: Millis) -> bool:
    """For work that does no harm if it is early, as it is when a step back left `since` ahead.

    A `since` from a clock that is just a little fast is waited for.
    """
    return not span or not since - STEP <= now() < since + span


def due_at(since: Millis, span: Millis) -> Millis:
    """When to look at such work."""
    return min(since, now()) + span


def surely_passed_at(since: Millis, span: Millis) -> Millis:
    """For what cannot be undone. It also waits until this process has seen its clock hold."""
    if not span:
        return since
    return max(since + span, steady_since() + min(span, _LONGEST_WAIT_AFTER_A_STEP))


def has_surely_passed(since: Millis, span: Millis) -> bool:
    return now() >= surely_passed_at(since, span)
