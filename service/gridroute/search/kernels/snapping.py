"""The cells that a point can be snapped to without going into a wall."""

from typing import NamedTuple

from gridroute.model.cells import Array
from gridroute.search.kernels.compiler import kernel
from gridroute.search.kernels.stats import EXHAUSTED, FOUND, PAUSED

HEAD, TAIL = range(2)  # positions in Walk.counts
CELLS_PER_SLICE = 1 << 18


class Walk(NamedTuple):
    """A breadth-first search in a window of the board. Its cells are numbered row by row."""

    corner: int  # the board's index of the window's first cell
    rows: int
    cols: int
    queue: Array  # begins with the point
    seen: Array
    counts: Array


@kernel
def spread(walk: Walk, kinds: Array, width: int, least_closed: int, max_squared: int, target: int) -> int:
    """By four-way steps, none from an open cell to a closed one, until the target is reached."""
    corner, rows, cols, queue, seen, counts = walk
    from_row, from_col = divmod(int(queue[0]), cols)
    for _ in range(CELLS_PER_SLICE):
        if target >= 0 and seen[target]:
            return FOUND
        if counts[HEAD] == counts[TAIL]:
            return EXHAUSTED
        row, col = divmod(int(queue[counts[HEAD]]), cols)
        counts[HEAD] += 1
        is_in_wall = kinds[corner + row * width + col] >= least_closed
        for to_row, to_col in ((row - 1, col), (row, col - 1), (row, col + 1), (row + 1, col)):
            cell = to_row * cols + to_col
            if not (0 <= to_row < rows and 0 <= to_col < cols) or seen[cell]:
                continue
            is_near = (to_row - from_row) ** 2 + (to_col - from_col) ** 2 <= max_squared
            if is_near and (is_in_wall or kinds[corner + to_row * width + to_col] < least_closed):
                queue[counts[TAIL]], seen[cell] = cell, True
                counts[TAIL] += 1
    return PAUSED
