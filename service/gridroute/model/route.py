"""A route, and its price. Every path and cost in a reply comes from here."""

import math
import sys
from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np

from gridroute.model.budget import checkpoint
from gridroute.model.cells import FREE, HEADINGS, JUMP, LINK, QUARTER_TURNS, WAIT, Array
from gridroute.model.errors import GridrouteError
from gridroute.model.grid import Grid, WeightRange
from gridroute.model.legality import Violation, Walk, faulty_end, faulty_step, visits
from gridroute.model.questions import Problem, Question
from gridroute.model.rules import ALWAYS_DAY, Rules
from gridroute.model.shortcuts import Shortcuts
from gridroute.model.slope import MAX_TOBLER_COST, factors_along

# An exact int while every charge in it is whole, and a float otherwise.
Cost = int | float

GREATEST_EXACT_COST = 2**53
BYTES_PER_TICK = 80  # what checking, pricing and describing a route takes
_EIGHTHS_BY_PAIR = (2 * QUARTER_TURNS).astype(np.uint8).tobytes().ljust(256, b"\0")
_ACTIONS_PER_CHECK = 4096
_NO_TICKS, _NO_COSTS, _NO_FLAGS = np.empty(0, np.int64), np.empty(0), np.empty(0, np.bool_)
_ACTION_NAMES = ["move"] * WAIT + ["wait", "link", "jump"]


def cost_overflow() -> GridrouteError:
    return GridrouteError(
        "cost-overflow", "The cost is past 2^53, where JSON numbers stop being exact. Scale the costs down."
    )


def charges_are_whole(rules: Rules, cell_side: float, weights: WeightRange) -> bool:
    """Whether every route's cost is sure to be a whole number, start_cost and shortcuts aside."""
    straight, diagonal = rules.move_costs(cell_side)
    charges = [straight, rules.turn_cost, rules.break_cost, rules.wait_cost]
    if rules.diagonals != "never":
        charges += [diagonal, rules.turn_cost / 2]
    return (
        weights.whole
        and rules.slope is None
        and (weights.uniform or rules.weighting != "mean")
        and all(charge.is_integer() for charge in charges)
    )


def overflow_limit(rules: Rules) -> float:
    """A cost that is not whole cannot be trusted from here on."""
    return MAX_TOBLER_COST if rules.slope == "tobler" else math.inf


def start_steps(question: Question, grid: Grid, cells: Any) -> Any:
    """What a route pays for the cell that it starts on, beside start_cost. For one cell or an array."""
    if question.rules.weighting != "visited":
        return 0.0
    straight, _ = question.rules.move_costs(question.board.cell_side)
    with np.errstate(over="ignore"):
        return straight * (1.0 if grid.weights is None else grid.weights[cells].astype(np.float64))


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


def _add(costs: Iterable[Cost]) -> Cost:
    try:
        return sum(costs)
    except OverflowError:  # an int too large for a float met a float
        raise cost_overflow() from None


def _exact(cost: Cost) -> Cost:
    if cost > GREATEST_EXACT_COST and (isinstance(cost, int) or cost == math.inf):
        raise cost_overflow()
    return cost


def total(costs: Iterable[Cost]) -> Cost:
    return _exact(_add(costs))


def plain_number(value: float) -> int | float:
    """5.0 as 5, so that JSON shows it as an integer."""
    return int(value) if float(value).is_integer() and value <= GREATEST_EXACT_COST else value


def heading_name(heading: int) -> str | None:
    return None if heading == FREE else HEADINGS[heading]


def actions_of(cells: Array, grid: Grid, shortcuts: Shortcuts) -> tuple[Array, Array]:
    """What leads from each cell to the next, and the cost of each shortcut among that."""
    actions = grid.actions_between(cells)
    if not shortcuts:
        return actions, _NO_COSTS
    taken, costs = shortcuts.between(cells, grid)
    return np.where(taken, taken, actions), costs[taken > 0]


class IllegalRouteError(Exception):
    """If a solver made the route, this is a fault of ours, and the answer is not sent."""

    def __init__(self, violation: Violation) -> None:
        super().__init__(violation.detail)
        self.violation = violation


