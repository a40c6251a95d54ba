"""Moving about the flat, bordered array of cells."""

from typing import NamedTuple

import numpy as np

from gridroute.kernels.compiler import part
from gridroute.model.cells import COL_STEP, OPEN, ROW_STEP, Array

# A four-way side is half of its heading.
UP, RIGHT, DOWN, LEFT = range(4)


class Trip(NamedTuple):
    kinds: Array
    width: int
    start: int
    goal: int


class Clock(NamedTuple):
    day: int
    period: int
    offset: int


@part
def offset_of(heading: int, width: int) -> int:
    return int(ROW_STEP[heading] * width + COL_STEP[heading])


@part
def locate(cell: int, width: int) -> tuple[int, int]:
    """Row and column in the bordered array."""
    row = int(np.int64(np.uint32(cell) // np.uint32(width)))  # unsigned division is the quick kind
    return row, cell - row * width


@part
def open_sides(kinds: Array, width: int, cell: int, heading: int) -> int:
    """How many of the two cells beside a diagonal move are open."""
    beside_row, beside_col = cell + ROW_STEP[heading] * width, cell + COL_STEP[heading]
    return int(kinds[beside_row] == OPEN) + int(kinds[beside_col] == OPEN)


@part
def ticks_until_day(clock: Clock, tick: int) -> int:
    phase = (tick + clock.offset) % clock.period
    return 0 if phase < clock.day else clock.period - phase


@part
def sides_by_promise(rows_left: int, cols_left: int, last_side: int) -> tuple[int, int, int, int]:
    """The four sides, the most promising last, so that a stack tries it first.

    That is the axis with more distance left, which keeps the most shortest routes open. The axis last moved
    along counts double, so that routes have long straights.
    """
    vertical = DOWN if rows_left > 0 else UP
    horizontal = RIGHT if cols_left > 0 else LEFT
    if abs(rows_left) << (1 - last_side % 2) > abs(cols_left) << (last_side % 2):
        return vertical ^ 2, horizontal ^ 2, horizontal, vertical
    return horizontal ^ 2, vertical ^ 2, vertical, horizontal


@part
def leads_away(side: int, rows_left: int, cols_left: int) -> bool:
    return bool(ROW_STEP[2 * side] * rows_left + COL_STEP[2 * side] * cols_left <= 0)
