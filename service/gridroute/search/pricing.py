"""A route, and its price. Every path and cost in a reply comes from here."""

import sys
from collections.abc import Iterator
from typing import Any

import numpy as np

from gridroute.model.budget import checkpoint
from gridroute.model.cells import JUMP, LINK, OPEN, QUARTER_TURNS, WAIT, Array
from gridroute.model.grid import Grid
from gridroute.model.legality import Walk, faulty_end, faulty_start, faulty_step, visits
from gridroute.model.questions import Problem
from gridroute.model.route import (
    GREATEST_EXACT_COST,
    Cost,
    IllegalRouteError,
    added,
    cost_overflow,
    heading_name,
    overflow_limit,
    plain_number,
    start_steps,
    total,
)
from gridroute.model.rules import ALWAYS_DAY, UNLIMITED, Rules
from gridroute.model.slope import factors_along
from gridroute.search.kernels import walking
from gridroute.search.kernels.walking import FAULT, FAULTY_TICK, MOVES

_ACTIONS_PER_CHECK = 4096
_NO_BYTES, _NO_COSTS, _NO_FLAGS = np.empty(0, np.uint8), np.empty(0), np.empty(0, np.bool_)
_ACTION_NAMES = ["move"] * WAIT + ["wait", "link", "jump"]
_FAULTS = {
    walking.IS_APART: "is not next to the point before it",
    walking.IS_WAIT: "repeats a point, and only a cycle, closures or avoid allow waiting",
    walking.IS_DIAGONAL: "is a diagonal move, which the rules do not allow",
    walking.IS_NO_EXIT: "is entered by a heading that is no exit of the cell before it",
    walking.IS_SOLID: "is solid",
    walking.IS_WALL: "is a wall, and no breaks are left",
    walking.IS_NIGHT: "is a wall, entered by night",
    walking.CUTS_CORNER: "cuts a corner that {} forbids",
}


def _fault_in_words(fault: int, rules: Rules) -> str:
    if rules.has_body and fault in (walking.IS_SOLID, walking.IS_WALL):
        return "has no room for the agent"
    return _FAULTS[fault].format("agent_radius" if rules.agent_radius else rules.diagonals)


def _tally(problem: Problem, grid: Grid, cells: Array, actions: Array, points: Array) -> list[int]:
    rules, (day, night, offset) = problem.rules, problem.rules.clock
    terms = walking.Terms(
        grid.kinds,
        _NO_BYTES if grid.exits is None else grid.exits,
        grid.width,
        problem.start_heading,
        problem.goal_heading,
        rules.open_sides_needed,
        problem.may_wait,
        min(rules.max_breaks, UNLIMITED),
        day,
        day + night,
        offset,
    )
    tally = np.zeros(FAULTY_TICK + 1, np.int64)
    walking.walk(terms, np.ascontiguousarray(cells), actions, points, tally)
    counts: list[int] = tally.tolist()
    return counts


def _repeated(charge: float, count: int) -> Cost:
    if count == 0:
        return 0
    return int(charge) * count if charge.is_integer() else charge * count


def _summed(charges: Array) -> Cost:
    with np.errstate(over="ignore"):
        cost = float(charges.sum())
    if not cost.is_integer() or np.count_nonzero(np.floor(charges) != charges):
        return cost
    return int(cost) if cost < GREATEST_EXACT_COST else sum(map(int, charges.tolist()))


