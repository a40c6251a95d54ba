"""A board as it was read: cells, marks and, for a robot's map, its place in the world."""

import copy
import math
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext

import numpy as np

from gridroute.model.cells import WAIT, Array, Point
from gridroute.model.distortion import Distortion
from gridroute.model.editing import edited_grid, edited_terrain, patch_of
from gridroute.model.edits import Edit, split_edits, split_small
from gridroute.model.errors import GridrouteError
from gridroute.model.footprint import Footprint, fit_agent, refit, windows_to_refit
from gridroute.model.grid import Grid
from gridroute.model.kept import KeptGrids, Variant
from gridroute.model.placement import Placement
from gridroute.model.slope import Heights
from gridroute.model.terrain import Terrain

# Rectangles that cover no more than this, such as a few pallets, are patched in for each request of an agent
# with a body. For larger ones it is worth fitting the agent to the whole board once more, and keeping that.
MAX_PATCHED_CELLS = 1 << 14
SIDE_TOLERANCE = 0.005


class Board:
    """Never changed once made, so threads may share it."""

    def __init__(
        self,
        kinds: Array,
        weights: Array | None = None,
        start_marks: Sequence[Point] = (),
        goal_marks: Sequence[Point] = (),
        placement: Placement | None = None,
        exits: Array | None = None,
        terrain: Terrain | None = None,
        *,
        crs: str | None = None,
        max_breaks: int | None = None,
        heights: Array | None = None,
        distortion: Array | None = None,
    ) -> None:
        """`kinds` is rows x cols of OPEN, WALL and SOLID. It is copied, as are `weights` and `exits`.

        `weights` must be finite and 0 or more on open cells, and is quickest as uint8. `crs` is a raster's
        coordinate reference system, such as "EPSG:32633" or as WKT. `max_breaks` is the K of a judge's input.
        `distortion` holds the nodes of a Distortion.
        """
        self.grid = Grid.of(kinds, weights, exits)
        self.rows, self.cols = self.grid.rows, self.grid.cols
        self.start_marks, self.goal_marks = tuple(start_marks), tuple(goal_marks)
        self.placement, self.terrain = placement, terrain
        self.crs, self.max_breaks = crs, max_breaks
        self.heights = None if heights is None else Heights(heights)
        self.distortion = None if distortion is None else Distortion(distortion, self.rows, self.cols)
        self._kept = KeptGrids(self.grid)

    @property
    def kinds(self) -> Array:
        return self.grid.inside(self.grid.kinds)

    @property
    def weights(self) -> Array | None:
        """None if every cell weighs 1. Equal boards give equal arrays of one dtype, uint8 or float64."""
        return None if self.grid.weights is None else self.grid.inside(self.grid.weights)

    @property
    def exits(self) -> Array | None:
        """None if every cell has all its exits."""
        return None if self.grid.exits is None else self.grid.inside(self.grid.exits)

    @property
    def terrain_counts(self) -> dict[str, int]:
        return {} if self.terrain is None else dict(self.terrain.counts)

    @property
    def open_cells(self) -> int:
        return self.grid.open_cells

    @property
    def nbytes(self) -> int:
        """Memory held now. It grows as queries leave things behind that speed up later ones."""
        planes = self.terrain.numbers.nbytes if self.terrain else 0
        planes += self.heights.flat.nbytes if self.heights else 0
        return self.grid.own_bytes + self._kept.nbytes + planes

    @property
    def cell_side(self) -> float:
        """In the unit of a request's lengths: metres on a board with a placement, and otherwise cells."""
        if self.distortion:
            return self.distortion.side
        return 1.0 if self.placement is None else self.placement.resolution

    def move_lengths(self, cells: Array, actions: Array) -> Array:
        """The level distance of each move among the actions that lead from cell to cell."""
        is_move = actions < WAIT
        if self.distortion:
            points = self.grid.points(cells)
            return self.distortion.lengths(points[:-1][is_move], points[1:][is_move])
        return np.where(actions[is_move] & 1, math.sqrt(2) * self.cell_side, self.cell_side)

    def prepared(
        self, edits: Sequence[Edit] = (), footprint: Footprint | None = None
    ) -> AbstractContextManager[Grid]:
        """The grid after a request's edits, for an agent with this footprint. Valid until the block ends."""
        if edits:
            return self._edited(edits, footprint)
        return nullcontext(self._variant((), footprint))

    def edited(self, edits: Sequence[Edit]) -> "Board":
        """A board of its own with these edits made. A cell given a kind or a weight loses its terrain."""
        board = copy.copy(self)
        board.grid = edited_grid(self.grid, edits, self.terrain)
        board.terrain = self.terrain and edited_terrain(self.terrain, edits)
        board._kept = KeptGrids(board.grid)
        return board

    def placed(
        self, placement: Placement | None, crs: str | None = None, distortion: Distortion | None = None
    ) -> "Board":
        """The same cells, which the two share, at another place in the world."""
        board = copy.copy(self)
        board.placement, board.crs, board.distortion = placement, crs, distortion
        return board

    def with_max_breaks(self, max_breaks: int | None) -> "Board":
        board = copy.copy(self)
        board.max_breaks = max_breaks
        return board

    def with_heights(self, heights: "Array | Board | str | None", pointer: str = "/heights") -> "Board":
        """The same cells, which the two share, with an array of heights or those of another board.

        None leaves the board as it is. A stored board's id must already have been looked up.
        """
        if heights is None:
            return self
        if isinstance(heights, str):
            raise GridrouteError.at(pointer, "unsupported", "Stored boards exist only in the service.")
        if isinstance(heights, Board) and heights.heights is None:
            detail = 'That board has no heights. Read it with the cell_values "heights".'
            raise GridrouteError.at(pointer, "invalid-request", detail)
        shape = (heights.rows, heights.cols) if isinstance(heights, Board) else heights.shape
        if shape != (self.rows, self.cols):
            detail = "The heights are {} x {}, and the board is {} x {}.".format(*shape, self.rows, self.cols)
            raise GridrouteError.at(pointer, "invalid-request", detail)
        if isinstance(heights, Board) and not self._may_lie_over(heights):
            detail = "The heights lie elsewhere than the board. Warp both rasters to one grid."
            raise GridrouteError.at(pointer, "invalid-request", detail)
        # Grades are measured on this board's cells, so another size would make every one of them wrong.
        side = heights.cell_side if isinstance(heights, Board) and heights.placement else self.cell_side
        if not math.isclose(side, self.cell_side, rel_tol=SIDE_TOLERANCE):
            detail = (
                f"The heights have cells of side {side:g}, and the board of {self.cell_side:g}. "
                f"If it is the same grid, give the board `resolution={side:g}`."
            )
            raise GridrouteError.at(pointer, "invalid-request", detail)
        board = copy.copy(self)
        board.heights = heights.heights if isinstance(heights, Board) else Heights(heights, pointer)
        return board

    def _may_lie_over(self, other: "Board") -> bool:
        """False for two rasters, each with a crs, whose corners are over half a cell apart."""
        if not (self.crs and self.placement and other.crs and other.placement):
            return True
        corners = np.array([[0, 0], [self.rows - 1, self.cols - 1]])
        gaps = np.subtract(
            self.placement.centres(corners, self.rows), other.placement.centres(corners, self.rows)
        )
        return bool(np.abs(gaps).max() <= self.placement.resolution / 2)

    def _variant(self, areas: tuple[Edit, ...], footprint: Footprint | None = None) -> Grid:
        return self._kept.get(Variant(areas, footprint), self._make) if areas or footprint else self.grid

    def _make(self, variant: Variant) -> Grid:
        """In steps that are each kept: terrain, other areas, the agent. A new zone then redoes no terrain."""
        areas, footprint = variant
        if footprint:
            return fit_agent(self._variant(areas), footprint)
        done = next((at for at, edit in enumerate(areas) if not isinstance(edit.where, str)), 0)
        return edited_grid(self._variant(areas[:done]), areas[done:], self.terrain)

    @contextmanager
    def _edited(self, edits: Sequence[Edit], footprint: Footprint | None) -> Iterator[Grid]:
        areas, changes = split_edits(edits)
        areas, small = split_small(areas, MAX_PATCHED_CELLS if footprint else 0)
        try:
            if not (small or changes):
                yield self._variant(areas, footprint)
                return
            grid = self._variant(areas)
            patch = patch_of(grid, small, changes)
            with grid.patched(patch) as edited:
                if footprint is None:
                    yield edited
                elif (windows := windows_to_refit(grid, patch.cells, footprint)) is None:
                    yield fit_agent(edited, footprint)
                else:
                    with self._variant(areas, footprint).patched(refit(edited, windows, footprint)) as fitted:
                        yield fitted
        finally:
            self._kept.trim()
