# drey: compiled
"""The path that the pigs run round, and how long one turn on it can last."""

from typing import Final

from librt.vecs import vec
from mypy_extensions import i64

from drey.domain.games.bits import NOTHING, all_below, excluding, holds, including

OAKS: Final = 4
SLOTS: Final = 6

# What a space shows. An orange leaf is the number of the oak that it touches.
BARE: Final = -1
CLOVER: Final = -2

ENDLESS: Final = -1


class Board:
    def __init__(
        self, spaces: i64, leaves: list[int], clovers: list[int], acorns: list[int]
    ) -> None:
        self.spaces: i64 = spaces
        self.leaves = vec[i64](leaves)
        self.acorn_tiles = vec[i64](acorns)
        self.ground = vec[i64]([BARE] * spaces)
        for oak, space in enumerate(leaves):
            self.ground[space] = oak
        for space in clovers:
            self.ground[space] = CLOVER

    def landing(self, space: i64, steps: i64, occupied: i64) -> i64:
        """Where a pig ends up. Spaces in the set `occupied` do not count."""
        while steps > 0:
            space += 1
            if space == self.spaces:
                space = 0
            if not holds(occupied, space):
                steps -= 1
        return space

    def longest_turn(self, rivals: i64) -> i64:
        """The most reveals in one turn, wherever the other pigs stand, or ENDLESS."""
        return self._longest_placing(rivals, NOTHING, 0)

    def _longest_placing(self, rivals: i64, occupied: i64, start: i64) -> i64:
        if rivals == 0:
            return self._longest_among(occupied)
        longest: i64 = 0
        for space in range(start, self.spaces):
            # Within a run of bare spaces only the number of pigs matters, so fill it in order.
            if space > start and self.ground[space] == BARE and self.ground[space - 1] == BARE:
                continue
            reveals = self._longest_placing(rivals - 1, including(occupied, space), space + 1)
            if reveals == ENDLESS:
                return ENDLESS
            longest = max(longest, reveals)
        return longest

    def _longest_among(self, occupied: i64) -> i64:
        # For each space that grants another go: the slots by which a chain this long can end there.
        ends = vec[i64]([NOTHING] * self.spaces)
        for space in range(self.spaces):
            if self.ground[space] != BARE and not holds(occupied, space):
                ends[space] = all_below(SLOTS)
        reveals: i64 = 1
        while any(slots != NOTHING for slots in ends):
            further = self._one_further(ends, occupied)
            if list(further) == list(ends):
                return ENDLESS
            ends = further
            reveals += 1
        return reveals

    def _one_further(self, ends: vec[i64], occupied: i64) -> vec[i64]:
        further = vec[i64]([NOTHING] * self.spaces)
        for space in range(self.spaces):
            for slot in range(i64(SLOTS)):
                # The slot that lies open has no pile to lift.
                if excluding(ends[space], slot) != NOTHING:
                    landing = self.landing(space, self.acorn_tiles[slot], occupied)
                    if self.ground[landing] != BARE:
                        further[landing] = including(further[landing], slot)
        return further
