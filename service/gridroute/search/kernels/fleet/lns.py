"""A better plan, by large neighbourhood search (Li et al., 2021).

Each round takes the paths of a few agents out of the plan, and gives each in turn its cheapest route among
all the others, by the same search that answers `avoid`. The new paths stay if together they cost no more.
"""

from typing import Any, NamedTuple

import numpy as np

from gridroute.model.cells import Array
from gridroute.search.kernels import best_first, label_store, stores
from gridroute.search.kernels.compiler import inline, kernel, widen
from gridroute.search.kernels.fleet.neighbourhoods import MEMORY, choose, pick_strategy
from gridroute.search.kernels.fleet.schedule import (
    Paths,
    Schedule,
    free_start,
    keep_start,
    price_if_free,
    release_path,
    reserve_path,
)
from gridroute.search.kernels.frontier import Parts
from gridroute.search.kernels.goals import ROUNDING
from gridroute.search.kernels.heuristics import Tabled
from gridroute.search.kernels.moves import locate
from gridroute.search.kernels.queues import LENGTH, SEEDED
from gridroute.search.kernels.reservations import free_from
from gridroute.search.kernels.stats import EXPANDED, FULL, PAUSE_AT, PAUSED, Stats, must_pause

# Positions in Lns.counts
IDLE_ROUNDS, IS_FULL = range(2)
# Setting up an agent's search takes about as long as this many states.
STATES_PER_SET_UP = 50
TICKS_PER_STATE = 4


class Lns(NamedTuple):
    schedule: Schedule
    parts: Any  # the core's, for `avoid`, with a seed for each agent; each search has a heuristic of its own
    cost_tables: Array  # by agent: see Tabled
    round_stats: Stats
    states_per_round: int
    strategies: Array
    group: Array
    trial: Paths  # by place in the group
    counts: Array


@inline
def begin_round(lns: Lns, size: int) -> None:
    counts = lns.round_stats.counts
    counts[EXPANDED], counts[PAUSE_AT] = STATES_PER_SET_UP * size, lns.states_per_round


@kernel
def replan(lns: Lns, place: int, limit: float) -> bool:
    """Whether the agent at this place in the group has a route for less than `limit`. It goes in `trial`."""
    schedule, parts, trial, number = lns.schedule, lns.parts, lns.trial, lns.group[place]
    store, queue, goals, agent = parts.store, parts.queue, parts.goals, schedule.agents[number]
    label_store.clear(store, parts.memory)
    queue.counts[LENGTH] = queue.counts[SEEDED] = queue.floor[0] = 0
    goal = goals.goals[0]
    goal.cell, goal.cost, goals.stages[0].limit = agent.goal, np.nan, limit
    seeds = parts.seeds[number : number + 1]
    heuristic = Tabled(schedule.hops[number], lns.cost_tables[number], parts.heuristic.step)
    free_start(schedule, number)
    aim, (row, col) = parts.memory.aim, locate(goal.cell, parts.width)
    aim[0], aim[1], aim[2] = free_from(schedule.table, goal.cell) * agent.stays, (row + col) & 1, agent.stays
    best_first.search(
        Parts(parts.policy, parts.memory, heuristic, queue, store, seeds, *parts[6:]), lns.round_stats
    )
    keep_start(schedule, number)
    if not goal.cost < limit:
        return False
    path = trial.cells[place]
    length = stores.trace_back(store, parts.memory, goal.node, path)
    if length + agent.hold > len(path):
        return False
    for _ in range(agent.hold):
        length = stores.put(path, length, agent.start)
    for tick in range(length // 2):
        path[tick], path[length - 1 - tick] = path[length - 1 - tick], path[tick]
    trial.lengths[place], trial.costs[place] = length, goal.cost
    return True


@inline
def _keep_trial(lns: Lns, place: int) -> None:
    paths, trial, agent = lns.schedule.paths, lns.trial, lns.group[place]
    paths.lengths[agent], paths.costs[agent] = trial.lengths[place], trial.costs[place]
    for tick in range(trial.lengths[place]):
        paths.cells[agent, tick] = trial.cells[place, tick]


@kernel
def try_group(lns: Lns, size: int, given: int) -> float:
    """Plan the group again, and give the cost saved. The first `given` take their paths in `trial`."""
    schedule, trial, group = lns.schedule, lns.trial, lns.group[:size]
    paths, lone_costs = schedule.paths, schedule.lone_costs
    before = after = 0.0  # `after` counts the agents that are not planned yet as if they were alone
    for agent in group:
        before, after = before + paths.costs[agent], after + lone_costs[agent]
        release_path(schedule, agent, paths, agent)
    placed, is_placed = widen(0), True  # a bare 0 has a type of its own, for which kernels compile again
    while is_placed and placed < size:
        agent = group[placed]
        after -= lone_costs[agent]
        limit, stays = before * ROUNDING**2 - after, schedule.agents[agent].stays
        if placed < given:
            trial.costs[placed] = price_if_free(
                schedule, agent, trial.cells[placed, : trial.lengths[placed]], stays
            )
            is_placed = trial.costs[placed] < limit
        else:
            is_placed = replan(lns, placed, limit)
        if is_placed:
            is_placed = reserve_path(schedule, agent, trial, placed, stays)
            lns.counts[IS_FULL], after, placed = not is_placed, after + trial.costs[placed], placed + 1
    if not is_placed:
        for place in range(placed):
            release_path(schedule, group[place], trial, place)
        for agent in group:
            reserve_path(schedule, agent, paths, agent, schedule.agents[agent].stays)
        return 0.0
    for place in range(size):
        _keep_trial(lns, place)
    return before - after if after * ROUNDING**2 < before else 0.0


@inline
def _within_reach(lns: Lns, size: int) -> tuple[int, int]:
    """How many of the group one round has the states to plan again, and about how many ticks they take."""
    ticks = 0
    for place in range(size):
        length = lns.schedule.paths.lengths[lns.group[place]]
        if ticks + length > lns.states_per_round:
            return place, lns.states_per_round
        ticks += length
    return size, ticks


@kernel
def improve(lns: Lns, stats: Stats) -> int:
    """The plan is whole after each round. FULL means that the reservation table has run out of room."""
    counts = lns.round_stats.counts
    while not must_pause(stats):
        strategy = lns.strategies[pick_strategy(lns.strategies, lns.schedule.rng)]
        size = choose(lns.schedule, strategy.kind, lns.group[: strategy.size])
        begin_round(lns, size)
        size, ticks = _within_reach(lns, size)
        gain = try_group(lns, widen(size), widen(0))
        strategy.gain = strategy.gain * MEMORY + gain
        strategy.work = strategy.work * MEMORY + counts[EXPANDED]
        stats.counts[EXPANDED] += counts[EXPANDED]
        stats.counts[PAUSE_AT] -= ticks // TICKS_PER_STATE  # to reserve paths is work, though no state
        lns.counts[IDLE_ROUNDS] = 0 if gain else lns.counts[IDLE_ROUNDS] + 1
        if lns.counts[IS_FULL]:
            return FULL
    return PAUSED
