"""Set-up that several accelerators share."""

import numpy as np

from gridroute.model.cells import Array
from gridroute.model.questions import Problem
from gridroute.model.rules import Rules
from gridroute.search.kernels.accelerators import axis_states, stacks, turns
from gridroute.search.kernels.accelerators.four_way import Endpoints
from gridroute.search.kernels.accelerators.multi_fifo import FIFOS, MultiFifo
from gridroute.search.kernels.goals import Goals
from gridroute.search.run import Run


def endpoints_of(problem: Problem, run: Run) -> Endpoints:
    grid = run.grid
    return Endpoints(grid.kinds, grid.width, grid.index(problem.start), grid.index(problem.goals[0]))


def first_capacity(run: Run, least: int, most: int) -> int:
    """A power of two to start a queue at: enough for a small board, and cheap to allocate for any."""
    return min(max(1 << run.cells.bit_length(), least), most)


def new_stacks(run: Run, greatest_rise: int, first_entry: int) -> stacks.Stacks:
    tops, slots = run.zeros(1 << greatest_rise.bit_length(), np.int64), first_capacity(run, 2048, 32768)
    queue = stacks.Stacks(tops, run.empty(slots, np.int64), np.zeros(4, np.int64))
    stacks.seed(queue, first_entry)
    return queue


def grow_stacks(run: Run, queue: stacks.Stacks) -> stacks.Stacks:
    return queue._replace(slots=run.resized(queue.slots, 2 * len(queue.slots)))


def start_turns(
    run: Run, endpoints: Endpoints, parents: Array, priorities: list[float], end: int = 0
) -> MultiFifo:
    """See `axis_states.start`."""
    shape = FIFOS, first_capacity(run, 512, 2048)
    queue = MultiFifo(
        run.empty(shape, np.float64), run.empty(shape, np.int64), np.zeros((2, FIFOS), np.int64)
    )
    run.call(axis_states.start, queue, run.stats, endpoints, parents, end, *priorities)
    return queue


def grow_fifos(run: Run, queue: MultiFifo) -> MultiFifo:
    return MultiFifo(run.doubled_ring(queue.priorities), run.doubled_ring(queue.entries), queue.ends)


def sweep_turns(
    run: Run,
    rules: Rules,
    queue: MultiFifo,
    endpoints: Endpoints,
    parents: Array,
    goals: Goals,
    costs: Array,
    *,
    is_leg: bool = False,
) -> None:
    prices = rules.step_cost, rules.turn_cost
    run.drive(turns.sweep, queue, grow_fifos, endpoints, parents, *prices, goals, costs, is_leg)
