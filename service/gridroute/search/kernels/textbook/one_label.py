"""The two textbook searches for turn costs that keep one label a cell, and so can be wrong.

The queue is the list of all labels so far, which lets the goal's label be traced back to a legal route.
"""

from typing import NamedTuple

from gridroute.model.cells import (
    EAST,
    NORTH,
    OPEN,
    SOUTH,
    WEST,
    Array,
)
from gridroute.search.kernels import label_lists
from gridroute.search.kernels.accelerators.four_way import (
    Endpoints,
)
from gridroute.search.kernels.compiler import (
    inline,
    kernel,
)
from gridroute.search.kernels.moves import offset_of
from gridroute.search.kernels.stats import (
    EXHAUSTED,
    FULL,
    OVERFLOWED,
    PAUSED,
    Stats,
    must_pause,
    note_expansion,
)

HEAD, TAIL = range(2)
_STRAIGHT, _RIGHT, _BACK, _LEFT = 0, 2, 4, 6


class Queue(NamedTuple):
    labels: Array  # the first is the start's
    ends: Array
    label_at: Array  # per cell: 1 + the position of its label, or 0


@inline
def _append(queue: Queue, parent: int, cell: int, heading: int, price: float) -> None:
    label_lists.write(queue.labels, queue.ends[TAIL], parent, cell, heading, price)
    queue.ends[TAIL] += 1


@inline
def _is_no_costlier(queue: Queue, cell: int, price: float) -> bool:
    known = queue.label_at[cell]
    return bool(known == 0 or price <= queue.labels[known - 1].cost)


@inline
def _is_lost(step: float, cost: float) -> bool:
    """Whether a step no longer changes the cost. These searches accept ties, so they would never end."""
    return cost + step == cost


@inline
def _append_move(queue: Queue, endpoints: Endpoints, parent: int, heading: int, charge: float) -> None:
    beside = queue.labels[parent].cell + offset_of(heading, endpoints.width)
    if endpoints.kinds[beside] == OPEN and beside != endpoints.start:
        _append(queue, parent, beside, heading, queue.labels[parent].cost + charge)


@kernel
def accept_on_leaving(queue: Queue, stats: Stats, endpoints: Endpoints, step: float, turn: float) -> int:
    """cell-bfs."""
    while queue.ends[HEAD] < queue.ends[TAIL]:
        if must_pause(stats):
            return PAUSED
        if queue.ends[TAIL] + 4 > len(queue.labels):
            return FULL
        current = queue.ends[HEAD]
        queue.ends[HEAD] += 1
        entry = queue.labels[current]
        if not _is_no_costlier(queue, entry.cell, entry.cost):
            continue
        if _is_lost(step, entry.cost):
            return OVERFLOWED
        queue.label_at[entry.cell] = current + 1
        note_expansion(stats, entry.cell)
        if current == 0:
            for heading in (EAST, SOUTH, WEST, NORTH):
                _append_move(queue, endpoints, current, heading, step)
        else:
            for bend in (_STRAIGHT, _RIGHT, _LEFT):
                _append_move(
                    queue, endpoints, current, (entry.heading + bend) & 7, step + turn if bend else step
                )
    return EXHAUSTED


@kernel
def price_from_cell(queue: Queue, stats: Stats, endpoints: Endpoints, step: float, turn: float) -> int:
    """One of the four runs of straight-first-bfs."""
    while queue.ends[HEAD] < queue.ends[TAIL]:
        if must_pause(stats):
            return PAUSED
        if queue.ends[TAIL] + 4 > len(queue.labels):
            return FULL
        current = queue.ends[HEAD]
        queue.ends[HEAD] += 1
        entry = queue.labels[current]
        note_expansion(stats, entry.cell)
        # The fault: this label may belong to a route that arrived with another heading.
        so_far = queue.labels[queue.label_at[entry.cell] - 1].cost
        if _is_lost(step, so_far):
            return OVERFLOWED
        for bend in (_STRAIGHT, _LEFT, _BACK, _RIGHT):
            heading = (entry.heading + bend) & 7
            beside = entry.cell + offset_of(heading, endpoints.width)
            price = so_far + (step + turn if bend else step)
            if endpoints.kinds[beside] == OPEN and _is_no_costlier(queue, beside, price):
                _append(queue, current, beside, heading, price)
                queue.label_at[beside] = queue.ends[TAIL]
    return EXHAUSTED
