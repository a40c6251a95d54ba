"""The cheapest plan so far, and the search for a better one."""

from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count, islice
from math import ceil

import numpy as np

from gridroute.fleet import guides
from gridroute.fleet.alone import Fleet, Paths
from gridroute.fleet.first_plan import first_nodes, try_once
from gridroute.fleet.knots import Knots
from gridroute.fleet.one_by_one import one_by_one
from gridroute.fleet.replanning import Replanner
from gridroute.model.route import Cost
from gridroute.search.run import Run

# A plan that takes this many times the ticks of the lone routes is stuck in traffic.
CONGESTED = 1.5
# One that takes this many times is jammed, and other first plans are tried within these limits.
JAMMED, STATES_TO_SAMPLE, MAX_SAMPLES = 2, 1 << 19, 16
STATES_TO_STRAIGHTEN = 1 << 21
SHARE_ROUTED_SINGLY = 1 / 8  # of the agents, before any neighbourhood; the rest would gain too little
# While the plan still improves, knots get one state in this many, and fewer in a large fleet.
STATES_PER_KNOT_STATE, AGENTS_PER_FURTHER_STATE = 16, 16


def _ticks(paths: Paths) -> int:
    return sum(map(len, paths)) - len(paths)


class BestPlan:
    """Its methods may be interrupted at any check of the budget, and `paths` is then still whole."""

    def __init__(self, run: Run, fleet: Fleet, paths: Paths, cost: Cost) -> None:
        self._run, self._fleet, self.paths, self._cost = run, fleet, paths, cost
        self._knots = Knots(run, fleet)

    @property
    def bound(self) -> float:
        return self._knots.bound

    def _is_least(self, cost: float) -> bool:
        return cost <= self.bound * self._fleet.scale.rounding

    @property
    def is_proved(self) -> bool:
        return self._is_least(self._cost)

    @contextmanager
    def _working_on(self, paths: Paths, seed: int = 0) -> Iterator[Replanner]:
        """What the plan has become at the end is kept, if it is the best."""
        with self._run.scope():
            planner = Replanner.of_plan(self._run, self._fleet, paths, seed)
            try:
                yield planner
            finally:
                is_cheaper = planner.cost * self._fleet.scale.rounding < self._cost
                if is_cheaper or (paths is self.paths and planner.has_gained):
                    self.paths, self._cost = planner.plan(), planner.cost

    def mind_costs(self) -> None:
        """The first plan counts moves alone. Try one that keeps straight, and off costly ground.

        That makes the agents choose alike, so in a crowd it is often the costlier. In the cheaper of the two,
        each agent then takes its cheapest route among the rest.
        """
        run, fleet, minds_turns = self._run, self._fleet, self._fleet.rules.turn_cost > 0
        with run.scope():
            distances = guides.by_cost(run, fleet)
            is_other = distances is not None or minds_turns
            paths = is_other and try_once(run, fleet, first_nodes(fleet), 0, distances, minds_turns)
        if paths:
            with self._working_on(paths):
                pass
        with self._working_on(self.paths) as planner:
            enough = run.expanded + STATES_TO_STRAIGHTEN
            for agent in self._delayed(planner):
                if run.expanded < enough:
                    planner.try_group([agent])

    def _delayed(self, planner: Replanner) -> Iterator[int]:
        """Those that have the most to gain come first."""
        delays = planner.costs - self._fleet.lone_costs
        yield from np.argsort(-delays, kind="stable")[: np.count_nonzero(delays > 0)].tolist()

    def _out_of_traffic(self, nodes: int, may_guide: bool) -> Paths:
        """A quicker plan to begin from, if there is one. In tight places, first plans differ widely."""
        run, fleet, best = self._run, self._fleet, self.paths
        congested = CONGESTED * fleet.lone_ticks.sum()
        if may_guide and _ticks(best) > congested:
            with run.scope():
                distances = guides.by_traffic(run, fleet)
                paths = None if distances is None else try_once(run, fleet, nodes, 0, distances)
            best = min(best, paths or best, key=_ticks)
        enough = run.expanded + STATES_TO_SAMPLE
        for seed in range(1, MAX_SAMPLES + 1):
            states = 2 * len(best) * max(map(len, best))  # a search that takes more is unlikely to do better
            if _ticks(best) <= JAMMED * fleet.lone_ticks.sum() or run.expanded + states > enough:
                break
            best = min(best, try_once(run, fleet, nodes, seed, max_states=states) or best, key=_ticks)
        return best

    def _with_knots(self, planner: Replanner) -> None:
        """The most delayed singly, then neighbourhoods, until those gain no more and the knots are done."""
        run, began, on_knots = self._run, self._run.expanded, 0
        ratio = STATES_PER_KNOT_STATE + len(self.paths) // AGENTS_PER_FURTHER_STATE
        knots, has_knots = self._knots.one_pass(planner), True
        delayed = islice(self._delayed(planner), ceil(SHARE_ROUTED_SINGLY * len(self.paths)))
        while (has_knots or not planner.is_idle) and not self._is_least(planner.cost):
            now = run.expanded
            if has_knots and (planner.is_idle or ratio * on_knots < now - began):
                has_knots = next(knots, None) is not None
                on_knots += run.expanded - now
            elif (agent := next(delayed, None)) is not None:
                planner.try_group([agent])
            else:
                planner.improve()

    def improve(self, nodes: int, may_guide: bool, is_kept: bool) -> None:
        """Until the plan is proved the cheapest. One kept from earlier requests has their work in it."""
        run, fleet = self._run, self._fleet
        paths, seeds = self.paths if is_kept else self._out_of_traffic(nodes, may_guide), count()
        while not self.is_proved:
            began = run.expanded
            with self._working_on(paths, next(seeds)) as planner:
                self._with_knots(planner)
            # A few agents at a time cannot undo a tangle in which many must move together. Another start may.
            enough = 2 * run.expanded - began
            while run.expanded < enough and not self.is_proved:
                seed = next(seeds)
                if fresh := try_once(run, fleet, nodes, seed) or one_by_one(run, fleet, seed):
                    with self._working_on(fresh, seed) as planner:
                        while not (planner.is_idle or self._is_least(planner.cost)):
                            planner.improve()
            paths = self.paths
