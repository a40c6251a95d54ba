"""The cheapest plan for a few agents alone on the floor, by A* with operator decomposition (Standley, 2010).

A state says where each agent is. Within a tick the agents choose one at a time, and each choice is a node, so
most of the joint moves are never made. Only whole states, in which all have chosen, are compared.

An agent pays up to its last arrival, which cannot be told from where it stands. So one on its goal may choose
to retire: it then pays no more, and stays there for good or leaves the floor.
"""

from typing import Any, NamedTuple

import numpy as np

from gridroute.model.cells import WAIT, Array
from gridroute.search.kernels import binary_heap
from gridroute.search.kernels.compiler import inline, kernel, trailing_zeros, widen
from gridroute.search.kernels.fleet.distances import UNREACHABLE
from gridroute.search.kernels.fleet.schedule import GONE, may_finish
from gridroute.search.kernels.memory import Label
from gridroute.search.kernels.moves import legal_moves
from gridroute.search.kernels.policies import moved
from gridroute.search.kernels.queues import NO_ENTRY
from gridroute.search.kernels.reservations import earliest_like, is_taken
from gridroute.search.kernels.stats import ANSWER, EXHAUSTED, EXPANDED, FOUND, FULL, PAUSED, Stats, must_pause

# `parent` is the whole state before it. The agents before `chooser` have made their moves out of `tick`.
NODE = np.dtype([("cost", np.float64), *((name, np.int32) for name in ("parent", "next", "tick", "chooser"))])
RETIRED = -1  # as a mode
DOMINATED = -1  # as a chooser
RETIRE = WAIT + 1  # as an action
MAX_CHOICES = 6
# Positions in Joint.counts
NODES, QUEUED = range(2)
_GOLDEN = np.uint64(0x9E3779B97F4A7C15)


class Prices(NamedTuple):
    policy: Any  # the core's, which prices a move
    wait: float
    least_step: float
    minds_turns: bool
    rounding: float  # costs within this ratio of each other are equal


class Joint(NamedTuple):
    prices: Prices
    timetable: Any  # of the closures: see rules/timetable.py
    may_rotate: bool
    agents: Array  # those of the search
    rows: Array  # theirs in the whole fleet's `hops` and `costs`
    hops: Array
    costs: Array
    limit: float  # only a plan that costs less is wanted
    cells: Array  # by node and agent
    modes: Array
    nodes: Array
    chains: Array  # a hash table of the whole states; a power of two of them
    heap: Array
    counts: Array


@inline
def _estimate(joint: Joint, number: int) -> float:
    node, prices, total = joint.nodes[number], joint.prices, 0.0
    for place in range(len(joint.agents)):
        if joint.modes[number, place] == RETIRED:
            continue
        agent, row, cell = joint.agents[place], joint.rows[place], joint.cells[number, place]
        if joint.hops[row, cell] == UNREACHABLE:
            return np.inf
        left = joint.costs[row, cell] if joint.costs.shape[1] else joint.hops[row, cell] * prices.least_step
        tick = node.tick + (place < node.chooser)
        by_time = min(prices.wait, prices.least_step) * (agent.earliest_end - tick)
        total += max(left + prices.wait * max(agent.hold - tick, 0), by_time)
    return total


@inline
def _next_chooser(joint: Joint, number: int, place: int) -> int:
    while place < len(joint.agents) and joint.modes[number, place] == RETIRED:
        place += 1
    return place


@inline
def _collides(joint: Joint, number: int, place: int, target: int, whole: int) -> bool:
    """Whether this choice clashes with a closure, or with the agents that have made theirs."""
    before, cells, timetable = joint.cells[whole], joint.cells[number], joint.timetable
    if timetable.max_intervals and is_taken(timetable.table, target, joint.nodes[whole].tick + 1):
        return True
    for other in range(len(cells)):
        if cells[other] == target and (other < place or joint.modes[number, other] == RETIRED):
            return True
    for _ in range(1 if joint.may_rotate else place):  # two that swap are the shortest ring
        ahead = 0
        while ahead < place and before[ahead] != target:
            ahead += 1
        if ahead == place or cells[ahead] == GONE:
            return False
        target = widen(cells[ahead])
        if target == cells[place]:
            return True
    return False


