"""The cheapest order of a few waypoints, by dynamic programming over subsets (Held and Karp, 1962).

What a leg costs depends on the mode in which it begins, so a stop of the tour is a waypoint with a slot.
"""

import math
from dataclasses import replace

import numpy as np

from gridroute.model.cells import Array
from gridroute.model.questions import Problem
from gridroute.search.core.search import Search
from gridroute.search.rules.steering import steering_for
from gridroute.search.run import Run
from gridroute.search.spec import SearchSpec


def _leg_costs(problem: Problem, run: Run, most: float) -> tuple[Array, Array, Array]:
    """From the start to each stop, between stops, and from each stop to the end; up to a cost of `most`."""
    whole = SearchSpec.of(problem, run.grid)
    cells, place = np.unique(np.append(whole.via, whole.goals), return_inverse=True)
    onward = whole._replace(via=(), goals=cells, wants_all=True, in_every_mode=True, max_cost=most)
    steering = steering_for(onward, run, is_dense=True)
    mode_of = {slot: mode for mode, slot in enumerate(steering.modes["slot"].tolist())}
    slots, waypoints, goals = 1 << steering.slot_bits, place[: len(whole.via)], place[len(whole.via) :]

    def costs_from(leg: SearchSpec) -> tuple[Array, float]:
        with run.scope():
            search = Search(leg, run)
            search.advance()
            return search.costs_by_slot()[waypoints].ravel(), np.fmin.reduce(
                search.goal_costs[goals], initial=np.inf
            )

    to_first, _ = costs_from(onward)
    between, to_end = np.full((len(to_first), len(to_first)), np.inf), np.full(len(to_first), np.inf)
    waiting, seen = np.flatnonzero(to_first < np.inf).tolist(), to_first < np.inf
    while waiting:  # only the stops that a route can reach
        stop = waiting.pop()
        leg = onward._replace(
            seeds=[whole.via[stop // slots]], first_mode=mode_of[stop % slots], seed_costs=None
        )
        between[stop], to_end[stop] = costs_from(leg)
        waiting += np.flatnonzero((between[stop] < np.inf) & ~seen).tolist()
        seen |= between[stop] < np.inf
    return to_first, between, to_end


@np.errstate(over="ignore")
def best_order(problem: Problem, run: Run, most: float = math.inf) -> list[int] | None:
    """Positions in `via`, or None if no order has a route that costs `most` or less."""
    to_first, between, to_end = _leg_costs(replace(problem, via_order="given"), run, most)
    stops = np.flatnonzero(np.minimum(to_first, between.min(axis=0)) < np.inf)
    waypoints = stops // (len(to_first) // len(problem.via))
    between, sets = between[np.ix_(stops, stops)], np.arange(1 << len(problem.via))
    # The least cost of passing a set of waypoints, and ending at a stop among them
    least = run.empty((len(sets), len(stops)), np.float64)
    run.charge(least.nbytes)
    least[:] = np.inf
    least[1 << waypoints, np.arange(len(stops))] = to_first[stops]
    for size in range(1, len(problem.via)):
        of_size = sets[np.bitwise_count(sets) == size]
        for waypoint in range(len(problem.via)):
            before = of_size[of_size >> waypoint & 1 == 0]
            so_far = least[before]
            for stop in np.flatnonzero(waypoints == waypoint):
                run.budget.check()
                least[before | 1 << waypoint, stop] = (so_far + between[:, stop]).min(axis=1)

    order, passed, onward = [], int(sets[-1]), to_end[stops]
    if not (least[passed] + onward < np.inf).any():
        return None
    while passed:
        stop = (least[passed] + onward).argmin()
        order.append(int(waypoints[stop]))
        passed, onward = passed & ~(1 << order[-1]), between[:, stop]
    return order[::-1]
