"""The turn scanner: A* over (cell, axis), for turn costs on an unweighted four-way board.

One label a cell is not enough: the cheapest way into a cell may face the wrong way for what follows. The axis
is enough, since a route that reverses is never cheaper than one that leaves the detour out. Only the first
move depends on the full heading, and each is priced here. The start is never entered again.

Among scattered walls it searches from both ends, which covers less of the board. When one search is about to
settle a state that the other has, some cheapest route goes from a state settled from the start straight to
one settled from the goal. That move is in the start's queue. So the start's search finds the route by going
on along the goal's routes alone, and no cost need be kept for any state.
"""

from collections.abc import Callable
from itertools import pairwise

import numpy as np

from gridroute.model.cells import (
    COL_STEP,
    FREE,
    QUARTER_TURNS,
    ROW_STEP,
    Array,
)
from gridroute.model.questions import Problem
from gridroute.model.rules import Rules
from gridroute.search.core.search import Search
from gridroute.search.kernels.accelerators import axis_states, bidirectional, multi_fifo, turns
from gridroute.search.kernels.accelerators.axis_states import FIRST_MOVES, FROM_GOAL
from gridroute.search.kernels.accelerators.four_way import Endpoints
from gridroute.search.kernels.accelerators.multi_fifo import FIFOS, MultiFifo
from gridroute.search.run import Run
from gridroute.search.solvers.parts import endpoints_of, grow_fifos, start_turns, sweep_turns
from gridroute.search.solvers.solver import BASICS, Found, Solver, Sweep
from gridroute.search.solvers.turn_legs import find_by_legs
from gridroute.search.spec import Reached, SearchSpec

# After a trial, a search that has met many turns along a wide front starts again from both ends. On clearer
# ground the search from one end has the better heuristic, and in a maze two ends save nothing.
TRIAL_STATES, CLUTTERED_TURNS, WIDE_FRONT = 8000, 4, 128
# Each end has this many states at a go, or this share of all so far, so that the two stay about level.
LEAST_SLICE, SLICES = 4096, 8

# What the heuristic gains or loses by a first move, from the rows down and columns right that it goes.
Change = Callable[[int, int], float]
# The core gets a trial with this share of the cells that sweeps would cover, since it takes longer over each.
CORE_SHARE = 1 / 40
BYTES_PER_REACHED = 20  # a cell and its cost, and the masks that pick them out
_STEPS = [(int(ROW_STEP[2 * side]), int(COL_STEP[2 * side])) for side in range(4)]
_QUARTER_TURNS = QUARTER_TURNS[:, :FREE:2].tolist()


def _start(
    run: Run, rules: Rules, endpoints: Endpoints, parents: Array, facing: int, change: Change, end: int = 0
) -> MultiFifo:
    firsts = zip(_QUARTER_TURNS[facing], _STEPS, strict=True)
    priorities = [rules.step_cost + rules.turn_cost * quarters + change(*step) for quarters, step in firsts]
    return start_turns(run, endpoints, parents, priorities, end)


