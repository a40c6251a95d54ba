"""A board's place in the world, and points in metres.

A yaw is in radians, anticlockwise from the world's x axis (ROS REP 103). The board is turned about its
bottom-left corner by the origin's yaw. Where that is 0, x grows with the column, and y against the row.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from gridroute.model.cells import COL_STEP, EAST, ROW_STEP, Array, Point
from gridroute.model.errors import GridrouteError

# Lengths this close are equal, so that 3 cells of 0.1 m are not farther than 0.3 m.
TOLERANCE = 1e-9
MIN_RESOLUTION, MAX_RESOLUTION = 1e-9, 1e9
MAX_ORIGIN_CELLS = 1e12  # farther from 0, a double could not place a point well within its cell
MAX_ORIGIN_YAW = 1e6
HOW_TO_PLACE = "Give `resolution`, the side of a cell, with the board or its upload, and perhaps `origin`."


@dataclass(frozen=True, slots=True)
class Position:
    """It is no tuple, so that it cannot pass for a row and a column."""

    x: float
    y: float
    yaw: float | None = None


Location = Point | Position


class Placement(NamedTuple):
    """The side of a cell, and [x, y, yaw] of the bottom-left corner.

    They are in metres, or in a distorted raster's own coordinates. The yaw is kept as it was given, and not
    brought into one turn, since it is part of a board's id.
    """

    resolution: float
    origin: tuple[float, float, float]
    # A raster's own, as it was read, if it has a crs or its cells are not exact squares. It is in the order
    # of rasterio: x = a col + b row + c and y = d col + e row + f, from the top-left corner.
    transform: tuple[float, ...] | None = None
    unit: float = 1.0  # what one unit of `transform` is in that of points: 0.3048 for a raster in feet

    @classmethod
    def of_raster(cls, transform: Sequence[float], rows: int, unit: float) -> "Placement":
        a, b, c, d, e, f = (unit * each for each in transform)
        side, origin = (math.hypot(a, d) + math.hypot(b, e)) / 2, (c + b * rows, f + e * rows)
        return cls(side, (*origin, math.atan2(d, a) + 0.0), tuple(each + 0.0 for each in transform), unit)

    def raster_transform(self, rows: int) -> tuple[float, ...]:
        """`transform`, for a placement that has none too."""
        x, y, yaw = self.origin
        cos, sin = math.cos(yaw) * self.resolution, math.sin(yaw) * self.resolution
        return self.transform or (cos, sin, x - sin * rows, sin, -cos, y + cos * rows)

    def coarsened(self, factor: int, rows: int) -> "Placement":
        """With the same bottom-left corner."""
        coarse = self._replace(resolution=self.resolution * factor)
        if self.transform is None:
            return coarse
        (a, b, c, d, e, f), added = self.transform, -rows % factor
        transform = a * factor, b * factor, c - b * added, d * factor, e * factor, f - e * added
        return coarse._replace(transform=transform)

    def _sides(self) -> tuple[float, float, float]:
        """Before the origin's yaw: a cell's width, its height, and how far each row is shifted in x."""
        if self.transform is None:
            return self.resolution, self.resolution, 0.0
        a, b, _, d, e, _ = (self.unit * each for each in self.transform)
        cos, sin = math.cos(self.origin[2]), math.sin(self.origin[2])
        return math.hypot(a, d), b * sin - e * cos, -b * cos - e * sin

    def check(self) -> None:
        """Refuse one in which lengths or poses could not be worked out."""
        x, y, yaw = self.origin
        if not MIN_RESOLUTION <= self.resolution <= MAX_RESOLUTION:
            detail = (
                f"The resolution must be from {MIN_RESOLUTION:g} to {MAX_RESOLUTION:g}, "
                f"not {self.resolution:g}."
            )
            raise GridrouteError.at("/resolution", "invalid-request", detail)
        farthest = MAX_ORIGIN_CELLS * self.resolution
        if not (abs(x) <= farthest and abs(y) <= farthest and abs(yaw) <= MAX_ORIGIN_YAW):
            detail = (
                f"At this resolution the origin's x and y must be within {farthest:g} of 0, and its yaw "
                f"within {MAX_ORIGIN_YAW:g}. They are {x:g}, {y:g} and {yaw:g}."
            )
            raise GridrouteError.at("/origin", "invalid-request", detail)

    def cell_at(self, position: Position, rows: int, cols: int) -> Point:
        """A position that is off the board gives a cell that is just off it."""
        x, y, yaw = self.origin
        across, up = position.x - x, position.y - y
        if yaw:
            cos, sin = math.cos(yaw), math.sin(yaw)
            across, up = across * cos + up * sin, up * cos - across * sin
        width, height, shift = self._sides()
        across, up = (across - shift * up / height if shift else across) / width, up / height
        return rows - 1 - math.floor(min(max(-1, up), rows)), math.floor(min(max(-1, across), cols))

    def _in_world(self, across: Array, up: Array) -> tuple[Array, Array]:
        """The x and the y of places that are given in cells from the bottom-left corner."""
        x, y, yaw = self.origin
        cos, sin, (width, height, shift) = math.cos(yaw), math.sin(yaw), self._sides()
        across, up = across * width + up * shift, up * height
        return x + (across * cos - up * sin), y + (across * sin + up * cos)

    def centres(self, points: Array, rows: int) -> tuple[Array, Array]:
        """The x and the y of each of n x 2 cells."""
        return self._in_world(points[:, 1] + 0.5, rows - 0.5 - points[:, 0])

    def yaws_along(self, down: Array, right: Array) -> Array:
        """In the world, of steps on the board. Each is above -pi and at most pi."""
        if self.transform:
            width, height, shift = self._sides()
            down, right = down * height + 0.0, right * width - down * shift
        yaws = np.arctan2(0 - down, right) + math.remainder(self.origin[2], math.tau)
        return np.asarray(yaws - math.tau * (yaws > math.pi) + math.tau * (yaws <= -math.pi))

    def yaw_of(self, heading: int) -> float:
        return float(self.yaws_along(ROW_STEP[heading], COL_STEP[heading]))

    def nearest_heading(self, yaw: float, has_diagonals: bool) -> int:
        """Halfway between two, the anticlockwise one."""
        eighths, on_board = 1 if has_diagonals else 2, (yaw - self.origin[2]) % math.tau
        width, height, shift = self._sides()
        if (width, shift) != (height, 0):  # the headings are then not evenly spread
            return max(range(0, 8, eighths), key=lambda heading: math.cos(self.yaw_of(heading) - yaw))
        return (EAST - eighths * math.floor(on_board / (eighths * math.pi / 4) + 0.5)) % 8

    @np.errstate(over="ignore", invalid="ignore")
    def extent(self, rows: int, cols: int) -> str:
        xs, ys = self._in_world(np.array([0, cols, cols, 0]), np.array([0, 0, rows, rows]))
        if self.origin[2]:
            corners = ", ".join(f"({x:.9g}, {y:.9g})" for x, y in zip(xs, ys, strict=True))
            return f"its corners at {corners}, since the origin's yaw turns it"
        return f"x from {xs[0]:.12g} to {xs[2]:.12g} and y from {ys[0]:.12g} to {ys[2]:.12g}"
