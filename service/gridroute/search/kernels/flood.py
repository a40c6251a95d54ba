"""Which cells can be reached at all, by breadth-first search. Costs, headings and the clock play no part."""

from typing import NamedTuple

from gridroute.model.cells import OPEN, Array
from gridroute.search.kernels.compiler import kernel, trailing_zeros, unsigned
from gridroute.search.kernels.moves import NO_CELL, Graph, legal_moves, links_from, offset_of, shortcut
from gridroute.search.kernels.stats import EXHAUSTED, PAUSED, Stats, must_pause, note_expansion, note_write

# Positions in Flood.counts
HEAD, TAIL, WALLS, BREAKS_LEFT = range(4)


class Flood(NamedTuple):
    cells: Array  # a queue; up to TAIL, all that has been reached
    walls: Array  # those that one more break would enter
    counts: Array
    seen: Array


@kernel
def fill(flood: Flood, stats: Stats, graph: Graph) -> int:
    cells, walls, counts, seen = flood
    while not must_pause(stats):
        if counts[HEAD] == counts[TAIL]:
            if counts[WALLS] == 0 or counts[BREAKS_LEFT] == 0:
                return EXHAUSTED
            for position in range(counts[WALLS]):
                cells[counts[TAIL] + position] = walls[position]
            counts[TAIL] += counts[WALLS]
            counts[WALLS], counts[BREAKS_LEFT] = 0, counts[BREAKS_LEFT] - 1
        cell = cells[unsigned(counts[HEAD])]
        counts[HEAD] += 1
        note_expansion(stats, cell)
        moves = legal_moves(graph, cell, counts[BREAKS_LEFT] > 0)
        for heading in range(8):
            moves &= ~(seen[unsigned(cell + offset_of(heading, graph.width))] << heading)
        while moves:
            beside = cell + offset_of(trailing_zeros(moves), graph.width)
            moves &= moves - 1
            queue, end = (cells, TAIL) if graph.kinds[unsigned(beside)] == OPEN else (walls, WALLS)
            queue[unsigned(counts[end])], seen[unsigned(beside)] = beside, True
            counts[end] += 1
        links = links_from(graph, cell)
        for number in range(links[0], links[1] + len(graph.jumps)):
            target = shortcut(graph, cell, links, number)[0]
            if target != NO_CELL and not seen[target]:
                cells[counts[TAIL]], seen[target] = target, True
                counts[TAIL] += 1
                note_write(stats, target)
    return PAUSED
