"""A line through cells, in the board's own units: its length, and the poses along it."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from gridroute.model.board import Board
from gridroute.model.budget import checkpoint
from gridroute.model.cells import Array

ROWS_PER_CHECK = 1 << 14


def _rows_of(table: Array) -> Iterator[list[Any]]:
    """A few at a time, since making a million lists takes longer than a deadline may be missed by."""
    for first in range(0, len(table), ROWS_PER_CHECK):
        checkpoint()
        yield from table[first : first + ROWS_PER_CHECK].tolist()


def listed_points(points: Array) -> list[list[int]]:
    return list(_rows_of(points))


def length_of(points: Array, is_link: Array, board: Board) -> float:
    """`is_link` has an entry for each step between the n x 2 points. A link has no length."""
    down, right = np.diff(points, axis=0)[~is_link].T
    return float(np.hypot(down, right).sum()) * board.cell_side


def poses_along(points: Array, is_link: Array, board: Board, last_yaw: float) -> list[dict[str, float]]:
    """Each faces along the next step that is a move, or has `last_yaw` if none follows."""
    assert board.placement is not None
    down, right = np.diff(points, axis=0).T
    moves = np.flatnonzero(~is_link & ((down != 0) | (right != 0)))
    yaws = np.append(board.placement.yaws_along(down[moves], right[moves]), last_yaw)
    table = np.column_stack(
        [*board.placement.centres(points, board.rows), yaws[moves.searchsorted(np.arange(len(points)))]]
    )
    return [{"x": x, "y": y, "yaw": yaw} for x, y, yaw in _rows_of(table)]
