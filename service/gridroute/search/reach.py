"""Questions of reach alone, which a flood over cells answers far sooner than a search over states."""

from collections.abc import Sequence

import numpy as np

from gridroute.model.budget import Budget
from gridroute.model.cells import OPEN, Array, Point
from gridroute.model.grid import Grid
from gridroute.model.questions import Problem
from gridroute.model.rules import UNLIMITED
from gridroute.search.core.search import Search
from gridroute.search.core.trip import Trip
from gridroute.search.kernels import flood
from gridroute.search.kernels.stats import EXHAUSTED
from gridroute.search.run import Run

FIRST_MARGIN, FARTHEST, BYTES_PER_EDGE_CELL = 16, 2**62, 48


def _flood_from(
    problem: Problem, run: Run, seeds: Sequence[Point], most_cells: int, is_backward: bool = False
) -> Array | None:
    """The cells within reach of the seeds, or None if they are more than `most_cells`."""
    grid, rules = run.grid, problem.rules
    room = min(run.cells, len(seeds) + 8 * most_cells + len(run.links.costs))
    counts = np.array([0, 0, 0, min(rules.max_breaks, UNLIMITED)])
    filling = flood.Flood(run.empty(room, np.int32), run.empty(room, np.int32), counts, run.per_cell())
    for cell in map(grid.index, seeds):
        queue, end = (filling.cells, flood.TAIL) if grid.kinds[cell] == OPEN else (filling.walls, flood.WALLS)
        queue[counts[end]], filling.seen[cell] = cell, True
        counts[end] += 1
        run.note_write(cell)
    arguments = filling, run.stats, run.ground(rules, is_backward)
    while (left := most_cells - run.expanded) > 0:
        run.pause_after(left)
        if run.call(flood.fill, *arguments) == EXHAUSTED:
            return filling.cells[: counts[flood.TAIL]]
        run.budget.check()
    return None


def is_walled_in(problem: Problem, search: Run, most_cells: int) -> bool:
    """Whether the goals, or a waypoint, lie in a pocket of at most `most_cells` that the start is not in."""
    for seeds in (problem.goals, *((point,) for point in problem.via)):
        with Run(search.grid, search.budget, search.links) as run:
            pocket = _flood_from(problem, run, seeds, most_cells + len(seeds), is_backward=True)
            if pocket is not None and run.grid.index(problem.start) not in pocket:
                return True
    return False


def cells_in_reach(problem: Problem, grid: Grid, budget: Budget) -> Array:
    """Rows x cols, and true for each cell that a route could end on, and perhaps for others."""
    budget.reserve(len(grid.kinds))
    is_reached = np.zeros(len(grid.kinds), np.bool_)
    with Run(grid, budget, problem.links.table(grid, problem.rules.step_cost)) as run:
        is_reached[_flood_from(problem, run, [problem.start], run.cells)] = True
    return grid.inside(is_reached)


def nearest_open_cells(problem: Problem, grid: Grid, budget: Budget) -> tuple[Point, ...]:
    """The reachable open cells with the least squared distance to a goal."""
    with Run(grid, budget, problem.links.table(grid, problem.rules.step_cost)) as run:
        reached: Array | None
        if problem.rules.limits_steering:  # a route cannot then end on every cell that it can pass
            search = Search(
                run, problem.rules, Trip([grid.index(problem.start)], (), problem.start_heading), False
            )
            search.advance()
            reached = search.reached().cells
        else:
            reached = _flood_from(problem, run, [problem.start], run.cells)
        assert reached is not None
        standing = run.zeros(run.cells, np.bool_)
        standing[reached] = True
        standing &= grid.kinds == OPEN
        return _nearest(standing.reshape(-1, grid.width), np.array(problem.goals) + 1, run)


def _nearest(standing: Array, goals: Array, run: Run) -> tuple[Point, ...]:
    """It looks ever farther around the goals. `standing` and `goals` count the border too."""
    margin = FIRST_MARGIN
    while True:
        (top, left), (bottom, right) = (
            np.maximum(goals.min(axis=0) - margin, 0),
            goals.max(axis=0) + margin + 1,
        )
        window = standing[top:bottom, left:right]
        run.charge(2 * window.size)
        # A cell with reachable cells all around it has one that is nearer to the goal, unless it is one.
        is_edge = window.copy()
        is_edge[1:-1, 1:-1] &= ~(window[:-2, 1:-1] & window[2:, 1:-1] & window[1:-1, :-2] & window[1:-1, 2:])
        is_edge[tuple((goals - (top, left)).T)] = standing[tuple(goals.T)]
        run.charge(BYTES_PER_EDGE_CELL * int(np.count_nonzero(is_edge)))
        rows, cols = is_edge.nonzero()
        least = np.full(len(rows), FARTHEST)
        for row, col in (goals - (top, left)).tolist():
            np.minimum(least, (rows - row) ** 2 + (cols - col) ** 2, out=least)
            run.budget.check()
        if (distance := least.min(initial=FARTHEST)) <= margin**2:
            nearest = np.column_stack([rows + top - 1, cols + left - 1])[least == distance]
            return tuple((row, col) for row, col in nearest.tolist())
        margin *= 4
