"""Which few agents to plan again together: one that is delayed, and some that may be in its way."""

from typing import NamedTuple

import numpy as np

from gridroute.model.cells import Array
from gridroute.search.kernels.compiler import inline, trailing_zeros, widen
from gridroute.search.kernels.fleet.rng import below
from gridroute.search.kernels.moves import Graph, legal_moves, offset_of
from gridroute.search.kernels.reservations import NOBODY, Reservations, occupant

# The others are those met on a quicker way to its goal, those that cross its goal late, or any.
ON_THE_WAY, AT_THE_GOAL, AT_RANDOM = KINDS = range(3)
# A way to choose, with what it has lately gained and the work that this took.
STRATEGY = np.dtype([("kind", np.int64), ("size", np.int64), ("gain", np.float64), ("work", np.float64)])
MEMORY = 0.98
MAX_WALKS, LONGEST_WALK, ROUNDS_PER_BLIND_PICK = 10, 1 << 14, 20


class Paths(NamedTuple):
    cells: Array  # by agent and tick
    lengths: Array
    costs: Array


class Floor(NamedTuple):
    graph: Graph
    table: Reservations
    paths: Paths
    hops: Array
    lone_costs: Array
    rng: Array


@inline
def pick_strategy(strategies: Array, rng: Array) -> int:
    """Mostly those that have gained the most for their work, but now and then any."""
    picked, total = below(rng, len(strategies)), 0.0
    for number in range(len(strategies) if below(rng, ROUNDS_PER_BLIND_PICK) else 0):
        merit = (strategies[number].gain / strategies[number].work) ** 2
        total += merit
        if below(rng, 1 << 30) * total < merit * (1 << 30):
            picked = number
    return picked


@inline
def _join(group: Array, size: int, agent: int) -> int:
    """Gives the group's new size."""
    if agent == NOBODY or size == len(group):
        return size
    for member in group[:size]:
        if member == agent:
            return size
    group[size] = agent
    return size + 1


@inline
def _delayed_agent(floor: Floor) -> int:
    """The more delayed of two that are drawn from those with a delay."""
    best, longest, draws = 0, 0.0, 0
    for _ in range(2 * len(floor.lone_costs)):
        agent = below(floor.rng, len(floor.lone_costs))
        delay = floor.paths.costs[agent] - floor.lone_costs[agent]
        if delay >= longest:
            best, longest = agent, delay
        draws += delay > 0
        if draws == 2:
            break
    return best


@inline
def _walk(floor: Floor, agent: int, group: Array, size: int) -> int:
    """Set off at random from the agent's path, straight for its goal, and add all that it would run into."""
    hops, tick = floor.hops[agent], below(floor.rng, floor.paths.lengths[agent])
    cell, last_tick = widen(floor.paths.cells[agent, tick]), tick + LONGEST_WALK
    while hops[cell] and size < len(group) and tick < last_tick:
        moves, step, count = legal_moves(floor.graph, cell, False), cell, 0
        while moves:
            target = cell + offset_of(trailing_zeros(moves), floor.graph.width)
            moves &= moves - 1
            if hops[target] < hops[cell]:
                count += 1
                step = target if below(floor.rng, count) == 0 else step
        size = _join(group, size, occupant(floor.table, step, tick + 1))
        facing = occupant(floor.table, step, tick)
        if facing == occupant(floor.table, cell, tick + 1):
            size = _join(group, size, facing)
        cell, tick = step, tick + 1
    return size


@inline
def _late_at_goal(floor: Floor, agent: int, group: Array, size: int) -> int:
    path = floor.paths.cells[agent]
    block, earliest = floor.table.blocks[path[floor.paths.lengths[agent] - 1]], floor.hops[agent, path[0]]
    for interval in range(block.first + block.visits - 1, block.first - 1, -1):
        if floor.table.intervals[interval].closes + 1 >= earliest:
            size = _join(group, size, widen(floor.table.intervals[interval].agent))
    return size


@inline
def choose(floor: Floor, kind: int, group: Array) -> int:
    """Fill as much of `group` as can be, in the order of planning, and give its size."""
    size = _join(group, 0, _delayed_agent(floor))
    if kind == AT_THE_GOAL:
        size = _late_at_goal(floor, widen(group[0]), group, size)
    for _ in range(2 * len(group) if kind == AT_RANDOM else 0):
        size = _join(group, size, below(floor.rng, len(floor.lone_costs)))
    for _ in range(MAX_WALKS):
        size = _walk(floor, widen(group[below(floor.rng, size)]), group, size)
    # Three times in four, the delayed agent keeps the first choice of a route.
    for place in range(min(below(floor.rng, 4), 1), size):
        other = place + below(floor.rng, size - place)
        group[place], group[other] = group[other], group[place]
    return size
