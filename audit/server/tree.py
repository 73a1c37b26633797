"""A signed checkpoint's tree, read a tile at a time from wherever its tiles are."""

import bisect
from collections.abc import Callable, Iterable
from typing import NamedTuple, Self

from drey.audit.server.findings import Evidence, LedgerFault
from drey.domain.ledger.checkpoints import Checkpoint, open_checkpoint
from drey.domain.ledger.merkle import earlier_root_by_path, inclusion_path, leaf_hash, span_hash
from drey.domain.ledger.proofs import Inclusion
from drey.domain.ledger.tiles import ENTRIES, HEIGHT, WIDTH, Tile, nodes_in, unbundled


class SignedCheckpoint(NamedTuple):
    note: str
    checkpoint: Checkpoint
    public_key: str

    @classmethod
    def opened(cls, note: str, keys: Iterable[str]) -> Self:
        """Raises `BadCheckpoint`."""
        return cls(note, *open_checkpoint(note, keys))

    @property
    def size(self) -> int:
        return self.checkpoint.size


class Tree:
    def __init__(self, size: int, read: Callable[[Tile], bytes]) -> None:
        self._size = size
        self._read = read

    def entry(self, index: int) -> bytes:
        return unbundled(self._read(Tile.holding(ENTRIES, index, self._size)))[index % WIDTH]

    def root_at(self, size: int) -> bytes:
        return span_hash(0, size, self._node)

    def inclusion(self, index: int, signed: SignedCheckpoint) -> Inclusion:
        """Raises `LedgerFault` unless it leads to the signed root."""
        path = inclusion_path(index, self._size, self._node)
        inclusion = Inclusion(index, self.entry(index).decode(), [each.hex() for each in path])
        if not inclusion.is_under(signed.checkpoint):
            raise false_tiles(index)
        return inclusion

    def first_difference(self, other: "Tree", size: int) -> int:
        """Of two trees whose roots at this size differ, the first entry that does."""
        ends = range(1, size + 1)
        return bisect.bisect(ends, False, key=lambda end: self.root_at(end) != other.root_at(end))

    def _node(self, height: int, index: int) -> bytes:
        tile = Tile.holding(height // HEIGHT, index << height, self._size)
        return nodes_in({tile: self._read(tile)})(height, index)


def root_up_to(inclusion: Inclusion, checkpoint: Checkpoint) -> bytes:
    """The root that the checkpoint's ledger had when this entry was its last."""
    leaf, path = leaf_hash(inclusion.entry.encode()), [*map(bytes.fromhex, inclusion.path)]
    return earlier_root_by_path(leaf, inclusion.index, checkpoint.size, path)


def false_tiles(index: int) -> LedgerFault:
    first = index - index % WIDTH
    detail = f"the tiles served for entries {first:,} to {index:,} are not those that were signed"
    return LedgerFault(Evidence(kind="tiles", detail=detail))
