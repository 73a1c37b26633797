"""The folder in which `drey serve` keeps its own Redis."""

import fcntl
import os
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import click

from drey.cli.startup import say
from drey.cli.supervisor import Supervisor
from drey.store.redis.local_server import LocalRedis, NoLocalRedis, find_redis_server

_LOCK_SECONDS = 3.0


@contextmanager
def held(folder: Path) -> Iterator[None]:
    """Children inherit the lock, so it lasts exactly as long as any process that uses the data."""
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        lock = (folder / "serve.lock").open("a")
    except OSError as error:
        raise click.ClickException(f"cannot use {folder} for data: {error.strerror}") from error
    with lock:
        os.set_inheritable(lock.fileno(), True)
        # The children of a server that was just killed need a moment to follow it.
        deadline = time.monotonic() + _LOCK_SECONDS
        while not _locked(lock.fileno()):
            if time.monotonic() > deadline:
                raise click.ClickException(
                    f"another server holds the data folder {folder}; stop it, or pass --data-dir"
                )
            time.sleep(0.05)
        yield


def _locked(descriptor: int) -> bool:
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    return True


def start_redis(supervisor: Supervisor, folder: Path) -> str:
    """Returns its URL, once it has loaded its data."""
    try:
        local = LocalRedis(find_redis_server(say), folder / "redis")
    except NoLocalRedis as error:
        raise click.ClickException(str(error)) from error
    command = local.command()
    child = supervisor.start("Redis", lambda: os.execv(command[0], command), holds_data=True)
    if not supervisor.came_up(child, local.is_ready):
        raise click.ClickException(f"Redis did not start: {local.last_words()} (see {local.log})")
    return local.url
