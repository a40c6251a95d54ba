"""The Lagrangian bound of core/lagrangian.py, where every tick costs 1 and turns are free."""

from typing import NamedTuple

from gridroute.model.cells import (
    COL_STEP,
    OPEN,
    ROW_STEP,
    SOLID,
    WALL,
    Array,
)
from gridroute.search.kernels.accelerators import stacks
from gridroute.search.kernels.accelerators.break_parents import remember
from gridroute.search.kernels.accelerators.four_way import (
    Endpoints,
)
from gridroute.search.kernels.clock import Clock, ticks_until_day
from gridroute.search.kernels.compiler import (
    inline,
    kernel,
    unsigned,
)
from gridroute.search.kernels.moves import locate, offset_of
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


class Relaxation(NamedTuple):
    multiplier: int
    costs: Array  # per cell: 1 + the relaxed cost from there to the goal, or 0 if no less than the start's


class TwoFifos(NamedTuple):
    # Two queues, which each cell enters once: open cells from the front, and walls from the back.
    cells: Array
    ends: Array  # the head and tail of each


@kernel
def relax(queues: TwoFifos, stats: Stats, endpoints: Endpoints, relaxation: Relaxation) -> int:
    """Dijkstra from the goal until it meets the start. A cell's first cost is final."""
    (cells, ends), (multiplier, costs) = queues, relaxation
    open_head, open_tail, wall_head, wall_tail = ends[0], ends[1], ends[2], ends[3]
    status = FOUND
    while not costs[endpoints.start]:
        has_open, has_wall = open_head < open_tail, wall_head > wall_tail
        if must_pause(stats) or not (has_open or has_wall):
            status = PAUSED if has_open or has_wall else EXHAUSTED
            break
        if has_wall and (not has_open or costs[cells[wall_head]] + multiplier < costs[cells[open_head]]):
            cell, wall_head = cells[wall_head], wall_head - 1
            cost = costs[cell] + 1 + multiplier
        else:
            cell, open_head = cells[open_head], open_head + 1
            cost = costs[cell] + 1
        note_expansion(stats, cell)
        for beside in (cell - endpoints.width, cell - 1, cell + 1, cell + endpoints.width):
            # No branches: on a random board they could not be predicted.
            kind, known = endpoints.kinds[unsigned(beside)], costs[unsigned(beside)]
            is_new = known == 0
            costs[unsigned(beside)] = known + is_new * cost
            cells[unsigned(open_tail)] = cells[unsigned(wall_tail)] = beside
            open_tail += is_new & (kind == OPEN)
            wall_tail -= is_new & (kind == WALL)
    ends[0], ends[1], ends[2], ends[3] = open_head, open_tail, wall_head, wall_tail
    return status


@kernel
def count_walls(endpoints: Endpoints, relaxation: Relaxation) -> int:
    """How many walls a cheapest relaxed route breaks."""
    cell, walls = endpoints.start, 0
    while cell != endpoints.goal:
        for beside in (cell - endpoints.width, cell - 1, cell + 1, cell + endpoints.width):
            kind, cost = endpoints.kinds[beside], relaxation.costs[beside]
            if kind != SOLID and cost and cost + 1 + relaxation.multiplier * kind == relaxation.costs[cell]:
                cell, walls = beside, walls + kind
                break
    return walls


@inline
def _ticks_left(
    endpoints: Endpoints, relaxation: Relaxation, cell: int, distance: int, breaks_left: int
) -> int:
    cost = relaxation.costs[cell] or relaxation.costs[endpoints.start]
    return int(max(cost - 1 - relaxation.multiplier * breaks_left, distance))


@inline
def _is_settled(settled: Array, cell: int, made: int) -> bool:
    return bool(settled[cell, made >> 3] >> (made & 7) & 1)


@kernel
def search(
    queue: stacks.Stacks,
    stats: Stats,
    endpoints: Endpoints,
    clock: Clock,
    max_breaks: int,
    relaxation: Relaxation,
    settled: Array,
    planes: Array,
) -> int:
    """A* over (cell, breaks made), with a bit in `settled` for each.

    An entry is cell << 10 | breaks made << 2 | side.
    """
    kinds, width = endpoints.kinds, endpoints.width
    goal_row, goal_col = locate(endpoints.goal, width)
    row, col = locate(endpoints.start, width)
    at_start = _ticks_left(
        endpoints, relaxation, endpoints.start, abs(goal_row - row) + abs(goal_col - col), max_breaks
    )
    priority, pause_at = 0, stacks.priority_to_pause_at(queue)
    while not stacks.is_empty(queue):
        if must_pause(stats) or priority > pause_at:
            return PAUSED
        if not stacks.has_room(queue, 4):
            return FULL
        priority, entry = stacks.pop(queue)
        cell, made = entry >> 10, entry >> 2 & 255
        if _is_settled(settled, cell, made):
            continue
        settled[cell, made >> 3] |= 1 << (made & 7)
        remember(planes, made, cell, entry & 3)
        note_expansion(stats, cell)
        if cell == endpoints.goal:
            stats.counts[ANSWER] = made
            return FOUND
        row, col = locate(cell, width)
        rows_left, cols_left = goal_row - row, goal_col - col
        tick = (
            at_start
            + priority
            - _ticks_left(endpoints, relaxation, cell, abs(rows_left) + abs(cols_left), max_breaks - made)
        )
        for side in range(4):
            beside = cell + offset_of(2 * side, width)
            kind = kinds[beside]
            if kind == SOLID or made + kind > max_breaks or _is_settled(settled, beside, made + kind):
                continue
            arrival = tick + 1 + (ticks_until_day(clock, tick) if kind == WALL else 0)
            distance = abs(rows_left - ROW_STEP[2 * side]) + abs(cols_left - COL_STEP[2 * side])
            left = _ticks_left(endpoints, relaxation, beside, distance, max_breaks - made - kind)
            stacks.push(queue, arrival + left - at_start, beside << 10 | (made + kind) << 2 | side)
    return EXHAUSTED
