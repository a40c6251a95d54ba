"""Prioritized planning (Silver, 2005): each agent in turn takes its cheapest route among those before it.

It looks ahead where PIBT does not, and it can begin from the paths of an earlier plan. An agent that finds no
route displaces those in its way, which then wait for their turn again. It may miss a plan that exists.
"""

import math
from collections import defaultdict
from collections.abc import Mapping

import numpy as np

from gridroute.fleet.alone import Fleet, Paths, lone_route
from gridroute.fleet.knots import solve_alone
from gridroute.fleet.replanning import SPARE_TICKS, Replanner
from gridroute.model.cells import Array
from gridroute.search.run import Run

# A path may take this many ticks for each of the longest lone route, and for each other agent.
TICKS_PER_LONE_TICK, TICKS_PER_AGENT = 4, 4
# It gives up once the agents that had to displace others have taken this many states, for each of the fleet.
STATES_PER_AGENT, STATES_PER_DISPLACEMENT = 1 << 15, 1 << 10
NODES_PER_PAIR = 1 << 19
NEAREST_GOALS = 32  # how many are cleared round the goal of an agent that needs somewhere to step aside
MAX_COUNTED_AGENTS = 128  # a larger fleet gets no more ticks or states for its size
SHARES_OF_TRIES = (1 / 16, 1 / 16, 1 / 8, 1 / 4, 1 / 2)  # of those states, to mend an earlier plan


def _previous_paths(run: Run, fleet: Fleet) -> dict[int, Array]:
    """By agent: those that still lead from its start to its goal, after its hold. They may yet collide."""
    paths = {}
    for number, agent in enumerate(fleet.question.agents):
        if agent.start not in agent.previous or agent.goal not in agent.previous:
            continue
        run.budget.check()
        points = agent.previous[agent.previous.index(agent.start) :]  # it may be ahead of its plan
        is_on_goal = [point == agent.goal for point in points]
        is_on_goal[: agent.hold] = [False] * agent.hold
        while agent.stays and is_on_goal[-2:] == [True, True]:
            is_on_goal.pop()
        if is_on_goal[-1] if agent.stays else any(is_on_goal):
            length = len(is_on_goal) if agent.stays else is_on_goal.index(True) + 1
            if set(points[: agent.hold + 1]) == {agent.start}:
                paths[number] = run.grid.indexes(np.array(points[:length]))
    return paths


