"""What a route may do and what it pays, and the named sets of those rules."""

import math
import sys
from typing import Any, NamedTuple

from gridroute.model.cells import OPEN, WALL

DIAGONALS = ("never", "no-corner-cutting", "corner-cutting", "always")
MOST_CYCLE_TICKS = 1000
# As max_breaks: a search need not count breaks. No search could hold a route that makes this many.
UNLIMITED = 2**31 - 1


class Cycle(NamedTuple):
    day: int
    night: int
    offset: int = 0

    @property
    def period(self) -> int:
        return self.day + self.night

    def is_day(self, tick: Any) -> Any:
        """For one tick or an array of them."""
        return (tick + self.offset % self.period) % self.period < self.day


ALWAYS_DAY = Cycle(day=1, night=0)


class Rules(NamedTuple):
    start_cost: float = 0.0
    step_cost: float = 1.0
    turn_cost: float = 0.0
    max_breaks: int = 0
    break_cost: float = 0.0
    cycle: Cycle | None = None
    wait_cost: float = 1.0
    diagonals: str = "never"
    diagonal_factor: float = math.sqrt(2)
    agent_size: int = 1

    @property
    def diagonal_cost(self) -> float:
        # Kept finite, so that a weight of 0 still makes it 0.
        return min(self.step_cost * self.diagonal_factor, sys.float_info.max)

    @property
    def open_sides_needed(self) -> int:
        """How many of the two cells beside a diagonal move must be open. 3 forbids the move."""
        return 3 - DIAGONALS.index(self.diagonals)

    @property
    def clock(self) -> Cycle:
        """The cycle as far as a search must track it: night matters only to those who break walls."""
        if self.cycle is None or self.max_breaks == 0 or self.cycle.night == 0:
            return ALWAYS_DAY
        return self.cycle._replace(offset=self.cycle.offset % self.cycle.period)

    def can_enter(self, kind: Any) -> Any:
        """For one kind of cell or an array of them."""
        return kind <= (WALL if self.max_breaks else OPEN)


class Preset(NamedTuple):
    description: str
    rules: dict[str, Any]
    needs: tuple[str, ...] = ()


PRESETS = {
    "race-track": Preset(
        "The cheapest track, at 100 a straight piece and 500 a corner (Programmers 67259).",
        {"step_cost": 100.0, "turn_cost": 500.0},
    ),
    "wall-break": Preset(
        "The fewest cells visited, both ends counted, breaking up to max_breaks walls "
        "(Baekjoon 14442 and 2206).",
        {"start_cost": 1.0},
        needs=("max_breaks",),
    ),
    "wall-break-day-night": Preset(
        "As wall-break, but walls break by day only. The first move is by day, day and night alternate, "
        "and a wait counts as a cell (Baekjoon 16933).",
        {"start_cost": 1.0, "cycle": Cycle(day=1, night=1)},
        needs=("max_breaks",),
    ),
}
