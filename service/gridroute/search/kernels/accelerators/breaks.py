"""A* over ticks with a limit on breaks, keeping one byte of dominance a cell."""

from typing import NamedTuple

from gridroute.model.cells import (
    SOLID,
    WALL,
    Array,
)
from gridroute.search.kernels.accelerators import stacks
from gridroute.search.kernels.accelerators.break_parents import remember
from gridroute.search.kernels.accelerators.four_way import (
    Endpoints,
    Way,
    ways_by_promise,
)
from gridroute.search.kernels.clock import Clock, ticks_until_day
from gridroute.search.kernels.compiler import (
    inline,
    kernel,
    unsigned,
)
from gridroute.search.kernels.moves import locate
from gridroute.search.kernels.stats import (
    ANSWER,
    EXHAUSTED,
    FOUND,
    FULL,
    PAUSED,
    Stats,
    must_pause,
    note_expansion,
)

# A label's cell, rank and priority, and what breaking a wall from there adds to the priority.
Settled = tuple[int, int, int, int]


class Allowance(NamedTuple):
    breaks: int
    bits: int  # a priority is (ticks lost against the straight line) << bits | breaks made
    binds: bool  # if not, breaks only order ties, and are counted no further than `breaks`


@inline
def _offer(
    queue: stacks.Stacks, endpoints: Endpoints, allowed: Allowance, best: Array, settled: Settled, way: Way
) -> None:
    (cell, rank, priority, for_wall), (side, offset, is_nearer) = settled, way
    beside = cell + offset
    kind = endpoints.kinds[unsigned(beside)]
    is_wall = kind == WALL
    wanted = (kind != SOLID) & (best[unsigned(beside)] < rank - (is_wall & allowed.binds))
    rise = (0 if is_nearer else 2 << allowed.bits) + is_wall * for_wall
    stacks.push_if(queue, wanted, priority + rise, beside << 2 | side)


@kernel
def search(
    queue: stacks.Stacks,
    stats: Stats,
    endpoints: Endpoints,
    clock: Clock,
    allowed: Allowance,
    best: Array,
    planes: Array,
) -> int:
    """`best` is one more than the most breaks left with which each cell has been settled."""
    width = endpoints.width
    goal_row, goal_col = locate(endpoints.goal, width)
    start_row, start_col = locate(endpoints.start, width)
    straight_line = abs(goal_row - start_row) + abs(goal_col - start_col)
    priority, pause_at = 0, stacks.priority_to_pause_at(queue)
    while not stacks.is_empty(queue):
        if must_pause(stats) or priority > pause_at:
            return PAUSED
        if not stacks.has_room(queue, 4):
            return FULL
        priority, entry = stacks.pop(queue)
        cell, last_side = entry >> 2, entry & 3
        made = priority & ((1 << allowed.bits) - 1)
        layer = made if allowed.binds else 0
        rank = allowed.breaks + 1 - layer
        if best[cell] >= rank:
            continue
        best[cell] = rank
        remember(planes, layer, cell, last_side)
        note_expansion(stats, cell)
        if cell == endpoints.goal:
            stats.counts[ANSWER] = layer
            return FOUND
        row, col = locate(cell, width)
        rows_left, cols_left = goal_row - row, goal_col - col
        tick = straight_line + (priority >> allowed.bits) - abs(rows_left) - abs(cols_left)
        for_wall = (ticks_until_day(clock, tick) << allowed.bits) + (made < allowed.breaks)
        settled = cell, rank, priority, for_wall
        worst, bad, good, most_promising = ways_by_promise(rows_left, cols_left, last_side, width)
        _offer(queue, endpoints, allowed, best, settled, worst)
        _offer(queue, endpoints, allowed, best, settled, bad)
        _offer(queue, endpoints, allowed, best, settled, good)
        _offer(queue, endpoints, allowed, best, settled, most_promising)
    return EXHAUSTED
