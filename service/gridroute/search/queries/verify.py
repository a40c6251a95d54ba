"""Whether a caller's path keeps the rules, what it costs, and whether anything is cheaper."""

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from gridroute.model.budget import Budget
from gridroute.model.cells import Point
from gridroute.model.errors import GridrouteError
from gridroute.model.grid import Grid
from gridroute.model.legality import Violation
from gridroute.model.paths import filled_in, points_on_board, ticks_between
from gridroute.model.questions import Problem
from gridroute.model.result import Result
from gridroute.model.route import BYTES_PER_TICK, Cost, IllegalRouteError
from gridroute.search.pricing import Route
from gridroute.search.queries.route import solve_on, to_nearest
from gridroute.search.run import Run
from gridroute.search.solvers import SOLVERS

TOLERANCE = 1e-9


class Verdict(NamedTuple):
    best: Result
    cost: Cost | None = None
    is_cheapest: bool = False
    violation: Violation | None = None


def _route_along(problem: Problem, grid: Grid, path: Sequence[Point], run: Run) -> Route:
    run.charge(BYTES_PER_TICK * len(path))
    points = points_on_board(path, grid)
    cells, tick_of_point = grid.indexes(points), None
    if problem.path_format == "corners" and len(points):
        ticks = ticks_between(points, grid, run.shortcuts)
        run.charge(BYTES_PER_TICK * int(ticks.sum()))
        cells, tick_of_point = filled_in(cells, ticks), np.append(0, ticks.cumsum())
    try:
        route = Route(problem, grid, cells, is_whole=len(points) == len(path))
        if len(points) == len(path):
            return route
        violation = Violation(len(cells), "This point is off the board.")
    except IllegalRouteError as error:
        violation = error.violation
    if tick_of_point is not None:  # a fault on a run is laid to the corner that ends it
        violation = violation._replace(index=int(tick_of_point.searchsorted(violation.index)))
    raise IllegalRouteError(violation)


def verify(problem: Problem, path: Sequence[Point], budget: Budget) -> Verdict:
    if problem.algorithm != "auto" and not SOLVERS[problem.algorithm].exact:
        detail = f"{problem.algorithm} is not exact, so it cannot judge a path. Use auto, astar or dijkstra."
        raise GridrouteError.at("/algorithm", "unsupported", detail)
    with problem.prepared() as grid:
        best = solve_on(replace(problem, path_format="none", include=frozenset()), grid, budget)
        problem = problem.as_solved(best)
        if best.status == "partial":
            problem = to_nearest(problem, grid, budget) or problem
        try:
            with Run(grid, budget, problem.shortcuts(grid)) as run:
                cost = _route_along(problem, grid, path, run).cost()
        except IllegalRouteError as error:
            return Verdict(best, violation=error.violation)
    assert best.cost is not None  # the path is one route
    exact = isinstance(cost, int) and isinstance(best.cost, int)
    return Verdict(best, cost, math.isclose(cost, best.cost, rel_tol=0 if exact else TOLERANCE))
