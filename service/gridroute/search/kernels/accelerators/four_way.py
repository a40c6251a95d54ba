"""Four-way moves between one start and one goal. A side is half of a heading."""

from typing import NamedTuple

from gridroute.model.cells import OPEN, Array
from gridroute.search.kernels.compiler import inline, unsigned

UP, RIGHT, DOWN, LEFT = range(4)
# A side, the offset of the cell there, and whether that is nearer to the goal.
Way = tuple[int, int, bool]


class Endpoints(NamedTuple):
    kinds: Array
    width: int
    start: int
    goal: int


@inline
def sides_onward(endpoints: Endpoints, cell: int, last_side: int) -> int:
    """A bit for each open side but the one behind."""
    sides = (endpoints.kinds[unsigned(cell - endpoints.width)] == OPEN) << UP
    sides |= (endpoints.kinds[unsigned(cell + 1)] == OPEN) << RIGHT
    sides |= (endpoints.kinds[unsigned(cell + endpoints.width)] == OPEN) << DOWN
    sides |= (endpoints.kinds[unsigned(cell - 1)] == OPEN) << LEFT
    return int(sides & ~(1 << (last_side ^ 2)))


@inline
def is_one(sides: int) -> bool:
    """Whether just one of the four bits is set, as in a corridor."""
    return bool(0b1_0001_0110 >> sides & 1)


@inline
def ways_by_promise(rows_left: int, cols_left: int, last_side: int, width: int) -> tuple[Way, Way, Way, Way]:
    """The four ways out of a cell, the most promising last, so that a stack tries it first.

    That is the axis with more distance left, which keeps the most shortest routes open. The axis last moved
    along counts double, so that routes have long straights.
    """
    vertical = (DOWN, width, True) if rows_left > 0 else (UP, -width, rows_left < 0)
    horizontal = (RIGHT, 1, True) if cols_left > 0 else (LEFT, -1, cols_left < 0)
    is_steep = abs(rows_left) << (1 - last_side % 2) > abs(cols_left) << (last_side % 2)
    best, good = (vertical, horizontal) if is_steep else (horizontal, vertical)
    return (best[0] ^ 2, -best[1], False), (good[0] ^ 2, -good[1], False), good, best
