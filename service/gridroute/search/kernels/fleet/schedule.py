"""A fleet's agents, and their paths in a reservation table that also holds the closures.

An agent whose path is out of the table still has its start there for as long as it holds it.
"""

from typing import Any, NamedTuple

import numpy as np

from gridroute.model.cells import Array
from gridroute.search.kernels.compiler import inline, kernel, widen
from gridroute.search.kernels.memory import Label
from gridroute.search.kernels.moves import legal_moves, offset_of
from gridroute.search.kernels.policies import moved
from gridroute.search.kernels.reservations import (
    NOBODY,
    Reservations,
    closes_ring,
    interval_at,
    is_taken,
    occupant,
    release,
    reserve,
)
from gridroute.search.kernels.stats import EXHAUSTED, FOUND, FULL

# `mode` is the steering's at the start. `earliest_end` is the first tick at which its path may end: its hold
# is over and, if it stays, so is the last closure of its goal.
AGENT = np.dtype(
    [*((name, np.int64) for name in ("start", "goal", "mode", "hold", "earliest_end")), ("stays", np.bool_)],
    align=True,
)
GONE = 0  # the cell of an agent that has left the floor: a corner of the border


class Paths(NamedTuple):
    cells: Array  # by agent and tick
    lengths: Array
    costs: Array


class Schedule(NamedTuple):
    policy: Any  # the core's, which prices a move
    wait_price: float
    may_rotate: bool
    table: Reservations
    agents: Array
    paths: Paths
    hops: Array
    lone_costs: Array
    met: Array  # what `in_the_way` has found
    rng: Array


@inline
def may_finish(agent: Any, cell: int, tick: int) -> bool:
    return bool(cell == GONE or (cell == agent.goal and tick >= agent.earliest_end))


@inline
def include(group: Array, size: int, agent: int) -> int:
    """Add it to the first `size` of the group, if it is new and there is room. Gives the new size."""
    if size == len(group):
        return size
    for member in group[:size]:
        if member == agent:
            return size
    group[size] = agent
    return size + 1


@inline
def keep_start(schedule: Schedule, agent: int) -> None:
    if schedule.agents[agent].hold:
        reserve(schedule.table, agent, schedule.paths.cells[agent, : schedule.agents[agent].hold + 1], False)


@inline
def free_start(schedule: Schedule, agent: int) -> None:
    if schedule.agents[agent].hold:
        release(schedule.table, agent, schedule.paths.cells[agent, :1])


@inline
def reserve_path(schedule: Schedule, agent: int, paths: Paths, row: int, stays: bool) -> bool:
    """False if the table is full. The path must then be released."""
    free_start(schedule, agent)
    return reserve(schedule.table, agent, paths.cells[row, : paths.lengths[row]], stays)


@inline
def release_path(schedule: Schedule, agent: int, paths: Paths, row: int) -> None:
    release(schedule.table, agent, paths.cells[row, : paths.lengths[row]])
    keep_start(schedule, agent)


@kernel
def in_the_way(schedule: Schedule, agent: int, path: Array, stays: bool) -> int:
    """Fill `met` with those that the path would meet, in turn, and NOBODY for a closure. Gives a count."""
    table, count = schedule.table, 0
    for tick in range(len(path)):
        cell, before, other = widen(path[tick]), widen(path[max(tick - 1, 0)]), agent
        if is_taken(table, cell, tick):
            other = occupant(table, cell, tick)
        elif cell != before and occupant(table, cell, tick - 1) != NOBODY:
            follower = occupant(table, before, tick)
            if follower == occupant(table, cell, tick - 1) or (
                not schedule.may_rotate and closes_ring(table, before, cell, tick, len(schedule.agents))
            ):
                other = follower
        count = count if other == agent else include(schedule.met, count, other)
    block = table.blocks[path[-1]]
    for interval in range(interval_at(table, widen(path[-1]), len(path) - 1), block.first + block.visits):
        if stays and table.intervals[interval].agent != agent:
            count = include(schedule.met, count, widen(table.intervals[interval].agent))
    return count


@inline
def price_if_free(schedule: Schedule, agent: int, path: Array, stays: bool) -> float:
    """NaN if the path takes a step that is no move, or meets another agent or a closure."""
    graph, label = schedule.policy.graph, Label(0.0, widen(path[0]), schedule.agents[agent].mode, 0, 0, 0)
    for cell in path[1:]:
        step = Label(label.cost + (schedule.wait_price if cell == label.cell else np.nan), *label[1:])
        for heading in range(0, 8, 2):
            is_the_way = label.cell + offset_of(heading, graph.width) == cell
            if is_the_way and legal_moves(graph, label.cell, False) >> heading & 1:
                step = moved(schedule.policy, label, heading, False)
        label = step
    return np.nan if in_the_way(schedule, agent, path, stays) else label.cost


@kernel
def insert(schedule: Schedule, agent: int, stays: bool) -> int:
    """Price the agent's path and reserve it. EXHAUSTED means that it is not free."""
    paths = schedule.paths
    paths.costs[agent] = price_if_free(schedule, agent, paths.cells[agent, : paths.lengths[agent]], stays)
    if np.isnan(paths.costs[agent]):
        return EXHAUSTED
    if reserve_path(schedule, agent, paths, agent, stays):
        return FOUND
    release_path(schedule, agent, paths, agent)
    return FULL


@kernel
def remove(schedule: Schedule, agent: int) -> None:
    release_path(schedule, agent, schedule.paths, agent)
