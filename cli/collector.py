"""Python's garbage collector, in a process that runs for long."""

import gc

_OBJECTS_BETWEEN_COLLECTIONS = 20_000


def tune_garbage_collector() -> None:
    """By default it walks every module a few times a second, while all work waits."""
    gc.collect()
    gc.freeze()
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
