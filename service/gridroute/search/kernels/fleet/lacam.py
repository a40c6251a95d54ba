"""A first plan, by lazy constraints addition search (Okumura, 2023).

It is a depth-first search over configurations, which say where every agent is. PIBT makes one successor at a
time. Each time that a configuration is tried again, more of its agents have their moves fixed beforehand:
none, then the first in every way, then the first two, and so on. In the end every joint move has been
tried, so a search that runs out of configurations has proved that there is no plan.
"""

from typing import NamedTuple

import numpy as np

from gridroute.model.cells import Array
from gridroute.search.kernels.compiler import inline, kernel, trailing_zeros, unsigned, widen
from gridroute.search.kernels.fleet.pibt import LOOKAHEAD_PER_TICK, Crowd, claim, move, options_of
from gridroute.search.kernels.moves import offset_of
from gridroute.search.kernels.queues import NO_ENTRY
from gridroute.search.kernels.reservations import NOBODY, NOWHERE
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
NODE = np.dtype([(name, np.int64) for name in ("parent", "next", "fixed", "combination")])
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
def _fix_moves(crowd: Crowd, tree: Tree, number: int, after: Array) -> bool:
    """Make the node's next combination of fixed moves. False if they collide."""
    node, now = tree.nodes[number], tree.cells[number]
    digits, is_possible, is_last = node.combination, True, True
    for agent in tree.orders[number, : node.fixed]:
        options, count = options_of(crowd, widen(agent), widen(now[agent])), 0
        for heading in range(9):
            count += options >> heading & 1
        is_last &= digits % count == count - 1
        for _ in range((digits + number) % count):  # nodes differ in which move they try first
            options &= options - 1
        digits //= count
        cell = now[agent] + offset_of(trailing_zeros(options), crowd.graph.width)
        is_possible = is_possible and claim(crowd, widen(agent), cell, now, after)
    node.fixed, node.combination = (node.fixed + 1, 0) if is_last else (node.fixed, node.combination + 1)
    return is_possible


@inline
def _successor(crowd: Crowd, tree: Tree, number: int, after: Array) -> bool:
    """Fill `after` by the node's next try. False if it comes to nothing."""
    now = tree.cells[number]
    for agent in range(len(now)):
        crowd.standing[unsigned(now[agent])], after[agent] = agent, NOWHERE
    is_possible = _fix_moves(crowd, tree, number, after)
    for agent in tree.orders[number]:
        is_possible = is_possible and (after[agent] != NOWHERE or move(crowd, widen(agent), now, after))
    for agent in range(len(now)):
        crowd.standing[unsigned(now[agent])] = crowd.claimed[max(after[agent], 0)] = NOBODY
        if len(crowd.last_moves) and after[agent] != now[agent]:
            crowd.last_moves[agent] = after[agent] - now[agent]
    return is_possible


@inline
def _known_as(tree: Tree, new: int) -> int:
    """The node that has the same cells as this one, which is itself if there is no other."""
    cells, key = tree.cells[new], np.uint64(0)
    for cell in cells:
        key = (key + np.uint64(cell)) * _GOLDEN
    chain = (key >> np.uint64(32)) & np.uint64(len(tree.chains) - 1)
    other = widen(tree.chains[chain])
    while other != NO_ENTRY:
        agent = 0
        while agent < len(cells) and tree.cells[other, agent] == cells[agent]:
            agent += 1
        if agent == len(cells):
            return int(other)
        other = tree.nodes[other].next
    tree.nodes[new].next, tree.chains[chain] = tree.chains[chain], new
    return new


@inline
def _set_order(tree: Tree, new: int, parent: int, goals: Array) -> int:
    """Agents on their goals go to the back. Gives how many are not."""
    cells, order, away = tree.cells[new], tree.orders[new], 0
    for agent in tree.orders[parent]:
        if cells[agent] != goals[agent]:
            order[away], away = agent, away + 1
    place = away
    for agent in tree.orders[0]:
        if cells[agent] == goals[agent]:
            order[place], place = agent, place + 1
    return away


@kernel
def search(tree: Tree, stats: Stats, crowd: Crowd, goals: Array) -> int:
    """FOUND means that the last node holds the goals."""
    counts, stack = tree.counts, tree.stack
    while not must_pause(stats):
        if counts[DEPTH] == 0:
            return EXHAUSTED
        if counts[NODES] == len(tree.nodes) or counts[DEPTH] == len(stack):
            return FULL
        parent, new = widen(stack[counts[DEPTH] - 1]), counts[NODES]
        if tree.nodes[parent].fixed > len(goals):
            counts[DEPTH] -= 1
            continue
        stats.counts[EXPANDED] += len(goals)
        crowd.lookahead[0] = LOOKAHEAD_PER_TICK
        is_possible = _successor(crowd, tree, parent, tree.cells[new])
        stats.counts[PAUSE_AT] -= LOOKAHEAD_PER_TICK - crowd.lookahead[0]  # it is work, though no state
        if not is_possible:
            continue
        # To go back to a node that is known, and try it anew, gives much shorter plans than to go on.
        known = _known_as(tree, new)
        if known != parent:
            stack[counts[DEPTH]], counts[DEPTH] = known, counts[DEPTH] + 1
        if known == new:
            node, counts[NODES] = tree.nodes[new], new + 1
            node.parent, node.fixed, node.combination = parent, 0, 0
            if _set_order(tree, new, parent, goals) == 0:
                return FOUND
    return PAUSED
