import hashlib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from drey.domain.ledger import merkle
from drey.domain.ledger.tiles import (
    ENTRIES,
    Tile,
    bundled,
    edge_of,
    extended,
    nodes_in,
    tiles_for_path,
    unbundled,
)


def by_the_rfc(entries):
    if len(entries) < 2:
        return hashlib.sha256(b"\0" + entries[0] if entries else b"").digest()
    split = max(2**n for n in range(20) if 2**n < len(entries))
    halves = by_the_rfc(entries[:split]) + by_the_rfc(entries[split:])
    return hashlib.sha256(b"\1" + halves).digest()


def numbered(size):
    return [b"%d" % n for n in range(size)]


def grown_by(steps):
    """Every tile of a tree that grew by so many entries at a time, each step from its edge."""
    entries, size, stored = numbered(sum(steps)), 0, {}
    for step in steps:
        edge = {tile: stored[tile.full] for tile in edge_of(size)}
        for tile, content in extended(size, edge, entries[size : size + step]).items():
            stored[tile.full] = content
        size += step
    return entries, stored


def path_from(stored, index, size):
    tiles = {tile: tile.cut_from(stored[tile.full]) for tile in tiles_for_path(index, size)}
    return merkle.inclusion_path(index, size, nodes_in(tiles))


ENTRIES_OF_A_TALL_TREE, TALL_TREE = grown_by([65535, 1, 4464])


@pytest.mark.parametrize("steps", [[], [1], [1, 1, 1], [255, 1], [256], [256, 1], [100, 500, 3]])
def test_a_tree_has_the_same_root_however_it_grew(steps):
    entries, stored = grown_by(steps)
    assert merkle.span_hash(0, len(entries), nodes_in(stored)) == by_the_rfc(entries)
    assert merkle.root_of([*map(merkle.leaf_hash, entries)]) == by_the_rfc(entries)


def test_a_tree_of_70000_has_the_tiles_that_the_specification_counts():
    assert edge_of(70000) == {
        Tile(ENTRIES, 273, 112),
        Tile(0, 273, 112),
        Tile(1, 1, 17),
        Tile(2, 0, 1),
    }
    assert edge_of(256) == {Tile(1, 0, 1)}
    assert merkle.span_hash(0, 70000, nodes_in(TALL_TREE)) == by_the_rfc(ENTRIES_OF_A_TALL_TREE)


@given(st.integers(1, 70000) | st.sampled_from([256, 257, 65536, 65537]), st.data())
def test_a_path_leads_to_the_root_and_shows_the_tree_that_it_grew_from(size, data):
    index = data.draw(st.integers(0, size - 1))
    leaf, path = merkle.leaf_hash(b"%d" % index), path_from(TALL_TREE, index, size)
    root, earlier = (merkle.span_hash(0, end, nodes_in(TALL_TREE)) for end in (size, index + 1))
    assert merkle.root_by_path(leaf, index, size, path) == root
    assert merkle.earlier_root_by_path(leaf, index, size, path) == earlier
    assert merkle.root_by_path(merkle.leaf_hash(b"other"), index, size, path) != root
    assert merkle.root_by_path(leaf, index + 1, size, path) != root
    assert merkle.root_by_path(leaf, index, size, [*path, leaf]) is None


@pytest.mark.parametrize(
    ("tile", "path"),
    [
        (Tile(0, 0), "tile/0/000"),
        (Tile(63, 1234067), "tile/63/x001/x234/067"),
        (Tile(ENTRIES, 1000, 7), "tile/entries/x001/000.p/7"),
    ],
)
def test_a_tile_has_one_path(tile, path):
    assert (tile.path, Tile.at(path)) == (path, tile)


@pytest.mark.parametrize(
    "path",
    ["0/0", "00/000", "64/000", "0/x000/001", "0/000.p/0", "0/000.p/256", "0/000.p/07", "0/../000"],
)
def test_no_other_spelling_is_a_tile(path):
    with pytest.raises(ValueError, match="not the path"):
        Tile.at(f"tile/{path}")


def test_a_bundle_is_cut_between_entries_and_refused_if_it_stops_within_one():
    bundle = bundled([b"a", b"", b"ccc"])
    assert unbundled(Tile(ENTRIES, 0, 2).cut_from(bundle)) == [b"a", b""]
    for cut in (1, 2, len(bundle) - 1):
        with pytest.raises(ValueError, match="within an entry"):
            unbundled(bundle[:cut])
