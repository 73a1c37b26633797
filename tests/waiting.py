"""Waiting on a condition, with a limit that only a real fault reaches."""

import os
import time

PATIENCE = int(os.environ.get("DREY_TEST_PATIENCE", 120))


def until(condition, what="a condition", seconds=PATIENCE):
    """The first truthy value of `condition()`."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        if time.monotonic() > deadline:
            raise AssertionError(f"gave up waiting for {what} after {seconds} s")
        time.sleep(0.02)
    return value
