"""The words that everything else is written in: points, headings and kinds of cell."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
Point = tuple[int, int]
# In place of a list of cells, for values that are laid out like the whole grid
EVERY_CELL = slice(None)

OPEN, WALL, SOLID = 0, 1, 2
KIND_NAMES = ("open", "wall", "solid")
KIND_SYMBOLS = np.frombuffer(b".#@", np.uint8)

# A heading is an index here: clockwise in steps of 45 degrees, so the odd ones are diagonal.
HEADINGS = ("N", "NE", "E", "SE", "S", "SW", "W", "NW")
NORTH, EAST, SOUTH, WEST = 0, 2, 4, 6
# An action is what a route does in one tick: a move with a heading, or one of these.
WAIT, LINK, JUMP, NO_ACTION = 8, 9, 10, 11
FREE = 8  # a heading that is not fixed
ROW_STEP = np.array([-1, -1, 0, 1, 1, 1, 0, -1, 0])
COL_STEP = np.array([0, 1, 1, 1, 0, -1, -1, -1, 0])

# Right angles between two headings. Turning from or into a free heading costs nothing.
QUARTER_TURNS = np.zeros((9, 9))
QUARTER_TURNS[:8, :8] = [[min((a - b) % 8, (b - a) % 8) / 2 for b in range(8)] for a in range(8)]


def opposite(heading: int) -> int:
    return FREE if heading == FREE else heading ^ 4
