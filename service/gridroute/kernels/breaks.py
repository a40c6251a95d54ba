"""A* over ticks with a budget of breaks, keeping one byte of dominance a cell."""

from typing import NamedTuple

from gridroute.kernels import buckets
from gridroute.kernels.compiler import kernel
from gridroute.kernels.grid import (
    Clock,
    Trip,
    leads_away,
    locate,
    offset_of,
    sides_by_promise,
    ticks_until_day,
)
from gridroute.kernels.log import ANSWER, EXHAUSTED, FOUND, FULL, PAUSED, Log, must_pause, note_expansion
from gridroute.kernels.trail import remember
from gridroute.model.cells import OPEN, WALL, Array


class Allowance(NamedTuple):
    breaks: int
    bits: int  # a priority is (ticks lost against the straight line) << bits | breaks made
    binds: bool  # if not, breaks only order ties, and are counted no further than `breaks`


@kernel
def search(
    queue: buckets.Buckets, log: Log, trip: Trip, clock: Clock, allowed: Allowance, best: Array, trail: Array
) -> int:
    """`best` is one more than the most breaks left with which each cell has been settled."""
    kinds, width = trip.kinds, trip.width
    goal_row, goal_col = locate(trip.goal, width)
    start_row, start_col = locate(trip.start, width)
    straight_line = abs(goal_row - start_row) + abs(goal_col - start_col)
    while not buckets.is_empty(queue):
        if must_pause(log):
            return PAUSED
        if not buckets.has_room(queue, 4):
            return FULL
        priority, entry = buckets.pop(queue)
        cell, last_side = entry >> 2, entry & 3
        made = priority & ((1 << allowed.bits) - 1)
        layer = made if allowed.binds else 0
        rank = allowed.breaks + 1 - layer
        if best[cell] >= rank:
            continue
        best[cell] = rank
        remember(trail, layer, cell, last_side)
        note_expansion(log, cell)
        if cell == trip.goal:
            log.counts[ANSWER] = layer
            return FOUND
        row, col = locate(cell, width)
        rows_left, cols_left = goal_row - row, goal_col - col
        for side in sides_by_promise(rows_left, cols_left, last_side):
            beside = cell + offset_of(2 * side, width)
            lost = 2 * leads_away(side, rows_left, cols_left)
            if kinds[beside] == OPEN and best[beside] < rank:
                buckets.push(queue, priority + (lost << allowed.bits), beside << 2 | side)
            elif kinds[beside] == WALL and best[beside] < rank - allowed.binds:
                tick = straight_line + (priority >> allowed.bits) - abs(rows_left) - abs(cols_left)
                lost += ticks_until_day(clock, tick)
                rise = (lost << allowed.bits) + (made < allowed.breaks)
                buckets.push(queue, priority + rise, beside << 2 | side)
    return EXHAUSTED
