"""A line through cells, in the board's own units: its length, and the poses along it."""

import numpy as np

from gridroute.model.board import Board
from gridroute.model.budget import checkpoint
from gridroute.model.cells import Array

POSES_PER_CHECK = 1 << 14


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
    poses = []
    for first in range(0, len(table), POSES_PER_CHECK):
        checkpoint()
        poses += [
            {"x": x, "y": y, "yaw": yaw} for x, y, yaw in table[first : first + POSES_PER_CHECK].tolist()
        ]
    return poses
