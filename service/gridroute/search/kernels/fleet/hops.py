"""How many moves each cell is from a goal, by breadth-first search."""

from gridroute.model.cells import Array
from gridroute.search.kernels.compiler import kernel, trailing_zeros, unsigned, widen
from gridroute.search.kernels.moves import Graph, legal_moves, offset_of
from gridroute.search.kernels.stats import EXHAUSTED, EXPANDED, PAUSED, Stats, until_pause

UNREACHABLE = 2**30


@kernel
def count_hops(ends: Array, stats: Stats, backward: Graph, hops: Array, queue: Array) -> int:
    """`ends` are the head and tail of `queue`. Cells that have not been in it are UNREACHABLE in `hops`."""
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