class _Placing:
    """An agent that waits for its turn may keep its last path in the table, but not its stay on its goal."""

    def __init__(self, run: Run, fleet: Fleet, planner: Replanner, seed: int) -> None:
        self._run, self._fleet, self._planner, self._rng = run, fleet, planner, np.random.default_rng(seed)
        self._is_parked, self._has_path = np.zeros((2, len(fleet.agents)), np.bool_)
        self._enough = 0  # the count of states at which a displacement is given up
        self._waiting: dict[int, None] = {}  # a queue with none twice
        self._rivals: dict[int, list[int]] = defaultdict(list)  # by agent: those that have displaced it

    def keep(self, agent: int, path: Array, may_stay: bool = True) -> bool:
        self._has_path[agent] = is_free = self._planner.insert(agent, path, may_stay)
        self._is_parked[agent] = is_free and may_stay and self._fleet.agents["stays"][agent]
        return is_free

    def _lift(self, agent: int) -> Array:
        self._planner.remove(agent)
        self._has_path[agent] = self._is_parked[agent] = False
        return self._planner.path_of(agent)

    def _route(self, agent: int) -> bool:
        self._has_path[agent] = has_route = self._planner.route(agent)
        self._is_parked[agent] = has_route and self._fleet.agents["stays"][agent]
        return has_route

    def _unpark(self, cells: Array) -> dict[int, Array]:
        """Gives the paths of those that were parked on these cells."""
        parked = np.flatnonzero(self._is_parked & np.isin(self._fleet.goals, cells)).tolist()
        displaced = {other: self._lift(other) for other in parked}
        for other, path in displaced.items():
            self.keep(other, path, may_stay=False)
        return displaced

    def _in_the_way(self, agent: int, path: Array) -> list[int]:
        return [other for other in self._planner.in_the_way(agent, path) if self._has_path[other]]

    def _put_back(self, displaced: dict[int, Array]) -> None:
        """Those whose paths are no longer free wait for their turn."""
        for other in self._rng.permutation(np.array([*displaced], int)).tolist():
            if self._has_path[other]:
                self._lift(other)
            if self.keep(other, displaced[other]):
                self._waiting.pop(other, None)
            else:
                self.keep(other, displaced[other], may_stay=False)
                self._waiting[other] = None

    def _route_past_parked(self, agent: int, route: Array, displaced: dict[int, Array]) -> bool:
        """First those that are parked on its lone route make way, and then those near its goal.

        To let another pass its goal, an agent needs a side way, and those may all be taken.
        """
        goals = self._fleet.goals
        nearest = self._fleet.hops[agent, goals].argsort(kind="stable")[:NEAREST_GOALS]
        for cells in (route, goals[nearest]):
            displaced |= (unparked := self._unpark(cells))
            if unparked and self._route(agent):
                return True
        return False

    def _displace(self, agent: int) -> bool:
        """First some that are parked, then those that it meets on its lone route, one at a time."""
        route = lone_route(self._run, self._fleet, agent)
        assert route is not None
        displaced: dict[int, Array] = {}
        has_route = self._route_past_parked(agent, route[0], displaced)
        while not has_route:
            met = self._in_the_way(agent, route[0]) or self._rng.permutation(np.flatnonzero(self._has_path))
            if len(met) == 0 or self._run.expanded > self._enough:
                return False
            other = int(met[0])
            if other in self._rivals[agent] and self._together([agent, other], displaced):
                break
            self._rivals[other].append(agent)
            displaced[other] = self._lift(other)
            has_route = self._route(agent)
        self._put_back(displaced)
        return True

    def _together(self, pair: list[int], displaced: dict[int, Array]) -> bool:
        """For two that displace each other in turn: each must give way, which no order of them allows."""
        self._rivals[pair[0]].remove(pair[1])
        paths = solve_alone(self._run, self._fleet, pair, math.inf, NODES_PER_PAIR).paths
        if paths is None or max(map(len, paths)) > self._planner.horizon:
            return False
        self._lift(pair[1])
        displaced.pop(pair[1], None)
        self._waiting.pop(pair[1], None)
        for agent, path in zip(pair, paths, strict=True):
            while not self.keep(agent, path):
                met = self._in_the_way(agent, path)  # the partner among them, if others make a ring with both
                if not met:  # it crosses the start of one that holds there, which the two alone did not see
                    self._waiting[agent] = None
                    break
                other = next((each for each in met if each not in pair), met[0])
                displaced[other] = self._lift(other)
        return True

    def place_the_rest(self, states: int) -> bool:
        self._waiting = dict.fromkeys(self._rng.permutation(np.flatnonzero(~self._has_path)).tolist())
        while self._waiting and states > 0:
            agent, began = next(iter(self._waiting)), self._run.expanded
            del self._waiting[agent]
            if self._has_path[agent]:
                self._lift(agent)
            if not self._route(agent):
                self._enough = self._run.expanded + states
                if not self._displace(agent):
                    return False
                states -= self._run.expanded - began + STATES_PER_DISPLACEMENT
        return not self._waiting


def one_by_one(
    run: Run,
    fleet: Fleet,
    seed: int,
    max_states: int | None = None,
    previous: Mapping[int, Array] | None = None,
) -> Paths | None:
    """None if it gives up. Of the `previous` paths, it keeps all that it can."""
    counted, previous = min(len(fleet.agents), MAX_COUNTED_AGENTS), previous or {}
    horizon = TICKS_PER_LONE_TICK * int(fleet.lone_ticks.max()) + TICKS_PER_AGENT * counted
    horizon += max(map(len, previous.values()), default=0) + SPARE_TICKS
    with run.scope():
        planner = Replanner(run, fleet, horizon, seed)
        placing = _Placing(run, fleet, planner, seed)
        for agent, path in previous.items():
            placing.keep(agent, path)
        return planner.plan() if placing.place_the_rest(max_states or STATES_PER_AGENT * counted) else None


def from_previous(run: Run, fleet: Fleet) -> Paths | None:
    """A long chain of displacements ends in a poor plan or in none, so short tries come first."""
    if previous := _previous_paths(run, fleet):
        states = STATES_PER_AGENT * min(len(fleet.agents), MAX_COUNTED_AGENTS)
        for seed, share in enumerate(SHARES_OF_TRIES):
            if paths := one_by_one(run, fleet, seed, int(share * states), previous):
                return paths
    return None
