"""Heights, and what a move's grade does to its price."""

import math
from collections.abc import Iterator
from functools import cached_property

import numpy as np

from gridroute.model.budget import reserve
from gridroute.model.cells import WAIT, Array
from gridroute.model.errors import GridrouteError
from gridroute.model.grid import bordered
from gridroute.model.legality import Walk

Slope = str | tuple[tuple[float, float], ...]  # "tobler", or (grade, factor) by rising grade

MAX_SLOPE_POINTS = 1000
MAX_HEIGHT = 1e100  # so that no rise or grade overflows
GRADE_TOLERANCE = 1e-9
# Tobler's hiking function is exp(steepness * abs(grade - the quickest grade)). The exponent is capped so that
# a search can still add such factors up. A cost that may hold a capped one is refused as an overflow.
TOBLER = 3.5, -0.05, 600.0
MAX_TOBLER_COST = 1e250


class Heights:
    """`flat` is laid out like a grid's `kinds`, with NaN for a cell that has no height."""

    def __init__(self, heights: Array, pointer: str = "/heights") -> None:
        reserve(9 * heights.size)
        self.flat = bordered(heights, np.float64, math.nan)
        self.flat[np.isnan(self.flat)] = math.nan  # of the many NaNs, so that equal boards get equal ids
        self.plane = self.flat.reshape(len(heights) + 2, -1)[1:-1, 1:-1]
        if max(np.fmax.reduce(self.flat), -np.fmin.reduce(self.flat)) > MAX_HEIGHT:
            row, col = np.argwhere(np.abs(heights) > MAX_HEIGHT)[0]
            detail = f"The height at [{row}, {col}] must be a number from -{MAX_HEIGHT:g} to {MAX_HEIGHT:g}."
            raise GridrouteError.at(f"{pointer}/{row}/{col}", "invalid-request", detail)

    @cached_property
    def missing(self) -> Array:
        return np.flatnonzero(np.isnan(self.flat))


def factors_along(walk: Walk) -> Array:
    """One for each move. NaN where the grade is outside the table."""
    board, slope, is_move = walk.problem.board, walk.problem.rules.slope, walk.actions < WAIT
    assert board.heights is not None and slope is not None
    grades = np.diff(board.heights.flat[walk.cells])[is_move] / board.move_lengths(walk.cells, walk.actions)
    if isinstance(slope, str):
        steepness, best_grade, max_exponent = TOBLER
        return np.asarray(np.exp(np.minimum(steepness * np.abs(grades - best_grade), max_exponent)))
    known, factors = np.array(slope).T
    is_within = (known[0] - GRADE_TOLERANCE <= grades) & (grades <= known[-1] + GRADE_TOLERANCE)
    return np.where(is_within, np.interp(grades, known, factors), np.nan)


def too_steep(walk: Walk) -> Iterator[tuple[int, str]]:
    for action in np.flatnonzero(walk.actions < WAIT)[np.isnan(factors_along(walk))][:1]:
        yield action + 1, "is reached by a grade that is outside the slope table"
