"""The turn scanner: A* for turn costs on an unweighted four-way board, a straight run at a time."""

from gridroute.model.cells import Array
from gridroute.search.kernels.accelerators import axis_states, multi_fifo
from gridroute.search.kernels.accelerators.axis_states import (
    BACKWARD,
    FIRST_MOVES,
    FORWARD,
    LONGEST_RUN,
    TURNED,
    TURNS,
    VERTICAL,
)
from gridroute.search.kernels.accelerators.four_way import Endpoints, is_one, sides_onward
from gridroute.search.kernels.compiler import inline, kernel, trailing_zeros, unsigned
from gridroute.search.kernels.goals import Goals, arrive, may_be_goal, pass_waypoint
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

CORRIDORS, STEPS, TURNS_OFF_LINE = FIRST_MOVES, 2, 3
MAX_CORRIDORS = 64  # queued at once, since their FIFO is kept sorted by insertion


@inline
def _bound(endpoints: Endpoints, cell: int, index: int) -> tuple[int, int]:
    """The steps left to the goal, and 1 if it is off this state's line, so that a turn is left too."""
    (row, col), (goal_row, goal_col) = locate(cell, endpoints.width), locate(endpoints.goal, endpoints.width)
    is_off_line = col != goal_col if index == VERTICAL else row != goal_row
    return abs(goal_row - row) + abs(goal_col - col), int(is_off_line)


@inline
def _is_in_corridor(endpoints: Endpoints, cell: int, index: int, arrival: int) -> bool:
    return (
        (arrival != TURNED)
        & (cell != endpoints.goal)
        & is_one(sides_onward(endpoints, cell, axis_states.side_of(index, arrival)))
    )


@inline
def _follow_corridor(stats: Stats, endpoints: Endpoints, parents: Array, entry: int) -> tuple[int, int, int]:
    """Walk a corridor without the queue. Gives the entry for its far end, or 0 if that is of no use, and how
    much the priority rises on the way, in steps and in turns.

    Its states are settled early. That only bars a route that would come back along it to where it began,
    and that state is rightly settled already.
    """
    cell, index, arrival = axis_states.unpack(entry)
    steps_before, turns_before = _bound(endpoints, cell, index)
    onward, steps, turns = sides_onward(endpoints, cell, axis_states.side_of(index, arrival)), 0, 0
    while is_one(onward) and cell != endpoints.goal and steps < LONGEST_RUN:
        side = int(trailing_zeros(onward))
        next_axis, next_arrival = axis_states.move_by(side)
        is_barred, is_bend = axis_states.arrival_at(parents, cell, next_axis), next_axis != index
        axis_states.settle(parents, cell, index, arrival)
        note_expansion(stats, cell)
        if is_barred:
            return 0, 0, 0
        axis_states.settle(parents, cell, next_axis, TURNED * is_bend)
        cell, index, arrival = cell + offset_of(2 * side, endpoints.width), next_axis, next_arrival
        if axis_states.arrival_at(parents, cell, index):
            return 0, 0, 0
        onward, steps, turns = sides_onward(endpoints, cell, side), steps + 1, turns + is_bend
    if onward == 0 and cell != endpoints.goal:
        return 0, 0, 0
    steps_after, turns_after = _bound(endpoints, cell, index)
    return (
        axis_states.entry_of(cell, index, arrival),
        steps + steps_after - steps_before,
        turns + turns_after - turns_before,
    )


