"""A line through cells, in the board's own units: its length, the poses along it, and its GeoJSON."""

import math
from collections.abc import Iterator
from itertools import pairwise
from typing import Any

import numpy as np

from gridroute.model.board import Board
from gridroute.model.budget import checkpoint
from gridroute.model.cells import Array
from gridroute.model.earth import longitudes_and_latitudes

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
    if board.distortion:
        return board.distortion.length_of_lines(points[:-1][~is_link], points[1:][~is_link])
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


def geometry_of(points: Array, board: Board) -> dict[str, Any]:
    """As GeoJSON. RFC 7946 has a line cut where it crosses the antimeridian, and two points in every line."""
    assert board.placement is not None and board.crs is not None
    xs, ys = np.divide(board.placement.centres(points, board.rows), board.placement.unit)
    places = longitudes_and_latitudes(board.crs, xs, ys).repeat(2 if len(points) == 1 else 1, axis=0)
    cuts = np.flatnonzero(np.abs(np.diff(places[:, 0])) > 180) + 1
    lines = [list(_rows_of(part)) for part in np.split(places, cuts)]
    for before, after in pairwise(lines):
        (x, y), (next_x, next_y) = before[-1], after[0]
        edge = math.copysign(180, x)
        latitude = y + (next_y - y) * (edge - x) / (next_x + 2 * edge - x or 1)
        before.append([edge, latitude])
        after.insert(0, [-edge, latitude])
    if len(lines) == 1:
        return {"type": "LineString", "coordinates": lines[0]}
    return {"type": "MultiLineString", "coordinates": lines}
