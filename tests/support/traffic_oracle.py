"""The oracle for several agents: one route among others tick by tick, and a search of all joint moves."""

import heapq
from itertools import count, product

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


def collide(before, after):
    """Whether two agents meet or swap, as all go from the one list of cells to the other."""
    moves = set(zip(before, after, strict=True))
    return len(set(after)) < len(after) or any(to != source and (to, source) in moves for source, to in moves)


class FleetOracle:
    def __init__(self, request):
        shared = {name: value for name, value in request.items() if name != "agents"}
        self.agents = [TrafficOracle(shared | agent | {"avoid": []}) for agent in request["agents"]]

    def lone_costs(self):
        return [agent.answer()[1] for agent in self.agents]

    def price(self, paths):
        """What a plan costs. It asserts that the plan keeps the rules, and ends at each last arrival."""
        ticks = range(max(map(len, paths)))
        cells = [[tuple(path[min(tick, len(path) - 1)]) for path in paths] for tick in ticks]
        assert not any(map(collide, cells, cells[1:]))
        assert all(len(path) == 1 or path[-1] != path[-2] for path in paths)
        return sum(agent.replay(path)["cost"] for agent, path in zip(self.agents, paths, strict=True))

    def has_plan(self):
        """Headings and costs play no part in that."""
        first, last = (
            tuple(agent.start for agent in self.agents),
            tuple(agent.goals[0] for agent in self.agents),
        )
        one = self.agents[0]
        ways = {
            cell: {after.cell for _, after in one.successors(one.first_state()._replace(cell=cell))}
            for cell in filter(one.is_open, one.cells)
        }
        seen, waiting = {first}, [first]
        while waiting and last not in seen:
            now = waiting.pop()
            for after in product(*map(ways.get, now)):
                if after not in seen and not collide(now, after):
                    seen.add(after)
                    waiting.append(after)
        return last in seen

    def least_cost(self):
        """By Dijkstra's search. An agent on its goal may retire: it then stays for good, and pays no more."""
        order, done = count(), set()
        queue = [(0, next(order), tuple(agent.first_state() for agent in self.agents), frozenset())]
        while queue:
            cost, _, states, retired = heapq.heappop(queue)
            if len(retired) == len(states):
                return cost
            if (states, retired) in done:
                continue
            done.add((states, retired))
            options = []
            for number, (agent, state) in enumerate(zip(self.agents, states, strict=True)):
                options.append([(0, state)] if number in retired else [*agent.successors(state)])
                if number not in retired and agent.is_final(state):
                    heapq.heappush(queue, (cost, next(order), states, retired | {number}))
            for joint in product(*options):
                charges, after = zip(*joint, strict=True)
                if not collide([state.cell for state in states], [state.cell for state in after]):
                    heapq.heappush(queue, (cost + sum(charges), next(order), after, retired))
        return None
