"""Jump point search (Harabor and Grastien), for eight-way routes that pay for steps alone.

When a diagonal costs more than one straight move and less than two, some shortest route takes each diagonal
as early as it can. Such a route bends only where a wall beside it ends, so only those cells need the queue.
"""

from functools import partial
from typing import NamedTuple

import numpy as np

from gridroute.model.budget import reserve
from gridroute.model.cells import Array
from gridroute.model.grid import Grid
from gridroute.model.questions import Problem
from gridroute.search.core.landmarks import learning
from gridroute.search.core.storage import empty_buckets
from gridroute.search.kernels import label_lists
from gridroute.search.kernels.accelerators import bits, jumps
from gridroute.search.kernels.heuristics import Landmarks
from gridroute.search.run import Run, call
from gridroute.search.solvers.parts import endpoints_of
from gridroute.search.solvers.solver import BASICS, Condition, Found, Solver

FIRST_LABELS = 2048
# Narrower buckets take longer to pass over, and in wider ones more cells are expanded twice.
BUCKETS, BUCKET_WIDTH = 512, 0.5
STATES_PER_JUMP_POINT = 4  # of a sweep, that take as long as landmarks spare


class _Packed(NamedTuple):
    """The grid as bits, which a stored board keeps: see bits.py."""

    is_transposed: bool

    def make(self, grid: Grid) -> Array:
        if self.is_transposed:
            rows = grid.derived(_ROWS)
            reserve(8 * grid.width * (3 + len(rows) // 64))
            cols = np.zeros((grid.width, 3 + len(rows) // 64), np.uint64)
            call(bits.transpose, rows, cols, np.empty(64, np.uint64))
            return cols
        packed = np.packbits(grid.kinds.reshape(-1, grid.width), axis=1, bitorder="little")
        reserve(8 * len(packed) * (3 + grid.width // 64))  # on a narrow board, many times its own size
        rows = np.zeros((len(packed), 3 + grid.width // 64), np.uint64)
        rows.view(np.uint8)[:, 8 : 8 + packed.shape[1]] = packed
        return rows

    def refresh(self, grid: Grid, made: Array, changed_cells: Array) -> None:
        call(bits.refresh, grid.kinds, grid.width, changed_cells, made, self.is_transposed)


_ROWS, _COLUMNS = _Packed(False), _Packed(True)


def _grow(run: Run, frontier: jumps.Frontier) -> jumps.Frontier:
    length = 4 * len(frontier.labels)
    queue = frontier.queue._replace(links=run.resized(frontier.queue.links, BUCKETS + length))
    return frontier._replace(labels=run.resized(frontier.labels, length), queue=queue)


def _route(problem: Problem, run: Run, landmarks: Landmarks) -> Array | None:
    grid, (goal_row, goal_col) = run.grid, problem.goals[0]
    lines, goal = (grid.derived(_ROWS), grid.derived(_COLUMNS)), (goal_row + 1, goal_col + 1)
    scan = jumps.Scan(endpoints_of(problem, run), *lines, problem.rules.diagonal_factor, *goal, landmarks)
    least_cost = jumps.octile_distance(scan, problem.start[0] + 1, problem.start[1] + 1)
    queue = empty_buckets(run, BUCKETS, FIRST_LABELS, least_cost, BUCKET_WIDTH)
    labels, label_at = run.empty(FIRST_LABELS, label_lists.LABEL), run.scratch(run.cells, np.uint32)
    frontier = jumps.Frontier(labels, np.zeros(1, np.int64), queue, label_at)
    found, frontier = run.drive(jumps.search, frontier, _grow, scan)
    return run.trace(label_lists.trace_back, frontier.labels, run.answer, grid.width) if found else None


def _find(problem: Problem, run: Run) -> Found | None:
    cells = learning(problem, run, partial(_route, problem, run), STATES_PER_JUMP_POINT)
    return None if cells is None else Found(cells)


SOLVER = Solver(
    "jump-points",
    "Jump point search, which scans bit-packed rows and columns 64 cells at a time.",
    (*BASICS, "diagonals", "diagonal_factor", "distance", "cycle", "wait_cost"),
    _find,
    (
        Condition(
            "no-corner-cutting diagonals, with a diagonal_factor above 1 and below 2",
            lambda rules, _: rules.diagonals == "no-corner-cutting" and 1 < rules.diagonal_factor < 2,
        ),
    ),
)
