"""String pulling: dropping the points of a route that a straight line can skip."""

import math
from typing import NamedTuple

from gridroute.model.cells import OPEN, SOLID, Array
from gridroute.search.kernels.compiler import inline, kernel, unsigned
from gridroute.search.kernels.distortion import CellShapes, true_length
from gridroute.search.kernels.moves import Graph, locate, weight_of
from gridroute.search.kernels.stats import EXHAUSTED, PAUSED

# Positions in Pulling.counts: the points that have been read; how many of them are kept; how many kept points
# the line that is being tried would skip; and how many of its columns have been checked
READ, KEPT, SKIPPED, CHECKED = range(4)
# Positions in Pulling.sums: the weight of the kept points' lines that it would replace, and its own so far
REPLACED, OWN = range(2)
COLUMNS_PER_SLICE = 1 << 18
MARGIN = 2  # columns beyond each end of a line, in which a disc may still meet a corner
ROUNDING = 1 + 1e-12


class Pulling(NamedTuple):
    """One entry for each point. Those that are kept are moved to the front of each array, as a stack."""

    ticks: Array  # into `cells` and `bends`, which are not changed
    is_fixed: Array
    weights: Array  # summed by length, from the point before
    counts: Array
    sums: Array


class Body(NamedTuple):
    radius: float  # of a disc, in cells, or 0
    is_square: bool  # whether it is a square of more than one cell
    shapes: CellShapes  # of the ground under it


class Line(NamedTuple):
    """Between two centres, mirrored so that it runs `run` columns on and `rise` rows up, with rise <= run."""

    first: int
    run: int
    rise: int
    next_column: int  # what to add to a cell's index
    next_row: int
    slope: float
    stretch: float  # its length for each column


@inline
def _line_between(first: int, last: int, width: int) -> Line:
    (row, col), (last_row, last_col) = locate(first, width), locate(last, width)
    rows, cols = abs(last_row - row), abs(last_col - col)
    down, right = width if last_row > row else -width, 1 if last_col > col else -1
    run, rise = max(rows, cols), min(rows, cols)
    next_column, next_row = (down, right) if rows > cols else (right, down)
    return Line(first, run, rise, next_column, next_row, rise / run, math.sqrt(1 + (rise / run) ** 2))


@inline
def _column_weight(graph: Graph, line: Line, column: int, is_square: bool) -> float:
    """The mean weight that the line crosses in one column. Infinite if a cell there bars it."""
    run, rise = line.run, line.rise
    middle, weight = int(column * line.slope), 0.0
    for row in range(max(middle - 1, 0), min(middle + 2, rise) + 1):
        cell = line.first + column * line.next_column + row * line.next_row
        # How far the line is inside the cell's nearest corner, times twice its length
        depth = run + rise - 2 * abs(row * run - column * rise)
        if depth >= 0:
            if graph.kinds[unsigned(cell)] != OPEN:
                return math.inf
            if len(graph.exits) and graph.exits[unsigned(cell)] != 0xFF:
                return math.inf
            share = 1.0 if depth >= 2 * rise else depth / (2 * rise)
            weight += share * weight_of(graph, cell)
        # Between centres, a square covers all that it would on each of the cells around.
        elif is_square and depth > -run - rise and graph.kinds[unsigned(cell)] != OPEN:
            return math.inf
    return weight * (0.5 if column in (0, run) else 1.0)


@inline
def _column_length(shapes: CellShapes, line: Line, column: int, width: int) -> float:
    if len(shapes.nodes) == 0:
        return line.stretch
    row, col = locate(line.first, width)
    last_row, last_col = locate(line.first + line.run * line.next_column + line.rise * line.next_row, width)
    rows, cols = (last_row - row) / line.run, (last_col - col) / line.run
    return true_length(shapes, row + column * rows, col + column * cols, rows, cols)


