"""A* over cells alone, for four-way boards whose weights are bytes."""

from gridroute.kernels import buckets
from gridroute.kernels.compiler import kernel
from gridroute.kernels.grid import Trip, leads_away, locate, offset_of, sides_by_promise
from gridroute.kernels.log import EXHAUSTED, FOUND, FULL, PAUSED, Log, must_pause, note_expansion
from gridroute.model.cells import OPEN, Array


@kernel
def search(queue: buckets.Buckets, log: Log, trip: Trip, weights: Array, least: int, came: Array) -> int:
    """An entry is a cell and the side that it is entered by; `came` holds that side plus 1 once settled.

    A priority is the cost so far plus the bound, less the bound at the start. `weights` may be empty.
    """
    kinds, width = trip.kinds, trip.width
    goal_row, goal_col = locate(trip.goal, width)
    while not buckets.is_empty(queue):
        if must_pause(log):
            return PAUSED
        if not buckets.has_room(queue, 4):
            return FULL
        priority, entry = buckets.pop(queue)
        cell, last_side = entry >> 2, entry & 3
        if came[cell]:
            continue
        came[cell] = last_side + 1
        note_expansion(log, cell)
        if cell == trip.goal:
            return FOUND
        row, col = locate(cell, width)
        rows_left, cols_left = goal_row - row, goal_col - col
        for side in sides_by_promise(rows_left, cols_left, last_side):
            beside = cell + offset_of(2 * side, width)
            if kinds[beside] | came[beside] == OPEN:
                weight = weights[beside] if len(weights) else 1
                rise = weight + least if leads_away(side, rows_left, cols_left) else weight - least
                buckets.push(queue, priority + rise, beside << 2 | side)
    return EXHAUSTED


@kernel
def trace_back(trip: Trip, came: Array, moves: Array) -> int:
    """Fill the end of `moves` with the route's headings, and give the position of the first."""
    cell, first = trip.goal, len(moves)
    while cell != trip.start:
        first -= 1
        moves[first] = heading = 2 * (came[cell] - 1)
        cell -= offset_of(heading, trip.width)
    return first
