"""The backup format: gzipped JSON Lines of a header, the ledger, the streams and an end."""

import gzip
import re
import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from typing import Annotated, BinaryIO, NamedTuple

import msgspec
from msgspec import Meta, Struct

from drey.domain.ledger.checkpoints import Checkpoint
from drey.domain.ledger.tiles import WIDTH
from drey.files.atomic import written_whole
from drey.store.log.entries import MOST_ENTRIES, MOST_STREAM_BYTES, Entry
from drey.store.public_keys import PUBLIC_KEY
from drey.store.tables.codec import TABLE

BACKUP_FORMAT = 3
"""Format 2 is the same without a journal's `retries`, and format 1 has tables only."""
_MOST_TOKENS = 3_000_000
_TOKEN = re.compile(rb'"(?:[^"\\]+|\\.){0,4096}+"?|[,{\[]')
"""Each of these may cost a decoder some 60 bytes, for one byte of the file."""
_SHORTEST_EVENT = len('{"hash":""}') + 64
_MOST_BLANK_LINES = 100
_STREAM_LENGTH = Meta(min_length=1, max_length=MOST_ENTRIES)
_GZIP_MAGIC = b"\x1f\x8b"


class NotABackup(ValueError):
    """A file that cannot be read as a whole backup."""


_Name = Annotated[str, Meta(max_length=64)]


class Header(Struct, tag="drey_backup"):
    format: int
    current_key: str | None = None
    keys: list[str] = []
    ledger: Checkpoint | None = None

    @property
    def public_keys(self) -> list[str | None]:
        return [self.current_key, *self.keys]


class _SavedEntry(Struct, omit_defaults=True, forbid_unknown_fields=True):
    event: msgspec.Raw
    secret: bytes = b""
    token: bytes = b""
    retry: bytes = b""


class _SavedTable(Struct, tag="table", forbid_unknown_fields=True):
    id: _Name
    entries: Annotated[list[_SavedEntry], _STREAM_LENGTH]


class _SavedBundle(Struct, tag="ledger", forbid_unknown_fields=True):
    entries: Annotated[list[str], Meta(min_length=1, max_length=WIDTH)]


class _SavedJournal(Struct, tag="journal", omit_defaults=True, forbid_unknown_fields=True):
    """The stream of anything but a table. The format calls it a journal."""

    kind: _Name
    id: _Name
    events: Annotated[list[msgspec.Raw], _STREAM_LENGTH]
    retries: dict[int, bytes] = {}
    """By version."""


class SavedStream(NamedTuple):
    kind: str
    id: str
    entries: list[Entry]


class _End(Struct, tag="end", forbid_unknown_fields=True):
    tables: int
    journals: int = 0


_decode_record = msgspec.json.Decoder(_SavedTable | _SavedBundle | _SavedJournal | _End).decode


def _events_of(record: Struct) -> list[msgspec.Raw]:
    if isinstance(record, _SavedTable):
        return [entry.event for entry in record.entries]
    return record.events if isinstance(record, _SavedJournal) else []


class BackupWriter:
    def __init__(self, file: gzip.GzipFile) -> None:
        self._file = file
        self.tables = 0
        self.journals = 0

    def add(self, kind: str, id: str, entries: Sequence[Entry]) -> None:
        """Raises `NotABackup`, with nothing written, for a stream that a reader would refuse."""
        if len(entries) > MOST_ENTRIES:
            raise NotABackup(f"it has more than {MOST_ENTRIES:,} events")
        if kind == TABLE:
            saved = [_SavedEntry(msgspec.Raw(e.line), e.secret, e.token, e.retry) for e in entries]
            _write(self._file, _SavedTable(id, saved))
            self.tables += 1
        else:
            events = [msgspec.Raw(entry.line) for entry in entries]
            retries = {version: e.retry for version, e in enumerate(entries, 1) if e.retry}
            _write(self._file, _SavedJournal(kind, id, events, retries))
            self.journals += 1

    def add_entries(self, entries: Sequence[bytes]) -> None:
        """The ledger's next ones."""
        _write(self._file, _SavedBundle([entry.decode() for entry in entries]))


