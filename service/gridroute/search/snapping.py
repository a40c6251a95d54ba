"""Moving a point on which the agent cannot stand to the nearest cell on which it can."""

import math
from bisect import bisect_right
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

import numpy as np

from gridroute.model.bands import bands
from gridroute.model.budget import checkpoint, holding, reserve
from gridroute.model.cells import OPEN, SOLID, WALL, Array, Point
from gridroute.model.footprint import footprint_of
from gridroute.model.grid import Grid
from gridroute.model.placement import TOLERANCE
from gridroute.model.questions import Question
from gridroute.model.snapping import Move
from gridroute.search.kernels import snapping
from gridroute.search.kernels.stats import PAUSED
from gridroute.search.run import call

FIRST_MARGIN = 16
POINTS_PER_CHECK = 4096
BYTES_PER_MOVE = 700  # here, in the reply's dict, and as text
BYTES_PER_CANDIDATE = 64
# Other goals are tried a group at a time, with one search for each. The first is mostly the one.
GROUP_GROWTH, MAX_GROUP = 64, 1 << 14
_NONE = 2**62


class Snapper:
    """`grid` is the question's board, prepared. `moves` lists what has been moved so far."""

    def __init__(self, question: Question, grid: Grid, length: float) -> None:
        side = question.board.cell_side
        self._grid, self._kinds = grid, grid.inside(grid.kinds)
        self._least_closed = SOLID if footprint_of(question.rules, side) else WALL
        squares = range(grid.rows**2 + grid.cols**2)
        self._max_squared = bisect_right(squares, length + TOLERANCE, key=lambda n: math.sqrt(n) * side) - 1
        self._reach = math.isqrt(self._max_squared)
        self.moves: list[Move] = []

    def snapped(self, points: Sequence[Point], pointer: str) -> tuple[Point, ...]:
        """`pointer` may hold `{}`, for a point's position. One that has no candidate stays."""
        snapped = list(points)
        for position, point in enumerate(points):
            if position % POINTS_PER_CHECK == 0:
                checkpoint()
            if self._kinds[point] != OPEN and (nearest := self._nearest(point)):
                reserve(BYTES_PER_MOVE)
                snapped[position] = nearest
                self.moves.append((pointer.format(position), point, nearest))
        return tuple(snapped)

    def nearest_end(
        self, point: Point, may_end: Array, end_among: Callable[[Array], Point | None]
    ) -> Point | None:
        """The nearest candidate on which a route can end.

        `may_end` is rows x cols, and true for each such cell and perhaps others. `end_among` searches for a
        route to any of n x 2 points, and gives the one that it ends on.
        """
        with self._walked(point) as (window, reached):
            reached &= may_end[window] & (self._kinds[window] == OPEN)
            reserve(BYTES_PER_CANDIDATE * int(np.count_nonzero(reached)))
            points = np.argwhere(reached) + np.array([window[0].start, window[1].start])
        points = points[((points - point) ** 2).sum(axis=1).argsort(kind="stable")]
        nearest, size = None, 1
        while len(points):
            group = points[:size]
            if end := end_among(group):  # only those before it can be nearer
                nearest, points = end, group[: (group == end).all(axis=1).argmax()]
            else:
                points = points[size:]
            size = min(size * GROUP_GROWTH, MAX_GROUP) if nearest is None else (len(points) + 1) // 2
        return nearest

    def _nearest(self, point: Point) -> Point | None:
        """It looks ever farther, so a generous length costs nothing where the nearest cell will do."""
        margin = min(FIRST_MARGIN, self._reach)
        while (found := self._nearest_in(self._window(point, margin), point))[0] > margin**2:
            if margin == self._reach:
                break
            margin = min(4 * margin, self._reach)
        squared, nearest = found
        if squared > self._max_squared:
            return None
        with self._walked(point, until=nearest) as (window, reached):
            if not reached[nearest[0] - window[0].start, nearest[1] - window[1].start]:
                squared, nearest = self._nearest_in(window, point, reached)
        return None if squared == _NONE else nearest

    def _window(self, point: Point, margin: int) -> tuple[slice, slice]:
        (row, col), (rows, cols) = point, self._kinds.shape
        return (
            slice(max(row - margin, 0), min(row + margin + 1, rows)),
            slice(max(col - margin, 0), min(col + margin + 1, cols)),
        )

    def _nearest_in(
        self, window: tuple[slice, slice], point: Point, among: Array | None = None
    ) -> tuple[int, Point]:
        """The least squared distance, row and column, in that order, of the cells open to the agent."""
        (row, col), kinds = point, self._kinds[window]
        best = _NONE, (0, 0)
        for rows, cols in bands(kinds.shape):
            down = np.arange(rows.start, rows.stop) + (window[0].start - row)
            right = np.arange(cols.start, cols.stop) + (window[1].start - col)
            counts = (kinds[rows, cols] == OPEN) & (True if among is None else among[rows, cols])
            squared = np.where(counts, down[:, None] ** 2 + right**2, _NONE)
            i, j = divmod(int(squared.argmin()), len(right))
            best = min(best, (int(squared[i, j]), (row + int(down[i]), col + int(right[j]))))
        return best

    @contextmanager
    def _walked(
        self, point: Point, until: Point | None = None
    ) -> Iterator[tuple[tuple[slice, slice], Array]]:
        """A window, and which of its cells the point reaches. It may stop short once it reaches `until`."""
        grid, window = self._grid, self._window(point, self._reach)
        top, left, (rows, cols) = window[0].start, window[1].start, self._kinds[window].shape
        first, target = ((at[0] - top) * cols + at[1] - left if at else -1 for at in (point, until))
        with holding(7 * rows * cols):
            queue, seen = np.empty(rows * cols, np.int32), np.zeros(rows * cols, np.bool_)
            queue[0], seen[first] = first, True
            walk = snapping.Walk(grid.index((top, left)), rows, cols, queue, seen, np.array([0, 1]))
            arguments = grid.kinds, grid.width, self._least_closed, self._max_squared, target
            while call(snapping.spread, walk, *arguments) == PAUSED:
                checkpoint()
            yield window, seen.reshape(rows, cols)