class Route:
    """The cell at each tick, and the actions between them. Only a route that keeps the rules can be made."""

    def __init__(self, problem: Problem, grid: Grid, cells: Array, *, is_whole: bool = True) -> None:
        """Unless it `is_whole`, it may end anywhere."""
        self._problem, self._grid, self.cells = problem, grid, cells
        if violation := faulty_start(problem, grid, cells):
            raise IllegalRouteError(violation)
        self._shortcuts, self._shortcut_costs, self._is_jump = problem.shortcuts(grid), _NO_COSTS, _NO_FLAGS
        self._actions, self.jumps_used = np.zeros(len(cells) - 1, np.uint8), 0
        if self._shortcuts:
            self._actions, costs = self._shortcuts.between(cells, grid)
            self._shortcut_costs = costs[self._actions > 0]
            self._is_jump = self._actions[self._actions > 0] == JUMP
            self.jumps_used = int(self._is_jump.sum())
        self.links_used = len(self._shortcut_costs) - self.jumps_used
        self.points: Array = np.empty((len(cells), 2), np.int64)

        tally = _tally(problem, grid, cells, self._actions, self.points)
        faults = [(tally[FAULTY_TICK], _fault_in_words(tally[FAULT], problem.rules))] if tally[FAULT] else []
        self._walk = Walk(problem, grid, cells, self._actions)
        if violation := faulty_step(self._walk, faults) or (faulty_end(self._walk) if is_whole else None):
            raise IllegalRouteError(violation)
        self.moves, self._diagonals, self.waits, self.breaks, self.end_heading = tally[MOVES:FAULT]
        self._turn_counts = tally[1:MOVES]  # of one eighth, two, three and four
        self.turns = sum(self._turn_counts)
        self._move_costs = problem.rules.move_costs(problem.board.cell_side)

    @property
    def _moved(self) -> Array | slice:
        """The ticks of its moves."""
        return slice(None) if self.moves == len(self._actions) else (self._actions < WAIT).nonzero()[0]

    @property
    def _break_ticks(self) -> Array:
        return np.flatnonzero((self._grid.kinds[self.cells[1:]] != OPEN) & (self._actions < WAIT))

    def _start_cost(self) -> Cost:
        rules = self._problem.rules
        cost = _repeated(rules.start_cost, 1)
        if rules.weighting != "visited":
            return cost
        return added([cost, _repeated(float(start_steps(self._problem, self._grid, self.cells[0])), 1)])

    @np.errstate(over="ignore")
    def _step_charges(self) -> Array:
        problem, moved, (straight, diagonal) = self._problem, self._moved, self._move_costs
        charges = np.where(self._actions[moved] & 1, diagonal, straight)
        if problem.pays_true_lengths:
            lengths = problem.board.move_lengths(self.cells, self._actions)
            charges = np.minimum(problem.rules.step_cost * lengths, sys.float_info.max)
        if self._grid.weights is not None:
            weights = self._grid.weights[self.cells]
            is_mean = problem.rules.weighting == "mean"
            charges *= (weights[:-1] / 2 + weights[1:] / 2 if is_mean else weights[1:])[moved]
        return charges * factors_along(self._walk) if problem.rules.slope else charges

    def _steps_cost(self) -> Cost:
        rules = self._problem.rules
        if self._grid.weights is not None or rules.slope or self._problem.pays_true_lengths:
            if (cost := _summed(self._step_charges())) >= overflow_limit(rules):
                raise cost_overflow()
            return cost
        straight, diagonal = self._move_costs
        cost = _repeated(straight, self.moves - self._diagonals)
        return added([cost, _repeated(diagonal, self._diagonals)]) if self._diagonals else cost

    def _turns_cost(self) -> Cost:
        turn_cost, turns = self._problem.rules.turn_cost, enumerate(self._turn_counts, 1)
        return added([_repeated(turn_cost * (eighths / 2), count) for eighths, count in turns if count])

    def _parts(self) -> dict[str, Cost]:
        rules = self._problem.rules
        return {
            "start": self._start_cost(),
            "steps": self._steps_cost(),
            "turns": self._turns_cost(),
            "breaks": _repeated(rules.break_cost, self.breaks),
            "waits": _repeated(rules.wait_cost, self.waits),
            "links": _summed(self._shortcut_costs[~self._is_jump]) if self.links_used else 0,
            "jumps": _summed(self._shortcut_costs[self._is_jump]) if self.jumps_used else 0,
        }

    def cost(self) -> Cost:
        return total(self._parts().values())

    def breakdown(self) -> dict[str, Cost]:
        """A whole part of a cost that is not whole may be too large for an integer in JSON."""
        return {
            name: float(part) if part > GREATEST_EXACT_COST else part for name, part in self._parts().items()
        }

    @property
    def broken_walls(self) -> Array:
        return np.asarray(self.points[self._break_ticks + 1])

    def corners(self, first: int = 0, last: int | None = None) -> Array:
        """Between two ticks: the cells at both ends, at each change of direction, and around shortcuts."""
        cells = self.cells[first : None if last is None else last + 1]
        actions = self._actions[first:last]
        cells, actions = np.append(cells[:1], cells[1:][actions != WAIT]), actions[actions != WAIT]
        is_kept = np.ones(len(cells), np.bool_)
        is_kept[1:-1] = (actions[:-1] != actions[1:]) | (actions[1:] >= LINK)
        while True:  # a run between the two ends of a shortcut would be read as that, so it is split
            kept = np.flatnonzero(is_kept)
            is_misread = self.are_shortcuts(cells[kept]) & (np.diff(kept) > 1)
            if not is_misread.any():
                return np.asarray(cells[kept])
            is_kept[kept[:-1][is_misread] + 1] = True

    def without_waits(self) -> tuple[Array, Array, Array]:
        """Its cells, the actions between them, and which cells are waypoints or the ends of shortcuts."""
        is_step = self._actions != WAIT
        cells, actions = np.append(self.cells[:1], self.cells[1:][is_step]), self._actions[is_step]
        is_stop = np.append(actions >= LINK, False) | np.append(False, actions >= LINK)
        is_stop[visits(self._problem, self._grid, cells)] = True
        return cells, actions, is_stop

    def are_shortcuts(self, cells: Array) -> Array:
        """For its cells or its corners: whether a link or a jump leads from each to the next."""
        return np.asarray(self._shortcuts.between(cells, self._grid)[0] > 0)

    def _charges(self) -> Array:
        """What is paid before the first tick, in each tick, and after the last."""
        problem, rules = self._problem, self._problem.rules
        charges = np.full(len(self._actions) + 2, rules.wait_cost)
        # A turn before each move, and one more on the spot at the end
        facing = np.hstack([problem.start_heading, self._actions[self._moved], problem.goal_heading])
        turns, ticks = QUARTER_TURNS[facing[:-1], facing[1:]] * rules.turn_cost, charges[1:-1]
        ticks[self._moved] = self._step_charges() + turns[:-1]
        ticks[self._break_ticks] += rules.break_cost
        ticks[self._actions >= LINK] = self._shortcut_costs
        charges[0], charges[-1] = self._start_cost(), turns[-1]
        return charges

    def legs(self) -> Iterator[tuple[int, int, Cost]]:
        """For each waypoint and for the goal: the first and last tick of the way there, and its cost."""
        ends, charges = visits(self._problem, self._grid, self.cells), self._charges()
        parts = np.split(charges, [tick + 1 for tick in ends])
        for first, last, part in zip([0, *ends], [*ends, len(self._actions)], parts, strict=True):
            yield first, last, plain_number(float(part.sum()))

    def actions(self) -> Iterator[dict[str, Any]]:
        """What happens at each tick. The last running cost holds the final turn, so it is the total."""
        running = self._charges().cumsum()[1:-1]
        running[-1:] = self.cost()
        cycle, heading = self._problem.rules.cycle or ALWAYS_DAY, self._problem.start_heading
        breaking = set(self._break_ticks.tolist())
        for tick, (action, cell, cost) in enumerate(
            zip(self._actions.data, self.cells[1:], running, strict=True)
        ):
            if tick % _ACTIONS_PER_CHECK == 0:
                checkpoint()
            heading = action if action < WAIT else heading
            yield {
                "tick": tick,
                "action": "break" if tick in breaking else _ACTION_NAMES[action],
                "cell": list(self._grid.point(cell)),
                "heading": heading_name(heading),
                "phase": "day" if cycle.is_day(tick) else "night",
                "cost": plain_number(float(cost)),
            }
