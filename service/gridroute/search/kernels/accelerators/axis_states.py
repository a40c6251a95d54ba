"""The states of the turn-cost searches: a cell and an axis of travel.

A bidirectional search has four states a cell. Their `index` there is 0 or VERTICAL, plus FROM_GOAL for the
search that began at the goal. A state's `arrival` is a step along its axis, FORWARD or BACKWARD, or having
TURNED from the cell's other axis. `parents` holds that in two bits for each settled state, and a queue's
entry is cell << 4 | index << 2 | arrival.
"""

from gridroute.model.cells import OPEN, Array
from gridroute.search.kernels.accelerators import multi_fifo
from gridroute.search.kernels.accelerators.four_way import DOWN, LEFT, RIGHT, UP, Endpoints
from gridroute.search.kernels.compiler import brief_kernel, inline, unsigned
from gridroute.search.kernels.moves import offset_of
from gridroute.search.kernels.stats import Stats, note_expansion
from gridroute.search.kernels.stores import put

VERTICAL, FROM_GOAL = 1, 2
FORWARD, BACKWARD, TURNED = 1, 2, 3  # forward is east or south
SETTLED_BOTH_WAYS = TURNED << 2 | TURNED
FIRST_MOVES, TURNS = 0, 1  # two of the FIFOs; each search has its own use for the others
LONGEST_RUN = 128


@inline
def unpack(entry: int) -> tuple[int, int, int]:
    return entry >> 4, entry >> 2 & 3, entry & 3


@inline
def entry_of(cell: int, index: int, arrival: int) -> int:
    return cell << 4 | index << 2 | arrival


@inline
def stride_of(endpoints: Endpoints, index: int, arrival: int) -> int:
    stride = endpoints.width if index & VERTICAL else 1
    return stride if arrival == FORWARD else -stride


@inline
def reverse(arrival: int) -> int:
    return FORWARD + BACKWARD - arrival


@inline
def side_of(index: int, arrival: int) -> int:
    return (DOWN if index & VERTICAL else RIGHT) ^ 2 * (arrival == BACKWARD)


@inline
def move_by(side: int) -> tuple[int, int]:
    """The axis of a move by this side, and whether it is FORWARD or BACKWARD along it."""
    return 1 - (side & 1), FORWARD + ((side == UP) | (side == LEFT))


@inline
def arrival_at(parents: Array, cell: int, index: int) -> int:
    """How the state was reached, or 0 if it is not settled."""
    return int(parents[unsigned(cell)] >> 2 * index & 3)


@inline
def settle(parents: Array, cell: int, index: int, arrival: int) -> None:
    parents[unsigned(cell)] |= arrival << 2 * index


@inline
def can_enter(endpoints: Endpoints, parents: Array, cell: int, index: int) -> bool:
    return bool(endpoints.kinds[unsigned(cell)] | arrival_at(parents, cell, index) == OPEN)


@inline
def push_step(
    queue: multi_fifo.MultiFifo,
    fifo: int,
    priority: float,
    endpoints: Endpoints,
    parents: Array,
    cell: int,
    index: int,
    arrival: int,
) -> None:
    beside = cell + stride_of(endpoints, index, arrival)
    multi_fifo.push_if(
        queue, can_enter(endpoints, parents, beside, index), fifo, priority, entry_of(beside, index, arrival)
    )


@inline
def push_turn(
    queue: multi_fifo.MultiFifo,
    fifo: int,
    priority: float,
    endpoints: Endpoints,
    parents: Array,
    cell: int,
    index: int,
) -> None:
    """Queue a turn onto the cell's other axis, if that leads anywhere new."""
    other = index ^ VERTICAL
    stride = stride_of(endpoints, other, FORWARD)
    leads_on = can_enter(endpoints, parents, cell + stride, other) | can_enter(
        endpoints, parents, cell - stride, other
    )
    wanted = leads_on & (arrival_at(parents, cell, other) == 0)
    multi_fifo.push_if(queue, wanted, fifo, priority, entry_of(cell, other, TURNED))


@brief_kernel
def start(
    queue: multi_fifo.MultiFifo,
    stats: Stats,
    endpoints: Endpoints,
    parents: Array,
    end: int,
    *priorities: float,
) -> None:
    """Settle the start, and queue the move by each side at its priority. `end` is 0 or FROM_GOAL."""
    for side in (UP, LEFT, RIGHT, DOWN):
        cell, (axis, arrival) = endpoints.start + offset_of(2 * side, endpoints.width), move_by(side)
        if endpoints.kinds[cell] == OPEN:
            multi_fifo.insert(queue, FIRST_MOVES, priorities[side], entry_of(cell, end | axis, arrival))
    parents[endpoints.start] |= SETTLED_BOTH_WAYS << 2 * end
    note_expansion(stats, endpoints.start)


@brief_kernel
def trace_back(endpoints: Endpoints, parents: Array, index: int, cells: Array) -> int:
    cell, count = endpoints.goal, put(cells, 0, endpoints.goal)
    while cell != endpoints.start:
        arrival = arrival_at(parents, cell, index)
        if arrival == TURNED:
            index ^= VERTICAL
            arrival = arrival_at(parents, cell, index)
        cell -= stride_of(endpoints, index, arrival)
        count = put(cells, count, cell)
    return count
