"""Where the board lies in its picture, which stays a bounded size whatever the board's shape."""

from typing import NamedTuple

import numpy as np

from gridroute.model.cells import Array
from gridroute.render.shapes import Spot

USUAL_SIDE = 960
LONGEST_SIDE = 2048
SHORTEST_SIDE = 12  # a long, thin board is stretched to this, so that it stays visible
LARGEST_CELL = 48


class Frame(NamedTuple):
    rows: int
    cols: int
    left: int
    top: int
    width: int
    height: int

    @classmethod
    def fitting(cls, rows: int, cols: int, left: int, top: int) -> "Frame":
        longer = max(rows, cols)
        cell = min(max(round(USUAL_SIDE / longer), 1), LARGEST_CELL, LONGEST_SIDE / longer)
        width, height = (max(round(count * cell), SHORTEST_SIDE) for count in (cols, rows))
        return cls(rows, cols, left, top, width, height)

    @property
    def cell(self) -> float:
        return min(self.width / self.cols, self.height / self.rows)

    def centres(self, points: Array) -> list[Spot]:
        """The middle of each [row, col]."""
        scale = np.array([self.width / self.cols, self.height / self.rows])
        spots = (points[:, ::-1] + 0.5) * scale + (self.left, self.top)
        return [(x, y) for x, y in spots.tolist()]
