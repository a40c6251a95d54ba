"""`layered-bfs` and `dominance-bfs`: breadth-first searches for wall breaking.

Both are exact, because every tick costs the same and a breadth-first search meets states in order of ticks.
The second drops a label where an earlier one reached the cell with no more breaks, and so could have waited.
"""

import numpy as np

from gridroute.model.cells import Array
from gridroute.model.questions import Problem
from gridroute.model.rules import ALWAYS_DAY
from gridroute.search.kernels.accelerators import break_parents
from gridroute.search.kernels.textbook import breadth_first
from gridroute.search.kernels.textbook.breadth_first import TICK, Frontier
from gridroute.search.run import Run, clock_of
from gridroute.search.solvers.parts import endpoints_of, first_capacity
from gridroute.search.solvers.solver import Condition, Found, Solver

FIRST_LAYERS = 12


def _usable_breaks(problem: Problem, run: Run) -> int:
    """A shortest route enters no wall twice."""
    max_breaks = problem.rules.max_breaks
    return max_breaks if max_breaks < FIRST_LAYERS else min(max_breaks, run.grid.walls)


def _new_frontier(run: Run, start: int, planes: Array) -> Frontier:
    ring = run.empty(first_capacity(run, 64, 16384), np.int64)
    ring[0] = start
    return Frontier(ring, np.array([0, 1, 1, 0]), planes)


def _grow(run: Run, frontier: Frontier) -> Frontier:
    if breadth_first.ring_is_full(frontier):
        return frontier._replace(ring=run.doubled_ring(frontier.ring))
    planes = run.zeros((2 * len(frontier.planes), run.cells), np.uint8)
    planes[: len(frontier.planes)] = frontier.planes
    run.discard(frontier.planes)
    return frontier._replace(planes=planes)


def _find_layered(problem: Problem, run: Run) -> Found | None:
    endpoints, max_breaks, cycle = (
        endpoints_of(problem, run),
        _usable_breaks(problem, run),
        problem.rules.cycle,
    )
    clock = clock_of(cycle or ALWAYS_DAY)
    parents = run.zeros((min(max_breaks + 1, FIRST_LAYERS) * clock.period, run.cells), np.uint8)
    parents[0, endpoints.start] = 1
    frontier = _new_frontier(run, endpoints.start, parents)
    del parents  # it may be outgrown
    found, frontier = run.drive(
        breadth_first.layered, frontier, _grow, endpoints, clock, max_breaks, cycle is not None
    )
    if not found:
        return None
    ticks = int(frontier.counts[TICK])
    return Found(
        run.trace(breadth_first.trace_back, frontier.planes, endpoints, clock.period, run.answer, ticks)
    )


def _find_dominant(problem: Problem, run: Run) -> Found | None:
    endpoints, max_breaks = endpoints_of(problem, run), _usable_breaks(problem, run)
    best = run.per_cell(np.uint8 if max_breaks < 255 else np.int32)
    best[endpoints.start] = max_breaks + 1
    run.note_write(endpoints.start)
    planes = 1 + min(max_breaks, FIRST_LAYERS - 1) // break_parents.LAYERS_PER_PLANE
    frontier = _new_frontier(run, endpoints.start, run.planes(planes))
    clock = clock_of(problem.rules.clock)
    found, frontier = run.drive(breadth_first.dominance, frontier, _grow, endpoints, clock, max_breaks, best)
    if not found:
        return None
    cells = run.trace(break_parents.trace_back, endpoints, frontier.planes, run.answer)
    return Found(run.with_waits(problem.rules, cells))


LAYERED = Solver(
    "layered-bfs",
    "Breadth-first search over every (cell, breaks made, phase of the cycle).",
    ("start_cost", "step_cost", "max_breaks", "cycle"),
    _find_layered,
    textbook=True,
)
DOMINANCE = Solver(
    "dominance-bfs",
    "Breadth-first search that revisits a cell only with fewer breaks, and waits out a night beside a wall.",
    LAYERED.supports,
    _find_dominant,
    (
        Condition(
            "no cycle, or one of day 1 and night 1", lambda rules, _: (rules.cycle or (1, 1))[:2] == (1, 1)
        ),
    ),
    textbook=True,
)
