"""A reservation table: for each cell, the safe intervals between the visits of other agents, or its closures.

    tick       0 1 2 3 4 5 6 7 ...
    visitor    . . a a b . . .
    intervals  0 to 1, then an empty one between a and b, then 5 to FOREVER

So a cell has one interval more than it has visits. Cells that nobody visits share the first interval.
"""

from typing import Any, NamedTuple

import numpy as np

from gridroute.model.cells import Array
from gridroute.search.kernels.compiler import inline, unsigned, widen

FOREVER = 2**31 - 3
NOBODY = NOWHERE = -1
# `agent` is the one whose arrival, from the cell `came_from`, closes the interval.
INTERVAL = np.dtype([(name, np.int32) for name in ("opens", "closes", "came_from", "agent")])
# Where a cell's intervals begin, and how many visits they hold and have room for.
BLOCK = np.dtype([(name, np.int32) for name in ("first", "visits", "room")])


class Reservations(NamedTuple):
    blocks: Array  # by cell
    intervals: Array
    used: Array  # one number: how many of `intervals` belong to a block


@inline
def interval_at(table: Reservations, cell: int, tick: int) -> int:
    """The cell's first interval that has not closed by this tick."""
    block = table.blocks[unsigned(cell)]
    first, count = widen(block.first), block.visits + 1
    while count > 1:
        half = count >> 1
        first += half * (table.intervals[unsigned(first + half - 1)].closes < tick)
        count -= half
    return int(first)


@inline
def free_from(table: Reservations, cell: Any) -> Any:
    """The tick from which nobody comes to a cell, or to each of an array. Past FOREVER if one stays there."""
    block = table.blocks[unsigned(cell)]
    return table.intervals[unsigned(block["first"] + block["visits"])]["opens"]


@inline
def occupant(table: Reservations, cell: int, tick: int) -> int:
    interval = interval_at(table, cell, tick)
    return widen(table.intervals[interval - 1].agent) if table.intervals[interval].opens > tick else NOBODY


@inline
def is_taken(table: Reservations, cell: int, tick: int) -> bool:
    return bool(table.intervals[unsigned(interval_at(table, cell, tick))].opens > tick)


@inline
def earliest_like(timing: Any, tick: int) -> int:
    """From its `horizon` on, all repeats each `period`. For a tick less than two periods past that."""
    return int(tick - timing.period if tick >= timing.horizon + timing.period else tick)


@inline
def closes_ring(table: Reservations, source: int, target: int, tick: int, longest: int) -> bool:
    """Whether the agents that follow a step, which arrives at this tick, form a line back to its target.

    A line of more than `longest` is taken to do so.
    """
    for _ in range(longest):
        interval = table.intervals[interval_at(table, source, tick - 1)]
        if interval.closes != tick - 1 or interval.came_from == NOWHERE:
            return False
        source = widen(interval.came_from)
        if source == target:
            break
    return True


@inline
def is_closed_from(table: Reservations, interval: int, cell: int) -> bool:
    """Whether an agent that closes the interval comes from this cell. Several may arrive at once."""
    closes = table.intervals[unsigned(interval)].closes
    while table.intervals[unsigned(interval)].closes == closes:
        if table.intervals[unsigned(interval)].came_from == cell:
            return True
        interval += 1
    return False


@inline
def _make_room(table: Reservations, cell: int) -> bool:
    """For one more visit. A block that is full moves to the end, with twice the room.

    One that lists closures has no room of its own, since other cells may share it.
    """
    block, first = table.blocks[cell], table.used[0]
    if block.visits < block.room:
        return True
    room = 2 * block.visits + 1
    if first + room >= len(table.intervals):
        return False
    for position in range(block.visits + 1):
        table.intervals[first + position] = table.intervals[block.first + position]
    block.first, block.room, table.used[0] = first, room, first + room + 1
    return True


@inline
def reserve(table: Reservations, agent: int, path: Array, stays: bool) -> bool:
    """Add a path that collides with none, and that `stays` on its last cell. False if it did not all fit."""
    intervals, end = table.intervals, len(path)
    while end:
        cell, arrival = path[end - 1], end - 1
        while arrival and path[arrival - 1] == cell:
            arrival -= 1
        if not _make_room(table, cell):
            return False
        block = table.blocks[cell]
        split = block.first + block.visits
        intervals[split + 1] = intervals[split]
        while intervals[split].opens > arrival:
            split -= 1
            intervals[split + 1] = intervals[split]
        before, block.visits = intervals[split], block.visits + 1
        before.closes, before.agent = arrival - 1, agent
        before.came_from = path[arrival - 1] if arrival else NOWHERE
        intervals[split + 1].opens = FOREVER + 1 if stays and end == len(path) else end
        end = arrival
    return True


@inline
def release(table: Reservations, agent: int, path: Array) -> None:
    """Take out as much of the path as `reserve` put in."""
    intervals = table.intervals
    for tick in range(len(path)):
        if tick and path[tick - 1] == path[tick]:
            continue
        block, merged = table.blocks[path[tick]], interval_at(table, path[tick], tick - 1)
        if intervals[merged].agent == agent and intervals[merged].closes == tick - 1:
            intervals[merged + 1].opens = intervals[merged].opens
            for position in range(merged, block.first + block.visits):
                intervals[position] = intervals[position + 1]
            block.visits -= 1
