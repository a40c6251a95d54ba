"""A route, and its price. Every cost that a reply gives for a path comes from here."""

import math
from functools import cached_property
from typing import Any

import numpy as np

from gridroute.model.cells import FREE, HEADINGS, QUARTER_TURNS, WAIT, Array
from gridroute.model.errors import GridrouteError
from gridroute.model.problem import Problem
from gridroute.model.rules import ALWAYS_DAY, Rules
from gridroute.model.terrain import Terrain

GREATEST_EXACT_COST = 2**53
_TURNS_BY_PAIR = QUARTER_TURNS.ravel()
_NO_TICKS = np.empty(0, np.int64)


def cost_overflow() -> GridrouteError:
    return GridrouteError(
        "cost-overflow", "The cost is past 2^53, where JSON numbers stop being exact. Scale the costs down."
    )


def charges_are_whole(rules: Rules, terrain: Terrain) -> bool:
    """Whether every route's cost is sure to be a whole number, start_cost aside."""
    charges = [rules.step_cost, rules.turn_cost, rules.break_cost, rules.wait_cost]
    if rules.diagonals != "never":
        charges += [rules.diagonal_cost, rules.turn_cost / 2]
    return terrain.weight_range.whole and all(charge.is_integer() for charge in charges)


def _total(charges: Array) -> int | float:
    """An exact int if every charge is whole, and a float otherwise."""
    total = float(charges.sum())
    if not math.isfinite(total):
        raise cost_overflow()
    if not total.is_integer() or np.count_nonzero(np.floor(charges) != charges):
        return total
    exact = int(total) if total < GREATEST_EXACT_COST else sum(map(int, charges.tolist()))
    if exact > GREATEST_EXACT_COST:
        raise cost_overflow()
    return exact


def plain_number(value: float) -> int | float:
    """5.0 as 5, so that JSON shows it as an integer."""
    return int(value) if float(value).is_integer() and value <= GREATEST_EXACT_COST else value


class Route:
    """`ticks` holds a heading or WAIT for each tick from the problem's start. It must stay on the board."""

    def __init__(self, problem: Problem, terrain: Terrain, ticks: Array) -> None:
        self._problem = problem
        self._ticks = ticks
        cells = np.empty(len(ticks) + 1, np.int64)
        cells[0] = terrain.index(problem.start)
        cells[1:] = terrain.offsets.take(ticks)
        self.cells = cells = cells.cumsum()
        self.points = terrain.points(cells)

        # Most rules are absent from most requests, and what is absent is not computed.
        rules = problem.rules
        self._moved: Array | slice = slice(None) if rules.cycle is None else (ticks != WAIT).nonzero()[0]
        self._headings = headings = ticks[self._moved]
        self.moves = len(headings)
        self.waits = len(ticks) - self.moves
        entered = cells[1:][self._moved]
        self._weights = None if terrain.weights is None else terrain.weights.take(entered)
        self._break_ticks = _NO_TICKS
        if rules.max_breaks:
            self._break_ticks = ((terrain.kinds.take(cells[1:]) != 0) & (ticks != WAIT)).nonzero()[0]
        self.breaks = len(self._break_ticks)

        facing = np.empty(self.moves + 2, np.uint8)
        facing[0], facing[1:-1], facing[-1] = problem.start_heading, headings, problem.goal_heading
        # One entry before each move, and one more for the turn on the spot at the end.
        self._quarter_turns = _TURNS_BY_PAIR.take(facing[:-1] * 9 + facing[1:])
        self.turns = int(np.count_nonzero(self._quarter_turns))

    @cached_property
    @np.errstate(over="ignore")
    def _charges(self) -> dict[str, Array]:
        """Each single charge, by what it is for."""
        rules = self._problem.rules
        if rules.diagonals == "never":
            steps = np.full(self.moves, rules.step_cost)
        else:
            steps = np.where(self._headings & 1, rules.diagonal_cost, rules.step_cost)
        return {
            "start": np.array([rules.start_cost]),
            "steps": steps if self._weights is None else steps * self._weights,
            "turns": self._quarter_turns * rules.turn_cost,
            "breaks": np.array([rules.break_cost]).repeat(self.breaks),
            "waits": np.array([rules.wait_cost]).repeat(self.waits),
        }

    @np.errstate(over="ignore")
    def cost(self) -> int | float:
        return _total(np.concatenate(tuple(self._charges.values())))

    def breakdown(self) -> dict[str, int | float]:
        return {name: _total(charges) for name, charges in self._charges.items()}

    @property
    def broken_walls(self) -> list[list[int]]:
        walls: list[list[int]] = self.points[self._break_ticks + 1].tolist() if self.breaks else []
        return walls

    def corners(self) -> Array:
        """Both ends, and each point where the direction changes."""
        if not self.moves:
            return self.points[:1]
        last_of_run = np.append(self._headings[:-1] != self._headings[1:], True)
        return np.concatenate([self.points[:1], self.points[1:][self._moved][last_of_run]])

    def actions(self) -> list[dict[str, Any]]:
        """What happens at each tick. The last running cost holds the final turn, so it is the total."""
        charges, count = self._charges, len(self._ticks)
        per_tick = np.full(count, self._problem.rules.wait_cost)
        per_tick[self._moved] = charges["steps"] + charges["turns"][:-1]
        per_tick[self._break_ticks] += charges["breaks"]
        running = (per_tick.cumsum() + charges["start"]).tolist()
        running[-1:] = [self.cost()] * min(count, 1)
        cycle, heading = self._problem.rules.cycle or ALWAYS_DAY, self._problem.start_heading
        breaking = set(self._break_ticks.tolist())
        actions = []
        for tick, (move, cell) in enumerate(zip(self._ticks.tolist(), self.points[1:].tolist(), strict=True)):
            heading = heading if move == WAIT else move
            actions.append(
                {
                    "tick": tick,
                    "action": "wait" if move == WAIT else "break" if tick in breaking else "move",
                    "cell": cell,
                    "heading": None if heading == FREE else HEADINGS[heading],
                    "phase": "day" if cycle.is_day(tick) else "night",
                    "cost": plain_number(running[tick]),
                }
            )
        return actions
