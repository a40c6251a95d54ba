"""The outline of a Tiled object, and the cells that it overlaps."""

import math
from typing import NamedTuple

import numpy as np

from gridroute.formats.tiled.document import Node, children, damaged, number, pair
from gridroute.model.cells import Array
from gridroute.model.ragged import spread_out

# An ellipse is a polygon with this many sides to a quarter, which strays by 0.03% of its radius.
SIDES_PER_QUARTER = 32
# Rotation leaves errors of about this size, which must not reach into the next cell.
ROUNDING = 1e-9
# In cells. A shape that is drawn by hand strays a little over the lines of the grid.
SLACK = 0.06

_ANGLES = np.linspace(0, math.pi / 2, SIDES_PER_QUARTER + 1)
_ARC = np.stack([np.cos(_ANGLES), np.sin(_ANGLES)], axis=1)
# Round the clock from the bottom right: which way each quarter of a rounded shape faces, and its points.
_QUARTERS = [((1, 1), _ARC), ((-1, 1), _ARC[::-1]), ((-1, -1), _ARC), ((1, -1), _ARC[::-1])]
SQUARE = np.array([[0, 0], [1, 0], [1, 1], [0, 1]])
# A point has no area to overlap a cell with, so this stands for it. It is in pixels.
DOT = SQUARE / 1000


class Outline(NamedTuple):
    points: Array  # n x 2, of x and y
    has_area: bool = True  # else it is a line through the points

    @property
    def edges(self) -> tuple[Array, Array]:
        """Where each starts, and where it ends."""
        if self.has_area:
            return self.points, np.roll(self.points, -1, axis=0)
        return self.points[:-1], self.points[1:]

    def moved(self, matrix: Array, offset: Array | tuple[float, float] = (0, 0)) -> "Outline":
        return Outline(_snapped(self.points @ matrix + offset), self.has_area)


def outline_of(node: Node) -> Outline:
    """In pixels from the object's own x and y, before its rotation."""
    size = np.array(pair(node, "width", "height"))
    is_line = "polyline" in node
    if is_line or "polygon" in node:
        listed = children(node, "polyline" if is_line else "polygon")
        if not listed:
            raise damaged("a polygon or polyline has no points")
        points = np.array([pair(point, "x", "y") for point in listed])
    elif node.get("ellipse") or node.get("capsule"):
        radii = size / 2 if node.get("ellipse") else size.min() / 2
        points = np.concatenate([size / 2 + (size / 2 - radii + arc * radii) * way for way, arc in _QUARTERS])
    else:
        points = SQUARE * size
    if not (extent := np.ptp(points, axis=0)).any():
        return Outline(points[0] + DOT)
    return Outline(points, not is_line and len(points) > 2 and bool(extent.all()))


def rotation_of(node: Node) -> Array:
    """Clockwise on the screen."""
    turn = math.radians(number(node, "rotation"))
    return np.array([[math.cos(turn), math.sin(turn)], [-math.sin(turn), math.cos(turn)]])


def _snapped(values: Array) -> Array:
    nearest = np.round(values)
    return np.where(abs(values - nearest) < ROUNDING, nearest, values)


def window_of(outline: Outline, size: tuple[int, int]) -> tuple[slice, slice]:
    """The rows and columns of the board that the outline may overlap."""
    low, high = outline.points.min(axis=0), outline.points.max(axis=0)
    slack = SLACK * (outline.has_area & (high - low > 2 * SLACK))
    left, top = np.floor(low + slack).clip(0, size[::-1]).astype(int).tolist()
    right, bottom = np.ceil(high - slack).clip(0, size[::-1]).astype(int).tolist()
    return slice(top, bottom), slice(left, right)


def overlapped(outline: Outline, window: tuple[slice, slice]) -> Array:
    """Which cells of the window the outline overlaps: those that an edge crosses, and those inside it.

    To touch a cell's border is not to overlap it.
    """
    (top, rows), (left, cols) = ((span.start, span.stop - span.start) for span in window)
    start, end = (points - (left, top) for points in outline.edges)
    low, high = np.minimum(start[:, 1], end[:, 1]), np.maximum(start[:, 1], end[:, 1])
    first, stop = _spanned(low, high, rows)
    # One entry for each edge and each row that it crosses.
    edge, row = spread_out(stop - first)
    row += first[edge]
    start, end, low, high = start[edge], end[edge], low[edge], high[edge]
    is_level = low == high

    def x_at(y: Array, if_level: Array) -> Array:
        share = (y.clip(low, high) - start[:, 1]) / np.where(is_level, 1, end[:, 1] - start[:, 1])
        return _snapped(np.where(is_level, if_level, start[:, 0] + share * (end[:, 0] - start[:, 0])))

    above, below = x_at(row, start[:, 0]), x_at(row + 1, end[:, 0])
    begins, ends = _spanned(np.minimum(above, below), np.maximum(above, below), cols)
    changes = np.zeros((rows, cols + 1), np.int32)
    np.add.at(changes, (row, begins), 1)
    np.add.at(changes, (row, ends), -1)
    cells: Array = changes.cumsum(axis=1, out=changes) > 0
    if outline.has_area:  # a centre is inside if an odd number of edges pass to its left
        crosses = (low <= row + 0.5) & (row + 0.5 < high)
        col = np.ceil(x_at(row + 0.5, above) - 0.5).clip(0, cols).astype(int)
        flips = np.zeros(cells.shape, np.bool_)
        np.logical_xor.at(flips, (row[crosses], col[crosses]), True)
        cells |= np.logical_xor.accumulate(flips, axis=1)
    return cells[:, :cols]


def _spanned(low: Array, high: Array, length: int) -> tuple[Array, Array]:
    """The first cell that each interval overlaps along one axis, and the one past its last."""
    return np.floor(low).clip(0, length).astype(int), np.ceil(high).clip(0, length).astype(int)
