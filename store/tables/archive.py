"""Files that never change: ended tables' histories and side fields, and the ledger's full tiles."""

import gzip
import os
import zlib
from collections.abc import Iterator, Sequence
from pathlib import Path

import msgspec
from msgspec.structs import replace

from drey.store.atomic_files import make_folder, written_whole
from drey.store.errors import Damaged, Unavailable
from drey.store.log.entries import Entry
from drey.store.redis import keys

_SUFFIX = ".jsonl.gz"
_LEDGER = ".ledger"
"""The folder of full tiles. Like the side files it is hidden from `drey verify`."""


def _read(path: Path) -> bytes | None:
    try:
        return path.read_bytes()
    except FileNotFoundError:
        return None
    except OSError as error:
        raise Unavailable("the archive cannot be read") from error


def _write_shared(path: Path, content: bytes) -> None:
    make_folder(path.parent)
    with written_whole(path) as file:
        file.write(content)
        # Servers may run as other users. The folder's own mode says who gets this far.
        os.fchmod(file.fileno(), 0o644)


class Archive:
    """Its methods block, so async callers run them in a thread."""

    def __init__(self, folder: str | Path) -> None:
        self.folder = Path(folder)

    def history_path(self, table_id: str) -> Path:
        return self.folder / str(keys.shard_of(table_id)) / f"{table_id}{_SUFFIX}"

    def read(self, table_id: str) -> list[Entry] | None:
        return list(self.entries(table_id)) if self.has(table_id) else None

    def has(self, table_id: str) -> bool:
        try:
            return bool(self.history_path(table_id).stat())
        except FileNotFoundError:
            return False
        except OSError as error:
            raise Unavailable("the archive cannot be read") from error

    def entries(self, table_id: str) -> Iterator[Entry]:
        try:
            file = gzip.open(self.history_path(table_id))  # noqa: SIM115
        except OSError as error:
            raise Unavailable("the archive cannot be read") from error
        number = 0
        try:
            with file:
                beside = self._side_path(table_id).read_bytes()
                sides = msgspec.json.decode(beside, type=dict[int, Entry])
                for number, line in enumerate(file, 1):
                    yield replace(sides.get(number, Entry(b"")), line=line.rstrip(b"\r\n"))
        except (OSError, EOFError, zlib.error, msgspec.MsgspecError) as error:
            raise Damaged(table_id, "its archived files cannot be read") from error
        if not number:
            raise Damaged(table_id, "it has no events")

    def write(self, table_id: str, entries: Sequence[Entry]) -> None:
        sides = {n: replace(entry, line=b"") for n, entry in enumerate(entries, 1)}
        beside = msgspec.json.encode({n: side for n, side in sides.items() if side != Entry(b"")})
        history = gzip.compress(b"".join(entry.line + b"\n" for entry in entries), mtime=0)
        # The history comes last, since it is what says that the table is archived.
        for path, content in (
            (self._side_path(table_id), beside),
            (self.history_path(table_id), history),
        ):
            _write_shared(path, content)

    def table_ids(self, shard: int) -> list[str]:
        histories = (self.folder / str(shard)).glob(f"[!.]*{_SUFFIX}")
        return [path.name.removesuffix(_SUFFIX) for path in histories]

    def read_tile(self, path: str) -> bytes | None:
        return _read(self.folder / _LEDGER / path)

    def write_tile(self, path: str, content: bytes) -> None:
        _write_shared(self.folder / _LEDGER / path, content)

    def _side_path(self, table_id: str) -> Path:
        # Hidden, so that `drey verify` can be pointed at the whole folder.
        return self.history_path(table_id).with_name(f".{table_id}.side.json")
