"""Sets of cells in a request: a list of points, a rectangle, or every cell of a terrain."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any

import numpy as np

from gridroute.model.board import Board
from gridroute.model.budget import checkpoint, reserve
from gridroute.model.cells import Array, Point
from gridroute.model.edits import Rect
from gridroute.model.errors import GridrouteError, did_you_mean, quoted
from gridroute.model.grid import Grid

MAX_AREA_POINTS = 1_000_000  # listed in a request's closures, and again in its locks
BYTES_PER_CELL = 48  # here, and as the goals or the seeds of a search

Area = Sequence[Point]


def check_on_board(board: Board, points: Area, pointer: str) -> None:
    """`pointer` may hold `{}`, for the position of the point at fault."""
    rows, cols = board.rows, board.cols
    for position, (row, col) in enumerate(() if type(points) is Region else points):
        if not (0 <= row < rows and 0 <= col < cols):
            shown = [row, col] if max(abs(row), abs(col)) < 10**20 else "The point"
            detail = f"{shown} is off the board, whose cells run from [0, 0] to {[rows - 1, cols - 1]}."
            if 0 <= col < rows and 0 <= row < cols:
                detail += f" A point is [row, col]: swapping the two gives {[col, row]}, which fits."
            raise GridrouteError.at(pointer.format(position), "out-of-bounds", detail)


def check_terrain(board: Board, name: str, pointer: str) -> None:
    names = board.terrain_counts
    if name not in names:
        has = f"It has: {', '.join(map(repr, names))}." if names else "It has none: name them in its legend."
        detail = f"No cell of the board has the terrain {quoted(name)}.{did_you_mean(name, names)} {has}"
        raise GridrouteError.at(pointer, "invalid-request", detail)


class Region(Area):
    """An area that is too large to list: a rectangle or a terrain. Its points are made only if asked for."""

    def __init__(self, board: Board, where: Rect | str | Array) -> None:
        """An array holds the cells themselves, sorted."""
        self._board, self._where = board, where

    @classmethod
    def checked(cls, board: Board, where: Rect | str, pointer: str) -> "Region":
        if isinstance(where, Rect):
            check_on_board(board, where, f"{pointer}/rect/{{}}")
        else:
            check_terrain(board, where, pointer)
        return cls(board, where)

    @cached_property
    def cells(self) -> Array:
        board, where = self._board, self._where
        checkpoint()
        reserve(BYTES_PER_CELL * len(self))
        if isinstance(where, Rect):
            return board.grid.indexes_in(*where.slices)
        if isinstance(where, str) and board.terrain:
            return board.grid.indexes(np.argwhere(board.terrain.numbers == board.terrain.names.index(where)))
        return np.asarray(where)

    def __len__(self) -> int:
        if isinstance(self._where, Rect):
            return self._where.area
        return self._board.terrain_counts[self._where] if isinstance(self._where, str) else len(self._where)

    def __getitem__(self, position: Any) -> Any:
        return self._board.grid.point(self.cells[position])

    def __iter__(self) -> Iterator[Point]:
        return map(self._board.grid.point, self.cells)

    def __contains__(self, point: Any) -> bool:
        return bool(are_among(np.array([self._board.grid.index(point)]), self.cells)[0])


def cells_in(area: Area, grid: Grid) -> Array:
    """Sorted, with none twice."""
    if isinstance(area, Region):
        return area.cells
    return np.array(sorted(set(map(grid.index, area))), np.int64)


def are_among(cells: Array, others: Array) -> Array:
    """For each of the cells, whether it is among the others, which are sorted."""
    return np.asarray(others.searchsorted(cells) < others.searchsorted(cells, "right"))