@inline
def _follow_run(
    queue: multi_fifo.MultiFifo,
    stats: Stats,
    endpoints: Endpoints,
    parents: Array,
    entry: int,
    fifo: int,
    at: float,
    step: float,
    turn: float,
) -> bool:
    """Steps toward the goal leave the priority as it is, so they need no queue. True at the goal."""
    cell, index, arrival = axis_states.unpack(entry)
    (row, col), (goal_row, goal_col) = locate(cell, endpoints.width), locate(endpoints.goal, endpoints.width)
    along = goal_row - row if index == VERTICAL else goal_col - col
    on_goal_line = col == goal_col if index == VERTICAL else row == goal_row
    toward = FORWARD if along > 0 else BACKWARD
    stride = axis_states.stride_of(endpoints, index, toward)
    axis_states.push_step(
        queue, STEPS, at + 2 * step, endpoints, parents, cell, index, axis_states.reverse(toward)
    )
    turn_fifo, after_turn = (TURNS_OFF_LINE, at + 2 * turn) if on_goal_line else (TURNS, at + turn)
    for steps_left in range(abs(along), abs(along) - LONGEST_RUN, -1):
        axis_states.settle(parents, cell, index, arrival)
        note_expansion(stats, cell)
        if steps_left == 0:
            axis_states.push_step(queue, STEPS, at + 2 * step, endpoints, parents, cell, index, toward)
            # The bound has paid for this turn.
            multi_fifo.put_back(queue, fifo, axis_states.entry_of(cell, index ^ VERTICAL, TURNED))
            return on_goal_line
        axis_states.push_turn(queue, turn_fifo, after_turn, endpoints, parents, cell, index)
        cell, arrival = cell + stride, toward
        if not axis_states.can_enter(endpoints, parents, cell, index):
            return False
    multi_fifo.put_back(queue, fifo, axis_states.entry_of(cell, index, arrival))
    return False


@kernel
def search(
    queue: multi_fifo.MultiFifo, stats: Stats, endpoints: Endpoints, parents: Array, step: float, turn: float
) -> int:
    """A*, bounded by the steps left plus one turn if the goal is off the state's line."""
    fifo, priority = multi_fifo.least_fifo(queue)
    while fifo >= 0:
        if must_pause(stats):
            return PAUSED
        if not multi_fifo.has_room(queue, LONGEST_RUN + 2):
            return FULL
        entry = multi_fifo.pop(queue, fifo)
        cell, index, arrival = axis_states.unpack(entry)
        if not axis_states.arrival_at(parents, cell, index):
            if (
                _is_in_corridor(endpoints, cell, index, arrival)
                and multi_fifo.length(queue, CORRIDORS) < MAX_CORRIDORS
            ):
                far_end, steps, turns = _follow_corridor(stats, endpoints, parents, entry)
                if far_end:
                    multi_fifo.insert(queue, CORRIDORS, priority + (steps * step + turns * turn), far_end)
            elif _follow_run(queue, stats, endpoints, parents, entry, fifo, priority, step, turn):
                stats.counts[ANSWER] = index
                return FOUND
        if not multi_fifo.holds(queue, fifo, priority):
            fifo, priority = multi_fifo.least_fifo(queue)
    return EXHAUSTED


@kernel
def sweep(
    queue: multi_fifo.MultiFifo,
    stats: Stats,
    endpoints: Endpoints,
    parents: Array,
    step: float,
    turn: float,
    goals: Goals,
    costs: Array,
    is_leg: bool,
) -> int:
    """Dijkstra over the same states. Each cell that it reaches gets its cost in `costs`, if that is given.

    The goals of a leg are numbered 4 * cell + the side of the move into it, and no route goes on from one.
    """
    if not is_leg and may_be_goal(goals, endpoints.start):
        arrive(goals, endpoints.start, 0, 0.0)
    fifo, cost = multi_fifo.least_fifo(queue)
    while fifo >= 0 and not cost >= goals.stages[0].limit:
        if must_pause(stats):
            return PAUSED
        if not multi_fifo.has_room(queue, 2):
            return FULL
        cell, index, arrival = axis_states.unpack(multi_fifo.pop(queue, fifo))
        if not axis_states.arrival_at(parents, cell, index):
            if len(costs) and not parents[unsigned(cell)]:
                costs[unsigned(cell)] = cost
            goal = 4 * cell + axis_states.side_of(index, arrival) if is_leg else cell
            if may_be_goal(goals, goal) and arrive(goals, goal, 0, cost) and is_leg:
                pass_waypoint(goals, 0, cost)
                fifo, cost = multi_fifo.least_fifo(queue)
                continue
            axis_states.settle(parents, cell, index, arrival)
            note_expansion(stats, cell)
            axis_states.push_step(queue, STEPS, cost + step, endpoints, parents, cell, index, FORWARD)
            axis_states.push_step(queue, STEPS, cost + step, endpoints, parents, cell, index, BACKWARD)
            axis_states.push_turn(queue, TURNS, cost + turn, endpoints, parents, cell, index)
        if not multi_fifo.holds(queue, fifo, cost):
            fifo, cost = multi_fifo.least_fifo(queue)
    return EXHAUSTED
