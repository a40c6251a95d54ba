"""A better plan, by large neighbourhood search (Li et al., 2021).

Each round takes the paths of a few agents out of the plan, and gives each in turn its cheapest route among
all the others, by the same search that answers `avoid`. The new paths stay if together they cost no more.

An agent pays up to its last arrival, which in a corridor comes only when all others have passed its goal. A
fleet that is planned again and again gets no work done by such paths, since each new task puts those arrivals
off. So there an agent also visits its goal as early as it can for the same cost, and a round that makes the
visits later must save enough to be worth that.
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
from gridroute.search.kernels.reservations import FOREVER, free_from, interval_at
from gridroute.search.kernels.stats import EXPANDED, FULL, PAUSE_AT, PAUSED, Stats, must_pause

# Positions in Lns.counts
IDLE_ROUNDS, IS_FULL, HAS_GAINED = range(3)
# Setting up an agent's search takes about as long as this many states.
STATES_PER_SET_UP = 50
TICKS_PER_STATE = 4
# So many of an agent's ticks on its goal should come early. A tick sooner is worth this many steps.
VISIT_TICKS, VISIT_WORTH = 16, 2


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
    minds_visits: bool
    draft: Array  # by tick: the path that is being put together
    seeds: Array  # two labels, from which parts of it are searched


@inline
def begin_round(lns: Lns, size: int) -> None:
    counts = lns.round_stats.counts
    counts[EXPANDED], counts[PAUSE_AT] = STATES_PER_SET_UP * size, lns.states_per_round


@kernel
def _search(lns: Lns, agent: int, seeds: Array, stay_until: int, limit: float) -> bool:
    """Whether a route for less than `limit` leads to the agent's goal, and may stay there until this tick."""
    schedule, parts = lns.schedule, lns.parts
    store, queue, goal, table = parts.store, parts.queue, parts.goals.goals[0], schedule.table
    label_store.clear(store, parts.memory)
    queue.counts[LENGTH] = queue.counts[SEEDED] = queue.floor[0] = 0
    goal.cell, goal.cost, parts.goals.stages[0].limit = schedule.agents[agent].goal, np.nan, limit
    heuristic = Tabled(schedule.hops[agent], lns.cost_tables[agent], parts.heuristic.step)
    aim, (row, col) = parts.memory.aim, locate(goal.cell, parts.width)
    opens = table.intervals[interval_at(table, goal.cell, stay_until)].opens
    aim[0], aim[1], aim[2] = opens, (row + col) & 1, stay_until
    best_first.search(
        Parts(parts.policy, parts.memory, heuristic, queue, store, seeds, *parts[6:]), lns.round_stats
    )
    return bool(goal.cost < limit)


@inline
def _trace(lns: Lns, tick: int) -> int:
    """Write the route just found into the draft from this tick on, if it fits. Gives its last tick."""
    parts, route = lns.parts, lns.draft[tick:]
    length = stores.trace_back(parts.store, parts.memory, parts.goals.goals[0].node, route)
    for step in range(length // 2 if length <= len(route) else 0):
        route[step], route[length - 1 - step] = route[length - 1 - step], route[step]
    return tick + length - 1


@inline
def _finish_draft(lns: Lns, place: int, tick: int) -> bool:
    """End the draft with the route just found. If it fits, it becomes the path at this place in `trial`."""
    length = _trace(lns, tick) + 1
    if length > len(lns.draft):
        return False
    lns.trial.lengths[place], lns.trial.costs[place] = length, lns.parts.goals.goals[0].cost
    for step in range(length):
        lns.trial.cells[place, step] = lns.draft[step]
    return True


@inline
def _visit_early(lns: Lns, place: int) -> None:
    """Make a trial path stand on its goal in the first gaps in the traffic there, if that costs no more."""
    schedule, agent, goal = lns.schedule, lns.group[place], lns.parts.goals.goals[0]
    settled, leaving, limit = lns.seeds[:1], lns.seeds[1:], lns.trial.costs[place] * ROUNDING**2
    settled[0], tick, wanted = lns.parts.seeds[agent], schedule.agents[agent].hold, VISIT_TICKS
    until, last_gap = tick, free_from(schedule.table, goal.cell)
    while wanted and _search(lns, agent, settled, until, limit):
        arrival = _trace(lns, tick)
        if arrival >= last_gap:
            break
        until = schedule.table.intervals[interval_at(schedule.table, goal.cell, arrival)].closes + 1
        ticks, leaving[0] = (
            min(min(until, len(lns.draft)) - arrival, wanted),
            lns.parts.store.labels[goal.node],
        )
        cost, memory = leaving[0].cost, leaving[0].memory
        while ticks > 0:  # to get out of the way in time, it may have to leave well before the gap ends
            waits = ticks - 1
            leaving[0].cost, leaving[0].memory = cost + waits * schedule.wait_price, memory + waits
            for step in range(arrival, arrival + waits):
                lns.draft[step] = goal.cell
            if _search(lns, agent, leaving, FOREVER, limit) and _finish_draft(lns, place, arrival + waits):
                settled[0], tick, wanted = leaving[0], arrival + waits, wanted - ticks
                break
            ticks //= 2


@kernel
def replan(lns: Lns, place: int, limit: float) -> bool:
    """Whether the agent at this place in the group has a route for less than `limit`. It goes in `trial`."""
    schedule, number = lns.schedule, lns.group[place]
    agent, seeds = schedule.agents[number], lns.parts.seeds[number : number + 1]
    for tick in range(agent.hold):
        lns.draft[tick] = agent.start
    free_start(schedule, number)
    has_route = _search(lns, number, seeds, FOREVER * agent.stays, limit)
    has_route = has_route and _finish_draft(lns, place, agent.hold)
    is_crossed_later = free_from(schedule.table, agent.goal) > agent.hold + schedule.hops[number, agent.start]
    if has_route and lns.minds_visits and agent.stays and is_crossed_later:
        _visit_early(lns, place)
    keep_start(schedule, number)
    return has_route


@inline
def _visit_time(paths: Paths, row: int) -> float:
    """The mean of the first ticks that a path spends on its goal."""
    path, total, count, tick = paths.cells[row, : paths.lengths[row]], 0, 0, 0
    while count < VISIT_TICKS:
        if tick >= len(path) or path[tick] == path[-1]:
            total, count = total + tick, count + 1
        tick += 1
    return total / VISIT_TICKS


@inline
def _keep_trial(lns: Lns, place: int) -> None:
    paths, trial, agent = lns.schedule.paths, lns.trial, lns.group[place]
    paths.lengths[agent], paths.costs[agent] = trial.lengths[place], trial.costs[place]
    for tick in range(trial.lengths[place]):
        paths.cells[agent, tick] = trial.cells[place, tick]


@kernel
def try_group(lns: Lns, size: int, given: int) -> float:
    """Plan the group again, and give what that gains. The first `given` take their paths in `trial`."""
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
    gain = before - after if after * ROUNDING**2 < before else 0.0
    if is_placed and lns.minds_visits and not given:
        for place in range(size):
            sooner = _visit_time(paths, group[place]) - _visit_time(trial, place)
            gain += VISIT_WORTH * lns.parts.heuristic.step * sooner
    if not is_placed or gain < 0:
        for place in range(placed):
            release_path(schedule, group[place], trial, place)
        for agent in group:
            reserve_path(schedule, agent, paths, agent, schedule.agents[agent].stays)
        return 0.0
    for place in range(size):
        _keep_trial(lns, place)
    lns.counts[HAS_GAINED] |= gain > 0
    return gain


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
