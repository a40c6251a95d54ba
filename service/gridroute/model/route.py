"""What is true of every route's cost: when it is whole, and when it is too large to trust."""

import math
from collections.abc import Iterable
from typing import Any

import numpy as np

from gridroute.model.cells import FREE, HEADINGS
from gridroute.model.errors import GridrouteError
from gridroute.model.grid import Grid, WeightRange
from gridroute.model.legality import Violation
from gridroute.model.questions import Question
from gridroute.model.rules import Rules
from gridroute.model.slope import MAX_TOBLER_COST

# An exact int while every charge in it is whole, and a float otherwise.
Cost = int | float

GREATEST_EXACT_COST = 2**53
BYTES_PER_TICK = 80  # what checking, pricing and describing a route takes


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


def added(costs: Iterable[Cost]) -> Cost:
    try:
        return sum(costs)
    except OverflowError:  # an int too large for a float met a float
        raise cost_overflow() from None


def total(costs: Iterable[Cost]) -> Cost:
    if (cost := added(costs)) > GREATEST_EXACT_COST and (isinstance(cost, int) or cost == math.inf):
        raise cost_overflow()
    return cost


def plain_number(value: float) -> int | float:
    """5.0 as 5, so that JSON shows it as an integer."""
    return int(value) if float(value).is_integer() and value <= GREATEST_EXACT_COST else value


def heading_name(heading: int) -> str | None:
    return None if heading == FREE else HEADINGS[heading]


class IllegalRouteError(Exception):
    """If a solver made the route, this is a fault of ours, and the answer is not sent."""

    def __init__(self, violation: Violation) -> None:
        super().__init__(violation.detail)
        self.violation = violation
