"""Jump point search: A* over the few cells where a shortest eight-way route can have to bend."""

from typing import NamedTuple

from gridroute.model.cells import COL_STEP, EAST, FREE, NORTH, OPEN, ROW_STEP, SOUTH, WEST, Array
from gridroute.search.kernels import label_lists, queues
from gridroute.search.kernels.accelerators.bits import scan_backward, scan_forward
from gridroute.search.kernels.accelerators.four_way import Endpoints
from gridroute.search.kernels.compiler import inline, kernel, trailing_zeros, unsigned, widen
from gridroute.search.kernels.goals import PAST_TIES, ROUNDING
from gridroute.search.kernels.heuristics import Landmarks, by_landmarks
from gridroute.search.kernels.label_lists import NO_LABEL
from gridroute.search.kernels.moves import locate, offset_of
from gridroute.search.kernels.queues import BUCKET, LENGTH, ON_FLOOR, Buckets
from gridroute.search.kernels.stats import (
    ANSWER,
    EXHAUSTED,
    FOUND,
    FULL,
    PAUSED,
    Stats,
    count_expansion,
    must_pause,
)

# A diagonal goes back on the queue after this many cells, so that open ground is not scanned to its edge.
LONGEST_DIAGONAL = 24
MAX_SUCCESSORS = 4 * (2 * LONGEST_DIAGONAL + 2)
# One expansion may scan a hundred lines from end to end. So the longer they are, the fewer go between pauses.
LINE_CELLS_PER_SLICE = 1 << 24
# Here a label's `heading` is two sets of the headings with which routes of its cost have arrived. In the low
# bits are those that are yet to be followed on, and above them all.
ARRIVAL_BITS = 16
WAITING = (1 << ARRIVAL_BITS) - 1


class Frontier(NamedTuple):
    labels: Array
    used: Array  # one number: the labels so far
    queue: Buckets  # of labels
    # Per cell: its cheapest label. It is never cleared, so an entry counts only if that label names the cell
    # in turn (the sparse set of Briggs and Torczon).
    label_at: Array


class Scan(NamedTuple):
    endpoints: Endpoints
    rows: Array  # see bits.py
    cols: Array
    diagonal: float  # what a diagonal move costs, if a straight one costs 1
    goal_row: int
    goal_col: int
    landmarks: Landmarks


@inline
def octile_distance(scan: Scan, row: int, col: int) -> float:
    """To the goal."""
    rows, cols = abs(scan.goal_row - row), abs(scan.goal_col - col)
    return max(rows, cols) + (scan.diagonal - 1) * min(rows, cols)


@inline
def _cost_left(scan: Scan, row: int, col: int) -> float:
    return by_landmarks(scan.landmarks, row * scan.endpoints.width + col, octile_distance(scan, row, col))


@inline
def _label_of(frontier: Frontier, cell: int) -> int:
    known = frontier.label_at[unsigned(cell)]
    return int(known) if known < frontier.used[0] and frontier.labels[known].cell == cell else NO_LABEL


@inline
def _joins(labels: Array, entry: int, parent: int, arrival: int, cost: float) -> bool:
    """Add a route to a label of equal cost, so that it makes no difference which of the two came first.

    Gives whether the label must be queued again.
    """
    label = labels[unsigned(entry)]
    if cost > label.cost * ROUNDING:
        return False
    if labels[unsigned(parent)].cell < labels[unsigned(label.parent)].cell:
        label.parent = parent
    if label.heading & arrival:
        return False
    is_queued = label.heading & WAITING
    label.heading |= arrival
    return not is_queued


@inline
def _offer(
    frontier: Frontier, scan: Scan, parent: int, row: int, col: int, heading: int, cost: float
) -> None:
    cell = row * scan.endpoints.width + col
    entry, arrival = _label_of(frontier, cell), (1 << ARRIVAL_BITS | 1) << heading
    if entry == NO_LABEL or cost * ROUNDING < frontier.labels[unsigned(entry)].cost:
        entry = frontier.label_at[unsigned(cell)] = frontier.used[0]
        label_lists.write(frontier.labels, unsigned(entry), parent, cell, arrival, cost)
        frontier.used[0] += 1
    elif not _joins(frontier.labels, entry, parent, arrival, cost):
        return
    queues.push(frontier.queue, cost + _cost_left(scan, row, col), entry, 0)


@inline
def _jump(bits: Array, line: int, position: int, forward: bool, goal_line: int, goal_position: int) -> int:
    """How far it is along a line to the goal or the next jump point; 0 if a wall comes first."""
    stop, closed = scan_forward(bits, line, position) if forward else scan_backward(bits, line, position)
    to_goal = goal_position - position if forward else position - goal_position
    if line == goal_line and 0 < to_goal <= abs(stop - position):
        return to_goal
    return 0 if closed else abs(stop - position)