@inline
def _is_best_of_its_state(joint: Joint, new: int) -> bool:
    """If so, the node is put in the hash table."""
    node, cells, modes = joint.nodes[new], joint.cells, joint.modes
    key = np.uint64(node.tick) * _GOLDEN
    for place in range(len(joint.agents)):
        key = (key + np.uint64(16 * widen(cells[new, place]) + modes[new, place] + 1)) * _GOLDEN
    chain = (key >> np.uint64(32)) & np.uint64(len(joint.chains) - 1)
    other = widen(joint.chains[chain])
    while other != NO_ENTRY:
        rival, is_same = joint.nodes[other], joint.nodes[other].tick == node.tick
        for place in range(len(joint.agents)):
            is_same &= cells[other, place] == cells[new, place] and modes[other, place] == modes[new, place]
        if is_same:
            if rival.cost <= node.cost * joint.prices.rounding:
                return False
            rival.chooser = DOMINATED
            break
        other = widen(rival.next)
    node.next, joint.chains[chain] = joint.chains[chain], new
    return True


@inline
def _offer(joint: Joint, number: int, place: int, whole: int, choice: Label) -> None:
    new, counts = joint.counts[NODES], joint.counts
    for other in range(len(joint.agents)):
        joint.cells[new, other] = joint.cells[number, other]
        joint.modes[new, other] = joint.modes[number, other]
    joint.cells[new, place], joint.modes[new, place] = choice.cell, choice.mode
    node = joint.nodes[new]
    node.cost, node.parent, node.tick = choice.cost, whole, joint.nodes[whole].tick
    node.chooser = _next_chooser(joint, new, place + 1)
    if node.chooser == len(joint.agents):
        node.chooser, node.tick = 0, earliest_like(joint.timetable, node.tick + 1)
    priority = node.cost + _estimate(joint, new)
    if priority * joint.prices.rounding < joint.limit and (node.chooser or _is_best_of_its_state(joint, new)):
        # Ties go to the newest, unless moves are free: the agents would then wander about.
        binary_heap.push(joint.heap, counts[QUEUED], priority, -new if joint.prices.least_step else new)
        counts[NODES], counts[QUEUED] = new + 1, counts[QUEUED] + 1


@inline
def _expand(joint: Joint, number: int, place: int) -> None:
    node, agent, prices = joint.nodes[number], joint.agents[place], joint.prices
    cell, mode = widen(joint.cells[number, place]), widen(joint.modes[number, place])
    whole, actions = widen(node.parent) if node.chooser else number, 1 << WAIT
    if node.tick >= agent.hold:
        actions |= legal_moves(prices.policy.graph, cell, False)
    if may_finish(agent, cell, node.tick):
        actions = actions * agent.stays | 1 << RETIRE
    while actions:
        action = trailing_zeros(actions)
        actions &= actions - 1
        if action == RETIRE:
            choice = Label(node.cost, cell if agent.stays else GONE, RETIRED, 0, 0, 0)
        elif action == WAIT:
            choice = Label(node.cost + prices.wait, cell, mode, 0, 0, 0)
        else:
            choice = moved(prices.policy, Label(node.cost, cell, mode, 0, 0, 0), action, False)
            choice = Label(choice.cost, choice.cell, choice.mode if prices.minds_turns else mode, 0, 0, 0)
        if choice.cell == GONE or not _collides(joint, number, place, choice.cell, whole):
            _offer(joint, number, place, whole, choice)


@kernel
def search(joint: Joint, stats: Stats) -> int:
    """The answer is the node in which all have retired. Until then, the heap's least priority is a bound."""
    counts = joint.counts
    while not must_pause(stats):
        if counts[QUEUED] == 0:
            return EXHAUSTED
        if counts[NODES] + MAX_CHOICES > len(joint.nodes):
            return FULL
        number = abs(binary_heap.pop(joint.heap, counts[QUEUED])[1])
        counts[QUEUED] -= 1
        stats.counts[EXPANDED] += 1
        if joint.nodes[number].chooser == DOMINATED:
            continue
        place = _next_chooser(joint, number, widen(joint.nodes[number].chooser))
        if place == len(joint.agents):
            stats.counts[ANSWER] = number
            return FOUND
        _expand(joint, number, place)
    return PAUSED
