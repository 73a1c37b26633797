"""Copies what is new in a server's ledger, and checks that each checkpoint extends the last."""

from collections.abc import Sequence
from functools import lru_cache

from drey.audit.report import Unreadable
from drey.audit.server.context import RunContext
from drey.audit.server.entries import entry_in, require_known
from drey.audit.server.findings import BadState, Evidence, Kind, LedgerFault
from drey.audit.server.ratings import take_result, use_current_model
from drey.audit.server.tree import SignedCheckpoint, Tree, false_tiles, root_up_to
from drey.domain.ledger.checkpoints import BadCheckpoint
from drey.domain.ledger.entries import Closed, LedgerEntry
from drey.domain.ledger.proofs import Inclusion
from drey.domain.ledger.tiles import ENTRIES, WIDTH, Tile, edge_of, extended, unbundled

_TILES_AT_HAND = 16
_MOST_KEYS = 1000


class LedgerCopy:
    def __init__(self, context: RunContext) -> None:
        self._remote, self._state, self._findings_log, self._audit, self._on_progress = context
        self._served = lru_cache(_TILES_AT_HAND)(context.remote.tile)
        self._pinned: list[str] = []
        self.latest: SignedCheckpoint

    def begin(self, keys: Sequence[str]) -> None:
        """Keys that are given stay pinned. With none, the server's own list is taken on trust."""
        self._pinned = list(keys) or self._state.metadata.pinned
        self._audit.key_checked = bool(self._pinned)
        use_current_model(self._state)
        self.catch_up()

    def catch_up(self) -> None:
        state, before = self._state, self._state.signed
        self.latest = self._checkpoint()
        if before:
            self._require_growth(before)
        with state.transaction():
            state.metadata.server, state.metadata.pinned = self._remote.shown, self._pinned
        state.keep_checkpoint(self.latest)
        while state.metadata.size < self.latest.size:
            self._on_progress(state.metadata.size, self.latest.size, "entries")
            self._copy_bundle()

    def compare(self, note: str) -> None:
        """With a checkpoint that somebody else was given, before this run."""
        try:
            other = SignedCheckpoint.opened(note, self._state.metadata.keys)
        except BadCheckpoint as error:
            self._findings_log.note(f"a checkpoint that was given is not this server's: {error}")
            return
        latest = self.latest
        if other.size > latest.size:
            detail = f"another was shown {other.size:,} entries, and this audit {latest.size:,}"
            evidence = Evidence(
                kind="split_view", detail=detail, checkpoints=[latest.note, other.note]
            )
        elif self._state.tree.root_at(other.size) != other.checkpoint.root:
            detail = f"another was shown other entries than this audit, in the first {other.size:,}"
            evidence = _contradiction("split_view", detail, other, latest, self._state.tree)
        else:
            self._audit.checkpoints += 1
            return
        with self._state.transaction():
            self._findings_log.file(evidence)

    def inclusion(self, index: int) -> Inclusion:
        return Tree(self.latest.size, self._tile).inclusion(index, self.latest)

    def _tile(self, tile: Tile) -> bytes:
        return (
            self._state.tile(tile) if tile.end <= self._state.metadata.size else self._served(tile)
        )

    def _checkpoint(self) -> SignedCheckpoint:
        note, metadata, before = self._remote.checkpoint(), self._state.metadata, self._state.signed
        trusted = self._pinned or self._remote.keys()[:_MOST_KEYS]
        try:
            signed = SignedCheckpoint.opened(note, trusted)
        except BadCheckpoint as error:
            hint = "; after a rotation, give the new one with --key" if self._pinned else ""
            detail = f"the server's checkpoint fails: {error}{hint}"
            raise LedgerFault(
                Evidence(kind="checkpoint", detail=detail, served=[{"checkpoint": note}])
            ) from error
        origin = signed.checkpoint.origin
        if before and before.checkpoint.origin != origin:
            was = before.checkpoint.origin
            if metadata.server != self._remote.shown:
                detail = f"{self._state.folder} is the audit of {was} at {metadata.server}"
                raise BadState(f"{detail}, and this server's ledger is {origin}")
            self._audit.warnings.append(f"the ledger was called {was}, and is now {origin}")
        if before and signed.public_key not in (*self._pinned, *metadata.keys):
            self._audit.warnings.append(
                f"the ledger has a new key, in place of {before.public_key}"
            )
        metadata.keys = list(dict.fromkeys([*metadata.keys, *trusted]))
        return signed

    def _require_growth(self, before: SignedCheckpoint) -> None:
        state, latest = self._state, self.latest
        served = Tree(latest.size, self._served)
        if latest.size < before.size:
            detail = f"the ledger had {before.size:,} entries, and now has {latest.size:,}"
            is_copied = state.metadata.size == before.size
            if is_copied and state.tree.root_at(latest.size) != latest.checkpoint.root:
                detail += self._first_change(served, latest.size)
                raise LedgerFault(_contradiction("rewritten", detail, latest, before, state.tree))
            notes = [latest.note, before.note]
            raise LedgerFault(Evidence(kind="shrunk", detail=detail, checkpoints=notes))
        if latest.size == before.size or not before.size:
            root = latest.checkpoint.root if before.size else before.checkpoint.root
        else:
            root = root_up_to(served.inclusion(before.size - 1, latest), latest.checkpoint)
        if root != before.checkpoint.root:
            detail = f"the ledger does not begin with the {before.size:,} entries that it had"
            detail += self._first_change(served, state.metadata.size)
            raise LedgerFault(_contradiction("rewritten", detail, before, latest, served))

    def _first_change(self, served: Tree, size: int) -> str:
        """Only a help to the reader, so a server gains nothing by withholding it."""
        try:
            index = self._state.tree.first_difference(served, size)
            if index == size:
                return ""
            was, now = (tree.entry(index).decode() for tree in (self._state.tree, served))
        except (Unreadable, LedgerFault):
            return ""
        return f": entry {index:,} was {was:.600}, and is now {now:.600}"

    def _copy_bundle(self) -> None:
        """Nothing is kept or believed before it is shown to be under the checkpoint."""
        state, size = self._state, self._state.metadata.size
        bundle = Tile.holding(ENTRIES, size, self.latest.size)
        contents = unbundled(self._served(bundle))[size % WIDTH :]
        unlisted = self._findings_log.unlisted
        with state.transaction():
            edge = {tile: state.tile(tile) for tile in edge_of(size)}
            state.keep_tiles(extended(size, edge, contents))
            state.metadata.size = bundle.end
            signed_root = root_up_to(self.inclusion(bundle.end - 1), self.latest.checkpoint)
            if signed_root != state.tree.root_at(bundle.end):
                raise false_tiles(bundle.end - 1)
            for index, content in enumerate(contents, size):
                self._take(index, content)
        self._audit.new_entries += len(contents)
        # A few tiles can stand for an endless ledger of one entry.
        if self._findings_log.unlisted > unlisted:
            raise Unreadable(f"too much is wrong to go on past entry {bundle.end - 1:,}")

    def _take(self, index: int, content: bytes) -> None:
        entry = entry_in(content)
        if isinstance(entry, str):
            self._accuse("entry", f"entry {index:,} {entry}", None, index)
            return
        require_known(entry, index)
        take_result(self._state, index, entry)
        database, hashed = self._state.database, entry.table_hash
        query = "SELECT opened, closed, id FROM tables WHERE hash = ?"
        opened, closed, table = database.execute(query, [hashed]).fetchone() or (None, None, None)
        is_closing, table = isinstance(entry, Closed), table or entry.table
        if (earlier := closed if is_closing else opened) is not None:
            self._accuse_of_repeat(entry, table, earlier, index)
        elif isinstance(entry, Closed):
            columns = "(hash, id, closed) VALUES (?, ?, ?) ON CONFLICT DO UPDATE SET"
            database.execute(
                f"INSERT INTO tables {columns} id = excluded.id, closed = excluded.closed",
                [hashed, table, index],
            )
        else:
            database.execute(
                "REPLACE INTO tables (hash, id, opened, closed, created_at) VALUES (?, ?, ?, ?, ?)",
                [hashed, table, index, closed, entry.created_at],
            )

    def _accuse_of_repeat(self, entry: LedgerEntry, table: str | None, *places: int) -> None:
        kind: Kind = "closed_twice" if isinstance(entry, Closed) else "opened_twice"
        detail = f"{table_name(table, entry.table_hash)} is {kind.replace('_', ' ')}"
        self._accuse(kind, f"{detail}, by entries {places[0]:,} and {places[1]:,}", table, *places)

    def _accuse(self, kind: Kind, detail: str, table: str | None, *places: int) -> None:
        evidence = Evidence(kind=kind, detail=detail, table=table)
        self._findings_log.file(evidence, map(self.inclusion, places))


def table_name(table: str | None, hashed: str) -> str:
    return f"table {table}" if table else f"the unlisted table with the hash {hashed}"


def _contradiction(
    kind: Kind, detail: str, less: SignedCheckpoint, more: SignedCheckpoint, tree: Tree
) -> Evidence:
    """The path from the smaller ledger's last place shows what the larger had up to there."""
    inclusions = [tree.inclusion(less.size - 1, more)] if 0 < less.size < more.size else []
    notes = [less.note, more.note]
    return Evidence(kind=kind, detail=detail, checkpoints=notes, inclusions=inclusions)