@inline
def _straight_jump(scan: Scan, row: int, col: int, heading: int) -> int:
    if heading in (EAST, WEST):
        return _jump(scan.rows, row, col, heading == EAST, scan.goal_row, scan.goal_col)
    return _jump(scan.cols, col, row, heading == SOUTH, scan.goal_col, scan.goal_row)


@inline
def _headings_from(endpoints: Endpoints, cell: int, heading: int) -> int:
    """One bit for each heading that a shortest route, taking its diagonals first, may leave by."""
    if heading == FREE:
        return 255
    onward = 1 << heading
    if heading & 1:
        return onward | 1 << (heading - 1) | 1 << ((heading + 1) & 7)
    for side in (1, -1):
        # An opening at the side could not have been reached diagonally.
        if endpoints.kinds[unsigned(cell + offset_of((heading + 3 * side) & 7, endpoints.width))] != OPEN:
            onward |= 1 << ((heading + side) & 7) | 1 << ((heading + 2 * side) & 7)
    return onward


@inline
def _follow_diagonal(frontier: Frontier, scan: Scan, parent: int, heading: int) -> None:
    kinds, width = scan.endpoints.kinds, scan.endpoints.width
    cell, cost = widen(frontier.labels[parent].cell), frontier.labels[parent].cost
    row, col = locate(cell, width)
    down, right = ROW_STEP[heading], COL_STEP[heading]
    for taken in range(1, LONGEST_DIAGONAL + 1):
        ahead = cell + down * width + right
        if kinds[unsigned(ahead - right)] | kinds[unsigned(cell + right)] | kinds[unsigned(ahead)] != OPEN:
            return
        row, col, cell, cost = row + down, col + right, ahead, cost + scan.diagonal
        if cell == scan.endpoints.goal or taken == LONGEST_DIAGONAL:
            _offer(frontier, scan, parent, row, col, heading, cost)
            return
        far = _jump(scan.rows, row, col, right > 0, scan.goal_row, scan.goal_col)
        if far:
            _offer(frontier, scan, parent, row, col + right * far, EAST if right > 0 else WEST, cost + far)
        far = _jump(scan.cols, col, row, down > 0, scan.goal_col, scan.goal_row)
        if far:
            _offer(frontier, scan, parent, row + down * far, col, SOUTH if down > 0 else NORTH, cost + far)


@inline
def _is_settled(queue: Buckets, cost: float, floor: float) -> bool:
    """Whether every cheapest route has been met, or else the route costs what it would on an empty board.

    Such a route is found depth first, in an order that landmarks do not change.
    """
    return cost * PAST_TIES < floor - ON_FLOOR * queue.width or cost <= queue.origin * ROUNDING


@kernel
def search(frontier: Frontier, stats: Stats, scan: Scan) -> int:
    """The goal's label becomes the stats's ANSWER."""
    endpoints, queue = scan.endpoints, frontier.queue
    if frontier.used[0] == 0:
        row, col = locate(endpoints.start, endpoints.width)
        queue.counts[BUCKET] = int((_cost_left(scan, row, col) - queue.origin) * queue.per_width)
        _offer(frontier, scan, NO_LABEL, row, col, FREE, 0.0)
    pops_left = 1 + LINE_CELLS_PER_SLICE // (len(scan.rows) + len(scan.cols))
    while queue.counts[LENGTH]:
        if must_pause(stats) or pops_left == 0:
            return PAUSED
        pops_left -= 1
        if len(frontier.labels) - frontier.used[0] < MAX_SUCCESSORS:
            return FULL
        floor, current = queues.pop(queue)
        best = _label_of(frontier, endpoints.goal)
        if best != NO_LABEL and _is_settled(queue, frontier.labels[unsigned(best)].cost, floor):
            break
        label = frontier.labels[unsigned(current)]
        if frontier.label_at[unsigned(label.cell)] != current or label.cell == endpoints.goal:
            continue
        row, col = locate(label.cell, endpoints.width)
        priority = label.cost + _cost_left(scan, row, col)
        if priority > floor + 2 * queue.width:  # it lay past the end of the ring, and left early
            queues.push(queue, priority, current, 0)
            continue
        count_expansion(stats, label.cell)
        onward = 0
        while label.heading & WAITING:
            onward |= _headings_from(endpoints, label.cell, trailing_zeros(label.heading))
            label.heading &= label.heading - 1
        while onward:
            heading = trailing_zeros(onward)
            onward &= onward - 1
            if heading & 1:
                _follow_diagonal(frontier, scan, current, heading)
                continue
            far = _straight_jump(scan, row, col, heading)
            if far:
                to_row, to_col = row + ROW_STEP[heading] * far, col + COL_STEP[heading] * far
                _offer(frontier, scan, current, to_row, to_col, heading, label.cost + far)
    stats.counts[ANSWER] = best = _label_of(frontier, endpoints.goal)
    if best == NO_LABEL:
        return EXHAUSTED
    count_expansion(stats, endpoints.goal)
    return FOUND
