"""A plan in a reservation table, with all that the core needs to route one of its agents among the rest."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from gridroute.fleet.alone import Fleet, Paths, search_parts
from gridroute.model.cells import Array
from gridroute.search.kernels.fleet import lns, rng, schedule
from gridroute.search.kernels.fleet.lns import Lns
from gridroute.search.kernels.fleet.neighbourhoods import KINDS, STRATEGY
from gridroute.search.kernels.fleet.schedule import Schedule
from gridroute.search.kernels.reservations import NOBODY
from gridroute.search.kernels.stats import EXPANDED, FOUND, FULL
from gridroute.search.rules.timetable import Timetable, of_closures
from gridroute.search.run import LONGEST_SLICE, Run

GROUP_SIZES = (2, 4, 8, 16)
MAX_MET = 64  # of the agents in the way of one path
# A round is given up past this many states, so that the clock is looked at often enough.
STATES_PER_ROUND, STATES_PER_SLICE = 2 * LONGEST_SLICE, LONGEST_SLICE // 8
MAX_STATES_PER_ROUND = 4 * STATES_PER_ROUND  # however long the paths are
INTERVALS_PER_POINT, SPARE_INTERVALS = 6, 4096
# A plan no longer improves once this many rounds in a row, and more for each agent, have gained nothing.
LEAST_IDLE_ROUNDS, IDLE_ROUNDS_PER_AGENT = 200, 100
# A cheaper path may take longer than any in the plan: up to twice as long, and this much more.
SPARE_TICKS = 64


def _timetable(run: Run, fleet: Fleet, horizon: int) -> Timetable:
    """The closures up to a horizon that no path reaches, with room for the agents."""
    table = of_closures(fleet.question.closures, run, horizon).table
    used, on_starts = len(table.intervals), table.blocks["visits"][fleet.agents["start"]]
    room = 2 * (on_starts + 2).sum() + INTERVALS_PER_POINT * fleet.lone_ticks.sum() + SPARE_INTERVALS
    table = table._replace(intervals=run.resized(table.intervals, used + int(room)), used=np.array([used]))
    return Timetable(table, horizon, 1, horizon + 1, among_agents=True)


def _empty_paths(run: Run, rows: int, horizon: int) -> schedule.Paths:
    return schedule.Paths(run.empty((rows, horizon), np.int32), np.zeros(rows, np.int64), np.zeros(rows))


class Replanner:
    def __init__(self, run: Run, fleet: Fleet, horizon: int, seed: int, minds_visits: bool = False) -> None:
        """No agent has a path yet, and each path must have fewer ticks than `horizon`."""
        self._run, self._agents, self.horizon = run, fleet.agents, horizon
        self._paths = paths = _empty_paths(run, len(fleet.agents), horizon)
        states = min(max(STATES_PER_ROUND, 4 * horizon), MAX_STATES_PER_ROUND)
        labels = 1 << (min(states, 4 * run.cells * horizon) + 4 * horizon).bit_length()
        parts = search_parts(run, fleet, _timetable(run, fleet, horizon), labels)
        rules = parts.policy, fleet.rules.wait_cost, fleet.question.may_rotate
        plan = parts.memory.table, fleet.agents, paths, fleet.hops, fleet.lone_costs
        # Each strategy begins as if it had gained well, so that all are tried.
        sizes = [(KINDS[0], 1), *((kind, size) for kind in KINDS for size in GROUP_SIZES)]
        strategies = np.array([(*each, fleet.lone_costs.mean(), 1000.0) for each in sizes], STRATEGY)
        round_stats = run.stats._replace(counts=np.zeros_like(run.counts))
        group, trial = np.zeros(max(GROUP_SIZES), np.int64), _empty_paths(run, max(GROUP_SIZES), horizon)
        rounds = round_stats, states, strategies, group, trial, np.zeros(3, np.int64)
        drafting = minds_visits, run.empty(horizon, np.int32), np.empty(2, parts.seeds.dtype)
        fields = *rules, *plan, np.zeros(MAX_MET, np.int64), rng.seeded(seed)
        self._lns = Lns(Schedule(*fields), parts, fleet.costs, *rounds, *drafting)
        for agent in np.flatnonzero(fleet.agents["hold"]).tolist():
            run.budget.check()
            paths.cells[agent, : fleet.agents["hold"][agent] + 1] = fleet.agents["start"][agent]
            self.remove(agent)

    @classmethod
    def of_plan(cls, run: Run, fleet: Fleet, plan: Paths, seed: int) -> "Replanner":
        is_replanned = any(agent.previous for agent in fleet.question.agents)
        planner = cls(run, fleet, 2 * max(map(len, plan)) + SPARE_TICKS, seed, is_replanned)
        for agent, path in enumerate(plan):
            is_free = planner.insert(agent, path)
            assert is_free
        return planner

    @property
    def costs(self) -> Array:
        return self._paths.costs

    @property
    def cost(self) -> float:
        with np.errstate(over="ignore"):
            return float(self.costs.sum())

    def path_of(self, agent: int) -> Array:
        return self._paths.cells[agent, : self._paths.lengths[agent]].copy()

    def plan(self) -> Paths:
        return [*map(self.path_of, range(len(self._agents)))]

    # One agent at a time

    def insert(self, agent: int, path: Array, may_stay: bool = True) -> bool:
        """Give an agent that has no path this one, if it is free. It must begin with the agent's hold."""
        self._run.budget.check()
        if len(path) > self.horizon:
            return False
        self._paths.cells[agent, : len(path)], self._paths.lengths[agent] = path, len(path)
        stays = may_stay and bool(self._agents["stays"][agent])
        while (status := self._run.call(schedule.insert, self._lns.schedule, agent, stays)) == FULL:
            self._grow_table()
        return bool(status == FOUND)

    def remove(self, agent: int) -> None:
        self._run.call(schedule.remove, self._lns.schedule, agent)

    def route(self, agent: int) -> bool:
        """Give an agent that has no path the cheapest that is free, if there is one."""
        self._run.budget.check()
        has_route, trial = self._round([agent], lns.replan, 0, np.inf), self._lns.trial
        return has_route and self.insert(agent, trial.cells[0, : trial.lengths[0]])

    def in_the_way(self, agent: int, path: Array) -> list[int]:
        """The other agents that it would meet on this path, in turn."""
        table, stays = self._lns.schedule, bool(self._agents["stays"][agent])
        count = self._run.call(schedule.in_the_way, table, agent, path, stays)
        return [other for other in table.met[:count].tolist() if other != NOBODY]

    # A plan in which every agent has a path. These may be interrupted, and leave it whole.

    def try_group(self, group: Sequence[int], first_paths: Sequence[Array] = ()) -> None:
        """Plan these agents again in turn, the first of them on the given paths, unless that costs more."""
        self._run.budget.check()
        trial = self._lns.trial
        if len(group) > len(trial.cells) or any(len(path) > self.horizon for path in first_paths):
            return
        for place, path in enumerate(first_paths):
            trial.cells[place, : len(path)], trial.lengths[place] = path, len(path)
        self._round(group, lns.try_group, len(group), len(first_paths))
        if self._lns.counts[lns.IS_FULL]:
            self._grow_table()
            self.try_group(group, first_paths)

    @property
    def is_idle(self) -> bool:
        limit = LEAST_IDLE_ROUNDS + IDLE_ROUNDS_PER_AGENT * len(self._agents)
        return bool(self._lns.counts[lns.IDLE_ROUNDS] >= limit)

    @property
    def has_gained(self) -> bool:
        """In cost, or else in earlier visits to the goals."""
        return bool(self._lns.counts[lns.HAS_GAINED])

    def improve(self) -> None:
        """A slice of large neighbourhood search."""
        self._run.budget.check()
        self._run.pause_after(STATES_PER_SLICE)
        if self._run.call(lns.improve, self._lns, self._run.stats) == FULL:
            self._grow_table()

    def _round(self, group: Sequence[int], kernel: Any, *arguments: Any) -> bool:
        self._lns.group[: len(group)] = group
        lns.begin_round(self._lns, len(group))
        outcome = self._run.call(kernel, self._lns, *arguments)
        self._run.counts[EXPANDED] += self._lns.round_stats.counts[EXPANDED]
        return bool(outcome)

    def _grow_table(self) -> None:
        plan, parts = self._lns.schedule, self._lns.parts
        intervals = plan.table.intervals
        table = plan.table._replace(intervals=self._run.resized(intervals, 2 * len(intervals)))
        parts = parts._replace(memory=parts.memory._replace(table=table))
        self._lns = self._lns._replace(schedule=plan._replace(table=table), parts=parts)
        self._lns.counts[lns.IS_FULL] = False
