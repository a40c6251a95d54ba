"""Which few agents to plan again together: one that is delayed, and some that may be in its way."""

import numpy as np

from gridroute.model.cells import Array
from gridroute.search.kernels.compiler import inline, trailing_zeros, widen
from gridroute.search.kernels.fleet.rng import below
from gridroute.search.kernels.fleet.schedule import Schedule, include
from gridroute.search.kernels.moves import legal_moves, offset_of
from gridroute.search.kernels.reservations import NOBODY, occupant

# The others are those met on a quicker way to its goal, those that cross its goal late, or any.
ON_THE_WAY, AT_THE_GOAL, AT_RANDOM = KINDS = range(3)
# A way to choose, with what it has lately gained and the work that this took.
STRATEGY = np.dtype([("kind", np.int64), ("size", np.int64), ("gain", np.float64), ("work", np.float64)])
MEMORY = 0.98
MAX_WALKS, LONGEST_WALK, ROUNDS_PER_BLIND_PICK = 10, 1 << 14, 20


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
    return size if agent == NOBODY else include(group, size, agent)


@inline
def _delayed_agent(schedule: Schedule) -> int:
    """The more delayed of two that are drawn from those with a delay."""
    best, longest, draws = 0, 0.0, 0
    for _ in range(2 * len(schedule.lone_costs)):
        agent = below(schedule.rng, len(schedule.lone_costs))
        delay = schedule.paths.costs[agent] - schedule.lone_costs[agent]
        if delay >= longest:
            best, longest = agent, delay
        draws += delay > 0
        if draws == 2:
            break
    return best


@inline
def _walk(schedule: Schedule, agent: int, group: Array, size: int) -> int:
    """Set off at random from the agent's path, straight for its goal, and add all that it would run into."""
    hops, tick = schedule.hops[agent], below(schedule.rng, schedule.paths.lengths[agent])
    cell, last_tick = widen(schedule.paths.cells[agent, tick]), tick + LONGEST_WALK
    while hops[cell] and size < len(group) and tick < last_tick:
        moves, step, count = legal_moves(schedule.policy.graph, cell, False), cell, 0
        while moves:
            target = cell + offset_of(trailing_zeros(moves), schedule.policy.graph.width)
            moves &= moves - 1
            if hops[target] < hops[cell]:
                count += 1
                step = target if below(schedule.rng, count) == 0 else step
        size = _join(group, size, occupant(schedule.table, step, tick + 1))
        facing = occupant(schedule.table, step, tick)
        if facing == occupant(schedule.table, cell, tick + 1):
            size = _join(group, size, facing)
        cell, tick = step, tick + 1
    return size


@inline
def _late_at_goal(schedule: Schedule, agent: int, group: Array, size: int) -> int:
    path = schedule.paths.cells[agent]
    block, earliest = (
        schedule.table.blocks[path[schedule.paths.lengths[agent] - 1]],
        schedule.hops[agent, path[0]],
    )
    for interval in range(block.first + block.visits - 1, block.first - 1, -1):
        if schedule.table.intervals[interval].closes + 1 >= earliest:
            size = _join(group, size, widen(schedule.table.intervals[interval].agent))
    return size


@inline
def choose(schedule: Schedule, kind: int, group: Array) -> int:
    """Fill as much of `group` as can be, in the order of planning, and give its size."""
    size = _join(group, 0, _delayed_agent(schedule))
    if kind == AT_THE_GOAL:
        size = _late_at_goal(schedule, widen(group[0]), group, size)
    for _ in range(2 * len(group) if kind == AT_RANDOM else 0):
        size = _join(group, size, below(schedule.rng, len(schedule.lone_costs)))
    for _ in range(MAX_WALKS):
        size = _walk(schedule, widen(group[below(schedule.rng, size)]), group, size)
    # Three times in four, the delayed agent keeps the first choice of a route.
    for place in range(min(below(schedule.rng, 4), 1), size):
        other = place + below(schedule.rng, size - place)
        group[place], group[other] = group[other], group[place]
    return size
