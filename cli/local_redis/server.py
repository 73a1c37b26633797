"""A real Redis on this machine, for those who bring none: where to find one and how to run it."""

import hashlib
import os
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NoReturn
from urllib.parse import quote

import redis
from redis.backoff import NoBackoff
from redis.retry import Retry

from drey.cli.local_redis.download import FetchFailed, fetched
from drey.store.errors import BadSetting
from drey.store.redis.health import OLDEST_REDIS

FETCHED_VERSION = "8.8.0"
_LONGEST_SOCKET_PATH = 100
# Redis exits if the locale that is named is not installed, and Drey sorts nothing by locale.
_ANY_MACHINES_LOCALE = {"LC_ALL": "C"}
# A line that is marked as a warning, less advice on tuning, or one from outside the logger.
_COMPLAINT = re.compile(r"(?:\d+:\w [\w :.]+ # (?!WARNING|oO0)|(?!\d+:))(.+)")


class NoLocalRedis(BadSetting):
    pass


def find_redis_server(say: Callable[[str], None] = print) -> Path:
    return next(redis_servers(say))


def redis_servers(say: Callable[[str], None]) -> Iterator[Path]:
    """Those on PATH that are new enough, and then a pinned build from conda-forge."""
    for name in ("redis-server", "valkey-server"):
        if (found := shutil.which(name)) and _version(found) >= (OLDEST_REDIS,):
            yield Path(found)
    try:
        yield fetched("redis-server", FETCHED_VERSION, say) / "redis-server"
    except FetchFailed as error:
        raise NoLocalRedis(
            f"could not fetch Redis ({error}). Install Redis or Valkey {OLDEST_REDIS} or"
            " later, as with `apt install redis-server`, or pass --redis-url"
        ) from error


def _version(program: str) -> tuple[int, ...]:
    try:
        banner = subprocess.run([program, "--version"], capture_output=True, text=True).stdout
    except OSError:
        return ()
    found = re.search(r"v=(\d+)\.(\d+)", banner)
    return tuple(map(int, found.groups())) if found else ()


class LocalRedis:
    """Listens to its owner alone. If durable, it syncs its data to `folder` before it answers."""

    def __init__(self, program: Path, folder: Path, *, is_durable: bool = True) -> None:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        self.program = program
        self.is_durable = is_durable
        self.folder = folder.resolve()
        self.log = self.folder / "redis.log"
        self._log_read = self.log.stat().st_size if self.log.exists() else 0
        self.socket = _socket_for(self.folder)
        self.url = f"unix://{quote(str(self.socket))}"

    def command(self) -> list[str]:
        settings = {
            "dir": self.folder,
            "logfile": self.log,
            "port": 0,
            "unixsocket": self.socket,
            "unixsocketperm": 700,
            "appendonly": "yes" if self.is_durable else "no",
            "appendfsync": "always",
            # A crash can tear the last write, which by then had not been acknowledged.
            "aof-load-truncated": "yes",
            "save": "",
            "maxmemory-policy": "noeviction",
            # Lists and the lobby take under half the memory while they stay in this form.
            "zset-max-listpack-entries": 1024,
        }
        flags = (part for name, value in settings.items() for part in (f"--{name}", str(value)))
        return [str(self.program), *flags]

    def is_ready(self) -> bool:
        try:
            with redis.Redis.from_url(self.url, retry=Retry(NoBackoff(), 0)) as client:
                return bool(client.ping())
        except redis.RedisError:
            return False

    def run(self) -> NoReturn:
        """Becomes Redis. What it prints before it has read its settings goes to its log too."""
        with self.log.open("a") as log:
            for stream in (sys.stdout, sys.stderr):
                os.dup2(log.fileno(), stream.fileno())
        os.execve(self.program, self.command(), os.environ | _ANY_MACHINES_LOCALE)

    def last_words(self) -> str:
        """Its last complaints, since it was asked before or this object was made."""
        with self.log.open("a+b") as log:
            log.seek(self._log_read)
            lines = log.read().decode(errors="replace").splitlines()
            self._log_read = log.tell()
        complaints = (found[1] for line in lines if (found := _COMPLAINT.fullmatch(line)))
        return "; ".join(list(complaints)[-3:]) or "it gave no reason"


def _socket_for(folder: Path) -> Path:
    socket = folder / "redis.sock"
    if len(bytes(socket)) <= _LONGEST_SOCKET_PATH:
        return socket
    name = Path(f"drey-{os.getuid()}", f"{hashlib.sha256(bytes(folder)).hexdigest()[:16]}.sock")
    socket = tempfile.gettempdir() / name
    if len(bytes(socket)) > _LONGEST_SOCKET_PATH:
        socket = "/tmp" / name
    private = socket.parent
    private.mkdir(mode=0o700, exist_ok=True)
    status = private.lstat()
    if status.st_uid != os.getuid() or status.st_mode & 0o077:
        raise NoLocalRedis(f"{folder} is too deep for a socket, and {private} is not private")
    return socket
