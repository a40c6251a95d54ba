"""Which moves, links and jumps may leave a cell. Cells are indexes into a flat array with a solid border."""

from functools import cache
from typing import NamedTuple

import numpy as np

from gridroute.model.cells import COL_STEP, EAST, JUMP, LINK, NORTH, OPEN, ROW_STEP, SOUTH, WALL, WEST, Array
from gridroute.search.kernels.compiler import inline, unsigned

# A set of moves is a byte, with one bit for each heading.
DIAGONALS = 0b10101010
NO_CELL = -1


class Graph(NamedTuple):
    kinds: Array
    rows: int  # with the border
    width: int
    clear_diagonals: Array  # empty if moves are four-way
    byte_weights: Array  # at most one of the two is not empty
    real_weights: Array
    exits: Array  # empty if every cell has all
    is_backward: bool  # whether each move is made against the way that the route goes
    links: Array  # see model/shortcuts.py; these and the jumps are turned round in a backward search
    link_filter: Array  # by the low bits of a cell: whether a link may leave it
    jumps: Array


@inline
def offset_of(heading: int, width: int) -> int:
    return int(ROW_STEP[unsigned(heading)] * width + COL_STEP[unsigned(heading)])


@inline
def locate(cell: int, width: int) -> tuple[int, int]:
    """Row and column in the bordered array."""
    row = int(np.int64(np.uint32(cell) // np.uint32(width)))  # unsigned division is the quick kind
    return row, cell - row * width


@inline
def weight_of(graph: Graph, cell: int) -> float:
    if len(graph.real_weights):
        return float(graph.real_weights[unsigned(cell)])
    return float(graph.byte_weights[unsigned(cell)]) if len(graph.byte_weights) else 1.0


@inline
def neighbours(kinds: Array, width: int, cell: int, kind: int, is_diagonal: int) -> int:
    """Of the four straight moves, or the four diagonal ones, those onto this kind of cell."""
    moves = 0
    for straight in (NORTH, EAST, SOUTH, WEST):
        heading = straight + is_diagonal
        moves |= (kinds[unsigned(cell + offset_of(heading, width))] == kind) << heading
    return moves


@inline
def legal_moves(graph: Graph, cell: int, may_break: bool) -> int:
    kinds, width = graph.kinds, graph.width
    moves = sides = neighbours(kinds, width, cell, OPEN, 0)
    if may_break:
        moves |= neighbours(kinds, width, cell, WALL, 0)
    if len(graph.clear_diagonals):
        diagonals = neighbours(kinds, width, cell, OPEN, 1)
        if may_break:
            diagonals |= neighbours(kinds, width, cell, WALL, 1)
        moves |= diagonals & graph.clear_diagonals[unsigned(sides)]
    if len(graph.exits) and graph.is_backward:  # the route leaves the neighbour, the opposite way
        for heading in range(8):
            is_barred = graph.exits[unsigned(cell + offset_of(heading, width))] >> (heading ^ 4) & 1 ^ 1
            moves &= ~(is_barred << heading)
    elif len(graph.exits):
        moves &= graph.exits[unsigned(cell)]
    return moves


@inline
def links_from(graph: Graph, cell: int) -> tuple[int, int]:
    """The range of `links` that leave this cell."""
    first, high = 0, len(graph.links)
    if not (high and graph.link_filter[unsigned(cell & (len(graph.link_filter) - 1))]):
        return 0, 0
    while first < high:
        middle = (first + high) >> 1
        first, high = (middle + 1, high) if graph.links[middle].source < cell else (first, middle)
    while high < len(graph.links) and graph.links[high].source == cell:
        high += 1
    return first, high


@inline
def shortcut(graph: Graph, cell: int, links: tuple[int, int], number: int) -> tuple[int, float, int]:
    """Its target or NO_CELL, its cost, and LINK or JUMP. Jumps are numbered on from the cell's `links`."""
    if number < links[1]:
        return graph.links[number].target, graph.links[number].cost, LINK
    jump, (row, col) = graph.jumps[number - links[1]], locate(cell, graph.width)
    target = cell + jump.rows * graph.width + jump.cols
    is_legal = 0 <= row + jump.rows < graph.rows and 0 <= col + jump.cols < graph.width
    is_legal = is_legal and graph.kinds[unsigned(target)] == graph.kinds[unsigned(cell)] == OPEN
    for link in range(*links):  # where a link joins the same two cells, it is the link that is taken
        is_legal &= graph.links[link].target != target
    return target if is_legal else NO_CELL, jump.cost, JUMP


def filter_of(cells: Array) -> Array:
    """A table by the low bits of a cell, which rules out most that are not among these at one look."""
    table = np.zeros(1 << min(len(cells).bit_length() + 9, 20), np.uint8)
    table[cells & len(table) - 1] = True
    return table


@cache
def clear_diagonals(open_sides_needed: int) -> Array:
    """For each set of straight moves onto open cells, the diagonals that pass enough of them."""
    sides = np.arange(256 if open_sides_needed <= 2 else 0)
    clear = [
        ((sides >> heading - 1 & 1) + (sides >> (heading + 1) % 8 & 1) >= open_sides_needed) << heading
        for heading in (1, 3, 5, 7)
    ]
    return np.asarray(sum(clear), np.uint8)
