"""The folder in which an audit keeps its copy of the ledger, and how far it has come."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

import msgspec
from msgspec import Struct

from drey.audit.server.findings import BadState
from drey.audit.server.remote import MOST_BYTES
from drey.audit.server.tree import SignedCheckpoint, Tree
from drey.domain.ledger.checkpoints import BadCheckpoint
from drey.domain.ledger.entries import table_hash
from drey.domain.ledger.tiles import ENTRIES, WIDTH, Tile, unbundled
from drey.files.atomic import write_shared

DATABASE = "audit.sqlite"
CHECKPOINT = "checkpoint"
_MIGRATIONS = (
    """
    CREATE TABLE memory (json);
    INSERT INTO memory VALUES ('{}');
    CREATE TABLE tiles (path PRIMARY KEY, content);
    CREATE TABLE tables (
        hash PRIMARY KEY, id, opened, closed, created_at,
        checked DEFAULT 0, is_sound DEFAULT 0, doubts DEFAULT 0, tries DEFAULT 0
    ) WITHOUT ROWID;
    CREATE TABLE standings (handle, game, json, entry, PRIMARY KEY (game, handle)) WITHOUT ROWID;
    CREATE TABLE results (tournament, id, json, PRIMARY KEY (tournament, id)) WITHOUT ROWID;
    CREATE TABLE tournaments (id PRIMARY KEY, digest) WITHOUT ROWID;
    CREATE TABLE findings (name PRIMARY KEY, json);
    """,
    """
    CREATE TABLE histories (id PRIMARY KEY, deal, is_ended_by_clock) WITHOUT ROWID;
    CREATE TABLE defeats (
        game, winner, loser, id, gave_up, PRIMARY KEY (game, winner, loser, id)
    ) WITHOUT ROWID;
    """,
    "CREATE TABLE operator_endings (id PRIMARY KEY, is_contest) WITHOUT ROWID;",
)
"""The database's `user_version` is how many of these it has had."""
_REMEDY = "restore it from a copy, or give a new folder and this one's checkpoint as --checkpoint"


class Metadata(Struct):
    """The one row of the table `memory`."""

    server: str | None = None
    keys: list[str] = []
    """Every key that was ever trusted."""
    pinned: list[str] = []
    """Those last given with `--key`."""
    size: int = 0
    """How many entries have been copied. Each is under the saved checkpoint."""
    model: str | None = None
    """The rating model by which the table `standings` was worked out."""
    games: list[str] = []
    """The rules and bots that the last run had. With others, what was unproven is tried again."""
    lacking: list[str] = []
    """Which rules it lacked, in words."""