def find_from_both_ends(problem: Problem, run: Run) -> Found | None:
    """The start must not be the goal."""
    rules, endpoints, parents = problem.rules, endpoints_of(problem, run), run.per_cell()
    (rows, cols), prices = problem.to_goal, (rules.step_cost, rules.turn_cost)
    both_ways = endpoints, endpoints._replace(start=endpoints.goal, goal=endpoints.start)

    def toward(sign: int) -> Change:
        return lambda down, right: -rules.step_cost if sign * (down * rows + right * cols) > 0 else 0.0

    queues = [
        _start(run, rules, both_ways[0], parents, problem.start_heading, toward(1)),
        _start(run, rules, both_ways[1], parents, FREE, toward(-1), FROM_GOAL),
    ]

    def may_swap() -> bool:
        # Only the start's search knows what a first move costs, so it must settle them all.
        return multi_fifo.length(queues[0], FIRST_MOVES) == 0

    side, have_met = 1, None
    while have_met is None:
        side = 1 - side
        run.pause_after(max(LEAST_SLICE, run.expanded // SLICES))
        have_met, queues[side] = run.drive(
            bidirectional.search, queues[side], grow_fifos, both_ways[side], parents, *prices, until=may_swap
        )
    if not have_met:
        return None
    run.drive(bidirectional.join, queues[0], grow_fifos, endpoints, parents, *prices)
    cell, index, _ = axis_states.unpack(run.answer)
    from_start = run.trace(axis_states.trace_back, both_ways[0]._replace(goal=cell), parents, index)
    from_goal = run.trace(
        axis_states.trace_back, both_ways[1]._replace(goal=cell), parents, index | FROM_GOAL
    )
    return Found(np.concatenate([from_start, from_goal[-2::-1]]))


def _is_cluttered(queue: MultiFifo, turn_cost: float) -> bool:
    _, priority = multi_fifo.least_fifo(queue)
    queued = sum(multi_fifo.length(queue, fifo) for fifo in range(FIFOS))
    return priority > CLUTTERED_TURNS * turn_cost and queued > WIDE_FRONT


def _find_by_legs(problem: Problem, run: Run) -> Found | None:
    """A sweep has no heuristic, so the core is tried first. On clear ground it goes straight there."""
    spec, stops = SearchSpec.of(problem, run.grid), (problem.start, *problem.via, problem.goals[0])
    spans = [abs(row - to_row) + abs(col - to_col) for (row, col), (to_row, to_col) in pairwise(stops)]
    with run.scope():
        search = Search(spec._replace(is_guided=True), run)
        has_ended = search.advance(sum(2 * span + CORE_SHARE * min(2 * span**2, run.cells) for span in spans))
        cells = search.route_to() if has_ended else None
    if not has_ended:
        cells = find_by_legs(spec, run)
    return None if cells is None else Found(cells)


def _find(problem: Problem, run: Run) -> Found | None:
    if problem.via or len(problem.goals) > 1 or problem.goal_heading != FREE:
        return _find_by_legs(problem, run)
    endpoints, rules, (rows, cols) = endpoints_of(problem, run), problem.rules, problem.to_goal
    parents, trial_ends = run.per_cell(), run.expanded + TRIAL_STATES

    def change(down: int, right: int) -> float:
        """The steps left at the start are not counted, since they would only round away small costs."""
        steps = -1 if down * rows + right * cols > 0 else 1
        return steps * rules.step_cost + (rules.turn_cost if (cols if down else rows) else 0)

    queue = _start(run, rules, endpoints, parents, problem.start_heading, change)
    if endpoints.start != endpoints.goal:
        arguments = endpoints, parents, rules.step_cost, rules.turn_cost
        found, queue = run.drive(
            turns.search, queue, grow_fifos, *arguments, until=lambda: run.expanded > trial_ends
        )
        if found is None:
            if _is_cluttered(queue, rules.turn_cost):
                run.release()
                return find_from_both_ends(problem, run)
            found, _ = run.drive(turns.search, queue, grow_fifos, *arguments)
        if not found:
            return None
    return Found(run.trace(axis_states.trace_back, endpoints, parents, run.answer))


def _sweep(spec: SearchSpec, run: Run) -> Reached:
    rules, start = spec.rules, int(spec.seeds[0])
    goals, parents = spec.as_goals(rounding=1.0), run.per_cell()
    endpoints, costs = Endpoints(run.grid.kinds, run.grid.width, start, start), np.empty(0)
    if len(spec.goals) == 0:
        # Pooled memory spares a small field the board's size. A whole one should leave none behind.
        costs = (run.scratch if spec.max_cost < np.inf else run.empty)(run.cells, np.float64)
        costs[start] = 0
        if spec.max_cost == np.inf:  # so that one of too many is refused before it has touched any memory
            run.charge(BYTES_PER_REACHED * run.cells)
    queue = _start(run, rules, endpoints, parents, spec.first_heading, lambda *_: 0.0)
    sweep_turns(run, rules, queue, endpoints, parents, goals, costs)
    if len(spec.goals):
        return Reached(goals.goals["cell"], goals.goals["cost"])
    written = run.written
    if spec.max_cost < np.inf:
        run.charge(BYTES_PER_REACHED * (written.stop - written.start))
    cells = parents[written].nonzero()[0]
    cells += written.start
    run.budget.check()
    return Reached(cells, costs[cells])


SOLVER = Solver(
    "turn-astar",
    "A* over a cell and the axis of travel, which settles straight runs without its queue.",
    (*BASICS, "turn_cost", "start_heading", "goal_heading", "goals", "via", "cycle", "wait_cost"),
    _find,
    sweep=Sweep((*BASICS, "turn_cost", "start_heading", "cycle", "wait_cost"), _sweep),
)