@contextmanager
def writing_backup(path: Path, header: Header) -> Iterator[BackupWriter]:
    with written_whole(path) as raw, gzip.GzipFile("", "wb", 6, raw) as file:
        _write(file, header)
        writer = BackupWriter(file)
        yield writer
        _write(file, _End(writer.tables, writer.journals))


def _write(file: gzip.GzipFile, record: Struct) -> None:
    line = msgspec.json.encode(record) + b"\n"
    _require_bounded(line)
    file.write(line)


def _require_bounded(line: bytes) -> None:
    if len(line) >= MOST_STREAM_BYTES:
        raise NotABackup(f"a line is longer than {MOST_STREAM_BYTES // 2**20} MiB")
    if len(line) > _MOST_TOKENS and any(islice(_TOKEN.finditer(line), _MOST_TOKENS, None)):
        raise NotABackup(f"a line has more than {_MOST_TOKENS:,} parts")


class BackupReader:
    """Reads a seekable file, gzipped or not, as often as asked and one table at a time."""

    def __init__(self, file: BinaryIO) -> None:
        self._file = file
        try:
            self.header = msgspec.json.decode(next(self._lines(), b""), type=Header)
        except (msgspec.MsgspecError, UnicodeError, RecursionError):
            raise NotABackup("it does not start as a file from `drey export` does") from None
        if not all(map(PUBLIC_KEY.fullmatch, filter(None, self.header.public_keys))):
            raise NotABackup("its first line names something that is not a public key")
        if not 1 <= self.header.format <= BACKUP_FORMAT:
            raise NotABackup(f"its format is {self.header.format}, which this Drey cannot read")

    def streams(self) -> Iterator[SavedStream]:
        for record in self._records():
            if isinstance(record, _SavedTable):
                saved = record.entries
                entries = [Entry(bytes(e.event), e.secret, e.token, e.retry) for e in saved]
                yield SavedStream(TABLE, record.id, entries)
            elif isinstance(record, _SavedJournal):
                events, retry_at = enumerate(record.events, 1), record.retries.get
                entries = [Entry(bytes(e), retry=retry_at(version, b"")) for version, e in events]
                yield SavedStream(record.kind, record.id, entries)

    def ledger_entries(self) -> Iterator[list[bytes]]:
        for record in self._records():
            if isinstance(record, _SavedBundle):
                yield [entry.encode() for entry in record.entries]

    def _records(self) -> Iterator[Struct]:
        lines, tables, journals = self._lines(), 0, 0
        seen: set[int] = set()
        next(lines)
        for number, line in enumerate(lines, 2):
            try:
                record = _decode_record(line)
            except (msgspec.MsgspecError, UnicodeError, RecursionError) as error:
                raise NotABackup(f"line {number} cannot be read: {error}") from None
            if isinstance(record, _End):
                if record.tables != tables:
                    raise NotABackup(f"it holds {tables} tables and says {record.tables}")
                if record.journals != journals:
                    raise NotABackup(f"it holds {journals} journals and says {record.journals}")
                if any(rest.strip() for rest in islice(lines, _MOST_BLANK_LINES)) or any(lines):
                    raise NotABackup(f"it goes on after its end, which is line {number}")
                return
            if min(map(len, _events_of(record)), default=_SHORTEST_EVENT) < _SHORTEST_EVENT:
                raise NotABackup(f"line {number} holds an event that is too short to have a hash")
            if not isinstance(record, _SavedBundle):
                name = TABLE if isinstance(record, _SavedTable) else record.kind, record.id
                if hash(name) in seen:
                    raise NotABackup(f"line {number} holds a {name[0]} for the second time")
                seen.add(hash(name))
            tables += isinstance(record, _SavedTable)
            journals += isinstance(record, _SavedJournal)
            yield record
        raise NotABackup("it is cut short")

    def _lines(self) -> Iterator[bytes]:
        self._file.seek(0)
        is_packed = self._file.read(len(_GZIP_MAGIC)) == _GZIP_MAGIC
        self._file.seek(0)
        source = gzip.GzipFile(fileobj=self._file, mode="rb") if is_packed else self._file
        try:
            while line := source.readline(MOST_STREAM_BYTES):
                _require_bounded(line)
                yield line
        except EOFError:
            raise NotABackup("it is cut short") from None
        except (gzip.BadGzipFile, zlib.error) as error:
            raise NotABackup(f"its compression is damaged: {error}") from None
