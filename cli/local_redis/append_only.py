"""The files in which a local Redis keeps its data, and what a machine's faults do to them."""

import os
import re
import shutil
import tempfile
import time
from mmap import ACCESS_READ, mmap
from pathlib import Path

_ROOM = 16 * 1024
_BLOCK = 64 * 1024
# No stored value holds these: all that users write is kept as JSON, which escapes line breaks.
_MULTI = b"*1\r\n$5\r\nMULTI\r\n"
_EXEC = b"*1\r\n$4\r\nEXEC\r\n"


class AppendOnlyFiles:
    def __init__(self, redis_folder: Path) -> None:
        self._redis_folder = redis_folder
        self.folder = redis_folder / "appendonlydir"

    def require_room(self) -> None:
        """Raises the `OSError` that Redis would meet on its next write, from a disk or a limit."""
        newest = self._newest("incr")
        with tempfile.TemporaryFile(dir=self._redis_folder) as probe:
            probe.seek(newest.stat().st_size if newest else 0)
            probe.write(os.urandom(_ROOM))

    def cut_zeros(self) -> Path | None:
        """Mends a file that grew just before a power cut, and says where it is kept as it was.

        Each write is synced before its answer and ends in a line break, so zeros at the end stand
        for a write that nobody was told of.
        """
        newest = self._newest("incr")
        if newest is None or (length := _length_less_zeros(newest)) == newest.stat().st_size:
            return None
        kept = self._redis_folder / f"{newest.name}.torn-{time.time_ns() // 1_000_000}"
        try:
            shutil.copy(newest, kept)
        except OSError:
            kept.unlink(missing_ok=True)
            raise
        os.truncate(newest, length)
        return kept

    def cut_unfinished_transaction(self) -> None:
        """Redis passes over one that a crash tore, but leaves its whole commands in the file.

        At the start after that, a later transaction's EXEC would run them: half a command.
        """
        newest = self._newest("incr")
        if newest is None or not newest.stat().st_size:
            return
        with newest.open("rb") as file, mmap(file.fileno(), 0, access=ACCESS_READ) as content:
            begun, ended = content.rfind(_MULTI), content.rfind(_EXEC)
        if begun > ended:
            os.truncate(newest, begun)

    def writer_version(self) -> str | None:
        """That of the Redis which wrote the snapshot, in a format that an older one may refuse."""
        if (base := self._newest("base")) is None:
            return None
        with base.open("rb") as file:
            found = re.search(rb"(redis|valkey)-ver.([\d.]+)", file.read(100), re.DOTALL)
        return f"{found[1].decode().title()} {found[2].decode()}" if found else None

    def _newest(self, kind: str) -> Path | None:
        numbered = self.folder.glob(f"appendonly.aof.*.{kind}.[ar][od][fb]")
        return max(numbered, key=lambda path: (len(path.name), path.name), default=None)


def _length_less_zeros(path: Path) -> int:
    with path.open("rb") as file:
        end = file.seek(0, os.SEEK_END)
        while end:
            start = file.seek(max(0, end - _BLOCK))
            if written := file.read(end - start).rstrip(b"\0"):
                return start + len(written)
            end = start
    return 0
