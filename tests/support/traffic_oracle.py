"""The oracle for several agents: one route among others tick by tick, and a search of all joint moves."""

import heapq
import math
from functools import cache
from itertools import count, pairwise, product

from tests.support.oracle import Oracle


class TrafficOracle(Oracle):
    """For a request with `avoid`. A state's tick stops counting once nobody else moves any more."""

    def __init__(self, request):
        self.others = []
        super().__init__(request)
        self.rules = {name: value for name, value in self.rules.items() if name != "cycle"}
        self.others = [
            (other.get("start_tick", 0), [*map(self.cell_at, other["path"])], other.get("stays", True))
            for other in request["avoid"]
        ]
        self.horizon = max((first + len(path) for first, path, _ in self.others), default=0)

    def others_at(self, tick):
        """Each one's cell, or None."""
        return [
            None
            if tick < first or (tick >= first + len(path) and not stays)
            else path[min(tick - first, len(path) - 1)]
            for first, path, stays in self.others
        ]

    def can_start(self, cell):
        return self.is_open(cell) and cell not in self.others_at(0)

    def is_start_free(self):
        return any(map(self.can_start, self.starts))

    def successors(self, state):
        now, then = self.others_at(state.tick), self.others_at(state.tick + 1)
        wait = self.rules.get("wait_cost", self.rules.get("step_cost", 1)), state
        for charge, after in (wait, *super().successors(state)):
            if after.cell not in then and (after.cell, state.cell) not in zip(now, then, strict=True):
                yield charge, after._replace(tick=min(state.tick + 1, self.horizon))

    def is_final(self, state):
        later = range(state.tick, self.horizon + 1)
        return super().is_final(state) and not any(state.cell in self.others_at(tick) for tick in later)


def collide(before, after, may_rotate=True):
    """Whether two agents meet or swap, as all go from the one list of cells to the other. None is no cell."""
    cells = [cell for cell in after if cell is not None]
    moves = {source: to for source, to in zip(before, after, strict=True) if to not in (source, None)}
    for first in moves:
        cell = moves[first]
        for _ in range(1 if may_rotate else len(moves)):
            cell = moves.get(cell)
            if cell == first:
                return True
    return len(set(cells)) < len(cells)


class FleetOracle:
    def __init__(self, request):
        self.given, self.may_rotate = request["agents"], "order" not in request.get("include", ())
        shared = {name: value for name, value in request.items() if name not in ("agents", "include")}
        self.request, self.gates = shared, Oracle(shared)
        self.agents = [TrafficOracle(shared | agent | {"avoid": [], "closures": []}) for agent in self.given]
        self.holds = [agent.get("hold", 0) for agent in self.given]
        self.stays = [agent.get("stays", True) for agent in self.given]
        self.calm = max(self.gates.calm, *self.holds)

    def _may_end(self, number, cell, tick):
        later = range(tick, max(tick, self.calm) + self.gates.period + 1) if self.stays[number] else ()
        is_done = cell == self.agents[number].goals[0] and tick >= self.holds[number]
        return is_done and not any(self.gates.is_closed(cell, each) for each in later)

    def lone_costs(self):
        return [FleetOracle(self.request | {"agents": [agent]}).least_cost() for agent in self.given]

    def price(self, paths):
        """What a plan costs. It asserts that the plan keeps the rules, and ends at each last arrival."""
        ticks, paths = range(max(map(len, paths))), [[*map(tuple, path)] for path in paths]
        rows = [path + [path[-1] if self.stays[at] else None] * len(ticks) for at, path in enumerate(paths)]
        cells = [[row[tick] for row in rows] for tick in ticks]
        assert not any(collide(*pair, self.may_rotate) for pair in pairwise(cells))
        assert not any(self.gates.is_closed(cell, tick) for tick in ticks for cell in cells[tick])
        for number, (path, hold) in enumerate(zip(paths, self.holds, strict=True)):
            assert path[: hold + 1] == path[:1] * (hold + 1) and self._may_end(
                number, path[-1], len(path) - 1
            )
            assert len(path) == hold + 1 or path[-1] != path[-2]
            assert self.stays[number] or path[-1] not in path[hold:-1]
        return sum(agent.replay(path)["cost"] for agent, path in zip(self.agents, paths, strict=True))

    def has_plan(self):
        """Headings and costs play no part in that."""
        given = [{name: agent[name] for name in agent if name != "start_heading"} for agent in self.given]
        plain = {"rules": {}, "agents": given, "include": [] if self.may_rotate else ["order"]}
        return FleetOracle(self.request | plain).least_cost() is not None

    def least_cost(self):
        """By Dijkstra's search. An agent on its goal may retire: it pays no more, and stays or leaves."""

        @cache
        def options(number, state, tick, is_retired):
            if is_retired:
                return [(0, state if self.stays[number] else None)]
            return [
                (
                    charge,
                    after
                    if self.request.get("rules", {}).get("turn_cost")
                    else after._replace(heading=None, run=0),
                )
                for charge, after in self.agents[number].successors(state)
                if (tick >= self.holds[number] or after.cell == state.cell)
                and not self.gates.is_closed(after.cell, tick + 1)
            ]

        order, best, queue = count(), {}, []

        def offer(cost, *node):
            if cost < best.get(node, math.inf):
                best[node] = cost
                heapq.heappush(queue, (cost, next(order), node))

        offer(0, tuple(agent.first_state() for agent in self.agents), frozenset(), 0)
        while queue:
            cost, _, node = heapq.heappop(queue)
            states, retired, tick = node
            if len(retired) == len(states):
                return cost
            if cost > best[node]:
                continue
            before = [state and state.cell for state in states]
            for number, cell in enumerate(before):
                if number not in retired and self._may_end(number, cell, tick):
                    offer(cost, states, retired | {number}, tick)
            then = tick + 1 if tick + 1 < self.calm + self.gates.period else self.calm
            for joint in product(
                *(options(at, state, tick, at in retired) for at, state in enumerate(states))
            ):
                charges, after = zip(*joint, strict=True)
                if not collide(before, [state and state.cell for state in after], self.may_rotate):
                    offer(cost + sum(charges), after, retired, then)
        return None
