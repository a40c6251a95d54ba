"""The factor by which a move's grade multiplies its price."""

import math
from typing import NamedTuple

from gridroute.model.cells import Array
from gridroute.search.kernels.compiler import inline, unsigned
from gridroute.search.kernels.memory import FORBIDDEN


class Slopes(NamedTuple):
    heights: Array  # by cell; empty if slope plays no part
    straight_length: float
    diagonal_length: float
    grades: Array  # rising; empty for Tobler's function
    factors: Array
    least_factor: float
    tolerance: float  # how far outside the table a grade may be
    tobler: tuple[float, float, float]  # see model/slope.py


@inline
def factor_between(slopes: Slopes, source: int, target: int, is_diagonal: bool) -> float:
    rise = slopes.heights[unsigned(target)] - slopes.heights[unsigned(source)]
    grade, grades = rise / (slopes.diagonal_length if is_diagonal else slopes.straight_length), slopes.grades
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
