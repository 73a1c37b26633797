"""Waiting on a condition, with a limit that only a real fault reaches."""

import os
import time

PATIENCE = int(os.environ.get("DREY_TEST_PATIENCE", 120))


def until(condition, what="a condition", seconds=PATIENCE):
    """The first truthy value of `condition()`."""
    began = time.monotonic()
    while not (value := condition()):
        if (waited := time.monotonic() - began) > seconds:
            raise AssertionError(f"gave up waiting for {what} after {seconds} s")
        time.sleep(min(0.01 + waited / 10, 0.2))
    return value
