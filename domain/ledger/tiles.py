"""The tree as files, as `tlog-tiles` lays them out: tiles of hashes, and bundles of entries."""

import re
from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple, Self

from drey.domain.ledger.merkle import HASH_BYTES, Nodes, leaf_hash, root_of

HEIGHT = 8
WIDTH = 1 << HEIGHT
ENTRIES = -1
"""The level of the bundles, whose entries' hashes are level 0."""

LEVEL_PATTERN = "entries|[1-5]?[0-9]|6[0-3]"
INDEX_PATTERN = r"(x[0-9]{3}/){0,5}[0-9]{3}(\.p/[0-9]{1,3})?"
_LENGTH_BYTES = 2
_ROOTS_KEPT = 256


class Tile(NamedTuple):
    level: int
    number: int
    width: int = WIDTH

    @classmethod
    def at(cls, path: str) -> Self:
        """Raises `ValueError` unless this is the one way in which the tile's path is written."""
        if re.fullmatch(f"tile/({LEVEL_PATTERN})/{INDEX_PATTERN}", path):
            _, level, rest = path.split("/", 2)
            digits, _, width = rest.partition(".p/")
            number = int(re.sub("[x/]", "", digits))
            tile = cls(ENTRIES if level == "entries" else int(level), number, int(width or WIDTH))
            if tile.path == path and 0 < tile.width <= WIDTH:
                return tile
        raise ValueError("that is not the path of a tile")

    @classmethod
    def holding(cls, level: int, index: int, size: int) -> Self:
        """The tile of this level that is over an entry, as wide as a tree of this size has it."""
        below = max(level, 0) * HEIGHT
        number = index >> below + HEIGHT
        return cls(level, number, max(0, min(WIDTH, (size >> below) - number * WIDTH)))

    @property
    def path(self) -> str:
        *thousands, units = (group.zfill(3) for group in f"{self.number:,}".split(","))
        level = "entries" if self.level == ENTRIES else self.level
        partial = f".p/{self.width}" if self.width != WIDTH else ""
        return f"tile/{level}/{''.join(f'x{group}/' for group in thousands)}{units}{partial}"

    @property
    def full(self) -> "Tile":
        return Tile(self.level, self.number)

    @property
    def end(self) -> int:
        """The size of the smallest tree that has this tile."""
        return self.number * WIDTH + self.width << max(self.level, 0) * HEIGHT

    def cut_from(self, wider: bytes) -> bytes:
        if self.level == ENTRIES:
            return wider if self.width == WIDTH else bundled(unbundled(wider)[: self.width])
        return wider[: self.width * HASH_BYTES]


def bundled(entries: Sequence[bytes]) -> bytes:
    return b"".join(len(entry).to_bytes(_LENGTH_BYTES) + entry for entry in entries)


def unbundled(bundle: bytes) -> list[bytes]:
    """Raises `ValueError` if the bundle stops within an entry."""
    entries, at = [], 0
    while at < len(bundle):
        start = at + _LENGTH_BYTES
        at = start + int.from_bytes(bundle[at:start])
        if at > len(bundle):
            raise ValueError("the bundle stops within an entry")
        entries.append(bundle[start:at])
    return entries


def hashes_in(tile: bytes) -> list[bytes]:
    return [tile[at : at + HASH_BYTES] for at in range(0, len(tile), HASH_BYTES)]


@lru_cache(maxsize=_ROOTS_KEPT)
def root_over(hashes: bytes) -> bytes:
    """Of a run of a tile's hashes. Proofs of tables that end together share most of them."""
    return root_of(hashes_in(hashes))


def tiles_over(index: int, size: int) -> set[Tile]:
    """The tiles of hashes that are over an entry. At `size` itself, they are the tree's edge."""
    levels = range((size.bit_length() + HEIGHT - 1) // HEIGHT)
    return {tile for level in levels if (tile := Tile.holding(level, index, size)).width}


def tiles_for_path(index: int, size: int) -> set[Tile]:
    return tiles_over(index, size) | tiles_over(size, size)


def edge_of(size: int) -> set[Tile]:
    """The partial tiles, which are all that a tree needs to grow."""
    return tiles_over(size, size) | ({Tile.holding(ENTRIES, size, size)} if size % WIDTH else set())


def nodes_in(tiles: Mapping[Tile, bytes]) -> Nodes:
    by_place = {tile.full: content for tile, content in tiles.items()}

    def node(height: int, index: int) -> bytes:
        # A tile holds every eighth height, and those between are hashed again.
        level, above = divmod(height, HEIGHT)
        number, first = divmod(index << above, WIDTH)
        content = by_place[Tile(level, number)]
        return root_over(content[first * HASH_BYTES : (first + 2**above) * HASH_BYTES])

    return node


def extended(size: int, edge: Mapping[Tile, bytes], entries: Sequence[bytes]) -> dict[Tile, bytes]:
    """The tiles that these entries fill, and the new edge, given the tree's `edge_of`."""
    contents = {tile.full: bytearray(content) for tile, content in edge.items()}
    for index, entry in enumerate(entries, size):
        contents.setdefault(Tile(ENTRIES, index // WIDTH), bytearray()).extend(bundled([entry]))
        level, place, node = 0, index, leaf_hash(entry)
        while True:
            content = contents.setdefault(Tile(level, place // WIDTH), bytearray())
            content.extend(node)
            if len(content) < WIDTH * HASH_BYTES:
                break
            level, place, node = level + 1, place // WIDTH, root_over(bytes(content))
    size += len(entries)
    return {
        Tile.holding(tile.level, tile.end - 1, size): bytes(content)
        for tile, content in contents.items()
    }
