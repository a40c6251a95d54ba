"""A plan made an agent at a time. It may miss a plan that exists, but finds many that LaCAM is slow to."""

import numpy as np

from gridroute.fleet.alone import Fleet, Paths
from gridroute.fleet.replanning import Replanner
from gridroute.search.kernels.fleet.prioritized import place_all
from gridroute.search.kernels.stats import FOUND
from gridroute.search.run import Run

# A path may take this many ticks for each move of the longest lone route, and for each other agent.
TICKS_PER_HOP, TICKS_PER_AGENT = 4, 4
STATES_PER_AGENT = 4096
MAX_COUNTED_AGENTS = 128  # a larger fleet gets no more ticks or states for its size


def one_by_one(run: Run, fleet: Fleet, seed: int, more_states: int = 0) -> Paths | None:
    """None if it gives up."""
    counted = min(len(fleet.goals), MAX_COUNTED_AGENTS)
    horizon = TICKS_PER_HOP * int(fleet.lone_hops.max()) + TICKS_PER_AGENT * counted
    enough = run.expanded + STATES_PER_AGENT * counted + more_states
    order = np.random.default_rng(seed).permutation(len(fleet.goals))
    with run.scope():
        planner = Replanner(run, fleet, [*fleet.goals[:, np.newaxis]], horizon, seed)
        while run.expanded < enough:
            if planner.advance(place_all, order) == FOUND:
                return planner.plan()
    return None
