"""A first plan, by lazy constraints addition search (Okumura, 2023).

It is a depth-first search over configurations, which say where every agent is. PIBT makes one successor at a
time. Each time that a configuration is tried again, more of its agents have their moves fixed beforehand:
none, then the first in every way, then the first two, and so on. In the end every joint move has been
tried, so a search that runs out of configurations has proved that there is no plan.

With closures or holds, a configuration also has a tick: the earliest that is just like its own.
"""

from typing import NamedTuple

import numpy as np

from gridroute.model.cells import Array
from gridroute.search.kernels.compiler import inline, kernel, trailing_zeros, unsigned, widen
from gridroute.search.kernels.fleet.pibt import LOOKAHEAD_PER_TICK, Pibt, claim, is_closed, move, options_of
from gridroute.search.kernels.fleet.schedule import GONE, may_finish
from gridroute.search.kernels.moves import offset_of
from gridroute.search.kernels.queues import NO_ENTRY
from gridroute.search.kernels.reservations import NOBODY, NOWHERE, earliest_like
from gridroute.search.kernels.stats import (
    EXHAUSTED,
    EXPANDED,
    FOUND,
    FULL,
    PAUSE_AT,
    PAUSED,
    Stats,
    must_pause,
)

# The next try fixes the moves of the first `fixed` agents, by the digits of `combination`.
NODE = np.dtype([(name, np.int64) for name in ("parent", "next", "tick", "fixed", "combination")])
# Positions in Tree.counts
NODES, DEPTH = range(2)
_GOLDEN = np.uint64(0x9E3779B97F4A7C15)


class Tree(NamedTuple):
    cells: Array  # by node and agent; the first node holds the starts
    orders: Array  # by node: the agents, those longest away from their goals first
    nodes: Array
    chains: Array  # a hash table of the nodes, by their cells; a power of two of them
    stack: Array
    counts: Array


@inline
def _fix_moves(pibt: Pibt, tree: Tree, number: int, after: Array) -> bool:
    """Make the node's next combination of fixed moves. False if they collide."""
    node, now = tree.nodes[number], tree.cells[number]
    digits, is_possible, is_last = node.combination, True, True
    for agent in tree.orders[number, : node.fixed]:
        if after[agent] != NOWHERE:  # it has no choice
            continue
        options, count = options_of(pibt, widen(agent), widen(now[agent])), 0
        for heading in range(9):
            count += options >> heading & 1
        is_last &= digits % count == count - 1
        for _ in range((digits + number) % count):  # nodes differ in which move they try first
            options &= options - 1
        digits //= count
        cell = now[agent] + offset_of(trailing_zeros(options), pibt.graph.width)
        is_possible = is_possible and claim(pibt, widen(agent), cell, now, after)
    node.fixed, node.combination = (node.fixed + 1, 0) if is_last else (node.fixed, node.combination + 1)
    return is_possible


@inline
def _successor(pibt: Pibt, tree: Tree, agents: Array, number: int, after: Array) -> bool:
    """Fill `after` by the node's next try. False if it comes to nothing."""
    now, tick = tree.cells[number], tree.nodes[number].tick
    pibt.next_tick[0] = earliest_like(pibt.timetable, tick + 1)
    for agent in range(len(now)):
        if not agents[agent].stays and may_finish(agents[agent], now[agent], tick):
            after[agent] = GONE
            continue
        pibt.standing[unsigned(now[agent])], after[agent] = agent, NOWHERE
        if tick < agents[agent].hold:
            pibt.claimed[now[agent]], after[agent] = agent, now[agent]
    is_possible = _fix_moves(pibt, tree, number, after)
    for agent in tree.orders[number]:
        is_possible = is_possible and (after[agent] != NOWHERE or move(pibt, widen(agent), now, after))
    for agent in range(len(now)):
        pibt.standing[unsigned(now[agent])] = pibt.claimed[max(after[agent], 0)] = NOBODY
        # One that is pushed and finds no way out stays where it is, even if that closes.
        is_possible = is_possible and not is_closed(pibt, widen(after[agent]))
        if len(pibt.last_moves) and after[agent] != now[agent]:
            pibt.last_moves[agent] = after[agent] - now[agent]
    return is_possible


@inline
def _known_as(tree: Tree, new: int) -> int:
    """The node that has the same cells and tick as this one, which is itself if there is no other."""
    cells, tick = tree.cells[new], tree.nodes[new].tick
    key = np.uint64(tick) * _GOLDEN
    for cell in cells:
        key = (key + np.uint64(cell)) * _GOLDEN
    chain = (key >> np.uint64(32)) & np.uint64(len(tree.chains) - 1)
    other = widen(tree.chains[chain])
    while other != NO_ENTRY:
        agent = 0
        while agent < len(cells) and tree.cells[other, agent] == cells[agent]:
            agent += 1
        if agent == len(cells) and tree.nodes[other].tick == tick:
            return int(other)
        other = tree.nodes[other].next
    tree.nodes[new].next, tree.chains[chain] = tree.chains[chain], new
    return new


@inline
def _set_order(tree: Tree, new: int, parent: int, agents: Array) -> int:
    """Agents that have finished go to the back. Gives how many have not."""
    cells, order, tick, away = tree.cells[new], tree.orders[new], tree.nodes[new].tick, 0
    for agent in tree.orders[parent]:
        if not may_finish(agents[agent], cells[agent], tick):
            order[away], away = agent, away + 1
    place = away
    for agent in tree.orders[0]:
        if may_finish(agents[agent], cells[agent], tick):
            order[place], place = agent, place + 1
    return away


@kernel
def search(tree: Tree, stats: Stats, pibt: Pibt, agents: Array) -> int:
    """FOUND means that all have finished in the last node."""
    counts, stack = tree.counts, tree.stack
    while not must_pause(stats):
        if counts[DEPTH] == 0:
            return EXHAUSTED
        if counts[NODES] == len(tree.nodes) or counts[DEPTH] == len(stack):
            return FULL
        parent, new = widen(stack[counts[DEPTH] - 1]), counts[NODES]
        if tree.nodes[parent].fixed > len(agents):
            counts[DEPTH] -= 1
            continue
        stats.counts[EXPANDED] += len(agents)
        pibt.lookahead[0] = LOOKAHEAD_PER_TICK
        is_possible = _successor(pibt, tree, agents, parent, tree.cells[new])
        stats.counts[PAUSE_AT] -= LOOKAHEAD_PER_TICK - pibt.lookahead[0]  # it is work, though no state
        if not is_possible:
            continue
        # To go back to a node that is known, and try it anew, gives much shorter plans than to go on.
        tree.nodes[new].tick = pibt.next_tick[0]
        known = _known_as(tree, new)
        if known != parent:
            stack[counts[DEPTH]], counts[DEPTH] = known, counts[DEPTH] + 1
        if known == new:
            node, counts[NODES] = tree.nodes[new], new + 1
            node.parent, node.fixed, node.combination = parent, 0, 0
            if _set_order(tree, new, parent, agents) == 0:
                return FOUND
    return PAUSED
