"""The folder in which `drey serve` keeps its own Redis."""

import errno
import fcntl
import os
import re
import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from itertools import chain
from pathlib import Path

import click

from drey.cli.local_redis.append_only import AppendOnlyFiles
from drey.cli.local_redis.server import LocalRedis, NoLocalRedis, redis_servers
from drey.cli.startup import tell
from drey.cli.supervisor import Service, Supervisor

_LOCK_SECONDS = 3.0
_ANOTHER_FORMAT = re.compile(r"RDB format version|Wrong signature|Bad file format.*base\.rdb")
_TAKE_IT = "Make it this user's with chown and chmod, or pass another --data-dir."
_REMEDIES: dict[int | None, str] = {
    errno.ENOSPC: "Make room on that disk.",
    errno.EDQUOT: "Make room in this user's quota.",
    errno.EFBIG: "Raise the limit on the size of a file (`ulimit -f`).",
    errno.EACCES: _TAKE_IT,
}


@contextmanager
def held(folder: Path) -> Iterator[None]:
    """Children inherit the lock, so it lasts exactly as long as any process that uses the data."""
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        lock = (folder / "serve.lock").open("a")
    except OSError as error:
        raise click.ClickException(_cannot_write(folder, error)) from error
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


def start_redis(supervisor: Supervisor, data_dir: Path) -> LocalRedis:
    """Returns once it has loaded its data."""
    folder = data_dir / "redis"
    if obstacle := _obstacle_in(folder):
        raise click.ClickException(obstacle)
    files = AppendOnlyFiles(folder)
    is_another_format = False
    try:
        # One that cannot read the folder leaves it as it is, so the next can try.
        for program in redis_servers(tell):
            local = LocalRedis(program, folder)
            if supervisor.came_up(_service(local), local.is_ready):
                return local
            words = local.last_words()
            is_another_format = _ANOTHER_FORMAT.search(words) is not None
            if not is_another_format:
                raise click.ClickException(
                    f"Redis did not start: {words}. Its log is {local.log}; mend what it names, or"
                    " import a backup into another --data-dir"
                )
    except NoLocalRedis:
        if not is_another_format:
            raise
    raise click.ClickException(
        f"no Redis here can read {files.folder}, which {files.writer_version() or 'another one'}"
        " wrote. Put that version, or a later one, on PATH"
    )


def start_queue(supervisor: Supervisor, data_dir: Path, program: Path) -> LocalRedis:
    """A second Redis, which keeps nothing, so that jobs and heartbeats wait for no disk."""
    local = LocalRedis(program, data_dir / "queue", is_durable=False)
    service = Service("job queue", local.run, last_words=local.last_words, gentle=True)
    if not supervisor.came_up(service, local.is_ready):
        raise click.ClickException(f"the job queue's Redis did not start: {local.last_words()}")
    return local


def _service(local: LocalRedis) -> Service:
    return Service(
        "Redis",
        local.run,
        obstacle=partial(_obstacle_in, local.folder),
        last_words=lambda: f"It said: {local.last_words()}",
        gentle=True,
    )


def _obstacle_in(folder: Path) -> str | None:
    """Readies the folder of a Redis that is not running, or says what keeps one from using it."""
    files = AppendOnlyFiles(folder)
    try:
        folder.mkdir(mode=0o700, exist_ok=True)
        for path in chain([folder], folder.rglob("*")):
            if not os.access(path, os.R_OK | os.W_OK | (os.X_OK if path.is_dir() else 0)):
                return f"this user may not write to {path}. {_TAKE_IT}"
        if kept := files.cut_zeros():
            tell(
                "Redis's append-only file ended in zeros, as after a power cut, and they are cut"
                f" off. No answered command was in them. The file as it was is kept in {kept}"
            )
        files.cut_unfinished_transaction()
        files.require_room()
    except OSError as error:
        return _cannot_write(folder, error)
    return None


def _cannot_write(folder: Path, error: OSError) -> str:
    remedy = _REMEDIES.get(error.errno, "Pass another --data-dir.")
    return f"cannot write in {folder}: {error.strerror}. {remedy}"
