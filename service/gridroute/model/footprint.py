"""The grid as an agent with a body meets it. A search then treats the agent as a point.

On that grid SOLID stands for every closed cell, and NO_ROOM for an open one on which the body does not fit.
"""

import math
import sys
from bisect import bisect_left
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from gridroute.model.bands import BAND_CELLS, bands
from gridroute.model.budget import checkpoint, holding, reserve
from gridroute.model.cells import OPEN, SOLID, WALL, Array
from gridroute.model.grid import Grid, Patch
from gridroute.model.placement import TOLERANCE
from gridroute.model.rules import Clearance, Rules

NO_ROOM = WALL  # no body breaks walls, so to a search it is as closed as any
# Refitting one window takes about as long, and as much memory, as fitting this many cells in bulk, and this
# many more for each of its cells.
CELLS_PER_WINDOW, CELLS_PER_WINDOW_CELL = 4096, 4
LEAST_TILE = 32
FARTHEST = 2**30  # in cells; no board is as long

Window = tuple[slice, slice]


def distance_type(limit: int) -> np.dtype[np.unsignedinteger]:
    return np.min_scalar_type(8 * limit * limit)


def squared_distances(is_open: Array, limit: int) -> Array:
    """From each cell's centre to the nearest point of a closed cell or of the board's edge, in half cells.

    Along one axis, a cell that is k away begins 2k - 1 half cells away. So this is still the exact Euclidean
    distance transform, one axis after the other (Saito and Toriwaki, 1994). An agent cares only for walls
    that are near: none counts as more than `limit` cells away, which keeps the passes few and the integers
    small.
    """
    rows, cols = is_open.shape
    dtype = distance_type(limit)
    distances: Array = is_open * _to_edge(rows, limit).astype(dtype)[:, None]
    shift = 1
    while shift < limit:  # along each column; every round doubles how far a wall is seen
        checkpoint()
        np.minimum(distances[shift:], distances[:-shift] + shift, out=distances[shift:])
        np.minimum(distances[:-shift], distances[shift:] + shift, out=distances[:-shift])
        shift *= 2
    to_side, height = (2 * _to_edge(cols, limit) - 1).astype(dtype) ** 2, max(1, BAND_CELLS // cols)
    for top in range(0, rows, height):
        least = distances[top : top + height]
        in_column = (2 * least - (least > 0)) ** 2
        np.minimum(in_column, to_side, out=least)
        for shift in range(1, limit):
            checkpoint()
            through = in_column + (2 * shift - 1) ** 2
            np.minimum(least[:, shift:], through[:, :-shift], out=least[:, shift:])
            np.minimum(least[:, :-shift], through[:, shift:], out=least[:, :-shift])
    return distances


def _to_edge(length: int, limit: int) -> Array:
    steps = np.arange(1, length + 1, dtype=np.int32)
    return np.minimum(np.minimum(steps, steps[::-1]), limit)


def _fitted_kinds(is_open: Array, has_room: Array) -> Array:
    return np.asarray(~is_open * np.uint8(SOLID) + (is_open & ~has_room) * np.uint8(NO_ROOM))


class Square(NamedTuple):
    size: int

    @property
    def reach(self) -> int:
        """A cell changes how the agent meets those that are up to this many rows and columns away."""
        return min(self.size // 2, FARTHEST)

    def cell_bytes(self, grid: Grid) -> tuple[int, int]:
        """For each cell: what the fitted grid takes, and what making it takes besides."""
        kept = grid.own_bytes // len(grid.kinds)
        return kept, 3 * kept + 3

    def fit(self, kinds: Array, weights: Array | None) -> tuple[Array, Array | None]:
        """A cell has room if all that the agent would cover there is open, and weighs the most of those."""
        size, (rows, cols) = self.size, kinds.shape
        is_open, has_room = kinds == OPEN, np.zeros(kinds.shape, np.bool_)
        if size > min(rows, cols):
            return _fitted_kinds(is_open, has_room), None
        before, after = (size - 1) // 2, size // 2
        on_board = np.s_[before : rows - after, before : cols - after]
        has_room[on_board] = _window_max(kinds, size) == OPEN
        fitted = _fitted_kinds(is_open, has_room)
        if weights is None:
            return fitted, None
        greatest = np.ones(kinds.shape, weights.dtype)
        greatest[on_board] = _window_max(weights, size)
        return fitted, greatest


def _window_max(values: Array, size: int) -> Array:
    """The greatest value in each size x size window, by doubling the span covered."""
    for _ in range(2):
        span = 1
        while span < size:
            shift = min(span, size - span)
            values = np.maximum(values[:-shift], values[shift:])
            span += shift
            checkpoint()
        values = values.T
    return values


class Disc(NamedTuple):
    """Its methods are those of Square. Its lengths are in the unit of `cell_side`."""

    radius: float
    clearance: Clearance | None
    cell_side: float

    @property
    def reach(self) -> int:
        farthest = self.radius + (self.clearance.distance if self.clearance else 0)
        return (
            int(min(farthest / self.cell_side, FARTHEST)) + 1
        )  # a wall begins half a cell before its centre

    def _limit(self, rows: int, cols: int) -> int:
        """Greater distances change nothing, or do not occur between the board's edges."""
        return min(self.reach + 1, (min(rows, cols) + 1) // 2)

    def cell_bytes(self, grid: Grid) -> tuple[int, int]:
        kept = 2 + 8 if self.clearance else grid.own_bytes // len(grid.kinds)
        return kept, 2 * kept + 4 + 3 * distance_type(self._limit(grid.rows, grid.cols)).itemsize

    @np.errstate(over="ignore")
    def fit(self, kinds: Array, weights: Array | None) -> tuple[Array, Array | None]:
        """A cell has room if no wall is nearer than the radius. Those beyond it pay for clearance."""
        is_open, limit, half_side = kinds == OPEN, self._limit(*kinds.shape), self.cell_side / 2
        squared = squared_distances(is_open, limit)
        squares = range((2 * limit) ** 2)
        least = bisect_left(squares, self.radius - TOLERANCE, key=lambda n: math.sqrt(n) * half_side)
        fitted = _fitted_kinds(is_open, squared >= least)
        if self.clearance is None:
            return fitted, weights
        distance, weight = self.clearance
        heavier = np.empty(kinds.shape)
        for band in bands(kinds.shape):
            gaps = np.sqrt(squared[band], dtype=np.float64) * half_side
            added = weight * (1 - (gaps - self.radius) / distance).clip(0, 1)
            own = 1 if weights is None else weights[band]
            np.minimum(added + own, sys.float_info.max, out=heavier[band])
        return fitted, heavier


Footprint = Square | Disc


def footprint_of(rules: Rules, cell_side: float) -> Footprint | None:
    """None for an agent that meets the grid as it is."""
    if rules.agent_radius or rules.clearance:
        return Disc(rules.agent_radius, rules.clearance, cell_side)
    return Square(rules.agent_size) if rules.agent_size > 1 else None


def _planes(grid: Grid, window: Window = np.s_[:, :]) -> tuple[Array, Array | None]:
    return grid.inside(grid.kinds)[window], None if grid.weights is None else grid.inside(grid.weights)[
        window
    ]


def fit_agent(grid: Grid, footprint: Footprint) -> Grid:
    """Each cell keeps its own exits."""
    kept, working = footprint.cell_bytes(grid)
    reserve(kept * len(grid.kinds))
    with holding(working * len(grid.kinds)):
        return Grid.of(
            *footprint.fit(*_planes(grid)), None if grid.exits is None else grid.inside(grid.exits)
        )


def _widened(window: Window, by: int, grid: Grid) -> Window:
    rows, cols = window
    return (
        slice(max(rows.start - by, 0), min(rows.stop + by, grid.rows)),
        slice(max(cols.start - by, 0), min(cols.stop + by, grid.cols)),
    )


def windows_to_refit(grid: Grid, changed: Array, footprint: Footprint) -> list[Window] | None:
    """They hold each cell that the changed ones bear on. None if fitting the whole grid is the quicker."""
    reach, points = footprint.reach, grid.points(changed)
    # The changes in one tile of the board share a window.
    tile_rows, tile_cols = (points // max(4 * reach, LEAST_TILE)).T
    tiles = tile_rows * grid.cols + tile_cols
    order = tiles.argsort(kind="stable")
    firsts = np.flatnonzero(np.diff(tiles[order], prepend=-1))
    tops, ends = np.minimum.reduceat(points[order], firsts), np.maximum.reduceat(points[order], firsts) + 1
    cells_read = np.minimum(ends - tops + 4 * reach, (grid.rows, grid.cols)).prod(axis=1).sum()
    if CELLS_PER_WINDOW * len(firsts) + CELLS_PER_WINDOW_CELL * cells_read > grid.rows * grid.cols:
        return None
    reserve(int(cells_read) * CELLS_PER_WINDOW_CELL * sum(footprint.cell_bytes(grid)) * 4)
    return [
        _widened((slice(top, bottom), slice(left, right)), reach, grid)
        for (top, left), (bottom, right) in zip(tops.tolist(), ends.tolist(), strict=True)
    ]


def refit(edited: Grid, windows: Sequence[Window], footprint: Footprint) -> Patch:
    """What `fit_agent(edited, footprint)` gives inside the windows."""
    cells, kinds, weights = [], [], []
    for window in windows:
        checkpoint()
        # `fit` takes the edge of what it is given for the board's, so that must be out of reach.
        around = _widened(window, footprint.reach, edited)
        inner = tuple(
            slice(part.start - whole.start, part.stop - whole.start)
            for part, whole in zip(window, around, strict=True)
        )
        its_kinds, its_weights = footprint.fit(*_planes(edited, around))
        cells.append(edited.indexes_in(*window))
        kinds.append(its_kinds[inner].ravel())
        weights.append(np.ones(len(cells[-1])) if its_weights is None else its_weights[inner].ravel())
    unique, first = np.unique(np.concatenate(cells), return_index=True)
    exits = None if edited.exits is None else edited.exits[unique]
    return Patch(
        unique, np.concatenate(kinds)[first], np.concatenate(weights)[first].astype(np.float64), exits
    )
