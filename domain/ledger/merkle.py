"""The Merkle tree of RFC 6962. A tree splits at the largest power of two below its size."""

import hashlib
from collections.abc import Callable, Iterator, Sequence

from msgspec import Struct

HASH_BYTES = 32
EMPTY_ROOT = hashlib.sha256().digest()

Nodes = Callable[[int, int], bytes]
"""Gives the hash of a full subtree, by its height and its index among those of that height."""


def leaf_hash(entry: bytes) -> bytes:
    return hashlib.sha256(b"\x00" + entry).digest()


def parent_hash(left: bytes, right: bytes) -> bytes:
    return hashlib.sha256(b"\x01" + left + right).digest()


class Frontier(Struct):
    """All that is needed to extend a tree: a full subtree's hash for each one bit of its size."""

    size: int = 0
    peaks: list[bytes] = []

    def append(self, leaf: bytes) -> None:
        # As in binary counting, each carry joins two subtrees of one height.
        carries = self.size
        while carries % 2:
            leaf = parent_hash(self.peaks.pop(), leaf)
            carries //= 2
        self.peaks.append(leaf)
        self.size += 1

    @property
    def root(self) -> bytes:
        return _joined(self.peaks)


def root_of(hashes: Sequence[bytes]) -> bytes:
    frontier = Frontier()
    for each in hashes:
        frontier.append(each)
    return frontier.root


def span_hash(start: int, end: int, nodes: Nodes) -> bytes:
    """The hash of the subtree over leaves `start` to `end`. From 0, it is a tree's root."""
    peaks = []
    while start < end:
        height = (end - start).bit_length() - 1
        peaks.append(nodes(height, start >> height))
        start += 1 << height
    return _joined(peaks)


def inclusion_path(index: int, size: int, nodes: Nodes) -> list[bytes]:
    """The hashes beside the way from a leaf up to the root."""
    return [span_hash(start, end, nodes) for start, end in _siblings(index, size)][::-1]


def root_by_path(leaf: bytes, index: int, size: int, path: Sequence[bytes]) -> bytes | None:
    """The root that a path leads to, or None if it is no path for this index and size."""
    sides = [start < index for start, _ in _siblings(index, size)][::-1]
    if not 0 <= index < size or len(path) != len(sides):
        return None
    for sibling, is_left in zip(path, sides, strict=True):
        leaf = parent_hash(sibling, leaf) if is_left else parent_hash(leaf, sibling)
    return leaf


def earlier_root_by_path(leaf: bytes, index: int, size: int, path: Sequence[bytes]) -> bytes:
    """The root that the tree had when this leaf was its last, from a path that has been checked.

    The siblings on the left are just the subtrees of that earlier tree. So one leaf's path also
    shows whether a tree grew from an earlier one.
    """
    sides = [start < index for start, _ in _siblings(index, size)]
    return _joined([*(each for each, left in zip(path[::-1], sides, strict=True) if left), leaf])


def _siblings(index: int, size: int) -> Iterator[tuple[int, int]]:
    """From the root down, the span of each subtree that the way to a leaf passes by."""
    start, end = 0, size
    while end - start > 1:
        split = start + (1 << (end - start - 1).bit_length() - 1)
        if index < split:
            yield split, end
            end = split
        else:
            yield start, split
            start = split


def _joined(peaks: Sequence[bytes]) -> bytes:
    if not peaks:
        return EMPTY_ROOT
    root = peaks[-1]
    for peak in reversed(peaks[:-1]):
        root = parent_hash(peak, root)
    return root
