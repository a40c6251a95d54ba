"""What a route may do and what it pays, and the named sets of those rules."""

import math
import sys
from dataclasses import dataclass, fields
from functools import cached_property
from typing import Any, NamedTuple

from gridroute.model.cells import OPEN, WALL
from gridroute.model.errors import GridrouteError

DIAGONALS = ("never", "no-corner-cutting", "corner-cutting", "always")
WEIGHTINGS = ("entered", "mean", "visited")
TURN_ANGLES = (0, 45, 90, 135, 180)
MOST_CYCLE_TICKS = MOST_STRAIGHT = 1000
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


class Clearance(NamedTuple):
    """What a cell gains in weight: `weight` at the agent's radius, falling to 0 at `distance` beyond it."""

    distance: float
    weight: float


# rule: the one without which it changes nothing
_ONLY_WITH = {"break_cost": "max_breaks", "wait_cost": "cycle", "diagonal_factor": "diagonals"}
_CHOICES = {"diagonals": DIAGONALS, "weighting": WEIGHTINGS, "max_turn_angle": TURN_ANGLES}
_AS_STEP_COST = math.nan


def _refusal(name: str, detail: str, code: str = "invalid-request") -> GridrouteError:
    return GridrouteError.at(f"/rules/{name}", code, detail)


@dataclass(frozen=True)
class Rules:
    start_cost: float = 0.0
    step_cost: float = 1.0
    turn_cost: float = 0.0
    max_breaks: int = 0
    break_cost: float = 0.0
    cycle: Cycle | None = None
    wait_cost: float = _AS_STEP_COST
    diagonals: str = "never"
    diagonal_factor: float = math.sqrt(2)
    agent_size: int = 1
    weighting: str = "entered"
    min_straight: int = 1
    max_straight: int | None = None
    max_turn_angle: int = 180
    strict_headings: bool = False
    agent_radius: float = 0.0
    clearance: Clearance | None = None

    def __post_init__(self) -> None:
        if self.wait_cost is _AS_STEP_COST:
            object.__setattr__(self, "wait_cost", self.step_cost)
        for each in fields(self):
            if each.type is float:
                if not 0 <= getattr(self, each.name) <= sys.float_info.max:
                    raise _refusal(each.name, f"{each.name} must be a finite number of 0 or more.")
                object.__setattr__(self, each.name, float(getattr(self, each.name)))
        for name, least in (("max_breaks", 0), ("agent_size", 1)):
            if getattr(self, name) < least:
                raise _refusal(name, f"{name} must be at least {least}.")
        for name, choices in _CHOICES.items():
            if getattr(self, name) not in choices:
                raise _refusal(name, f"{name} must be one of: {', '.join(map(str, choices))}.")
        for name in ("min_straight", "max_straight"):
            if getattr(self, name) is not None and not 1 <= getattr(self, name) <= MOST_STRAIGHT:
                raise _refusal(name, f"{name} must be from 1 to {MOST_STRAIGHT}.")
        if self.min_straight > (self.max_straight or MOST_STRAIGHT):
            raise _refusal("min_straight", "min_straight is above max_straight, so no run could keep both.")
        cycle = self.cycle or ALWAYS_DAY
        if cycle.day < 1 or cycle.night < 0 or cycle.period > MOST_CYCLE_TICKS:
            raise _refusal("cycle", f"A cycle needs some day, and has at most {MOST_CYCLE_TICKS} ticks.")
        self._check_body()
        if self.agent_radius and self.diagonals != "never":
            # A disc that fits on all four cells around a diagonal move is clear all along it.
            object.__setattr__(self, "diagonals", "no-corner-cutting")

    def _check_body(self) -> None:
        if self.max_breaks and self.agent_size > 1:
            detail = "An agent_size above 1 cannot break walls, so it does not combine with max_breaks."
            raise _refusal("agent_size", detail, "unsupported")
        if self.clearance and not (self.clearance.distance > 0 and self.clearance.weight >= 0):
            raise _refusal("clearance", "A clearance needs a distance above 0, and a weight of 0 or more.")
        for name in ("agent_radius", "clearance"):
            if getattr(self, name) and (self.max_breaks or self.agent_size > 1):
                detail = f"{name} does not combine with max_breaks, or with an agent_size above 1."
                raise _refusal(name, detail, "unsupported")

    @classmethod
    def of(cls, preset: str | None, chosen: dict[str, Any]) -> "Rules":
        """A preset's rules, with each chosen one in place of its own."""
        if preset is None:
            return cls(**chosen)
        for name in PRESETS[preset].needs:
            if name not in chosen:
                raise _refusal(name, f"The preset {preset} needs rules.{name}.")
        return cls(**PRESETS[preset].rules | chosen)

    @cached_property
    def in_use(self) -> frozenset[str]:
        """The names of the rules that are not at their defaults, and can change an answer."""
        defaults = {each.name: each.default for each in fields(self)} | {"wait_cost": self.step_cost}
        changed = {name for name, default in defaults.items() if getattr(self, name) != default}
        return frozenset(name for name in changed if _ONLY_WITH.get(name, name) in changed)

    @property
    def has_body(self) -> bool:
        """Whether an open cell may have no room for the agent."""
        return self.agent_size > 1 or self.agent_radius > 0

    @property
    def heeds_headings(self) -> bool:
        return bool(self.turn_cost or self.max_turn_angle < 180 or self.strict_headings)

    @property
    def limits_runs(self) -> bool:
        return self.min_straight > 1 or self.max_straight is not None

    @cached_property
    def limits_steering(self) -> bool:
        return self.limits_runs or self.max_turn_angle < 180 or self.strict_headings

    @property
    def diagonal_cost(self) -> float:
        # Kept finite, so that a weight of 0 still makes it 0.
        return min(self.step_cost * self.diagonal_factor, sys.float_info.max)

    @property
    def open_sides_needed(self) -> int:
        """How many of the two cells beside a diagonal move must be open. 3 forbids the move."""
        return 3 - DIAGONALS.index(self.diagonals)

    @cached_property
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
