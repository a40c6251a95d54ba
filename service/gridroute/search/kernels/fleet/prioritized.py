"""Prioritized planning (Silver, 2005): each agent in turn takes its cheapest route among those before it.

It looks ahead where PIBT does not, so nobody parks in a one-way aisle that others have yet to pass through.
"""

import numpy as np

from gridroute.model.cells import Array
from gridroute.search.kernels.compiler import kernel
from gridroute.search.kernels.fleet.lns import (
    PLACED,
    Lns,
    begin_round,
    keep_trial,
    release_path,
    replan,
    reserve_path,
)
from gridroute.search.kernels.fleet.rng import below
from gridroute.search.kernels.stats import EXPANDED, FOUND, FULL, PAUSED, Stats, must_pause


@kernel
def place_all(lns: Lns, stats: Stats, order: Array) -> int:
    """An agent that finds no route moves up the order at random, and those it passes are planned again."""
    counts, paths = lns.counts, lns.floor.paths
    while counts[PLACED] < len(order):
        if must_pause(stats):
            return PAUSED
        agent = lns.group[0] = order[counts[PLACED]]
        begin_round(lns, 1)
        has_route = replan(lns, 0, np.inf)
        stats.counts[EXPANDED] += lns.round_stats.counts[EXPANDED]
        if not has_route:
            new_place = below(lns.floor.rng, max(counts[PLACED], 1))
            for place in range(counts[PLACED], new_place, -1):
                order[place] = order[place - 1]
                release_path(lns, order[place], paths, order[place])
            order[new_place], counts[PLACED] = agent, new_place
        elif reserve_path(lns, agent, lns.trial, 0):
            keep_trial(lns, 0)
            counts[PLACED] += 1
        else:
            release_path(lns, agent, lns.trial, 0)
            return FULL
    return FOUND
