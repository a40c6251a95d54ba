"""A better plan, by large neighbourhood search (Li et al., 2021).

Each round takes the paths of a few agents out of the plan, and gives each in turn its cheapest route among
all the others, by the same search that answers `avoid`. The new paths stay if together they cost no more.
"""

from typing import Any, NamedTuple

import numpy as np

from gridroute.model.cells import Array
from gridroute.search.kernels import best_first, label_store, stores
from gridroute.search.kernels.compiler import inline, kernel
from gridroute.search.kernels.fleet.neighbourhoods import MEMORY, Floor, Paths, choose, pick_strategy
from gridroute.search.kernels.frontier import Parts
from gridroute.search.kernels.goals import ROUNDING
from gridroute.search.kernels.heuristics import Tabled
from gridroute.search.kernels.memory import Label
from gridroute.search.kernels.moves import locate, offset_of
from gridroute.search.kernels.policies import moved
from gridroute.search.kernels.queues import LENGTH, SEEDED
from gridroute.search.kernels.reservations import free_from, release, reserve
from gridroute.search.kernels.stats import EXPANDED, FULL, PAUSE_AT, PAUSED, Stats, must_pause

# Positions in Lns.counts
IDLE_ROUNDS, IS_FULL, PLACED = range(3)
# Setting up an agent's search takes about as long as this many states.
STATES_PER_SET_UP = 50
TICKS_PER_STATE = 4


class Lns(NamedTuple):
    floor: Floor
    parts: Any  # the core's, for `avoid`, with a seed for each agent; each search has a heuristic of its own
    cost_tables: Array  # by agent: see Tabled
    round_stats: Stats
    states_per_round: int
    strategies: Array
    group: Array
    trial: Paths  # by place in the group
    counts: Array


@inline
def replan(lns: Lns, place: int, limit: float) -> bool:
    """Whether the agent at this place in the group has a route for less than `limit`. It goes in `trial`."""
    floor, parts, trial, agent = lns.floor, lns.parts, lns.trial, lns.group[place]
    store, queue, goals, goal = parts.store, parts.queue, parts.goals, parts.goals.goals[0]
    label_store.clear(store, parts.memory)
    queue.counts[LENGTH] = queue.counts[SEEDED] = queue.floor[0] = 0
    goal.cell, goal.cost = floor.paths.cells[agent, floor.paths.lengths[agent] - 1], np.nan
    seeds, goals.stages[0].limit = parts.seeds[agent : agent + 1], limit
    heuristic = Tabled(floor.hops[agent], lns.cost_tables[agent], parts.heuristic.step)
    row, col = locate(goal.cell, floor.graph.width)
    parts.memory.aim[0], parts.memory.aim[1] = free_from(floor.table, goal.cell), (row + col) & 1
    best_first.search(
        Parts(parts.policy, parts.memory, heuristic, queue, store, seeds, *parts[6:]), lns.round_stats
    )
    if not goal.cost < limit:
        return False
    path = trial.cells[place]
    length = stores.trace_back(store, parts.memory, goal.node, path)
    if length > len(path):
        return False
    for tick in range(length // 2):
        path[tick], path[length - 1 - tick] = path[length - 1 - tick], path[tick]
    trial.lengths[place], trial.costs[place] = length, goal.cost
    return True


@inline
def reserve_path(lns: Lns, agent: int, paths: Paths, row: int) -> bool:
    return reserve(lns.floor.table, agent, paths.cells[row, : paths.lengths[row]])


@inline
def release_path(lns: Lns, agent: int, paths: Paths, row: int) -> None:
    release(lns.floor.table, agent, paths.cells[row, : paths.lengths[row]])


@inline
def keep_trial(lns: Lns, place: int) -> None:
    paths, trial, agent = lns.floor.paths, lns.trial, lns.group[place]
    paths.lengths[agent], paths.costs[agent] = trial.lengths[place], trial.costs[place]
    for tick in range(trial.lengths[place]):
        paths.cells[agent, tick] = trial.cells[place, tick]


@inline
def begin_round(lns: Lns, size: int) -> None:
    counts = lns.round_stats.counts
    counts[EXPANDED], counts[PAUSE_AT] = STATES_PER_SET_UP * size, lns.states_per_round


@inline
def _try_group(lns: Lns, group: Array) -> float:
    """Gives the cost that was saved."""
    paths, lone_costs, trial = lns.floor.paths, lns.floor.lone_costs, lns.trial
    before = after = 0.0  # `after` counts the agents that are not planned yet as if they were alone
    for agent in group:
        before, after = before + paths.costs[agent], after + lone_costs[agent]
        release_path(lns, agent, paths, agent)
    placed, is_placed = 0, True
    while is_placed and placed < len(group):
        agent = group[placed]
        after -= lone_costs[agent]
        is_placed = replan(lns, placed, before * ROUNDING**2 - after)
        if is_placed:
            is_placed, after = reserve_path(lns, agent, trial, placed), after + trial.costs[placed]
            lns.counts[IS_FULL], placed = not is_placed, placed + 1
    if not is_placed:
        for place in range(placed):
            release_path(lns, group[place], trial, place)
        for agent in group:
            reserve_path(lns, agent, paths, agent)
        return 0.0
    for place in range(len(group)):
        keep_trial(lns, place)
    return before - after if after * ROUNDING**2 < before else 0.0


@inline
def _within_reach(lns: Lns, size: int) -> tuple[int, int]:
    """How many of the group one round has the states to plan again, and about how many ticks they take."""
    ticks = 0
    for place in range(size):
        length = lns.floor.paths.lengths[lns.group[place]]
        if ticks + length > lns.states_per_round:
            return place, lns.states_per_round
        ticks += length
    return size, ticks


@kernel
def load(lns: Lns, first: int, end: int) -> None:
    """Price the paths of this range of agents, and put them in the reservation table."""
    paths, policy = lns.floor.paths, lns.parts.policy
    for agent in range(first, end):
        label = label_store.label_of(lns.parts.seeds[agent], lns.parts.modes)
        for cell in paths.cells[agent, 1 : paths.lengths[agent]]:
            step = Label(label.cost + lns.parts.memory.wait_price, *label[1:])
            for heading in range(0, 8, 2):
                if label.cell + offset_of(heading, lns.floor.graph.width) == cell:
                    step = moved(policy, label, heading, False)
            label = step
        paths.costs[agent] = label.cost
        reserve_path(lns, agent, paths, agent)


@kernel
def improve(lns: Lns, stats: Stats) -> int:
    """The plan is whole after each round. FULL means that the reservation table has run out of room."""
    counts = lns.round_stats.counts
    while not must_pause(stats):
        strategy = lns.strategies[pick_strategy(lns.strategies, lns.floor.rng)]
        size = choose(lns.floor, strategy.kind, lns.group[: strategy.size])
        begin_round(lns, size)
        size, ticks = _within_reach(lns, size)
        gain = _try_group(lns, lns.group[:size])
        strategy.gain = strategy.gain * MEMORY + gain
        strategy.work = strategy.work * MEMORY + counts[EXPANDED]
        stats.counts[EXPANDED] += counts[EXPANDED]
        stats.counts[PAUSE_AT] -= ticks // TICKS_PER_STATE  # to reserve paths is work, though no state
        lns.counts[IDLE_ROUNDS] = 0 if gain else lns.counts[IDLE_ROUNDS] + 1
        if lns.counts[IS_FULL]:
            return FULL
    return PAUSED
