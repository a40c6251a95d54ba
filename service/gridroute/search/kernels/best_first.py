"""The core: best-first search over a policy, a memory, a heuristic, a queue and a store. It knows no rule.

It is label-correcting: a state is expanded again if a cheaper label reaches it. So it is exact as long as no
move costs less than 0, the heuristic never overestimates, and the search goes on until the queue's floor
reaches the cost of the best route found. Numba compiles one copy for each mix of parts.
"""

import numpy as np

from gridroute.search.kernels import queues, stores
from gridroute.search.kernels.compiler import inline, kernel, unsigned, widen
from gridroute.search.kernels.frontier import Parts, offer, priority_of
from gridroute.search.kernels.goals import arrive, may_be_goal, pass_waypoint
from gridroute.search.kernels.label_store import label_of
from gridroute.search.kernels.memory import Label, Place, end_price
from gridroute.search.kernels.moves import locate
from gridroute.search.kernels.policies import expand
from gridroute.search.kernels.queues import LENGTH, SEEDED
from gridroute.search.kernels.stats import (
    EXHAUSTED,
    FOUND,
    FULL,
    PAUSE_AT,
    PAUSED,
    Stats,
    count_expansion,
    until_pause,
)
from gridroute.search.kernels.stores import NO_NODE

SEEDS_PER_SLICE = 1 << 15
POPS_PER_COUNT = 1024  # between two counts of the store's own work


@inline
def _place_of(parts: Parts, label: Label) -> Place:
    return Place(*locate(label.cell, parts.width), widen(parts.modes[label.mode].heading))


@kernel
def search(parts: Parts, stats: Stats) -> int:
    """FOUND means that all that is left in the queue is past the goals' limit."""
    queue, store, seeds, goals, modes = parts.queue, parts.store, parts.seeds, parts.goals, parts.modes
    last_stage = len(goals.stages) - 1
    while queue.counts[SEEDED] < len(seeds):
        if stores.room(store) == 0:
            return FULL
        seed = label_of(seeds[queue.counts[SEEDED]], modes)
        offer(parts, seed, NO_NODE, _place_of(parts, seed))
        queue.counts[SEEDED] += 1
        if queue.counts[SEEDED] % SEEDS_PER_SLICE == 0:
            return PAUSED
    while until_pause(stats) > 0:
        safe_pops = stores.room(store) // parts.max_successors
        if safe_pops == 0:
            return FULL
        for _ in range(min(safe_pops, until_pause(stats), POPS_PER_COUNT)):
            if queue.counts[LENGTH] == 0:
                return EXHAUSTED
            floor, entry = queues.pop(queue)
            if floor * goals.rounding >= goals.stages[unsigned(last_stage)].limit:
                return FOUND
            is_unbeaten, node, label = stores.take(store, entry)
            if not is_unbeaten:
                continue
            if label.stage < last_stage:
                stage = goals.stages[unsigned(label.stage)]
                if floor * goals.rounding >= stage.limit:
                    continue
                if label.cell == stage.waypoint:
                    passed, place = Label(*label[:4], label.stage + 1, label.memory), _place_of(parts, label)
                    offer(parts, passed, node, place)
                    pass_waypoint(goals, label.stage, priority_of(parts, passed, place)[0])
                    if goals.waypoint_slack < np.inf:  # or else a route may have reason to cross it twice
                        continue
            elif may_be_goal(goals, label.cell):
                price = modes[label.mode].end_price + end_price(parts.memory, label.cell, label.memory)
                arrive(goals, label.cell, node, label.cost + price)
            count_expansion(stats, label.cell)
            expand(parts, label, node)
        stats.counts[PAUSE_AT] -= stores.extra_work(store)
    return PAUSED