class Route:
    """The cell at each tick, and the actions between them. Only a route that keeps the rules can be made."""

    def __init__(self, problem: Problem, grid: Grid, cells: Array) -> None:
        self._problem, self._grid, self.cells = problem, grid, cells
        self._shortcuts = problem.shortcuts(grid)
        self._actions, self._shortcut_costs = actions, _ = actions_of(cells, grid, self._shortcuts)
        walk = Walk(problem, grid, cells, actions)
        if violation := faulty_step(walk) or faulty_end(walk):
            raise IllegalRouteError(violation)

        # Most rules are absent from most requests, and what is absent is not computed.
        rules, has_shortcuts = problem.rules, len(self._shortcut_costs) > 0
        self._moved: Array | slice = (
            (actions < WAIT).nonzero()[0] if has_shortcuts or problem.may_wait else slice(None)
        )
        self._headings = headings = actions[self._moved]
        self._is_jump = actions[actions >= LINK] == JUMP if has_shortcuts else _NO_FLAGS  # by shortcut
        self.moves, self.jumps_used = len(headings), int(self._is_jump.sum()) if has_shortcuts else 0
        self.links_used = len(self._shortcut_costs) - self.jumps_used
        self.waits = len(actions) - self.moves - len(self._shortcut_costs)
        self._move_costs = rules.move_costs(problem.board.cell_side)
        self._factors = factors_along(walk) if rules.slope else None
        self._lengths = problem.board.move_lengths(cells, actions) if problem.pays_true_lengths else None
        self._weights = None if grid.weights is None else grid.weights[cells[1:][self._moved]]
        if grid.weights is not None and rules.weighting == "mean":
            self._weights = (
                grid.weights[cells[:-1][self._moved]] / 2 + grid.weights[cells[1:][self._moved]] / 2
            )
        self._break_ticks = _NO_TICKS
        if rules.max_breaks:
            self._break_ticks = ((grid.kinds[cells[1:]] != 0) & (actions < WAIT)).nonzero()[0]
        self.breaks = len(self._break_ticks)

        faced = b"%c%b%c" % (problem.start_heading, headings.tobytes(), problem.goal_heading)
        facing = np.frombuffer(faced, np.uint8)
        # One entry before each move, and one more for the turn on the spot at the end.
        self._eighth_turns = (facing[:-1] * 9 + facing[1:]).tobytes().translate(_EIGHTHS_BY_PAIR)
        self._turn_counts = {eighths: self._eighth_turns.count(eighths) for eighths in (1, 2, 3, 4)}
        self.turns = sum(self._turn_counts.values())
        self.end_heading = faced[-2 if problem.goal_heading == FREE else -1]

    def _start_cost(self) -> Cost:
        rules = self._problem.rules
        cost = _repeated(rules.start_cost, 1)
        if rules.weighting != "visited":
            return cost
        return _add([cost, _repeated(float(start_steps(self._problem, self._grid, self.cells[0])), 1)])

    @np.errstate(over="ignore")
    def _step_charges(self) -> Array:
        straight, diagonal = self._move_costs
        charges = np.where(self._headings & 1, diagonal, straight)
        if self._lengths is not None:
            charges = np.minimum(self._problem.rules.step_cost * self._lengths, sys.float_info.max)
        for factors in (self._weights, self._factors):
            charges = charges if factors is None else charges * factors
        return charges

    def _steps_cost(self) -> Cost:
        if self._weights is not None or self._factors is not None or self._lengths is not None:
            cost = _summed(self._step_charges())
            if cost >= overflow_limit(self._problem.rules):
                raise cost_overflow()
            return cost
        straight, diagonal = self._move_costs
        if self._problem.rules.diagonals == "never":
            return _repeated(straight, self.moves)
        diagonals = int(np.count_nonzero(self._headings & 1))
        return _add([_repeated(straight, self.moves - diagonals), _repeated(diagonal, diagonals)])

    def _parts(self) -> dict[str, Cost]:
        rules = self._problem.rules
        turns = self._turn_counts.items()
        return {
            "start": self._start_cost(),
            "steps": self._steps_cost(),
            "turns": _add(
                [_repeated(rules.turn_cost * (eighths / 2), count) for eighths, count in turns if count]
            ),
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
        return self._grid.points(self.cells[self._break_ticks + 1])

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
        rules, charges = self._problem.rules, np.full(len(self._actions) + 2, self._problem.rules.wait_cost)
        turns, ticks = np.frombuffer(self._eighth_turns, np.uint8) / 2 * rules.turn_cost, charges[1:-1]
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