class State:
    def __init__(self, folder: Path, database: sqlite3.Connection) -> None:
        self.folder = folder
        self.database = database
        [(version,)] = database.execute("PRAGMA user_version")
        if version > len(_MIGRATIONS):
            raise BadState(f"{folder} was written by a newer Drey; upgrade to go on with it")
        if version < 1 or database.execute("PRAGMA quick_check").fetchone() != ("ok",):
            raise self.damaged(f"{DATABASE} is not whole")
        _migrate(database, version)
        self.reload_metadata()
        self.signed = self._saved_checkpoint()

    def damaged(self, how: str) -> BadState:
        return _damaged(self.folder, how)

    def reload_metadata(self) -> None:
        [(text,)] = self.database.execute("SELECT json FROM memory")
        self.metadata = msgspec.json.decode(text, type=Metadata)

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """Also saves the metadata, or reloads it if the transaction fails."""
        try:
            with self.database:
                yield
                self.database.execute(
                    "UPDATE memory SET json = ?", [msgspec.json.encode(self.metadata)]
                )
        except BaseException:
            self.reload_metadata()
            raise

    def keep_checkpoint(self, signed: SignedCheckpoint) -> None:
        write_shared(self.folder / CHECKPOINT, [signed.note.encode()])
        self.signed = signed

    @property
    def tree(self) -> Tree:
        return Tree(self.metadata.size, self.tile)

    def tile(self, tile: Tile) -> bytes:
        query = "SELECT content FROM tiles WHERE path = ?"
        for (content,) in self.database.execute(query, [tile.full.path]):
            return tile.cut_from(content)
        raise self.damaged(f"{DATABASE} lacks {tile.path}")

    def entries(self) -> Iterator[bytes]:
        """All that have been copied, in order."""
        size = self.metadata.size
        for index in range(0, size, WIDTH):
            yield from unbundled(self.tile(Tile.holding(ENTRIES, index, size)))

    def keep_tiles(self, tiles: dict[Tile, bytes]) -> None:
        rows = ((tile.full.path, content) for tile, content in tiles.items())
        self.database.executemany("REPLACE INTO tiles VALUES (?, ?)", rows)

    def places(self, table_id: str) -> tuple[int | None, int | None]:
        """Where the table was opened and closed."""
        query = "SELECT opened, closed FROM tables WHERE hash = ?"
        return self.database.execute(query, [table_hash(table_id)]).fetchone() or (None, None)

    def _saved_checkpoint(self) -> SignedCheckpoint | None:
        size, path = self.metadata.size, self.folder / CHECKPOINT
        if not path.exists() and not size:
            return None
        try:
            with path.open(encoding="utf-8", errors="replace") as file:
                signed = SignedCheckpoint.opened(file.read(MOST_BYTES), self.metadata.keys)
        except FileNotFoundError as error:
            raise self.damaged(f"its file `{CHECKPOINT}` is missing") from error
        except BadCheckpoint as error:
            raise self.damaged(f"its file `{CHECKPOINT}` fails: {error}") from error
        is_whole = size == signed.size
        if size > signed.size or (is_whole and self.tree.root_at(size) != signed.checkpoint.root):
            raise self.damaged(f"its file `{CHECKPOINT}` is not that of the entries in {DATABASE}")
        return signed


@contextmanager
def opened_state(folder: Path) -> Iterator[State]:
    """Locked for as long as it is open. Only a folder that is empty or absent is begun afresh."""
    try:
        if not (folder / DATABASE).exists():
            _begin(folder)
        with closing(sqlite3.connect(folder / DATABASE, timeout=0)) as database:
            database.executescript(
                "PRAGMA locking_mode = EXCLUSIVE; PRAGMA journal_mode = WAL;"
                " BEGIN EXCLUSIVE; COMMIT"
            )
            yield State(folder, database)
    except OSError as error:
        raise BadState(f"cannot use {error.filename or folder}: {error.strerror}") from error
    except msgspec.MsgspecError as error:
        raise _damaged(folder, f"{DATABASE}: {error}") from error
    except sqlite3.DatabaseError as error:
        code = getattr(error, "sqlite_errorcode", 0) & 0xFF
        if code == sqlite3.SQLITE_BUSY:
            raise BadState(f"{folder} is in use by another audit") from error
        if code in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_ERROR):
            raise _damaged(folder, f"{DATABASE}: {error}") from error
        raise BadState(f"cannot use {folder / DATABASE}: {error}") from error


def _begin(folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    if other := next(folder.glob("[!.]*"), None):
        raise _damaged(folder, f"it holds `{other.name}` and no {DATABASE}")
    with closing(sqlite3.connect(":memory:")) as empty:
        _migrate(empty, 0)
        write_shared(folder / DATABASE, [empty.serialize()])


def _migrate(database: sqlite3.Connection, version: int) -> None:
    for reached, script in enumerate(_MIGRATIONS[version:], version + 1):
        database.executescript(f"BEGIN; {script} PRAGMA user_version = {reached}; COMMIT")


def _damaged(folder: Path, how: str) -> BadState:
    return BadState(f"{folder} is damaged, or is no audit's state folder: {how}; {_REMEDY}")