@inline
def _hits_corner(kinds: Array, line: Line, column: int, radius: float, side: int) -> bool:
    """Whether one side of a disc, swept along the line, covers the corner of a closed cell near this column.

    The disc fits at both ends, so only a corner can be in its way. It also fits on the centre of each cell
    that the line crosses, so no such corner is deeper inside it than 0.71 of a cell. That leaves one corner
    to try for each column, whatever the radius.
    """
    left = column - side * int(radius * line.slope / line.stretch + 0.5)
    x, half_height = left + 0.5, radius * line.stretch
    on_line = x * line.slope
    y = side * (math.floor(side * on_line + half_height - 0.5) + 0.5)
    is_beside = 0 <= x * line.run + y * line.rise <= line.run**2 + line.rise**2
    if not (is_beside and abs(y - on_line) < half_height):
        return False
    cell = line.first + left * line.next_column + math.floor(y) * line.next_row
    for corner_of in (cell, cell + line.next_column):
        if kinds[unsigned(corner_of)] == SOLID or kinds[unsigned(corner_of + line.next_row)] == SOLID:
            return True
    return False


@inline
def _weigh(graph: Graph, body: Body, line: Line, first: int, end: int, limit: float) -> tuple[float, int]:
    """The weight in these columns, or infinity if that is over `limit`; and how many were checked."""
    weight = 0.0
    for column in range(first, end):
        if 0 <= column <= line.run:
            length = _column_length(body.shapes, line, column, graph.width)
            weight += length * _column_weight(graph, line, column, body.is_square)
        if body.radius > 0 and (
            _hits_corner(graph.kinds, line, column, body.radius, 1)
            or _hits_corner(graph.kinds, line, column, body.radius, -1)
        ):
            weight = math.inf
        if weight > limit:
            return math.inf, column + 1 - first
    return weight, end - first


@kernel
def pull(pulling: Pulling, graph: Graph, body: Body, cells: Array, bends: Array, max_skipped: int) -> int:
    """Each point drops the kept ones before it, if a line to it can skip up to `max_skipped` of them.

    `bends` counts the route's changes of heading up to each tick, that tick's own included.
    It pauses even in the middle of a line, since one may be millions of cells long.
    """
    ticks, is_fixed, weights, counts, sums = pulling
    work, margin = 0, MARGIN if body.radius > 0 else 0
    while counts[READ] < len(ticks):
        if work >= COLUMNS_PER_SLICE:
            return PAUSED
        work += 1
        read, kept = counts[READ], counts[KEPT]
        skipped = kept - 1 - counts[SKIPPED]
        if skipped < 1 or counts[SKIPPED] == max_skipped or is_fixed[skipped]:
            ticks[kept], is_fixed[kept], weights[kept] = ticks[read], is_fixed[read], weights[read]
            counts[READ], counts[KEPT], counts[SKIPPED], sums[REPLACED] = read + 1, kept + 1, 0, 0
            continue
        anchor, tick = ticks[skipped - 1], ticks[read]
        replaced = sums[REPLACED] + weights[skipped] + weights[read]
        is_clear, weight = bends[tick - 1] == bends[anchor], replaced
        if not is_clear and cells[anchor] != cells[tick]:
            line = _line_between(cells[anchor], cells[tick], graph.width)
            first, last = counts[CHECKED] - margin, line.run + margin
            end = min(first + COLUMNS_PER_SLICE, last + 1)
            more, checked = _weigh(graph, body, line, first, end, replaced * ROUNDING - sums[OWN])
            work, weight, is_clear = work + checked, sums[OWN] + more, more < math.inf
            if is_clear and end <= last:
                counts[CHECKED], sums[OWN] = counts[CHECKED] + checked, weight
                continue
            counts[CHECKED], sums[OWN] = 0, 0
        if is_clear:
            counts[KEPT], counts[SKIPPED], sums[REPLACED] = skipped, 0, 0
            # The next line is held to this one, and not to the route, or it would spend what this one
            # saved on passing nearer to a wall.
            weights[read] = min(weight, replaced)
        else:
            counts[SKIPPED], sums[REPLACED] = counts[SKIPPED] + 1, sums[REPLACED] + weights[skipped]
    return EXHAUSTED
