"""The rules once more, slowly and plainly, sharing no code with the product.

It reads a request whose board is row strings, with any further symbols in `legend`.
"""

import heapq
import math
from itertools import count, pairwise

STEPS = {
    "N": (-1, 0),
    "NE": (-1, 1),
    "E": (0, 1),
    "SE": (1, 1),
    "S": (1, 0),
    "SW": (1, -1),
    "W": (0, -1),
    "NW": (-1, -1),
}
NAMES = list(STEPS)
LEGEND = {"0": "open", ".": "open", "1": "wall", "#": "wall", "@": "solid"}
PRESETS = {
    None: {},
    "race-track": {"step_cost": 100, "turn_cost": 500},
    "wall-break": {"start_cost": 1},
    "wall-break-day-night": {"start_cost": 1, "cycle": {"day": 1, "night": 1}},
}
SIDES_NEEDED = {"no-corner-cutting": 2, "corner-cutting": 1, "always": 0}


class Oracle:
    """A state is (cell, heading, breaks made, tick in the cycle, waypoints passed), with nothing left out."""

    def __init__(self, request):
        legend = LEGEND | request.get("legend", {})
        board = request["board"]
        self.cells = {(r, c): legend[symbol] for r, row in enumerate(board) for c, symbol in enumerate(row)}
        self.cells |= {tuple(edit["cell"]): edit["to"] for edit in request.get("edits", [])}
        self.rules = PRESETS[request.get("preset")] | request.get("rules", {})
        self._fit(self.rules.get("agent_size", 1))
        self.start = tuple(request.get("start", (0, 0)))
        last = (len(board) - 1, len(board[0]) - 1)
        self.goals = [tuple(goal) for goal in request.get("goals", [request.get("goal", last)])]
        self.via = [tuple(point) for point in request.get("via", [])]
        self.start_heading, self.goal_heading = request.get("start_heading"), request.get("goal_heading")
        self.accepts_nearest = request.get("if_unreachable") == "nearest"

    def _fit(self, size):
        if size == 1:
            return
        reach, fitted = range(-((size - 1) // 2), size // 2 + 1), {}
        for row, col in self.cells:
            under = [(row + down, col + right) for down in reach for right in reach]
            fits = all(map(self.is_open, under))
            fitted[row, col] = {"weight": max(map(self.weight, under))} if fits else "solid"
        self.cells = fitted

    def is_open(self, cell):
        return self.cells.get(cell, "solid") not in ("wall", "solid")

    def weight(self, cell):
        return self.cells[cell]["weight"] if isinstance(self.cells[cell], dict) else 1

    def turn(self, before, after):
        if before is None or after is None:
            return 0
        apart = abs(NAMES.index(before) - NAMES.index(after))
        return min(apart, 8 - apart) / 2 * self.rules.get("turn_cost", 0)

    def _passed(self, stage, cell):
        while stage < len(self.via) and self.via[stage] == cell:
            stage += 1
        return stage

    def first_state(self):
        return self.start, self.start_heading, 0, 0, self._passed(0, self.start)

    def successors(self, state):
        """(charge, next state) for each legal tick."""
        (row, col), heading, breaks, tick, stage = state
        rules, cycle = self.rules, self.rules.get("cycle")
        step, diagonals = rules.get("step_cost", 1), rules.get("diagonals", "never")
        by_day, next_tick = True, 0
        if cycle:
            period = cycle["day"] + cycle["night"]
            by_day, next_tick = (tick + cycle.get("offset", 0)) % period < cycle["day"], (tick + 1) % period
            yield rules.get("wait_cost", step), ((row, col), heading, breaks, next_tick, stage)
        for name, (down, right) in STEPS.items():
            cell = row + down, col + right
            breaking = self.cells.get(cell) == "wall"
            if not (self.is_open(cell) or (breaking and by_day and breaks < rules.get("max_breaks", 0))):
                continue
            charge = step * self.weight(cell)
            if down and right:
                sides = self.is_open((row + down, col)) + self.is_open((row, col + right))
                if diagonals == "never" or sides < SIDES_NEEDED[diagonals]:
                    continue
                charge *= rules.get("diagonal_factor", math.sqrt(2))
            charge += self.turn(heading, name) + breaking * rules.get("break_cost", 0)
            yield charge, (cell, name, breaks + breaking, next_tick, self._passed(stage, cell))

    def settled(self):
        """The least cost of every state that can be reached."""
        costs, order = {}, count()
        queue = [(self.rules.get("start_cost", 0), next(order), self.first_state())]
        while queue:
            cost, _, state = heapq.heappop(queue)
            if state not in costs:
                costs[state] = cost
                for charge, after in self.successors(state):
                    if after not in costs:
                        heapq.heappush(queue, (cost + charge, next(order), after))
        return costs

    def cell_costs(self):
        costs = {}
        for (cell, *_), cost in self.settled().items():
            costs.setdefault(cell, cost)
        return costs

    def answer(self):
        """(status, cost)."""
        settled = self.settled()
        totals = [
            cost + self.turn(heading, self.goal_heading)
            for (cell, heading, _, _, stage), cost in settled.items()
            if cell in self.goals and stage == len(self.via)
        ]
        if totals:
            return "solved", min(totals)
        if not self.accepts_nearest:
            return "unreachable", None
        ends = [
            (self.squared_distance(cell), cost) for (cell, *_), cost in settled.items() if self.is_open(cell)
        ]
        return "partial", min(ends)[1]

    def squared_distance(self, cell):
        return min((cell[0] - row) ** 2 + (cell[1] - col) ** 2 for row, col in self.goals)

    def replay(self, path, reaches_goal=True):
        """What a path costs, and its counts; None if it breaks a rule."""
        points = [tuple(point) for point in path]
        if points[:1] != [self.start]:
            return None
        state, cost = self.first_state(), self.rules.get("start_cost", 0)
        headings, broken, waits = [self.start_heading], [], 0
        for before, point in pairwise(points):
            ways = [(charge, after) for charge, after in self.successors(state) if after[0] == point]
            if not ways:
                return None
            cost, state = cost + ways[0][0], ways[0][1]
            headings.append(state[1])
            waits += point == before
            if point != before and self.cells[point] == "wall":
                broken.append(list(point))
        if reaches_goal:
            if state[0] not in self.goals or state[4] < len(self.via):
                return None
            cost += self.turn(state[1], self.goal_heading)
            headings.append(self.goal_heading)
        return {
            "cost": cost,
            "moves": len(points) - 1 - waits,
            "turns": sum(before != after for before, after in pairwise(filter(None, headings))),
            "waits": waits,
            "breaks": len(broken),
            "broken_walls": broken,
            "end": list(points[-1]),
        }

    def cheapest_by_backtracking(self):
        """Try every route that enters no cell twice and waits at most a tick at a time."""

        def cheapest_from(state, visited, has_waited):
            if state[0] in self.goals:
                return 0
            return min(
                (
                    charge + cheapest_from(after, visited | {after[0]}, after[0] == state[0])
                    for charge, after in self.successors(state)
                    if after[0] not in visited or (after[0] == state[0] and not has_waited)
                ),
                default=math.inf,
            )

        cost = self.rules.get("start_cost", 0) + cheapest_from(self.first_state(), {self.start}, False)
        return None if cost == math.inf else cost
