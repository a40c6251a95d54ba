"""The rules once more, slowly and plainly, sharing no code with the product.

It reads a request whose board is row strings, with any further symbols in `legend`.
"""

import cmath
import heapq
import math
from functools import cache
from itertools import count, pairwise
from typing import NamedTuple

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


class State(NamedTuple):
    """All that a route remembers, with nothing left out."""

    cell: tuple
    heading: str | None
    breaks: int
    tick: int  # in the cycle
    passed: frozenset  # indexes of waypoints
    run: int  # moves so far with this heading, and 0 before the first move


def degrees(before, after):
    if before is None or after is None:
        return 0
    apart = abs(NAMES.index(before) - NAMES.index(after))
    return 45 * min(apart, 8 - apart)


def cells_between(first, second):
    (top, left), (bottom, right) = first, second
    rows, cols = sorted([top, bottom]), sorted([left, right])
    return [(row, col) for row in range(rows[0], rows[1] + 1) for col in range(cols[0], cols[1] + 1)]


class Oracle:
    """`cells` holds a word or {"weight": w} for each cell, and `exits` the headings by which it is left."""

    def __init__(self, request):
        self.request, board = request, request["board"]
        self.rules = PRESETS[request.get("preset")] | request.get("rules", {})
        self.resolution, self.origin = request.get("resolution", 1), request.get("origin", (0, 0, 0))
        self.cells, self.exits, self.terrain, self.snapped = {}, {}, {}, []
        legend = LEGEND | request.get("legend", {})
        for row, symbols in enumerate(board):
            for col, symbol in enumerate(symbols):
                self._read((row, col), legend[symbol])
        for cell, name in self.terrain.items():
            self._edit(cell, request.get("terrain", {}).get(name, {}))
        for edit in request.get("edits", []):
            for cell in cells_between(*map(self.cell_at, edit.get("rect") or [edit["cell"]] * 2)):
                self._edit(cell, edit["to"])
        self.floor = set(filter(self.is_open, self.cells))  # open, whether or not the agent fits
        self._fit(self.rules.get("agent_size", 1))
        self._keep_away(self.rules.get("agent_radius", 0), self.rules.get("clearance"))
        self.links = self._usable(request.get("links", []))
        self.start = self.snap(request.get("start", (0, 0)), "/start")
        if "goals" in request:
            self.goals = [self.snap(goal, f"/goals/{at}") for at, goal in enumerate(request["goals"])]
        else:
            self.goals = [self.snap(request.get("goal", (len(board) - 1, len(board[0]) - 1)), "/goal")]
        self.via = [self.snap(point, f"/via/{at}") for at, point in enumerate(request.get("via", []))]
        self.start_heading, self.goal_heading = self._heading("start"), self._heading("goal")
        self.accepts_nearest = request.get("if_unreachable") == "nearest"
        # Many states ask these the same.
        self._moves, self._steering, self._passed = map(cache, (self._moves, self._steering, self._passed))
        for move in self.snapped:
            if move["pointer"] == "/goal" and self.is_open(self.start):
                self._snap_to_an_end(move)

    def _snap_to_an_end(self, move):
        """A lone goal takes the nearest candidate that a route can end on, if there is one."""
        states, candidates = [state for state, _ in self.settled()], self.candidates(tuple(move["from"]))
        for cell in [*candidates, candidates[0]]:
            self.goals, move["to"] = [cell], list(cell)
            if any(map(self.is_final, states)):
                return

    def _read(self, cell, meaning):
        self.cells[cell], self.exits[cell] = "open", NAMES
        self._edit(cell, meaning)
        if isinstance(meaning, dict):
            self.cells[cell] = meaning.get("kind", self.cells[cell])
            self.terrain[cell] = meaning.get("terrain")

    def _edit(self, cell, to):
        if isinstance(to, str):
            self.cells[cell] = to
            return
        if "weight" in to:
            self.cells[cell] = {"weight": to["weight"]}
        if "exits" in to:
            self.exits[cell] = to["exits"]

    def _fit(self, size):
        if size == 1:
            return
        reach, fitted = range(-((size - 1) // 2), size // 2 + 1), {}
        for row, col in self.cells:
            under = [(row + down, col + right) for down in reach for right in reach]
            fits = all(map(self.is_open, under))
            fitted[row, col] = {"weight": max(map(self.weight, under))} if fits else "solid"
        self.cells = fitted

    def _keep_away(self, radius, clearance):
        if not (radius or clearance):
            return
        rows, cols = len(self.request["board"]), len(self.request["board"][0])
        closed = {cell for cell in cells_between((-1, -1), (rows, cols)) if not self.is_open(cell)}
        for cell in self.floor:
            gaps = ([max(abs(a - b) - 0.5, 0) for a, b in zip(cell, wall, strict=True)] for wall in closed)
            d = min(math.hypot(*gap) for gap in gaps) * self.resolution
            if d < radius - 1e-9:
                self.cells[cell] = "solid"
            elif clearance:
                more = clearance["weight"] * min(max(0, 1 - (d - radius) / clearance["distance"]), 1)
                self.cells[cell] = {"weight": self.weight(cell) + more}

    def cell_at(self, point):
        if not isinstance(point, dict):
            return tuple(point)
        x, y, yaw = self.origin
        on_board = complex(point["x"] - x, point["y"] - y) * cmath.rect(1, -yaw)
        up = math.floor(on_board.imag / self.resolution)
        return len(self.request["board"]) - 1 - up, math.floor(on_board.real / self.resolution)

    def candidates(self, cell):
        """The cells that this one may be snapped to, nearest first."""
        reached = [cell]
        for here in reached:
            for down, right in list(STEPS.values())[::2]:
                there = here[0] + down, here[1] + right
                is_near = math.dist(cell, there) * self.resolution <= self.request["snap"] + 1e-9
                enters_wall = here in self.floor and there not in self.floor
                if there in self.cells and there not in reached and is_near and not enters_wall:
                    reached.append(there)
        return sorted(
            filter(self.is_open, reached),
            key=lambda at: ((at[0] - cell[0]) ** 2 + (at[1] - cell[1]) ** 2, at),
        )

    def snap(self, point, pointer):
        """The cell that is used for a point. A move is noted in `snapped`."""
        cell = self.cell_at(point)
        if self.is_open(cell) or "snap" not in self.request or not (candidates := self.candidates(cell)):
            return cell
        nearest = candidates[0]
        self.snapped.append({"pointer": pointer, "from": list(cell), "to": list(nearest)})
        return nearest

    def yaw(self, end):
        """That of the start or the goal, if it was given."""
        return self.request[end].get("yaw") if isinstance(self.request.get(end), dict) else None

    def _heading(self, end):
        rules, yaw = self.rules, self.yaw(end)
        matters = (
            rules.get("turn_cost") or rules.get("max_turn_angle", 180) < 180 or rules.get("strict_headings")
        )
        if yaw is None or not matters:
            return self.request.get(f"{end}_heading")
        usable = NAMES[::2] if rules.get("diagonals", "never") == "never" else NAMES
        yaw -= self.origin[2]
        return max(usable, key=lambda name: math.cos(yaw - math.atan2(-STEPS[name][0], STEPS[name][1])))

    def _usable(self, links):
        """{source: {target: the least cost}}."""
        usable = {}
        for link in links:
            ends = self.cell_at(link["from"]), self.cell_at(link["to"])
            cost = link.get("cost", self.rules.get("step_cost", 1))
            for source, target in [ends, ends[::-1]] if link.get("both_ways") else [ends]:
                if self.is_open(source) and self.is_open(target):
                    targets = usable.setdefault(source, {})
                    targets[target] = min(cost, targets.get(target, math.inf))
        return usable

    def is_open(self, cell):
        return self.cells.get(cell, "solid") not in ("wall", "solid")

    def weight(self, cell):
        return self.cells[cell]["weight"] if isinstance(self.cells[cell], dict) else 1

    def turn(self, before, after):
        return degrees(before, after) / 90 * self.rules.get("turn_cost", 0)

    def _passed(self, passed, cell):
        if self.request.get("via_order") == "best":
            return passed | {index for index, point in enumerate(self.via) if point == cell}
        while len(passed) < len(self.via) and self.via[len(passed)] == cell:
            passed |= {len(passed)}
        return passed

    def first_state(self):
        return State(self.start, self.start_heading, 0, 0, self._passed(frozenset(), self.start), 0)

    def first_cost(self):
        pays_its_own = self.rules.get("weighting") == "visited"
        own = self.weight(self.start) * self.rules.get("step_cost", 1) if pays_its_own else 0
        return self.rules.get("start_cost", 0) + own

    def may_stop(self, state):
        """Whether the last run, if there is one, is long enough."""
        return state.run == 0 or state.run >= self.rules.get("min_straight", 1)

    def _may_turn(self, state, heading, is_on_the_spot):
        angle = degrees(state.heading, heading)
        if is_on_the_spot and self.rules.get("strict_headings"):
            return angle == 0
        return angle <= self.rules.get("max_turn_angle", 180)

    def _run_after(self, state, heading):
        """The length of the run after a move with this heading; None if steering forbids the move."""
        if not self._may_turn(state, heading, is_on_the_spot=state.run == 0):
            return None
        if heading != state.heading:
            return 1 if self.may_stop(state) else None
        most = self.rules.get("max_straight")
        if most is None:  # then all runs that are long enough are alike
            return min(state.run + 1, self.rules.get("min_straight", 1))
        return state.run + 1 if state.run < most else None

    def _step(self, source, heading, target):
        """What a move costs before turns and breaks; None if exits or the rule on diagonals forbid it."""
        rules, weight = self.rules, self.weight(target)
        if heading not in self.exits[source]:
            return None
        if rules.get("weighting") == "mean":
            weight = (self.weight(source) + weight) / 2
        if all(STEPS[heading]):
            sides = self.is_open((source[0], target[1])) + self.is_open((target[0], source[1]))
            if sides < SIDES_NEEDED.get(rules.get("diagonals"), math.inf):
                return None
            if sides < 2 and rules.get("agent_radius"):
                return None
            return rules.get("step_cost", 1) * weight * rules.get("diagonal_factor", math.sqrt(2))
        return rules.get("step_cost", 1) * weight

    def _moves(self, source):
        """(heading, target, charge, whether it breaks a wall) for each move that the board allows."""
        moves = []
        for heading, (down, right) in STEPS.items():
            target = source[0] + down, source[1] + right
            breaking = self.cells.get(target) == "wall"
            if (breaking or self.is_open(target)) and (
                charge := self._step(source, heading, target)
            ) is not None:
                moves.append((heading, target, charge, breaking))
        return moves

    def _steering(self, before, run, after):
        """The length of the run after a move, or None if it is forbidden; and what its turn costs."""
        return self._run_after(State(None, before, 0, 0, None, run), after), self.turn(before, after)

    def successors(self, state):
        """(charge, next state) for each legal tick: a wait, a link or a move."""
        rules, cycle, by_day, later = self.rules, self.rules.get("cycle"), True, state
        if cycle:
            period = cycle["day"] + cycle["night"]
            by_day = (state.tick + cycle.get("offset", 0)) % period < cycle["day"]
            later = state._replace(tick=(state.tick + 1) % period)
            yield rules.get("wait_cost", rules.get("step_cost", 1)), later
        for cell, cost in self.links.get(state.cell, {}).items():
            yield cost, later._replace(cell=cell, passed=self._passed(state.passed, cell))
        may_break = by_day and state.breaks < rules.get("max_breaks", 0)
        for heading, cell, charge, breaking in self._moves(state.cell):
            run, turn = self._steering(state.heading, state.run, heading)
            if run and (may_break or not breaking):
                passed = self._passed(state.passed, cell)
                after = State(cell, heading, state.breaks + breaking, later.tick, passed, run)
                yield charge + (turn + breaking * rules.get("break_cost", 0)), after

    def is_final(self, state):
        return (
            state.cell in self.goals
            and len(state.passed) == len(self.via)
            and self.may_stop(state)
            and self._may_turn(state, self.goal_heading, is_on_the_spot=True)
        )

    def settled(self):
        """(state, its least cost) for every state that can be reached, cheapest first."""
        least, order = {self.first_state(): self.first_cost()}, count()
        queue = [(self.first_cost(), next(order), self.first_state())]
        while queue:
            cost, _, state = heapq.heappop(queue)
            if cost == least[state]:
                yield state, cost
                for charge, after in self.successors(state):
                    if after not in least or cost + charge < least[after]:
                        least[after] = cost + charge
                        heapq.heappush(queue, (cost + charge, next(order), after))

    def cell_costs(self):
        """From the start to each cell on which a route may end."""
        costs = {}
        for state, cost in self.settled():
            if self.may_stop(state):
                costs.setdefault(state.cell, cost)
        return costs

    def costs_toward_goal(self):
        """What a solve costs from each cell from which it finds a route."""
        starts = filter(self.is_open, self.cells)
        answers = {cell: Oracle(self.request | {"start": cell}).answer() for cell in starts}
        return {cell: cost for cell, (status, cost) in answers.items() if status == "solved"}

    def answer(self):
        """(status, cost)."""
        totals = []
        for state, cost in self.settled():
            if totals and cost >= min(totals):
                break
            if self.is_final(state):
                totals.append(cost + self.turn(state.heading, self.goal_heading))
        if totals:
            return "solved", min(totals)
        if not self.accepts_nearest:
            return "unreachable", None
        ends = [
            (self.squared_distance(cell), cost)
            for cell, cost in self.cell_costs().items()
            if self.is_open(cell)
        ]
        return "partial", min(ends)[1]

    def squared_distance(self, cell):
        return min((cell[0] - row) ** 2 + (cell[1] - col) ** 2 for row, col in self.goals)

    def walk(self, path):
        """(cost so far, state) at each point of a path, wherever it ends; None if a step breaks a rule."""
        if not path or tuple(path[0]) != self.start:
            return None
        walked = [(self.first_cost(), self.first_state())]
        for point in path[1:]:
            cost, state = walked[-1]
            # No link joins two cells that a move could, so a point is reached in one way at most.
            ways = [
                (cost + more, after) for more, after in self.successors(state) if after.cell == tuple(point)
            ]
            if not ways:
                return None
            walked += ways
        return walked

    def replay(self, path, reaches_goal=True):
        """What a path costs, and its counts; None if it breaks a rule.

        Without `reaches_goal` it may end anywhere, even in the middle of a run.
        """
        walked = self.walk(path)
        if walked is None or (reaches_goal and not self.is_final(walked[-1][1])):
            return None
        cost, last = walked[-1]
        final_heading = self.goal_heading if reaches_goal else None
        headings = [*(state.heading for _, state in walked), final_heading]
        steps = list(pairwise(state.cell for _, state in walked))
        waits = sum(source == target for source, target in steps)
        links = sum(target in self.links.get(source, ()) for source, target in steps)
        broken = [list(to) for source, to in steps if to != source and self.cells[to] == "wall"]
        return {
            "cost": cost + self.turn(last.heading, final_heading),
            "moves": len(steps) - waits - links,
            "turns": sum(before != after for before, after in pairwise(filter(None, headings))),
            "waits": waits,
            "breaks": len(broken),
            "broken_walls": broken,
            "end": list(last.cell),
            "links_used": links,
            "end_heading": final_heading or last.heading,
        }

    def legs(self, path, visit_order=None):
        """The legs of a whole route. Each ends where its waypoint is first met in its turn."""
        points, walked = [tuple(point) for point in path], self.walk(path)
        legs, begin, paid = [], 0, 0
        for index in range(len(self.via)) if visit_order is None else visit_order:
            end = points.index(self.via[index], begin)
            legs.append({"to": path[end], "cost": walked[end][0] - paid, "path": path[begin : end + 1]})
            begin, paid = end, walked[end][0]
        return [*legs, {"to": path[-1], "cost": self.replay(path)["cost"] - paid, "path": path[begin:]}]

    def cheapest_by_backtracking(self):
        """Try every route that enters no cell twice and waits at most a tick at a time."""

        def cheapest_from(state, visited, has_waited):
            if state.cell in self.goals:
                return 0
            return min(
                (
                    charge + cheapest_from(after, visited | {after.cell}, after.cell == state.cell)
                    for charge, after in self.successors(state)
                    if after.cell not in visited or (after.cell == state.cell and not has_waited)
                ),
                default=math.inf,
            )

        cost = self.first_cost() + cheapest_from(self.first_state(), {self.start}, False)
        return None if cost == math.inf else cost
