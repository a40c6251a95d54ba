"""The true length of a step on a distorted raster. See model/distortion.py."""

import math
from typing import NamedTuple

import numpy as np

from gridroute.model.cells import Array
from gridroute.model.distortion import Distortion
from gridroute.search.kernels.compiler import inline, unsigned


class CellShapes(NamedTuple):
    nodes: Array  # flattened, with lengths in units of the board's `cell_side`; empty on any other board
    node_cols: int
    nodes_per_row: float
    nodes_per_col: float


_SQUARES = CellShapes(np.empty(0), 0, 0.0, 0.0)


def shapes_of(distortion: Distortion | None) -> CellShapes:
    if distortion is None:
        return _SQUARES
    nodes = distortion.padded_nodes
    return CellShapes(nodes.ravel(), nodes.shape[1], *distortion.nodes_per_cell)


@inline
def _interpolated(shapes: CellShapes, at: int, down: float, across: float) -> float:
    nodes, below = shapes.nodes, at + 3 * shapes.node_cols
    upper = nodes[unsigned(at)] + across * (nodes[unsigned(at + 3)] - nodes[unsigned(at)])
    lower = nodes[unsigned(below)] + across * (nodes[unsigned(below + 3)] - nodes[unsigned(below)])
    return float(upper + down * (lower - upper))


@inline
def true_length(shapes: CellShapes, row: float, col: float, rows: float, cols: float) -> float:
    """Of a step by so many rows and columns, whose middle is at this place in the bordered array."""
    down, across = (row - 1) * shapes.nodes_per_row, (col - 1) * shapes.nodes_per_col
    top, left = int(down), int(across)
    at, down, across = 3 * (top * shapes.node_cols + left), down - top, across - left
    rows *= _interpolated(shapes, at, down, across)
    cols *= _interpolated(shapes, at + 1, down, across)
    return math.sqrt(
        rows * rows + cols * cols + 2 * rows * cols * _interpolated(shapes, at + 2, down, across)
    )
