"""The time, as events and agendas count it."""

import time

from drey.domain.terms import Millis


def now() -> Millis:
    return time.time_ns() // 1_000_000
