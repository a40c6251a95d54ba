"""A* over (cell, axis), for turn costs on an unweighted four-way board.

One label a cell is not enough: the cheapest way into a cell may face the wrong way for what follows. The axis
is enough, since a route that reverses is never cheaper than one that leaves the detour out. Only the first
move depends on the full heading, and each is priced here. The start is never entered again.
"""

import numpy as np

from gridroute.kernels import lanes, turns
from gridroute.kernels.grid import Trip
from gridroute.kernels.targets import Targets
from gridroute.model.cells import EAST, FREE, NORTH, OPEN, QUARTER_TURNS, SOUTH, WEST, Array
from gridroute.model.problem import Problem
from gridroute.solvers.parts import first_capacity, traced, trip_of
from gridroute.solvers.search import Search
from gridroute.solvers.solver import FOUR_WAY, NO_BREAKS, ONE_GOAL, UNWEIGHTED, Found, Need, Solver

# heading, rows down, columns right, axis, how
_FIRST_MOVES = (
    (EAST, 0, 1, turns.HORIZONTAL, turns.FORWARD),
    (SOUTH, 1, 0, turns.VERTICAL, turns.FORWARD),
    (WEST, 0, -1, turns.HORIZONTAL, turns.BACKWARD),
    (NORTH, -1, 0, turns.VERTICAL, turns.BACKWARD),
)
_QUARTER_TURNS = QUARTER_TURNS.tolist()


def _begin(problem: Problem, search: Search, trip: Trip, bounded: bool) -> tuple[lanes.Lanes, Array]:
    """A queue of the first moves, and `came` with the start settled."""
    step, turn = problem.rules.step_cost, problem.rules.turn_cost
    (row, col), (goal_row, goal_col) = problem.start, problem.goals[0]
    firsts = []
    for heading, down, right, axis, how in _FIRST_MOVES:
        cell = trip.start + down * trip.width + right
        if trip.kinds[cell] == OPEN:
            priority = step + turn * _QUARTER_TURNS[problem.start_heading][heading]
            if bounded:
                rows_left, cols_left = abs(goal_row - row - down), abs(goal_col - col - right)
                off_line = cols_left if axis == turns.VERTICAL else rows_left
                priority += step * (rows_left + cols_left) + (turn if off_line else 0)
            firsts.append((priority, cell << 3 | axis << 2 | how))

    shape = lanes.LANES, first_capacity(search, 512, 2048)
    queue = lanes.Lanes(
        search.empty(shape, np.float64), search.empty(shape, np.int64), np.zeros((2, lanes.LANES), np.int64)
    )
    for position, (priority, entry) in enumerate(sorted(firsts)):
        queue.priorities[turns.FIRST_MOVES, position] = priority
        queue.entries[turns.FIRST_MOVES, position] = entry
    queue.ends[lanes.TAIL, turns.FIRST_MOVES] = len(firsts)
    came = search.per_cell()
    came[trip.start] = turns.SETTLED_BOTH_WAYS
    search.note_expansion(trip.start)
    return queue, came


def _grow(search: Search, queue: lanes.Lanes) -> lanes.Lanes:
    return lanes.Lanes(search.doubled_ring(queue.priorities), search.doubled_ring(queue.entries), queue.ends)


def _find(problem: Problem, search: Search) -> Found | None:
    trip, rules = trip_of(problem, search), problem.rules
    queue, came = _begin(problem, search, trip, bounded=True)
    if trip.start != trip.goal:
        found, _ = search.run(turns.search, queue, _grow, trip, came, rules.step_cost, rules.turn_cost)
        if not found:
            return None
    return Found(traced(search, turns.trace_back, trip, came, search.answer))


def _sweep(problem: Problem, search: Search, targets: Targets) -> None:
    trip, rules = trip_of(problem, search), problem.rules
    queue, came = _begin(problem, search, trip, bounded=False)
    search.run(turns.sweep, queue, _grow, trip, came, rules.step_cost, rules.turn_cost, targets)


SOLVER = Solver(
    "turn-astar",
    "A* over a cell and the axis of travel, which settles straight runs without its queue.",
    (
        NO_BREAKS,
        FOUR_WAY,
        UNWEIGHTED,
        ONE_GOAL,
        Need("no goal_heading", lambda problem, _: problem.goal_heading == FREE),
    ),
    _find,
    _sweep,
)
