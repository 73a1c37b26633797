# drey: compiled
"""The cells of the Park. A set of cells is a set of `drey.domain.games.bits`."""

from typing import Final

from librt.vecs import vec
from mypy_extensions import i64

from drey.domain.games.bits import NOTHING, holds, including, only

LONGEST_SIDE: Final = 5
# A spare column keeps the end of one row from touching the start of the next.
ROW: Final = 6
CELLS: Final = 30
NOWHERE: Final = -1

# The sides, clockwise.
NORTH: Final = 0
EAST: Final = 1
SOUTH: Final = 2
WEST: Final = 3
SIDES: Final = 4


def cell_at(row: i64, column: i64) -> i64:
    return row * ROW + column


def row_of(cell: i64) -> i64:
    return cell // ROW


def column_of(cell: i64) -> i64:
    return cell % ROW


def away_from(side: i64, cell: i64) -> i64:
    if side == NORTH:
        return cell + ROW
    if side == SOUTH:
        return cell - ROW
    return cell - 1 if side == EAST else cell + 1


class Grid:
    def __init__(self, rows: i64, columns: i64) -> None:
        self.rows: i64 = rows
        self.columns: i64 = columns
        self.cells: i64 = NOTHING
        self.edges = vec[i64]([NOTHING] * SIDES)
        for row in range(rows):
            for column in range(columns):
                cell = cell_at(row, column)
                self.cells = including(self.cells, cell)
                touches = [row == 0, column == columns - 1, row == rows - 1, column == 0]
                for side in range(SIDES):
                    if touches[side]:
                        self.edges[side] = including(self.edges[side], cell)

    def around(self, cells: i64) -> i64:
        """Every cell that is adjacent to one of these. Diagonals are not adjacent."""
        return ((cells << 1) | (cells >> 1) | (cells << ROW) | (cells >> ROW)) & self.cells

    def beside(self, cell: i64) -> i64:
        return self.around(only(cell))

    def is_on_edge(self, cell: i64, side: i64) -> bool:
        return holds(self.edges[side], cell)
