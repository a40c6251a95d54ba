"""A* with a bucket queue, for four-way routes that pay for steps alone.

Exact because the bound, the least weight times the Manhattan distance, falls by no more than a move costs:
so a cell first leaves the queue by its cheapest route. step_cost scales every route alike and is left out.
"""

from gridroute.model.questions import Problem
from gridroute.search.kernels.accelerators import steps
from gridroute.search.run import Run
from gridroute.search.solvers.parts import endpoints_of, grow_stacks, new_stacks
from gridroute.search.solvers.solver import BASICS, Condition, Found, Solver

# Room in the queue for a long corridor to be one entry.
CORRIDOR_RISE = 255


def _find(problem: Problem, run: Run) -> Found | None:
    grid, endpoints = run.grid, endpoints_of(problem, run)
    weights = run.graph(problem.rules).byte_weights
    least, greatest = int(grid.weight_range.least), int(grid.weight_range.greatest)
    queue, parents = new_stacks(run, max(4 * greatest, CORRIDOR_RISE), endpoints.start << 2), run.per_cell()
    found, _ = run.drive(steps.search, queue, grow_stacks, endpoints, weights, least, parents)
    return Found(run.trace(steps.trace_back, endpoints, parents)) if found else None


SOLVER = Solver(
    "bucket-astar",
    "A* over cells, with a bucket queue.",
    (*BASICS, "weights", "distance", "cycle", "wait_cost"),
    _find,
    (
        Condition(
            "whole weights from 1 to 255, if any",
            lambda _, grid: grid.weight_range.fits_bytes and grid.weight_range.least >= 1,
        ),
    ),
)
