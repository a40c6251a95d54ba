"""Questions of reach alone, which a flood over cells answers far sooner than a search over states."""

import numpy as np

from gridroute.model.budget import Budget
from gridroute.model.cells import FREE, OPEN, Array, Point
from gridroute.model.declaring import Trait
from gridroute.model.grid import Grid
from gridroute.model.questions import Problem
from gridroute.model.rules import UNLIMITED
from gridroute.search.core.search import Search
from gridroute.search.kernels import flood
from gridroute.search.kernels.stats import EXHAUSTED
from gridroute.search.run import Run
from gridroute.search.spec import SearchSpec

FIRST_MARGIN, FARTHEST, BYTES_PER_EDGE_CELL = 16, 2**62, 48


def _flood(spec: SearchSpec, run: Run, max_cells: int) -> Array | None:
    """The cells within reach of the seeds, or None if they are more than `max_cells`.

    It leaves out every rule that only forbids, so it finds each cell that a route can pass, and perhaps more.
    """
    seeds, (links, jumps) = np.asarray(spec.seeds), run.shortcuts
    room = min(run.cells, len(seeds) + (8 + len(jumps)) * max_cells + len(links.costs))
    counts = np.array([0, 0, 0, min(spec.rules.max_breaks, UNLIMITED)])
    filling = flood.Flood(run.empty(room, np.int32), run.empty(room, np.int32), counts, run.per_cell())
    is_open = run.grid.kinds[seeds] == OPEN
    for queue, end, cells in (
        (filling.cells, flood.TAIL, seeds[is_open]),
        (filling.walls, flood.WALLS, seeds[~is_open]),
    ):
        queue[: len(cells)], counts[end] = cells, len(cells)
    run.note_write(int(seeds.min()))
    run.note_write(int(seeds.max()))
    filling.seen[seeds] = True
    arguments = filling, run.stats, run.graph(spec.rules, spec.is_backward)
    while (left := max_cells - run.expanded) > 0:
        run.pause_after(left)
        if run.call(flood.fill, *arguments) == EXHAUSTED:
            return filling.cells[: counts[flood.TAIL]]
        run.budget.check()
    return None


def is_walled_in(problem: Problem, search: Run, max_cells: int) -> bool:
    """Whether the goals, or a waypoint, lie in a pocket of at most `max_cells` that no start is in."""
    spec = SearchSpec.of(problem, search.grid)
    for seeds in (spec.goals, *([cell] for cell in spec.via)):
        with Run(search.grid, search.budget, search.shortcuts) as run:
            pocket = _flood(spec._replace(seeds=seeds, is_backward=True), run, max_cells + len(seeds))
            if pocket is not None and not np.isin(pocket, spec.seeds, kind="sort").any():
                return True
    return False


def cells_in_reach(problem: Problem, grid: Grid, budget: Budget) -> Array:
    """Rows x cols, and true for each cell that a route could end on, and perhaps for others."""
    budget.reserve(len(grid.kinds))
    is_reached = np.zeros(len(grid.kinds), np.bool_)
    with Run(grid, budget, problem.shortcuts(grid)) as run:
        is_reached[_flood(SearchSpec.of(problem, grid), run, run.cells)] = True
    return grid.inside(is_reached)


def nearest_open_cells(problem: Problem, grid: Grid, budget: Budget) -> tuple[Point, ...]:
    """Of the open cells that a route can end on, those with the least squared distance to a goal."""
    spec = SearchSpec.of(problem, grid)
    with Run(grid, budget, problem.shortcuts(grid)) as run:
        if problem.has(Trait.FLOODABLE):
            reached = _flood(spec, run, run.cells)
        else:
            search = Search(spec._replace(goals=(), last_heading=FREE), run)
            search.advance()
            reached = np.asarray(search.reached().cells)
        standing, is_goal = run.zeros((2, run.cells), np.bool_)
        standing[reached], is_goal[spec.goals] = True, True
        standing &= grid.kinds == OPEN
        # A goal with goals all around it is nearest to no cell but itself.
        goals = np.asarray(spec.goals)
        is_inner = np.all([is_goal[goals + offset] for offset in grid.offsets[:FREE:2]], axis=0)
        points = grid.points(goals[~is_inner | standing[goals]]) + 1
        return _nearest(standing.reshape(-1, grid.width), points, run) if standing.any() else ()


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
