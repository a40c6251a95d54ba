"""A caller's path, as the cell at each tick."""

from collections.abc import Sequence

import numpy as np

from gridroute.model.budget import checkpoint
from gridroute.model.cells import Array, Point
from gridroute.model.grid import Grid
from gridroute.model.shortcuts import Shortcuts

POINTS_PER_CHECK = 1 << 15


def points_on_board(path: Sequence[Point], grid: Grid) -> Array:
    """As n x 2, up to the first point that is off the board."""
    points = np.empty((len(path), 2), np.int64)
    for first in range(0, len(path), POINTS_PER_CHECK):
        checkpoint()
        block = np.s_[first : first + POINTS_PER_CHECK]
        points[block] = np.array(path[block], object).clip(-1, len(grid.kinds))  # a number may be of any size
    is_off = ((points < 0) | (points >= (grid.rows, grid.cols))).any(axis=1)
    return points[: is_off.argmax()] if is_off.any() else points


def ticks_between(corners: Array, grid: Grid, shortcuts: Shortcuts) -> Array:
    """How many ticks lead from each corner to the next: a straight run, or one for a shortcut or a wait."""
    cells, (rows, cols) = grid.indexes(corners), np.abs(np.diff(corners, axis=0)).T
    is_run = ((rows == 0) | (cols == 0) | (rows == cols)) & (shortcuts.between(cells, grid)[0] == 0)
    return np.where(is_run, np.maximum(np.maximum(rows, cols), 1), 1)


def filled_in(corners: Array, ticks: Array) -> Array:
    """Every cell on the way, for `corners` that are cells."""
    return np.append(corners[:1], (np.diff(corners) // ticks).repeat(ticks)).cumsum()
