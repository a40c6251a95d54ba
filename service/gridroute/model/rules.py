"""What a route may do and what it pays, each rule declared once; and the named sets of those rules."""

import math
import sys
from collections.abc import Mapping
from dataclasses import dataclass, fields
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from gridroute.model import legality
from gridroute.model.cells import OPEN, WALL
from gridroute.model.declaring import (
    PLAIN,
    Declaration,
    Trait,
    changed_in,
    check_exclusions,
    declarations,
    rule,
)
from gridroute.model.errors import GridrouteError
from gridroute.model.shortcuts import MAX_JUMPS, Jump
from gridroute.model.slope import Slope, too_steep

DIAGONALS = ("never", "no-corner-cutting", "corner-cutting", "always")
MAX_CYCLE_TICKS = MAX_STRAIGHT = 1000
A_LENGTH = "In metres on a board that has a placement, and otherwise in cells."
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


_AS_STEP_COST = math.nan
_STEERING: dict[str, Any] = {"check": legality.faulty_steering, "end_check": legality.faulty_last_run}


def _refusal(name: str, detail: str, code: str = "invalid-request") -> GridrouteError:
    return GridrouteError.at(f"/rules/{name}", code, detail)


@dataclass(frozen=True)
class Rules:
    start_cost: float = rule(0.0, "Charged once. Default 0.", check=None, traits=PLAIN)
    step_cost: float = rule(
        1.0,
        "Per move, times the weight of the cell entered. Default 1.",
        check=None,
        traits=PLAIN | Trait.FOR_FLEETS,
    )
    turn_cost: float = rule(
        0.0,
        "Per 90 degrees between one move and the next. Default 0.",
        check=None,
        traits=PLAIN & ~Trait.HISTORY_FREE | Trait.FOR_FLEETS,
    )
    max_breaks: int = rule(
        0,
        "How many times a wall may be entered. Default 0.",
        check=None,
        traits=Trait.REVERSIBLE | Trait.FLOODABLE,
    )
    break_cost: float = rule(
        0.0,
        "Added per break. Default 0; required with breaks on a board that has weights.",
        check=None,
        traits=PLAIN,
        only_with="max_breaks",
    )
    cycle: Cycle | None = rule(
        None,
        "Day and night. Walls break by day only, and a tick may be spent waiting.",
        check=None,
        traits=PLAIN,
    )
    wait_cost: float = rule(
        _AS_STEP_COST,
        "Per tick waited. Default: step_cost.",
        check=None,
        traits=PLAIN | Trait.FOR_FLEETS,
        only_with="cycle",
    )
    diagonals: str = rule(
        "never",
        "Whether a move may be diagonal, and past which corners. Default never.",
        check=None,
        traits=PLAIN,
        choices=DIAGONALS,
    )
    diagonal_factor: float = rule(
        math.sqrt(2),
        "Multiplies a diagonal move's step. Default: the square root of 2.",
        check=None,
        traits=PLAIN,
        only_with="diagonals",
    )
    agent_size: int = rule(
        1,
        "The side of the square that the agent covers. Default 1.",
        check=None,
        traits=PLAIN,
        least=1,
        excludes=("max_breaks",),
    )
    agent_radius: float = rule(
        0.0,
        "A round agent, which may touch a wall, a solid cell or the board's edge, and never overlaps one. "
        f"Its diagonal moves cut no corners. {A_LENGTH} Default 0.",
        check=None,
        traits=PLAIN,
        excludes=("max_breaks", "agent_size"),
    )
    clearance: Clearance | None = rule(
        None,
        "Makes cells near walls more costly, so that routes keep away from them.",
        check=None,
        traits=PLAIN,
        excludes=("max_breaks", "agent_size"),
    )
    weighting: str = rule(
        "entered",
        "Which weight a move pays. entered (the default): that of the cell it enters. mean: the mean of its "
        "two cells'. visited: as entered, and the start's own weight is paid once too.",
        check=None,
        traits=PLAIN,
        choices=("entered", "mean", "visited"),
    )
    min_straight: int = rule(
        1,
        "The fewest moves in any straight run. Default 1.",
        **_STEERING,
        traits=Trait.REVERSIBLE | Trait.JOINABLE,
        least=1,
        most=MAX_STRAIGHT,
    )
    max_straight: int | None = rule(
        None,
        "The most moves in any straight run. Default: no limit.",
        **_STEERING,
        traits=Trait.REVERSIBLE | Trait.JOINABLE,
        least=1,
        most=MAX_STRAIGHT,
    )
    max_turn_angle: int = rule(
        180,
        "The sharpest turn, in degrees. 90 forbids turning back. Default 180.",
        **_STEERING,
        traits=Trait.REVERSIBLE | Trait.JOINABLE | Trait.LEGS_INDEPENDENT,
        most=180,
        step=45,
    )
    strict_headings: bool = rule(
        False,
        "No turning on the spot: the first move has start_heading, and the last goal_heading. Default false.",
        **_STEERING,
        traits=Trait.REVERSIBLE | Trait.JOINABLE | Trait.LEGS_INDEPENDENT,
    )
    distance: str = rule(
        "steps",
        "What step_cost is paid for. steps (the default): a move. ground: a metre of level distance, or a "
        "cell's side on a board that has no placement.",
        check=None,
        traits=PLAIN,
        choices=("steps", "ground"),
    )
    slope: Slope | None = rule(
        None,
        "Multiplies a move's step by a factor for its grade: its rise over its level distance. Pairs of a "
        "grade and its factor, joined by straight lines; a grade outside them is not allowed. Or tobler, "
        "the hiking function. It needs heights.",
        check=too_steep,
        traits=Trait.REVERSIBLE | Trait.JOINABLE | Trait.HISTORY_FREE | Trait.LEGS_INDEPENDENT,
    )
    jumps: tuple[Jump, ...] = rule(
        (),
        f"Up to {MAX_JUMPS} leaps that may be made from any cell, over whatever lies between.",
        check=None,
        traits=PLAIN,
    )
    max_jumps: int | None = rule(
        None,
        "How many jumps a route may make. Default: any number.",
        check=legality.too_many_jumps,
        traits=Trait.REVERSIBLE | Trait.SMOOTHABLE,
        most=1_000_000,
        only_with="jumps",
    )
    walk: bool = rule(
        True,
        "With false there are no moves, only jumps and links, as for a knight. Default true.",
        check=legality.any_move,
        traits=PLAIN & ~Trait.FLOODABLE,
    )

    def __post_init__(self) -> None:
        if self.wait_cost is _AS_STEP_COST:
            object.__setattr__(self, "wait_cost", self.step_cost)
        for name in (each.name for each in fields(self) if each.type is float):
            if not 0 <= getattr(self, name) <= sys.float_info.max:
                raise _refusal(name, f"{name} must be a finite number of 0 or more.")
            object.__setattr__(self, name, float(getattr(self, name)))  # kernels are compiled for floats
        if self.min_straight > (self.max_straight or MAX_STRAIGHT):
            raise _refusal("min_straight", "min_straight is above max_straight, so no run could keep both.")
        if self.agent_radius and self.diagonals != "never":
            # A disc that fits on all four cells around a diagonal move is clear all along it.
            object.__setattr__(self, "diagonals", "no-corner-cutting")
        check_exclusions(self.declared, self.in_use, "/rules")
        for position, (by, _) in enumerate(self.jumps):
            if not self.is_leap(*by):
                detail = f"A jump by {list(by)} is no leap: a path could not tell it from a move or a wait."
                raise _refusal(f"jumps/{position}/by", detail)

    @classmethod
    def of(cls, preset: str | None, chosen: dict[str, Any]) -> "Rules":
        """A preset's rules, with each chosen one in place of its own."""
        for name in () if preset is None else PRESETS[preset].needs:
            if name not in chosen:
                raise _refusal(name, f"The preset {preset} needs rules.{name}.")
        rules = cls(**chosen if preset is None else PRESETS[preset].rules | chosen)
        if rules.distance == "ground" and "diagonal_factor" in chosen:
            detail = (
                "With the distance ground, a diagonal move pays for its length. Leave out diagonal_factor."
            )
            raise _refusal("diagonal_factor", detail)
        return rules

    @property
    def declared(self) -> Mapping[str, Declaration]:
        kind: type = type(self)
        return declarations(kind)

    @cached_property
    def in_use(self) -> frozenset[str]:
        """The names of the rules that are not at their defaults, and can change an answer."""
        changed = set(changed_in(self)) - ({"wait_cost"} if self.wait_cost == self.step_cost else set())
        return frozenset(name for name in changed if (self.declared[name].only_with or name) in changed)

    def is_leap(self, rows: Any, cols: Any) -> Any:
        """Whether a step of this size can be no move and no wait. For one step or arrays of them."""
        moves = abs(rows) + abs(cols) if self.diagonals == "never" else np.maximum(abs(rows), abs(cols))
        return moves > (1 if self.walk else 0)

    def move_costs(self, cell_side: float) -> tuple[float, float]:
        """Of a straight move and of a diagonal one. Both are finite, so that a weight of 0 makes them 0."""
        straight = min(self.step_cost * (cell_side if self.distance == "ground" else 1), sys.float_info.max)
        return straight, min(straight * self.diagonal_factor, sys.float_info.max)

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


_ON_THE_GROUND = {"distance": "ground", "weighting": "mean", "diagonals": "corner-cutting"}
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
    "least-cost-path": Preset(
        "A GIS's least-cost path: each metre pays the mean weight of its two cells, in eight directions.",
        _ON_THE_GROUND,
    ),
    "hiking": Preset(
        "Seconds on foot over heights in metres, by Tobler's hiking function. Weights multiply the time.",
        _ON_THE_GROUND | {"slope": "tobler", "step_cost": 0.6},
    ),
}
