"""Turn costs on an unweighted four-way board. A state is a cell and an axis.

An entry is cell << 3 | axis << 2 | how. `came` holds `how` in two bits for each axis, once it is settled.
"""

from gridroute.kernels import lanes
from gridroute.kernels.compiler import kernel, part
from gridroute.kernels.grid import Trip, locate
from gridroute.kernels.log import ANSWER, EXHAUSTED, FOUND, FULL, PAUSED, Log, must_pause, note_expansion
from gridroute.kernels.targets import Targets, collect
from gridroute.model.cells import EAST, NORTH, OPEN, SOUTH, WEST, Array

HORIZONTAL, VERTICAL = 0, 1
FORWARD, BACKWARD, TURNED = 1, 2, 3  # forward is east or south
SETTLED_BOTH_WAYS = TURNED << 2 | TURNED
FIRST_MOVES, STEPS, TURNS, TURNS_OFF_LINE = range(lanes.LANES)
LONGEST_RUN = 128


@part
def _is_settled(came: Array, cell: int, axis: int) -> bool:
    return bool(came[cell] >> 2 * axis & 3)


@part
def _can_enter(kinds: Array, came: Array, cell: int, axis: int) -> bool:
    return bool(kinds[cell] | (came[cell] >> 2 * axis & 3) == OPEN)


@part
def _push_step(
    queue: lanes.Lanes, trip: Trip, came: Array, cell: int, axis: int, how: int, at: float
) -> None:
    stride = trip.width if axis == VERTICAL else 1
    beside = cell + stride if how == FORWARD else cell - stride
    wanted = _can_enter(trip.kinds, came, beside, axis)
    lanes.push_if(queue, wanted, STEPS, at, beside << 3 | axis << 2 | how)


@part
def _can_turn(trip: Trip, came: Array, cell: int, axis: int) -> bool:
    """Whether turning off `axis` here leads anywhere new."""
    other, stride = 1 - axis, 1 if axis == VERTICAL else trip.width
    ahead, behind = (
        _can_enter(trip.kinds, came, cell + stride, other),
        _can_enter(trip.kinds, came, cell - stride, other),
    )
    return (ahead | behind) & (not _is_settled(came, cell, other))


@part
def _turned(cell: int, axis: int) -> int:
    return cell << 3 | (1 - axis) << 2 | TURNED


@kernel
def search(queue: lanes.Lanes, log: Log, trip: Trip, came: Array, step: float, turn: float) -> int:
    """A*, bounded by the steps left plus one turn if the goal is off the state's line.

    A step toward the goal leaves the priority as it is, so a whole run of them is settled without the queue.
    """
    goal_row, goal_col = locate(trip.goal, trip.width)
    lane, priority = lanes.least_lane(queue)
    while lane >= 0:
        if must_pause(log):
            return PAUSED
        if not lanes.has_room(queue, LONGEST_RUN + 2):
            return FULL
        entry = lanes.pop(queue, lane)
        cell, axis, how = entry >> 3, entry >> 2 & 1, entry & 3
        if not _is_settled(came, cell, axis):
            row, col = locate(cell, trip.width)
            along = goal_row - row if axis == VERTICAL else goal_col - col
            on_goal_line = col == goal_col if axis == VERTICAL else row == goal_row
            toward = FORWARD if along > 0 else BACKWARD
            stride = (trip.width if axis == VERTICAL else 1) * (1 if along > 0 else -1)
            _push_step(queue, trip, came, cell, axis, FORWARD + BACKWARD - toward, priority + 2 * step)
            turn_lane = TURNS_OFF_LINE if on_goal_line else TURNS
            after_turn = priority + (2 * turn if on_goal_line else turn)
            for steps_left in range(abs(along), abs(along) - LONGEST_RUN, -1):
                came[cell] |= how << 2 * axis
                note_expansion(log, cell)
                if steps_left == 0:
                    if on_goal_line:
                        log.counts[ANSWER] = axis
                        return FOUND
                    _push_step(queue, trip, came, cell, axis, toward, priority + 2 * step)
                    lanes.put_back(queue, lane, _turned(cell, axis))  # the bound has paid for this turn
                    break
                lanes.push_if(
                    queue, _can_turn(trip, came, cell, axis), turn_lane, after_turn, _turned(cell, axis)
                )
                cell, how = cell + stride, toward
                if not _can_enter(trip.kinds, came, cell, axis):
                    break
            else:
                lanes.put_back(queue, lane, cell << 3 | axis << 2 | how)
        if not lanes.holds(queue, lane, priority):
            lane, priority = lanes.least_lane(queue)
    return EXHAUSTED


@kernel
def sweep(
    queue: lanes.Lanes, log: Log, trip: Trip, came: Array, step: float, turn: float, targets: Targets
) -> int:
    """Dijkstra over the same states, until every target is reached."""
    lane, cost = lanes.least_lane(queue)
    while lane >= 0 and cost <= targets.max_cost:
        if must_pause(log):
            return PAUSED
        if not lanes.has_room(queue, 2):
            return FULL
        entry = lanes.pop(queue, lane)
        cell, axis, how = entry >> 3, entry >> 2 & 1, entry & 3
        if not _is_settled(came, cell, axis):
            came[cell] |= how << 2 * axis
            note_expansion(log, cell)
            if collect(targets, cell, cost, 0):
                return FOUND
            _push_step(queue, trip, came, cell, axis, FORWARD, cost + step)
            _push_step(queue, trip, came, cell, axis, BACKWARD, cost + step)
            lanes.push_if(queue, _can_turn(trip, came, cell, axis), TURNS, cost + turn, _turned(cell, axis))
        if not lanes.holds(queue, lane, cost):
            lane, cost = lanes.least_lane(queue)
    return EXHAUSTED


@kernel
def trace_back(trip: Trip, came: Array, axis: int, moves: Array) -> int:
    """Fill the end of `moves` with the route's headings, and give the position of the first."""
    cell, first = trip.goal, len(moves)
    while cell != trip.start:
        how = came[cell] >> 2 * axis & 3
        if how == TURNED:
            axis = 1 - axis
            continue
        first -= 1
        stride = trip.width if axis == VERTICAL else 1
        if how == FORWARD:
            moves[first], cell = SOUTH if axis == VERTICAL else EAST, cell - stride
        else:
            moves[first], cell = NORTH if axis == VERTICAL else WEST, cell + stride
    return first
