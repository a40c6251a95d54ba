"""The cheapest plan so far, and the search for a better one."""

import math

from gridroute.fleet import guides
from gridroute.fleet.alone import Fleet, Paths
from gridroute.fleet.first_plan import first_nodes, try_once
from gridroute.fleet.improving import Improver
from gridroute.fleet.one_by_one import one_by_one
from gridroute.model.route import Cost
from gridroute.search.queries.route import PRICE_ROUNDING
from gridroute.search.run import Run

# A plan that takes this many times the ticks of the lone routes is stuck in traffic.
CONGESTED = 1.5
# Improvement stops once it has begun afresh this often in a row, and found nothing better.
MAX_FAILED_RESTARTS = 3


def _ticks(paths: Paths) -> int:
    return sum(map(len, paths)) - len(paths)


class BestPlan:
    """Its methods may be interrupted at any check of the budget, and `paths` is then still whole."""

    def __init__(self, run: Run, fleet: Fleet, paths: Paths, cost: Cost) -> None:
        self._run, self._fleet, self.paths, self._cost = run, fleet, paths, cost
        self._enough = math.fsum(fleet.lone_costs) * PRICE_ROUNDING
        self._is_congested = _ticks(paths) > CONGESTED * fleet.lone_hops.sum()

    @property
    def is_proved(self) -> bool:
        return self._cost <= self._enough

    def _offer(self, paths: Paths, seed: int, enough: float) -> bool:
        """Whether this plan, improved until it costs `enough`, is the best."""
        with self._run.scope():
            improver = Improver(self._run, self._fleet, paths, seed)
            try:
                improver.improve(enough)
            finally:
                if is_best := improver.cost * PRICE_ROUNDING < self._cost:
                    self.paths, self._cost = improver.plan(), improver.cost
        return is_best

    def mind_costs(self) -> None:
        """The first plan counts moves alone. Try one that keeps straight, and off costly ground.

        That makes the agents choose alike, so in a crowd it is often the costlier.
        """
        run, fleet, minds_turns = self._run, self._fleet, self._fleet.rules.turn_cost > 0
        with run.scope():
            distances = guides.by_cost(run, fleet)
            if distances is None and not minds_turns:
                return
            paths = try_once(run, fleet, first_nodes(fleet), 0, distances, minds_turns)
        if paths:
            self._offer(paths, 0, math.inf)

    def _out_of_traffic(self, nodes: int) -> Paths:
        """A quicker plan to begin from, if there is one."""
        run, fleet = self._run, self._fleet
        with run.scope():
            paths = try_once(run, fleet, nodes, 0, guides.by_traffic(run, fleet))
        return paths if paths and _ticks(paths) < _ticks(self.paths) else self.paths

    def improve(self, nodes: int, may_guide: bool) -> None:
        run, fleet = self._run, self._fleet
        may_guide &= run.cells <= guides.MAX_TOLLED_CELLS and 2 * fleet.hops.nbytes < run.bytes_left
        paths = self._out_of_traffic(nodes) if may_guide and self._is_congested else self.paths
        self._offer(paths, 0, self._enough)
        # A few agents at a time cannot undo a knot in which many must move together. Another start may.
        seed = vain_starts = 0
        while vain_starts < MAX_FAILED_RESTARTS and not self.is_proved:
            seed += 1
            fresh = try_once(run, fleet, nodes, seed) or one_by_one(run, fleet, seed)
            vain_starts = 0 if fresh and self._offer(fresh, seed, self._enough) else vain_starts + 1
