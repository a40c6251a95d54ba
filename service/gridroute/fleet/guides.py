"""Other distances than hops for the agents of a first plan to follow. Each is by agent and cell."""

import numpy as np

from gridroute.fleet.alone import Fleet
from gridroute.model.cells import Array
from gridroute.search.core.storage import empty_buckets
from gridroute.search.kernels.fleet.distances import GREATEST_TOLL, STEP, UNREACHABLE, Flows, reroute
from gridroute.search.kernels.moves import offset_of
from gridroute.search.run import Run

# An agent that has arrived stands in the way for the rest of the plan.
GOAL_TOLL = 2 * STEP
PASSES = 2
MAX_TOLLED_CELLS = UNREACHABLE // GREATEST_TOLL


def by_cost(run: Run, fleet: Fleet) -> Array | None:
    """What it costs to enter a cell and go on from there, on a board whose weights make that matter.

    None where whole numbers could not show each step as progress, which an agent needs to find its way.
    """
    step, weights = fleet.scale.least_step, run.grid.weights
    if weights is None or fleet.costs.size == 0 or not 0 < STEP * fleet.lone_costs.max() < step * 2**24:
        return None
    guides = run.empty(fleet.hops.shape, np.int32)
    with run.scope(), np.errstate(over="ignore"):
        run.charge(3 * 8 * run.cells)
        entering = weights * fleet.rules.step_cost
        for agent, row in enumerate(guides):
            run.budget.check()
            row[:] = np.minimum((fleet.costs[agent] + entering) / step * STEP, UNREACHABLE - 1)
            row[fleet.hops[agent] == UNREACHABLE], row[fleet.goals[agent]] = UNREACHABLE, 0
    return guides


def _no_traffic(run: Run, fleet: Fleet) -> Flows:
    grid, ring = run.grid, 1 << GREATEST_TOLL.bit_length()
    run.charge(3 * 8 * run.cells)
    weights = np.ones(run.cells) if grid.weights is None else grid.weights
    with np.errstate(over="ignore"):
        prices = weights / (grid.weight_range.least or 1) * STEP
    prices[fleet.goals[fleet.agents["stays"]]] += GOAL_TOLL
    if closures := fleet.question.closures:  # a cell that closes pays for half of the wait that it can cause
        ticks = (closures.untils - closures.firsts) * (closures.firsts <= fleet.lone_ticks.max())
        np.add.at(prices, closures.cells, STEP / 2 * ticks[closures.owners])
    prices = prices.clip(1, GREATEST_TOLL).astype(np.int32)
    flows, tolls = run.zeros((run.cells, 4), np.int32), run.empty((run.cells, 4), np.int32)
    for heading in range(0, 8, 2):
        tolls[:, heading >> 1] = np.roll(prices, -offset_of(heading, grid.width))
    queue, queued = empty_buckets(run, ring, 4 * run.cells, 0.0, 1.0), run.empty(4 * run.cells, np.int32)
    forward, backward = run.graph(fleet.rules), run.graph(fleet.rules, True)
    return Flows(forward, backward, prices, flows, tolls, queue, queued, np.zeros(1, np.int64))


def by_traffic(run: Run, fleet: Fleet) -> Array | None:
    """See kernels/fleet/distances.py. None if there is no room for them."""
    if run.cells > MAX_TOLLED_CELLS or 2 * fleet.hops.nbytes > run.bytes_left:
        return None
    guides = run.empty(fleet.hops.shape, np.int32)
    with run.scope():
        traffic, new = _no_traffic(run, fleet), run.empty(run.cells, np.int32)
        routes = [new[:0]] * len(guides)
        for agent in np.tile(np.argsort(-fleet.lone_ticks, kind="stable"), PASSES):
            run.budget.check()
            ends = fleet.agents[agent][["start", "goal"]].item()
            run.drive(reroute, traffic, None, routes[agent], *ends, guides[agent], new)
            routes[agent] = new[: run.answer].copy()
    return guides
