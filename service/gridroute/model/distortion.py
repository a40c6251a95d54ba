"""True distances on a raster whose cells are not all one square on the ground."""

import math
from functools import cached_property

import numpy as np

from gridroute.model.bands import BAND_CELLS
from gridroute.model.budget import checkpoint
from gridroute.model.cells import Array
from gridroute.model.errors import GridrouteError
from gridroute.model.ragged import spread_out

WHY_DISTORTED = "this raster's cells are oblong, in degrees, or stretched by its projection"


def needs_squares(name: str, pointer: str) -> GridrouteError:
    detail = f"{name} needs square cells, and {WHY_DISTORTED}. Warp it to a local projection, such as UTM."
    return GridrouteError.at(pointer, "unsupported", detail)


class Distortion:
    """The shape of a cell on the ground, at nodes spread evenly from the board's first cell to its last.

    `nodes` is n x m x 3: a cell's height and its width in metres, and the cosine of the angle between a step
    down and a step to the right. Between nodes each is interpolated. Along an axis on which nothing changes
    there is one node.
    """

    def __init__(self, nodes: Array, rows: int, cols: int) -> None:
        self.nodes = np.array(nodes, np.float64)
        n, m, _ = self.nodes.shape
        self.nodes_per_cell = (n - 1) / max(rows - 1, 1), (m - 1) / max(cols - 1, 1)
        height, width, _ = self.nodes[n // 2, m // 2]
        self.side = math.sqrt(height * width)  # of a square as large as a cell near the middle

    @cached_property
    def ratios(self) -> tuple[float, float]:
        """Bounds on a move's true length, over its length if cells were squares of `side`."""
        (*low, _), (*high, _) = self.nodes.min(axis=(0, 1)), self.nodes.max(axis=(0, 1))
        skew = np.abs(self.nodes[..., 2]).max()
        least, greatest = min(low) * math.sqrt(1 - skew), max(high) * math.sqrt(1 + skew)
        return float(least / self.side), float(greatest / self.side)

    @cached_property
    def padded_nodes(self) -> Array:
        """For a kernel: in units of `side`, and with a copy of the last row and column to interpolate to."""
        return np.pad(self.nodes / [self.side, self.side, 1], ((0, 1), (0, 1), (0, 0)), "edge")

    def shapes_at(self, points: Array) -> Array:
        """For n x 2 rows and columns, which need not be whole."""
        places, last = points * self.nodes_per_cell, np.array(self.nodes.shape[:2]) - 1
        before = places.astype(np.intp).clip(0, last)
        (top, left), (bottom, right) = before.T, np.minimum(before + 1, last).T
        down, across = (places - before).T[..., None]
        upper = self.nodes[top, left] + across * (self.nodes[top, right] - self.nodes[top, left])
        lower = self.nodes[bottom, left] + across * (self.nodes[bottom, right] - self.nodes[bottom, left])
        return np.asarray(upper + down * (lower - upper))

    def lengths(self, firsts: Array, lasts: Array) -> Array:
        """Of short steps between n x 2 points, each by the shape of the ground at its middle."""
        lengths = np.empty(len(firsts))
        for first in range(0, len(firsts), BAND_CELLS):
            checkpoint()
            some = slice(first, first + BAND_CELLS)
            height, width, cosine = self.shapes_at((firsts[some] + lasts[some]) / 2).T
            down, right = (lasts[some] - firsts[some]).T * [height, width]
            lengths[some] = np.sqrt(down * down + right * right + 2 * down * right * cosine)
        return lengths

    def length_of_lines(self, firsts: Array, lasts: Array) -> float:
        """In all. Each is cut into steps of at most a cell."""
        counts = np.abs(lasts - firsts).max(axis=1, initial=1)
        line, done = spread_out(counts)
        steps = ((lasts - firsts) / counts[:, None])[line]
        starts = firsts[line] + steps * done[:, None]
        return float(self.lengths(starts, starts + steps).sum())
