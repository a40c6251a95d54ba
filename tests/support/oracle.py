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
ON_THE_GROUND = {"distance": "ground", "weighting": "mean", "diagonals": "corner-cutting"}
PRESETS = {
    None: {},
    "race-track": {"step_cost": 100, "turn_cost": 500},
    "wall-break": {"start_cost": 1},
    "wall-break-day-night": {"start_cost": 1, "cycle": {"day": 1, "night": 1}},
    "least-cost-path": ON_THE_GROUND,
    "hiking": ON_THE_GROUND | {"slope": "tobler", "step_cost": 0.6},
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
    keys: frozenset = frozenset()
    jumps: int = 0  # if they are limited
    time: int = 0  # for closures; it goes back a period once they have all begun to repeat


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
        self._read_locks_and_closures(request)
        if "starts" in request:
            self.starts = self._snapped_area("starts")
        else:
            self.starts = [self.snap(request.get("start", (0, 0)), "/start")]
        self.start = self.starts[0]
        if "goals" in request:
            self.goals = self._snapped_area("goals")
        else:
            self.goals = [self.snap(request.get("goal", (len(board) - 1, len(board[0]) - 1)), "/goal")]
        self.via = [self.snap(point, f"/via/{at}") for at, point in enumerate(request.get("via", []))]
        self.start_heading, self.goal_heading = self._heading("start"), self._heading("goal")
        self.accepts_nearest = request.get("if_unreachable") == "nearest"
        # Many states ask these the same.
        self._moves, self._steering, self._passed = map(cache, (self._moves, self._steering, self._passed))
        for move in self.snapped:
            if move["pointer"] == "/goal" and any(map(self.can_start, self.starts)):
                self._snap_to_an_end(move)

    def area(self, area):
        if isinstance(area, str):
            return [cell for cell, name in self.terrain.items() if name == area]
        return (
            cells_between(*map(self.cell_at, area["rect"]))
            if isinstance(area, dict)
            else [*map(self.cell_at, area)]
        )

    def _snapped_area(self, name):
        if not isinstance(self.request[name], list):
            return self.area(self.request[name])
        return [self.snap(point, f"/{name}/{at}") for at, point in enumerate(self.request[name])]

    def _read_locks_and_closures(self, request):
        self.locks = [
            (self.area(lock["key"]), self.area(lock.get("door", [])), lock.get("required"))
            for lock in request.get("locks", [])
        ]
        closures = request.get("closures", [])
        self.closures = [closure | {"cells": self.area(closure["cells"])} for closure in closures]
        self.period = math.lcm(*(closure.get("every", 1) for closure in closures))
        self.calm = max((closure.get(end, 0) for closure in closures for end in ("from", "until")), default=0)

    def is_closed(self, cell, tick):
        for closure in self.closures:
            first, until = closure.get("from", 0), closure.get("until", math.inf)
            like = first + (tick - first) % closure["every"] if "every" in closure else tick
            if cell in closure["cells"] and tick >= first and like < until:
                return True
        return False

    def can_start(self, cell):
        return self.is_open(cell) and not self.is_closed(cell, 0)

    def is_locked(self, cell, keys):
        return any(cell in door and number not in keys for number, (_, door, _) in enumerate(self.locks))

    def keys_on(self, cell):
        return frozenset(number for number, (key, _, _) in enumerate(self.locks) if cell in key)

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
        side = min(rows, cols)  # the edge is no further than that
        ways = cells_between((-side, -side), (side, side))
        nearest_first = sorted((math.hypot(*(max(abs(by) - 0.5, 0) for by in way)), way) for way in ways)
        for cell in self.floor:
            gap = next(gap for gap, way in nearest_first if (cell[0] + way[0], cell[1] + way[1]) in closed)
            d = gap * self.resolution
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

    def first_state(self, start=None):
        start = start or self.start
        return State(
            start, self.start_heading, 0, 0, self._passed(frozenset(), start), 0, self.keys_on(start)
        )

    def straight_step(self):
        return self.rules.get("step_cost", 1) * (
            self.resolution if self.rules.get("distance") == "ground" else 1
        )

    def first_cost(self, start=None):
        pays_its_own = self.rules.get("weighting") == "visited"
        own = self.weight(start or self.start) * self.straight_step() if pays_its_own else 0
        return self.rules.get("start_cost", 0) + own

    def may_stop(self, state):
        """Whether the last run, if there is one, is long enough."""
        return state.run == 0 or state.run >= self.rules.get("min_straight", 1)

    def may_end(self, state):
        has_keys = all(number in state.keys for number, lock in enumerate(self.locks) if lock[2])
        return has_keys and self.may_stop(state)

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

    def distance(self, source, target):
        """On the level. A test of distorted rasters replaces this."""
        return math.dist(source, target) * self.resolution

    def _slope_factor(self, source, target):
        """None if the move is too steep."""
        if (slope := self.rules.get("slope")) is None:
            return 1
        before, after = (self.request["heights"][row][col] for row, col in (source, target))
        grade = (after - before) / self.distance(source, target)
        if slope == "tobler":
            return math.exp(3.5 * abs(grade + 0.05))
        for known, factor in (slope[0], slope[-1]):
            if abs(grade - known) <= 1e-9:
                return factor
        for (low, low_factor), (high, high_factor) in pairwise(slope):
            if low <= grade < high:
                return low_factor + (high_factor - low_factor) * (grade - low) / (high - low)
        return None

    def _step(self, source, heading, target, keys):
        """What a move costs before turns and breaks; None if exits, slope or corners forbid it."""
        rules, weight, factor = self.rules, self.weight(target), self._slope_factor(source, target)
        if heading not in self.exits[source] or factor is None:
            return None
        if rules.get("weighting") == "mean":
            weight = (self.weight(source) + weight) / 2
        if all(STEPS[heading]):
            beside = (source[0], target[1]), (target[0], source[1])
            sides = sum(self.is_open(cell) and not self.is_locked(cell, keys) for cell in beside)
            if sides < SIDES_NEEDED.get(rules.get("diagonals"), math.inf):
                return None
            if sides < 2 and rules.get("agent_radius"):
                return None
        if rules.get("distance") == "ground":
            return rules.get("step_cost", 1) * self.distance(source, target) * weight * factor
        diagonal = rules.get("diagonal_factor", math.sqrt(2)) if all(STEPS[heading]) else 1
        return self.straight_step() * weight * diagonal * factor

    def _moves(self, source, keys):
        """(heading, target, charge, whether it breaks a wall) for each move that the board allows."""
        moves = []
        for heading, (down, right) in STEPS.items() if self.rules.get("walk", True) else ():
            target = source[0] + down, source[1] + right
            breaking = self.cells.get(target) == "wall" and self.rules.get("max_breaks", 0) > 0
            if (breaking or self.is_open(target)) and (
                charge := self._step(source, heading, target, keys)
            ) is not None:
                moves.append((heading, target, charge, breaking))
        return moves

    def jumps_from(self, source):
        """{target: the least cost}, where no link leads."""
        jumps = {}
        for jump in self.rules.get("jumps", []):
            target = source[0] + jump["by"][0], source[1] + jump["by"][1]
            if self.is_open(source) and self.is_open(target) and target not in self.links.get(source, ()):
                cost = jump.get("cost", self.rules.get("step_cost", 1))
                jumps[target] = min(cost, jumps.get(target, math.inf))
        return jumps

    def _steering(self, before, run, after):
        """The length of the run after a move, or None if it is forbidden; and what its turn costs."""
        return self._run_after(State(None, before, 0, 0, None, run), after), self.turn(before, after)

    def successors(self, state):
        """(charge, next state) for each legal tick: a wait, a link, a jump or a move."""
        for charge, after in self._actions(state):
            if after.cell != state.cell and self.is_locked(after.cell, state.keys):
                continue
            if self.locks:
                after = after._replace(keys=state.keys | self.keys_on(after.cell))
            if self.closures:
                time = state.time + 1
                after = after._replace(time=time - self.period if time == self.calm + self.period else time)
            if not self.is_closed(after.cell, state.time + 1):
                yield charge, after

    def _actions(self, state):
        rules, cycle, by_day, later = self.rules, self.rules.get("cycle"), True, state
        if cycle:
            period = cycle["day"] + cycle["night"]
            by_day = (state.tick + cycle.get("offset", 0)) % period < cycle["day"]
            later = state._replace(tick=(state.tick + 1) % period)
        if cycle or self.closures:
            yield rules.get("wait_cost", rules.get("step_cost", 1)), later
        for cell, cost in self.links.get(state.cell, {}).items():
            yield cost, later._replace(cell=cell, passed=self._passed(state.passed, cell))
        if state.jumps < rules.get("max_jumps", math.inf):
            jumped = later._replace(jumps=state.jumps + ("max_jumps" in rules))
            for cell, cost in self.jumps_from(state.cell).items():
                yield cost, jumped._replace(cell=cell, passed=self._passed(state.passed, cell))
        may_break = by_day and state.breaks < rules.get("max_breaks", 0)
        for heading, cell, charge, breaking in self._moves(state.cell, state.keys):
            run, turn = self._steering(state.heading, state.run, heading)
            if run and (may_break or not breaking):
                passed = self._passed(state.passed, cell)
                after = State(cell, heading, state.breaks + breaking, later.tick, passed, run, *state[6:])
                yield charge + (turn + breaking * rules.get("break_cost", 0)), after

    def is_final(self, state):
        return (
            state.cell in self.goals
            and len(state.passed) == len(self.via)
            and self.may_end(state)
            and self._may_turn(state, self.goal_heading, is_on_the_spot=True)
        )

    def settled(self):
        """(state, its least cost) for every state that can be reached, cheapest first."""
        starts, order = filter(self.can_start, self.starts), count()
        least = {self.first_state(start): self.first_cost(start) for start in starts}
        queue = sorted((cost, next(order), state) for state, cost in least.items())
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
            if self.may_end(state):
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
        return ("partial", min(ends)[1]) if ends else ("unreachable", None)

    def squared_distance(self, cell):
        return min((cell[0] - row) ** 2 + (cell[1] - col) ** 2 for row, col in self.goals)

    def walk(self, path):
        """(cost so far, state) at each point of a path, wherever it ends; None if a step breaks a rule."""
        if not path or (start := tuple(path[0])) not in self.starts or not self.can_start(start):
            return None
        walked = [(self.first_cost(start), self.first_state(start))]
        for point in path[1:]:
            cost, state = walked[-1]
            # No link or jump joins two cells that a move could, so a point is reached in one way at most.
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
        jumps = sum(target in self.jumps_from(source) for source, target in steps)
        keys = [*dict.fromkeys(key for _, state in walked for key in sorted(state.keys))]
        broken = [list(to) for source, to in steps if to != source and self.cells[to] == "wall"]
        return {
            "cost": cost + self.turn(last.heading, final_heading),
            "moves": len(steps) - waits - links - jumps,
            "turns": sum(before != after for before, after in pairwise(filter(None, headings))),
            "waits": waits,
            "breaks": len(broken),
            "broken_walls": broken,
            "end": list(last.cell),
            "links_used": links,
            "jumps_used": jumps,
            "keys": keys if self.locks else None,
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
