"""What one search is asked, in cells of the grid. Every search by the core starts from `SearchSpec.of`."""

import math
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from gridroute.model.areas import cells_in
from gridroute.model.cells import FREE, Array, opposite
from gridroute.model.declaring import Trait
from gridroute.model.grid import Grid, WeightRange
from gridroute.model.questions import Question
from gridroute.model.route import charges_are_whole, start_steps
from gridroute.model.rules import Rules
from gridroute.model.shortcuts import Shortcuts
from gridroute.search.kernels.goals import GOAL, ROUNDING, STAGE, Goals
from gridroute.search.kernels.moves import filter_of

Cells = Sequence[int] | Array
# Buckets are made for slopes up to this factor. A steeper one only wastes some work.
TYPICAL_TOBLER_FACTOR = 256.0


class SearchSpec(NamedTuple):
    """A rule's policy finds its value in `question` or `rules`, so nothing is copied here by name."""

    question: Question
    rules: Rules  # the question's, but for a limit that is lifted for a first try
    seeds: Cells
    goals: Cells  # sorted, with none twice. With none, the search goes everywhere
    first_heading: int = FREE
    last_heading: int = FREE
    via: Sequence[int] = ()
    seed_costs: Array | None = None  # what each seed has cost already, if they differ
    is_backward: bool = False
    is_guided: bool = False  # by a heuristic, which makes it A*
    wants_all: bool = False  # or else only the cheapest goal
    max_cost: float = math.inf
    in_every_mode: bool = False  # whether a goal's costlier arrivals are wanted too
    wants_parents: bool = False
    wants_sources: bool = False
    first_mode: int = 0  # see rules/steering.py; any other goes on with a route that has moved already

    @classmethod
    def of(cls, question: Question, grid: Grid) -> "SearchSpec":
        """From the question's start or starts, to its goals. One that has neither may be given them."""
        question.check_heights(grid)
        starts, goals = question.ends
        seeds, via = cells_in(starts, grid), [grid.index(point) for point in getattr(question, "via", ())]
        headings, costs = (question.start_heading, getattr(question, "goal_heading", FREE)), None
        if len(seeds) > 1:
            seeds = seeds[question.can_start(seeds, grid)]
            costs = start_steps(question, grid, seeds)
        costs = costs if isinstance(costs, np.ndarray) else None
        return cls(question, question.rules, seeds, cells_in(goals, grid), *headings, via, costs)

    def reversed(self) -> "SearchSpec":
        """The same routes at the same costs, found from their other end."""
        self.question.require(Trait.REVERSIBLE, "A search from the goal", "/goal")
        return self._turned_round()

    def relaxed(self) -> "SearchSpec":
        """A search from the goal under the prices alone, whose costs are lower bounds for this one.

        It is right only if it is run with no memory, since that is where the irreversible rules are.
        """
        free = replace(
            self.rules, min_straight=1, max_straight=None, max_turn_angle=180, strict_headings=False
        )
        backward = self._turned_round()._replace(rules=free, last_heading=FREE)
        return backward._replace(
            is_guided=False, first_heading=backward.first_heading if self.rules.turn_cost else FREE
        )

    def _turned_round(self) -> "SearchSpec":
        return self._replace(
            seeds=self.goals,
            goals=np.sort(self.seeds),
            first_heading=opposite(self.last_heading),
            last_heading=opposite(self.first_heading),
            via=self.via[::-1],
            seed_costs=None,
            is_backward=not self.is_backward,
        )

    @property
    def move_costs(self) -> tuple[float, float]:
        return self.rules.move_costs(self.question.board.cell_side)

    def as_goals(self, rounding: float, waypoint_slack: float = math.inf, first_stage: int = 0) -> Goals:
        limit = math.nan if self.max_cost == math.inf else math.nextafter(self.max_cost, math.inf)
        stages = np.array(
            [*((cell, math.nan) for cell in (*[-1] * first_stage, *self.via)), (-1, limit)], STAGE
        )
        goals = np.empty(len(self.goals), GOAL)
        goals["cell"], goals["cost"] = self.goals, math.nan
        slacks = waypoint_slack, waypoint_slack if self.in_every_mode else 0.0
        unreached = np.array([len(goals)])
        return Goals(stages, goals, filter_of(goals["cell"]), unreached, self.wants_all, *slacks, rounding)


class Reached(NamedTuple):
    """What a sweep found: its goals, with NaN for no route; or if it has none, each cell reached, or more."""

    cells: Array | slice
    costs: Array
    memories: Array | None = None  # of those routes, if they have any
    parents: Array | None = None  # the cell before each on its route from a seed, or -1
    sources: Array | None = None  # the seed that each route comes from

    @property
    def nbytes(self) -> int:
        return sum(each.nbytes for each in self if isinstance(each, np.ndarray))


class Scale(NamedTuple):
    """How large the charges are."""

    least_factor: float  # by which a weight and the ground can multiply a move's price
    least_step: float  # a move or a jump
    greatest_rise: float  # of the priority, in one step
    rounding: float  # costs within this ratio of each other are equal


def ground_factors(spec: SearchSpec) -> tuple[float, float]:
    """By which a move's grade and its true length multiply its price: the least, and about the greatest."""
    slope, distortion = spec.rules.slope, spec.question.board.distortion
    least, greatest = distortion.ratios if distortion and spec.question.pays_true_lengths else (1.0, 1.0)
    if slope is None or isinstance(slope, str):
        return least, greatest * (TYPICAL_TOBLER_FACTOR if slope else 1.0)
    return least * min(factor for _, factor in slope), greatest * max(factor for _, factor in slope)


@lru_cache(maxsize=256)
def _scale_of_moves(
    rules: Rules, cell_side: float, weights: WeightRange, factors: tuple[float, float]
) -> Scale:
    if rules.max_breaks:
        weights = weights.including(WeightRange())  # a wall weighs 1
    steps = rules.move_costs(cell_side)[: 1 if rules.diagonals == "never" else 2]
    least, greatest = factors[0] * weights.least, factors[1] * weights.greatest
    rounding = 1.0 if factors == (1, 1) and charges_are_whole(rules, cell_side, weights) else ROUNDING
    return Scale(least, min(steps) * least, max(steps) * (greatest + least) + 4 * rules.turn_cost, rounding)


def scale_of(spec: SearchSpec, grid: Grid, shortcuts: Shortcuts) -> Scale:
    scale = _scale_of_moves(
        spec.rules, spec.question.board.cell_side, grid.weight_range, ground_factors(spec)
    )
    if not shortcuts and (len(spec.seeds) < 2 or not spec.is_guided):
        return scale
    # A link may lead right across the board, away from the goal, and several starts may lie as far apart.
    across = (grid.rows + grid.cols) * scale.least_step
    return scale._replace(
        least_step=float(shortcuts.jumps["cost"].min(initial=scale.least_step)),
        greatest_rise=scale.greatest_rise + 2 * float(shortcuts.costs.max(initial=0)) + across,
        rounding=ROUNDING if (shortcuts.costs % 1).any() else scale.rounding,
    )
