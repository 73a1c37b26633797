"""A real Redis on this machine, for those who bring none: where to find one and how to run it."""

import hashlib
import os
import re
import shutil
import subprocess
import tempfile
from collections.abc import Callable
from pathlib import Path
from urllib.parse import quote

import redis
from redis.backoff import NoBackoff
from redis.retry import Retry

from drey.store.redis.conda import FetchFailed, fetched
from drey.store.redis.health import OLDEST_REDIS

FETCHED_VERSION = "8.8.0"
_LONGEST_SOCKET_PATH = 100


class NoLocalRedis(Exception):
    pass


def find_redis_server(say: Callable[[str], None] = print) -> Path:
    """One from PATH that is new enough, or else a pinned build from conda-forge."""
    for name in ("redis-server", "valkey-server"):
        if (found := shutil.which(name)) and _version(found) >= (OLDEST_REDIS,):
            return Path(found)
    try:
        return fetched("redis-server", FETCHED_VERSION, say) / "redis-server"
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
    """Keeps its data in `folder`, syncs before it answers, and listens to its owner alone."""

    def __init__(self, program: Path, folder: Path) -> None:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        self.program = program
        self.folder = folder.resolve()
        self.log = self.folder / "redis.log"
        self.socket = _socket_for(self.folder)
        self.url = f"unix://{quote(str(self.socket))}"

    def command(self) -> list[str]:
        settings = {
            "dir": self.folder,
            "logfile": self.log,
            "port": 0,
            "unixsocket": self.socket,
            "unixsocketperm": 700,
            "appendonly": "yes",
            "appendfsync": "always",
            # A crash can tear the last write, which by then had not been acknowledged.
            "aof-load-truncated": "yes",
            "save": "",
            "maxmemory-policy": "noeviction",
        }
        flags = (part for name, value in settings.items() for part in (f"--{name}", str(value)))
        return [str(self.program), *flags]

    def is_ready(self) -> bool:
        try:
            with redis.Redis.from_url(self.url, retry=Retry(NoBackoff(), 0)) as client:
                return bool(client.ping())
        except redis.RedisError:
            return False

    def last_words(self) -> str:
        lines = self.log.read_text(errors="replace").splitlines() if self.log.exists() else []
        return lines[-1].partition(" # ")[2] or lines[-1] if lines else "it left no log"


def _socket_for(folder: Path) -> Path:
    socket = folder / "redis.sock"
    if len(bytes(socket)) <= _LONGEST_SOCKET_PATH:
        return socket
    private = Path(tempfile.gettempdir(), f"drey-{os.getuid()}")
    private.mkdir(mode=0o700, exist_ok=True)
    status = private.lstat()
    if status.st_uid != os.getuid() or status.st_mode & 0o077:
        raise NoLocalRedis(f"{folder} is too deep for a socket, and {private} is not private")
    return private / f"{hashlib.sha256(bytes(folder)).hexdigest()[:16]}.sock"
