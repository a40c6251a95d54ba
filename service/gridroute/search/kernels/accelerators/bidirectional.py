"""Bidirectional A* for turn costs: one search from each end, until they meet.

Both must put the same price on a move, so they share one balanced heuristic: it counts only the steps left
inside the rectangle that the ends span. There a step toward the far end leaves the priority as it is, and a
step back raises it by two steps. Outside the rectangle, any step raises it by one.
"""

from gridroute.model.cells import Array
from gridroute.search.kernels.accelerators import axis_states, multi_fifo
from gridroute.search.kernels.accelerators.axis_states import (
    BACKWARD,
    FORWARD,
    FROM_GOAL,
    LONGEST_RUN,
    TURNED,
    TURNS,
    VERTICAL,
)
from gridroute.search.kernels.accelerators.four_way import Endpoints
from gridroute.search.kernels.compiler import inline, kernel
from gridroute.search.kernels.moves import locate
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

STEPS_OUTSIDE, STEPS_BACK = 2, 3


@inline
def _bearings(
    start: tuple[int, int], goal: tuple[int, int], here: tuple[int, int], index: int
) -> tuple[int, int, bool]:
    """On this axis: the way to the far end, the free steps that way, and whether one back costs double."""
    first, last, at = (start[0], goal[0], here[0]) if index & VERTICAL else (start[1], goal[1], here[1])
    toward, sign = (FORWARD, 1) if last > first else (BACKWARD, -1)
    behind, ahead = sign * (at - first), sign * (last - at)
    return toward, max(ahead, 0) * (behind >= 0), (behind > 0) & (ahead >= 0)


@kernel
def search(
    queue: multi_fifo.MultiFifo, stats: Stats, endpoints: Endpoints, parents: Array, step: float, turn: float
) -> int:
    """One of the two, from `endpoints.start`. It ends just short of a state that the other has settled."""
    start, goal = locate(endpoints.start, endpoints.width), locate(endpoints.goal, endpoints.width)
    fifo, priority = multi_fifo.least_fifo(queue)
    while fifo >= 0:
        if must_pause(stats):
            return PAUSED
        if not multi_fifo.has_room(queue, LONGEST_RUN + 2):
            return FULL
        cell, index, arrival = axis_states.unpack(multi_fifo.pop(queue, fifo))
        if not axis_states.arrival_at(parents, cell, index):
            toward, free_steps, is_dear = _bearings(start, goal, locate(cell, endpoints.width), index)
            stride, back = axis_states.stride_of(endpoints, index, toward), axis_states.reverse(toward)
            for taken in range(LONGEST_RUN):
                if axis_states.arrival_at(parents, cell, index ^ FROM_GOAL):
                    multi_fifo.put_back(queue, fifo, axis_states.entry_of(cell, index, arrival))
                    return FOUND
                axis_states.settle(parents, cell, index, arrival)
                note_expansion(stats, cell)
                axis_states.push_turn(queue, TURNS, priority + turn, endpoints, parents, cell, index)
                if taken == 0:
                    back_fifo, rise = (STEPS_BACK, 2 * step) if is_dear else (STEPS_OUTSIDE, step)
                    axis_states.push_step(
                        queue, back_fifo, priority + rise, endpoints, parents, cell, index, back
                    )
                if taken == free_steps:
                    axis_states.push_step(
                        queue, STEPS_OUTSIDE, priority + step, endpoints, parents, cell, index, toward
                    )
                    break
                cell, arrival = cell + stride, toward
                if not axis_states.can_enter(endpoints, parents, cell, index):
                    break
            else:
                multi_fifo.put_back(queue, fifo, axis_states.entry_of(cell, index, arrival))
        if not multi_fifo.holds(queue, fifo, priority):
            fifo, priority = multi_fifo.least_fifo(queue)
    return EXHAUSTED


@kernel
def join(
    queue: multi_fifo.MultiFifo, stats: Stats, endpoints: Endpoints, parents: Array, step: float, turn: float
) -> int:
    """Carry the start's search on, along the routes that the goal's search found, until one is left.

    The answer is an entry for a state on that route.
    """
    start, goal = locate(endpoints.start, endpoints.width), locate(endpoints.goal, endpoints.width)
    fifo, priority = multi_fifo.least_fifo(queue)
    while fifo >= 0:
        if must_pause(stats):
            return PAUSED
        if not multi_fifo.has_room(queue, 1):
            return FULL
        entry = multi_fifo.pop(queue, fifo)
        cell, index, arrival = axis_states.unpack(entry)
        from_goal = axis_states.arrival_at(parents, cell, index | FROM_GOAL)
        if from_goal and not axis_states.arrival_at(parents, cell, index):
            axis_states.settle(parents, cell, index, arrival)
            note_expansion(stats, cell)
            if cell == endpoints.goal or multi_fifo.least_fifo(queue)[0] < 0:
                stats.counts[ANSWER] = entry
                return FOUND
            if from_goal == TURNED:
                turned = axis_states.entry_of(cell, index ^ VERTICAL, TURNED)
                multi_fifo.push_if(queue, True, TURNS, priority + turn, turned)
            else:
                toward, free_steps, is_dear = _bearings(start, goal, locate(cell, endpoints.width), index)
                way = axis_states.reverse(from_goal)
                onward = axis_states.entry_of(cell + axis_states.stride_of(endpoints, index, way), index, way)
                if way == toward and free_steps:
                    multi_fifo.put_back(queue, fifo, onward)
                elif way != toward and is_dear:
                    multi_fifo.push_if(queue, True, STEPS_BACK, priority + 2 * step, onward)
                else:
                    multi_fifo.push_if(queue, True, STEPS_OUTSIDE, priority + step, onward)
        fifo, priority = multi_fifo.least_fifo(queue)
    return EXHAUSTED
