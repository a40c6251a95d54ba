"""A* over cells alone, for four-way boards whose weights are bytes."""

from gridroute.model.cells import OPEN, Array
from gridroute.search.kernels.accelerators import stacks
from gridroute.search.kernels.accelerators.four_way import (
    Endpoints,
    Way,
    is_one,
    sides_onward,
    ways_by_promise,
)
from gridroute.search.kernels.compiler import brief_kernel, inline, kernel, trailing_zeros, unsigned
from gridroute.search.kernels.moves import locate, offset_of
from gridroute.search.kernels.stats import (
    EXHAUSTED,
    FOUND,
    FULL,
    PAUSED,
    Stats,
    must_pause,
    note_expansion,
)
from gridroute.search.kernels.stores import put

# In `parents`, a settled cell holds 1 + the side by which it was entered. PROMISED marks a cell that is not
# settled yet, but whose best possible entry is in the queue, so that no other need be pushed.
SETTLED, PROMISED = 7, 8


@inline
def _weight(weights: Array, cell: int) -> int:
    return int(weights[unsigned(cell)]) if len(weights) else 1


@inline
def _follow_corridor(
    stats: Stats, endpoints: Endpoints, weights: Array, parents: Array, cell: int, onward: int, most: int
) -> tuple[int, int]:
    """The entry for the corridor's far end, or 0 if that is of no use, and the weights up to there.

    Its cells are settled early. That only bars a route that would come back along it to `cell`, which is
    rightly settled already.
    """
    spent = 0
    while True:
        side = int(trailing_zeros(onward))
        cell += offset_of(2 * side, endpoints.width)
        spent += _weight(weights, cell)
        onward = sides_onward(endpoints, cell, side)
        if parents[unsigned(cell)]:
            return 0, 0
        if cell == endpoints.goal or spent > most or not is_one(onward):
            return cell << 2 | side, spent
        parents[unsigned(cell)] = side + 1
        note_expansion(stats, cell)


@inline
def _offer(
    queue: stacks.Stacks,
    endpoints: Endpoints,
    weights: Array,
    parents: Array,
    cell: int,
    way: Way,
    base: int,
    least: int,
) -> None:
    side, offset, is_nearer = way
    beside = cell + offset
    known = parents[unsigned(beside)]
    wanted = endpoints.kinds[unsigned(beside)] | known == OPEN
    # Priorities only rise, so no later entry can beat a step toward the goal.
    parents[unsigned(beside)] = known | (wanted & is_nearer) * PROMISED
    priority = base + _weight(weights, beside) + (-least if is_nearer else least)
    stacks.push_if(queue, wanted, priority, beside << 2 | side)


@kernel
def search(
    queue: stacks.Stacks, stats: Stats, endpoints: Endpoints, weights: Array, least: int, parents: Array
) -> int:
    """An entry is a cell and the side that it is entered by. `weights` may be empty.

    A priority is the cost so far plus the bound, less the bound at the start. The queue must allow a rise of
    four times the greatest weight.
    """
    goal_row, goal_col = locate(endpoints.goal, endpoints.width)
    while not stacks.is_empty(queue):
        if must_pause(stats):
            return PAUSED
        if not stacks.has_room(queue, 4):
            return FULL
        priority, entry = stacks.pop(queue)
        cell, last_side = entry >> 2, entry & 3
        if parents[unsigned(cell)] & SETTLED:
            continue
        parents[unsigned(cell)] = last_side + 1
        note_expansion(stats, cell)
        if cell == endpoints.goal:
            return FOUND
        row, col = locate(cell, endpoints.width)
        rows_left, cols_left = goal_row - row, goal_col - col
        onward = sides_onward(endpoints, cell, last_side)
        if is_one(onward) and cell != endpoints.start:
            entry, spent = _follow_corridor(
                stats, endpoints, weights, parents, cell, onward, len(queue.tops) // 4 - 1
            )
            row, col = locate(entry >> 2, endpoints.width)
            gained = abs(rows_left) + abs(cols_left) - abs(goal_row - row) - abs(goal_col - col)
            stacks.push_if(queue, entry != 0, priority + spent - least * gained, entry)
            continue
        worst, bad, good, best = ways_by_promise(rows_left, cols_left, last_side, endpoints.width)
        _offer(queue, endpoints, weights, parents, cell, worst, priority, least)
        _offer(queue, endpoints, weights, parents, cell, bad, priority, least)
        _offer(queue, endpoints, weights, parents, cell, good, priority, least)
        _offer(queue, endpoints, weights, parents, cell, best, priority, least)
    return EXHAUSTED


@brief_kernel
def trace_back(endpoints: Endpoints, parents: Array, cells: Array) -> int:
    cell, count = endpoints.goal, put(cells, 0, endpoints.goal)
    while cell != endpoints.start:
        cell -= offset_of(2 * (parents[unsigned(cell)] - 1), endpoints.width)
        count = put(cells, count, cell)
    return count
