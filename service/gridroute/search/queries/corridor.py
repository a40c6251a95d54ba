"""Corridors: for each cell, the cost of the cheapest route that passes it.

That is a search from the start added to one from the goal. Where a route has a heading, the cheapest way in
and the cheapest way out may not fit each other, so the two are joined state by state.
"""

import numpy as np

from gridroute.model.budget import checkpoint
from gridroute.model.cells import EVERY_CELL, Array
from gridroute.search.core.search import Search
from gridroute.search.rules.steering import Automaton, join_prices, steering_for
from gridroute.search.run import Run
from gridroute.search.solvers.solver import Sweep
from gridroute.search.spec import Reached, SearchSpec

STATES_PER_BLOCK = 1 << 17


def _half(spec: SearchSpec, run: Run, sweep: Sweep) -> tuple[Reached, Automaton]:
    """Its costs and sources have a column for each slot of the steering."""
    if spec.rules.heeds_headings or spec.rules.limits_runs:
        search = Search(spec, run)
        search.advance()
        return search.reached_by_slot(), search.automaton
    reached = sweep.run(spec, run)
    sources = None if reached.sources is None else reached.sources[:, np.newaxis]
    by_slot = Reached(reached.cells, reached.costs[:, np.newaxis], sources=sources)
    return by_slot, steering_for(spec, run, is_dense=True)


@np.errstate(over="ignore")
def _joined(
    spec: SearchSpec, costs: Array, other_costs: Array, steering: tuple[Automaton, Automaton]
) -> tuple[Array, Array]:
    """For each row of the two halves: the least cost of a whole route, and its slot in the first half."""
    if costs.shape[1] == 1:
        return costs[:, 0] + other_costs[:, 0], np.zeros(len(costs), np.int64)
    slots, other_slots = (np.flatnonzero(~np.isnan(each).all(axis=0)) for each in (costs, other_costs))
    onward = other_costs.T[other_slots]
    least, best_slots = np.full(len(costs), np.nan), np.zeros(len(costs), np.int64)
    for slot in slots.tolist():
        checkpoint()
        prices = join_prices(spec.rules, *steering, slot, other_slots)
        whole = costs[:, slot] + np.fmin.reduce(onward + prices[:, np.newaxis], initial=np.nan)
        np.fmin(least, whole, out=least)
        best_slots[whole == least] = slot
    return least, best_slots


def corridor(spec: SearchSpec, run: Run, sweep: Sweep, names_goals: bool) -> Reached:
    """Like a sweep with no goals. Its sources, if it wants any, are its starts or else its goals."""
    ends = (spec.reversed(), spec) if names_goals else (spec, spec.reversed())
    specs = [each._replace(goals=(), in_every_mode=True) for each in ends]
    half, steering = _half(specs[0], run, sweep)
    run.release()
    with run.budget.holding(half.nbytes):
        other, other_steering = _half(specs[1]._replace(wants_sources=False), run, sweep)
    run.release()
    run.charge(half.nbytes + other.nbytes)
    if isinstance(half.cells, slice) or isinstance(other.cells, slice):  # both then cover the grid
        whole = np.add(half.costs, other.costs, out=half.costs)
        return Reached(EVERY_CELL, whole[:, 0], sources=None if half.sources is None else half.sources[:, 0])

    rows = run.zeros(run.cells, np.int32)  # 1 + each cell's row in the other half, or 0 if it has none
    rows[other.cells] = np.arange(1, len(other.cells) + 1, dtype=np.int32)
    costs = run.empty(len(half.cells), np.float64)
    sources = None if half.sources is None else run.empty(len(costs), half.sources.dtype)
    size = max(STATES_PER_BLOCK // half.costs.shape[1], 1)
    for first in range(0, len(costs), size):
        run.budget.check()
        block = slice(first, first + size)
        other_rows = rows[half.cells[block]]
        least, slots = _joined(
            spec, half.costs[block], other.costs[other_rows - 1], (steering, other_steering)
        )
        costs[block] = np.where(other_rows > 0, least, np.nan)
        if sources is not None and half.sources is not None:
            sources[block] = half.sources[block][np.arange(len(slots)), slots]
    return Reached(half.cells, costs, sources=sources)
