"""The factor by which the ground multiplies a move's price: for its true length, and for its grade."""

import math
from typing import NamedTuple

from gridroute.model.cells import COL_STEP, ROW_STEP, Array
from gridroute.search.kernels.compiler import inline, unsigned
from gridroute.search.kernels.distortion import CellShapes, true_length
from gridroute.search.kernels.memory import FORBIDDEN
from gridroute.search.kernels.moves import locate

SQRT_2 = math.sqrt(2)


class Slopes(NamedTuple):
    heights: Array  # by cell; empty if slope plays no part
    cell_side: float
    shapes: CellShapes
    pays_true_lengths: bool
    grades: Array  # rising; empty for Tobler's function
    factors: Array
    least_factor: float
    tolerance: float  # how far outside the table a grade may be
    tobler: tuple[float, float, float]  # see model/slope.py


@inline
def factor_between(slopes: Slopes, source: int, target: int, heading: int, width: int) -> float:
    """`heading` may be the move's own or the opposite one."""
    length = even_length = SQRT_2 if heading & 1 else 1.0
    factor = 1.0
    if len(slopes.shapes.nodes):
        row, col = locate(min(source, target), width)
        rows, cols = ROW_STEP[unsigned(heading)], COL_STEP[unsigned(heading)]
        # The earlier of the two cells is above the other, or else to its left.
        middle_col = col + (rows * cols if rows else 1) / 2
        length = true_length(slopes.shapes, row + abs(rows) / 2, middle_col, float(rows), float(cols))
        factor = length / even_length if slopes.pays_true_lengths else 1.0
    if len(slopes.heights):
        rise = slopes.heights[unsigned(target)] - slopes.heights[unsigned(source)]
        factor *= _factor_of(slopes, rise / (length * slopes.cell_side))
    return factor


@inline
def _factor_of(slopes: Slopes, grade: float) -> float:
    grades = slopes.grades
    if len(grades) == 0:
        steepness, best_grade, max_exponent = slopes.tobler
        return math.exp(min(steepness * abs(grade - best_grade), max_exponent))
    low, high = 0, len(grades) - 1
    if not grades[low] - slopes.tolerance <= grade <= grades[high] + slopes.tolerance:
        return FORBIDDEN
    if grade <= grades[low] or grade >= grades[high]:
        return float(slopes.factors[low if grade <= grades[low] else high])
    while high - low > 1:
        middle = (low + high) >> 1
        low, high = (middle, high) if grades[middle] <= grade else (low, middle)
    share = (grade - grades[low]) / (grades[high] - grades[low])
    return float(slopes.factors[low] + share * (slopes.factors[high] - slopes.factors[low]))
