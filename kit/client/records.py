"""What a client keeps on disk of one server: its cuts, and the keys and the ledger that it met.

It is SQLite, so that each step is synced and any number of clients can share the folder.
"""

import secrets
import sqlite3
import time
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import quote

import click
import msgspec
from msgspec import Struct

from drey.kit.plain import Json
from drey.transport.errors import BadFile

GUEST = ""
"""The owner of every guest's seat, since guests are one person for all that a client knows."""

_BUSY_SECONDS = 60
_SCHEMA = """
CREATE TABLE IF NOT EXISTS met (name TEXT PRIMARY KEY, value TEXT NOT NULL);
CREATE TABLE IF NOT EXISTS cuts (
    table_id TEXT, holder TEXT, owner TEXT NOT NULL, entropy TEXT NOT NULL,
    opening BLOB, receipt BLOB, revealed_at REAL, asked_to_end INTEGER, is_settled INTEGER,
    loss TEXT, lost_at REAL, replaced_by TEXT,
    PRIMARY KEY (table_id, holder)
);
CREATE INDEX IF NOT EXISTS open_cuts ON cuts (owner) WHERE is_settled IS NULL;
CREATE INDEX IF NOT EXISTS lost_cuts ON cuts (owner) WHERE loss IS NOT NULL;
"""


class Place(NamedTuple):
    """A table, and who holds the seat: a handle, or the hash of a guest's token.

    The seat's number is no part of it, or a server could ask for a second cut under another.
    """

    table: str
    holder: str


class KeptCut(Struct, frozen=True):
    table: str
    holder: str
    owner: str
    entropy: str
    opening: bytes | None
    """The ledger's proof that the table was opened, kept once the pledge is taken."""
    receipt: bytes | None
    revealed_at: float | None
    asked_to_end: int | None
    is_settled: int | None
    """Whether what became of the table is known."""
    loss: str | None
    """Why that table's deal was never played out."""
    lost_at: float | None
    replaced_by: str | None
    """The table that came in the place of a lost one."""

    @property
    def place(self) -> Place:
        return Place(self.table, self.holder)

    @property
    def deal_receipt(self) -> Json | None:
        return None if self.receipt is None else msgspec.json.decode(self.receipt, type=Json)


def usual_folder() -> Path:
    return Path(click.get_app_dir("drey"))


class Records:
    """Nothing is written until it is needed. Any method may raise `BadFile`."""

    def __init__(self, folder: Path, url: str) -> None:
        self.folder = folder / "servers" / quote(url.partition("://")[2], safe="")
        self._path = self.folder / "records.sqlite"

    def met(self, name: str) -> str | None:
        found = self._run("SELECT value FROM met WHERE name = ?", name)
        return found[0][0] if found else None

    def meet(self, name: str, value: str) -> str:
        """The first value stands."""
        self._run("INSERT OR IGNORE INTO met VALUES (?, ?)", name, value)
        return self.met(name) or value

    def advance(self, name: str, old: str | None, new: str) -> bool:
        """False, with nothing changed, if the value is no longer `old`."""
        query = "INSERT INTO met VALUES (?, ?) ON CONFLICT (name) DO UPDATE SET value = ?"
        return bool(self._run(f"{query} WHERE value = ? RETURNING name", name, new, new, old))

    def begin_cut(self, place: Place, owner: str) -> KeptCut:
        """With fresh entropy, unless it has been begun before."""
        query = "INSERT OR IGNORE INTO cuts (table_id, holder, owner, entropy) VALUES (?, ?, ?, ?)"
        self._run(query, *place, owner, secrets.token_hex(32))
        return self._cuts("table_id = ? AND holder = ?", *place)[0]

    def cut(self, place: Place) -> KeptCut | None:
        return next(iter(self._cuts("table_id = ? AND holder = ?", *place)), None)

    def fill(self, place: Place, **values: object) -> KeptCut | None:
        """Sets those of a cut's fields that are still empty. None is ever replaced."""
        fields = ", ".join(f"{name} = coalesce({name}, ?)" for name in values)
        query = f"UPDATE cuts SET {fields} WHERE table_id = ? AND holder = ? RETURNING *"
        return next((KeptCut(*row) for row in self._run(query, *values.values(), *place)), None)

    def settle(self, place: Place, loss: str | None = None) -> None:
        self.fill(place, is_settled=True, loss=loss, lost_at=loss and time.time())

    def open_before(self, cut: KeptCut) -> list[KeptCut]:
        condition = "owner = ? AND is_settled IS NULL AND revealed_at < ?"
        return self._cuts(condition, cut.owner, cut.revealed_at)

    def lost_before(self, cut: KeptCut) -> list[KeptCut]:
        condition = "owner = ? AND loss IS NOT NULL AND revealed_at < ?"
        return self._cuts(condition, cut.owner, cut.revealed_at)

    def save(self, subfolder: str, files: Mapping[str, bytes | None]) -> Path:
        """Copies for people, in the forms that `drey verify` takes."""
        folder = self.folder / subfolder
        with self._naming_the_folder():
            folder.mkdir(parents=True, exist_ok=True)
            for name, content in files.items():
                if content is not None:
                    (folder / name).write_bytes(content)
        return folder

    def _cuts(self, condition: str, *values: object) -> list[KeptCut]:
        if not self._path.exists():
            return []
        rows = self._run(f"SELECT * FROM cuts WHERE {condition}", *values)
        return [KeptCut(*row) for row in rows]

    def _run(self, query: str, *values: object) -> list[Any]:
        """Opened each time, so that the folder may be removed while a client runs."""
        with self._naming_the_folder():
            self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            opened = sqlite3.connect(self._path, timeout=_BUSY_SECONDS, isolation_level=None)
            with closing(opened) as database:
                database.executescript(_SCHEMA)
                return database.execute(query, values).fetchall()

    @contextmanager
    def _naming_the_folder(self) -> Iterator[None]:
        try:
            yield
        except (OSError, sqlite3.Error) as error:
            why = getattr(error, "strerror", error)
            raise BadFile(f"cannot keep receipts in {self.folder}: {why}") from error
