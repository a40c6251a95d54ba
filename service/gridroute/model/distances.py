"""How far each cell is from the nearest closed one."""

import numpy as np

from gridroute.model.bands import BAND_CELLS
from gridroute.model.budget import checkpoint
from gridroute.model.cells import Array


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
