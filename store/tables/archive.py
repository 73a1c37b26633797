"""The files of streams that have left Redis, with their side fields, and the ledger's tiles."""

import gzip
import os
import zlib
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path

import msgspec
from msgspec.structs import replace

from drey.files.atomic import make_folder, written_whole
from drey.store.errors import ArchiveUnreadable, Damaged
from drey.store.log.entries import MOST_ENTRIES, MOST_STREAM_BYTES, Entry
from drey.store.redis import keys

_SUFFIX = ".jsonl.gz"
_LINE_BYTES = 2**20
_SMALL_FILE_BYTES = 16 * 2**20
"""No more is read of a side file or a tile, which then counts as damaged."""
_LEDGER = ".ledger"
"""The folder of full tiles. Like the side files it is hidden from `drey verify`."""


def _history_name(id: str) -> str:
    return f"{keys.shard_of(id)}/{id}{_SUFFIX}"


def _write_shared(path: Path, content: bytes) -> None:
    make_folder(path.parent)
    with written_whole(path) as file:
        file.write(content)
        # Servers may run as other users. The folder's own mode says who gets this far.
        os.fchmod(file.fileno(), 0o644)


class Archive:
    """Its methods block, so async callers run them in a thread.

    A file is looked for in each of the folders, and a new one goes to the first.
    """

    def __init__(self, *folders: str | Path, kind: str = "table") -> None:
        self.folders = [Path(folder) for folder in folders]
        self.kind = kind

    def of(self, kind: str) -> "Archive":
        """The part for streams that are not tables. It is hidden from `drey verify`."""
        return Archive(*(folder / f".{kind}" for folder in self.folders), kind=kind)

    def history_path(self, id: str) -> Path:
        return self._path(_history_name(id))

    def read(self, id: str) -> list[Entry] | None:
        return list(self.entries(id)) if self.has(id) else None

    def has(self, id: str) -> bool:
        return self._found(_history_name(id)) is not None

    def entries(self, id: str) -> Iterator[Entry]:
        try:
            file = gzip.open(self.history_path(id))  # noqa: SIM115
        except OSError as error:
            raise ArchiveUnreadable from error
        number = 0
        try:
            with file, self._side_path(id).open("rb") as beside:
                sides = msgspec.json.decode(beside.read(_SMALL_FILE_BYTES), type=dict[int, Entry])
                for number, line in enumerate(iter(partial(file.readline, _LINE_BYTES), b""), 1):
                    if number > MOST_ENTRIES or file.tell() > MOST_STREAM_BYTES:
                        raise Damaged(id, "its archived file is longer than any may be", self.kind)
                    yield replace(sides.get(number, Entry(b"")), line=line.rstrip(b"\r\n"))
        except (OSError, EOFError, zlib.error, ValueError) as error:
            raise Damaged(id, "its archived files cannot be read", self.kind) from error
        if not number:
            raise Damaged(id, "it has no events", self.kind)

    def write(self, id: str, entries: Sequence[Entry]) -> None:
        sides = {n: replace(entry, line=b"") for n, entry in enumerate(entries, 1)}
        beside = msgspec.json.encode({n: side for n, side in sides.items() if side != Entry(b"")})
        history = gzip.compress(b"".join(entry.line + b"\n" for entry in entries), mtime=0)
        # The history comes last, since it is what says that the stream is archived.
        for path, content in (
            (self._side_path(id), beside),
            (self.history_path(id), history),
        ):
            _write_shared(path, content)

    def remove(self, id: str) -> None:
        while self.has(id):
            self._side_path(id).unlink(missing_ok=True)
            self.history_path(id).unlink(missing_ok=True)

    def ids(self) -> list[str]:
        shards = (folder / str(shard) for folder in self.folders for shard in range(keys.SHARDS))
        names = (name for shard in shards if shard.is_dir() for name in os.listdir(shard))  # noqa: PTH208
        ids = {name.removesuffix(_SUFFIX) for name in names if name.endswith(_SUFFIX)}
        return sorted(filter(keys.STREAM_ID.fullmatch, ids))

    def read_tile(self, path: str) -> bytes | None:
        if (found := self._found(f"{_LEDGER}/{path}")) is None:
            return None
        try:
            with found.open("rb") as file:
                return file.read(_SMALL_FILE_BYTES)
        except OSError as error:
            raise ArchiveUnreadable from error

    def write_tile(self, path: str, content: bytes) -> None:
        _write_shared(self._path(f"{_LEDGER}/{path}"), content)

    def _path(self, name: str) -> Path:
        return self._found(name) or self.folders[0] / name

    def _found(self, name: str) -> Path | None:
        for folder in self.folders:
            try:
                (folder / name).stat()
            except FileNotFoundError:
                continue
            except OSError as error:
                raise ArchiveUnreadable from error
            return folder / name
        return None

    def _side_path(self, id: str) -> Path:
        # Hidden, so that `drey verify` can be pointed at the whole folder.
        return self.history_path(id).with_name(f".{id}.side.json")
