"""Straight lines over cells, worked out otherwise than in the product or the oracle."""

import numpy as np


def touched(first, last):
    """The cells that the line between two centres meets, even at a corner, as n x 2."""
    (top, left), (bottom, right) = np.minimum(first, last), np.maximum(first, last)
    cells = np.mgrid[top : bottom + 1, left : right + 1].reshape(2, -1).T
    (down, across), (rows, cols) = np.subtract(last, first), (cells - first).T
    # A square meets a line if its centre is no farther from it than its farthest corner is from its centre.
    return cells[2 * np.abs(rows * across - cols * down) <= abs(down) + abs(across)]


def lengths_inside(first, last, centres, side=1):
    """How much of a line lies inside each of the squares around n x 2 centres, by clipping it."""
    first, way = np.asarray(first, float), np.subtract(last, first)
    with np.errstate(divide="ignore", invalid="ignore"):
        low, high = (centres - side / 2 - first) / way, (centres + side / 2 - first) / way
    enters, leaves = np.minimum(low, high).max(axis=1), np.maximum(low, high).min(axis=1)
    return np.nan_to_num(leaves.clip(0, 1) - enters.clip(0, 1)).clip(0) * np.hypot(*way)


def gap(first, last, centres, side=1):
    """The least distance from a line to any of the squares around n x 2 centres."""
    first, way = np.asarray(first, float), np.subtract(last, first)
    if lengths_inside(first, last, centres, side).any():
        return 0
    to_ends = [np.hypot(*(np.abs(centres - end) - side / 2).clip(0).T) for end in (first, last)]
    corners = np.concatenate(
        [centres + np.array(to) * side / 2 for to in ((1, 1), (1, -1), (-1, 1), (-1, -1))]
    )
    along = ((corners - first) @ way / (way @ way or 1)).clip(0, 1)
    to_corners = np.hypot(*(first + along[:, None] * way - corners).T)
    return np.concatenate([*to_ends, to_corners]).min(initial=np.inf)
