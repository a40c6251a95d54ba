"""How far each cell is from an agent's goal: in moves, or under tolls that keep a crowd apart.

The tolls follow traffic flow optimisation (Chen et al., 2024). Each agent in turn takes its cheapest way, and
adds itself to the flow along it. A move pays for the share of the flow that comes the other way, so aisles
settle into one direction each, and a little for the flow that goes its own way, so that the crowd spreads.
"""

from typing import NamedTuple

from gridroute.model.cells import Array
from gridroute.search.kernels import queues
from gridroute.search.kernels.compiler import inline, kernel, trailing_zeros, unsigned, widen
from gridroute.search.kernels.moves import Graph, legal_moves, offset_of
from gridroute.search.kernels.queues import BUCKET, LENGTH, Buckets
from gridroute.search.kernels.stats import (
    ANSWER,
    EXHAUSTED,
    EXPANDED,
    FOUND,
    PAUSED,
    Stats,
    must_pause,
    until_pause,
)

UNREACHABLE = 2**30
# Whole numbers, in which a move onto a cell of the least weight costs STEP.
STEP, HEAD_ON, GREATEST_TOLL = 8, 32, 1000
AGENTS_PER_TOLL = 5


@kernel
def count_hops(ends: Array, stats: Stats, backward: Graph, hops: Array, queue: Array) -> int:
    """Breadth first. `ends` are the head and tail of `queue`. Cells not yet in it are UNREACHABLE."""
    head, tail = ends[0], ends[1]
    pause_at = head + until_pause(stats)
    while head < min(tail, pause_at):
        cell, head = widen(queue[unsigned(head)]), head + 1
        moves, further = legal_moves(backward, cell, False), hops[unsigned(cell)] + 1
        while moves:
            beside = cell + offset_of(trailing_zeros(moves), backward.width)
            moves &= moves - 1
            # With no branch, since none could be predicted: a cell that was seen before is written over.
            queue[unsigned(tail)] = beside
            tail += hops[unsigned(beside)] == UNREACHABLE
            hops[unsigned(beside)] = min(hops[unsigned(beside)], further)
    stats.counts[EXPANDED] += head - ends[0]
    ends[0], ends[1] = head, tail
    return PAUSED if head < tail else EXHAUSTED


class Flows(NamedTuple):
    forward: Graph
    backward: Graph
    prices: Array  # by cell: of entering it
    flows: Array  # by cell and half the heading: how many agents make that move
    tolls: Array  # the same: the whole price of that move
    queue: Buckets
    queued: Array  # by entry: its cell
    entries: Array  # one number: how many have been made


@inline
def _set_toll(traffic: Flows, cell: int, heading: int) -> None:
    target = cell + offset_of(heading, traffic.forward.width)
    along, against = traffic.flows[cell, heading >> 1], traffic.flows[target, (heading ^ 4) >> 1]
    toll = HEAD_ON * against // (along + against + 2) + along // AGENTS_PER_TOLL
    traffic.tolls[cell, heading >> 1] = min(traffic.prices[target] + toll, GREATEST_TOLL)


@inline
def _add_flow(traffic: Flows, moves: Array, agents: int) -> None:
    for move in moves:
        cell, heading = move >> 3, move & 7
        traffic.flows[cell, heading >> 1] += agents
        _set_toll(traffic, cell, heading)
        _set_toll(traffic, cell + offset_of(heading, traffic.forward.width), heading ^ 4)


@inline
def _begin_fill(traffic: Flows, goal: int, distances: Array) -> None:
    for cell in range(len(distances)):
        distances[unsigned(cell)] = UNREACHABLE
    distances[goal], traffic.queued[0], traffic.queue.counts[BUCKET], traffic.entries[0] = 0, goal, 0, 1
    queues.push(traffic.queue, 0.0, 0, 0)


@inline
def _fill(traffic: Flows, stats: Stats, distances: Array) -> None:
    """A slice of Dijkstra's search, back from the goal."""
    queue, queued, entries = traffic.queue, traffic.queued, traffic.entries[0]
    while queue.counts[LENGTH] and not must_pause(stats):
        distance, entry = queues.pop(queue)
        cell = widen(queued[unsigned(entry)])
        if distance > distances[unsigned(cell)]:
            continue
        stats.counts[EXPANDED] += 1
        moves = legal_moves(traffic.backward, cell, False)
        while moves:
            heading = trailing_zeros(moves)
            moves &= moves - 1
            source = cell + offset_of(heading, traffic.backward.width)
            further = distance + traffic.tolls[unsigned(source), (heading ^ 4) >> 1]
            if further < distances[unsigned(source)]:
                distances[unsigned(source)], queued[unsigned(entries)] = further, source
                queues.push(queue, further, entries, 0)
                entries += 1
    traffic.entries[0] = entries


@kernel
def reroute(
    traffic: Flows, stats: Stats, old: Array, start: int, goal: int, distances: Array, new: Array
) -> int:
    """Move one agent's flow from its `old` moves to the cheapest. The answer is how many those are.

    A move is 8 * cell + heading.
    """
    if traffic.queue.counts[LENGTH] == 0:
        _add_flow(traffic, old, -1)
        _begin_fill(traffic, goal, distances)
    _fill(traffic, stats, distances)
    if traffic.queue.counts[LENGTH]:
        return PAUSED
    cell, count = start, 0
    while cell != goal:
        moves = legal_moves(traffic.forward, cell, False)
        for heading in range(0, 8, 2):
            target = cell + offset_of(heading, traffic.forward.width)
            if (
                moves >> heading & 1
                and distances[target] + traffic.tolls[cell, heading >> 1] == distances[cell]
            ):
                new[count] = 8 * cell + heading
        cell, count = cell + offset_of(new[count] & 7, traffic.forward.width), count + 1
    _add_flow(traffic, new[:count], 1)
    stats.counts[ANSWER] = count
    return FOUND
