"""A plan in a reservation table, with all that the core needs to route one of its agents among the rest."""

from typing import Any

import numpy as np

from gridroute.fleet.alone import Fleet, Paths
from gridroute.model.cells import FREE
from gridroute.model.rules import Rules
from gridroute.search.core import storage
from gridroute.search.core.search import policy_of
from gridroute.search.kernels.fleet import lns, neighbourhoods, rng
from gridroute.search.kernels.fleet.lns import Lns
from gridroute.search.kernels.fleet.neighbourhoods import KINDS, STRATEGY, Floor
from gridroute.search.kernels.frontier import Parts
from gridroute.search.kernels.heuristics import Tabled
from gridroute.search.kernels.label_store import LABEL
from gridroute.search.kernels.policies import MAX_DELAYS
from gridroute.search.kernels.stats import FULL
from gridroute.search.rules.steering import START_MODE, automaton
from gridroute.search.rules.time import Time
from gridroute.search.rules.timetable import Timetable, empty_table
from gridroute.search.run import LONGEST_SLICE, Run
from gridroute.search.spec import scale_of

GROUP_SIZES = (2, 4, 8, 16)
# A round is given up past this many states, so that the clock is looked at often enough.
STATES_PER_ROUND, STATES_PER_SLICE = 2 * LONGEST_SLICE, LONGEST_SLICE // 8
MAX_STATES_PER_ROUND = 4 * STATES_PER_ROUND  # however long the paths are
INTERVALS_PER_POINT, SPARE_INTERVALS = 6, 4096
# The tables of costs have 24 bits, so estimates within this ratio are a tie.
TABLE_ROUNDING = 1 + 2.0**-22


def _parts(run: Run, fleet: Fleet, points: int, horizon: int, labels: int) -> Parts:
    """Those of a search with `avoid`, with a seed for each agent."""
    spec = fleet.spec._replace(goals=fleet.goals[:1], is_guided=True)
    rules, scale = spec.rules, scale_of(spec, run.grid, run.shortcuts)
    # Moves are four-way, but the tables have all eight headings, since an agent may start with any.
    steering = automaton(Rules(turn_cost=rules.turn_cost, diagonals="always"), FREE, FREE, True, True)
    seeds = np.zeros(len(fleet.starts), LABEL)
    seeds["cell"] = fleet.starts
    seeds["mode"] = np.append(steering.modes["next_mode"][START_MODE], START_MODE)[fleet.headings]
    table = empty_table(run, INTERVALS_PER_POINT * points + SPARE_INTERVALS)
    memory = Time.of(spec, run, Timetable(table, horizon, 1, horizon + 1, among_agents=True))
    store, heap = storage.new_labels(run, steering, scale, labels)
    if scale.rounding > 1:
        heap = heap._replace(rounding=TABLE_ROUNDING)
    heuristic = Tabled(fleet.hops[0], fleet.costs[0], rules.step_cost)
    goals = spec.as_goals(scale.rounding)._replace(filter=np.ones(1, np.uint8))
    rest = seeds, goals, 5 * MAX_DELAYS, steering.modes, run.grid.width
    return Parts(policy_of(spec, run, steering.modes), memory, heuristic, heap, store, *rest)


def _empty_paths(run: Run, rows: int, horizon: int) -> neighbourhoods.Paths:
    return neighbourhoods.Paths(
        run.empty((rows, horizon), np.int32), np.zeros(rows, np.int64), np.zeros(rows)
    )


class Replanner:
    def __init__(self, run: Run, fleet: Fleet, plan: Paths, horizon: int, seed: int) -> None:
        """Each path ends on its goal. None is in the table yet, and none may grow past `horizon` ticks."""
        self._run, self._paths = run, _empty_paths(run, len(plan), horizon)
        for agent, path in enumerate(plan):
            self._paths.cells[agent, : len(path)], self._paths.lengths[agent] = path, len(path)
        states = min(max(STATES_PER_ROUND, 4 * horizon), MAX_STATES_PER_ROUND)
        labels = 1 << (min(states, 4 * run.cells * horizon) + 4 * horizon).bit_length()
        parts = _parts(run, fleet, int(self._paths.lengths.sum()), horizon, labels)
        floor = Floor(
            parts.policy.graph,
            parts.memory.table,
            self._paths,
            fleet.hops,
            fleet.lone_costs,
            rng.seeded(seed),
        )
        # Each strategy begins as if it had gained well, so that all are tried.
        sizes = [(KINDS[0], 1), *((kind, size) for kind in KINDS for size in GROUP_SIZES)]
        strategies = np.array([(*each, fleet.lone_costs.mean(), 1000.0) for each in sizes], STRATEGY)
        round_stats = run.stats._replace(counts=np.zeros_like(run.counts))
        group, trial = np.zeros(max(GROUP_SIZES), np.int64), _empty_paths(run, max(GROUP_SIZES), horizon)
        rounds = round_stats, states, strategies, group, trial, np.zeros(3, np.int64)
        self.lns = Lns(floor, parts, fleet.costs, *rounds)

    @property
    def cost(self) -> float:
        with np.errstate(over="ignore"):
            return float(self._paths.costs.sum())

    def plan(self) -> Paths:
        return [path[:length].copy() for path, length in zip(*self._paths[:2], strict=True)]

    def advance(self, kernel: Any, *arguments: Any) -> int:
        """Run a slice of a kernel that works on `lns`, and give its status."""
        run = self._run
        run.budget.check()
        run.pause_after(STATES_PER_SLICE)
        if (status := run.call(kernel, self.lns, run.stats, *arguments)) == FULL:
            self._grow_table()
        return int(status)

    def _grow_table(self) -> None:
        floor, parts = self.lns.floor, self.lns.parts
        intervals = floor.table.intervals
        table = floor.table._replace(intervals=self._run.resized(intervals, 2 * len(intervals)))
        parts = parts._replace(memory=parts.memory._replace(table=table))
        self.lns = self.lns._replace(floor=floor._replace(table=table), parts=parts)
        self.lns.counts[lns.IS_FULL] = False
