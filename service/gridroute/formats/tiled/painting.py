"""The cells that a Tiled map's tiles and objects cover, where the editor shows them."""

import math
from collections.abc import Callable
from functools import cache
from itertools import product

import numpy as np

from gridroute.formats.refusals import unreadable
from gridroute.formats.tiled.document import Layer, Node, TiledMap, child, pair, size_in, whole
from gridroute.formats.tiled.layer_data import bands_of
from gridroute.formats.tiled.outlines import (
    DOT,
    SQUARE,
    Outline,
    outline_of,
    overlapped,
    rotation_of,
    window_of,
)
from gridroute.formats.tiled.tilesets import MapObject, Tile
from gridroute.model.budget import checkpoint, holding
from gridroute.model.cells import Array
from gridroute.model.errors import GridrouteError, quoted

# A few bytes can draw a shape over the whole map, so the work is bounded. It is counted in cells: those of
# an object's bounding box, and so many for the object itself and for each row that one of its edges crosses.
MAX_WORK, WORK_PER_OBJECT, WORK_PER_CROSSING, WORK_PER_TILE = 1 << 29, 1 << 13, 1 << 6, 1 << 9
BYTES_PER_WORK = 7
FLIPPED_ACROSS, FLIPPED_DOWN, FLIPPED_DIAGONALLY = 1 << 31, 1 << 30, 1 << 29

Footprint = tuple[tuple[int, int], ...]  # rows and columns from the cell that holds the tile


class Painter:
    """Sets those cells in an array of `size`, whose first cell is the map's row and column `origin`."""

    def __init__(self, tiled: TiledMap, shapes_of: Callable[[Tile], list[Node]]) -> None:
        self.tiled, self.shapes_of, self._work = tiled, shapes_of, 0.0
        self.lines: list[tuple[Layer, Outline]] = []  # that were painted
        # From x and y in cells, and in the pixels that objects are stored in, to pixels on the screen.
        width, height = tiled.cell_size
        to_screen = np.diag(tiled.cell_size)
        if tiled.is_isometric:
            to_screen = np.array([[width, height], [-width, height]]) / 2
        self._stored_to_screen = to_screen / height if tiled.is_isometric else np.eye(2)
        self._to_cells = np.linalg.inv(to_screen)
        self.origin, self.size = self._painted_bounds() if tiled.is_infinite else ((0, 0), tiled.size)

    def _painted_bounds(self) -> tuple[tuple[int, int], tuple[int, int]]:
        """An infinite map reaches as far as its tiles, and always holds the editor's cell 0, 0."""
        corners = [np.zeros(2, int)]
        for layer in self.tiled.layers:
            for top, left, gids in bands_of(layer, self.tiled):
                if len(cells := np.argwhere(gids) + np.add((top, left), self._shift(layer))):
                    corners += [cells.min(axis=0), cells.max(axis=0) + 1]
        (top, left), (rows, cols) = np.min(corners, axis=0).tolist(), np.ptp(corners, axis=0).tolist()
        return (top, left), (rows, cols) if len(corners) > 1 else self.tiled.size

    def _offset(self, layer: Layer) -> Array:
        """In cells. An isometric layer that is only raised stands above the cells that hold it."""
        x, y = layer.offset
        return np.zeros(2) if self.tiled.is_isometric and x == 0 > y else layer.offset @ self._to_cells

    def _shift(self, layer: Layer) -> tuple[int, int]:
        x, y = self._offset(layer).tolist()
        return round(y), round(x)

    def paint_tiles(
        self, layer: Layer, cells: Array, choose: Callable[[int], tuple[Tile, float] | None]
    ) -> None:
        """`choose` gives, for a global id, the tile and the value to paint, if any."""

        @cache
        def stamp_of(gid: int) -> tuple[Footprint, float] | None:
            self._spend(WORK_PER_TILE)
            chosen = choose(gid) if gid else None
            return chosen and (self._footprint(chosen[0], gid, layer), chosen[1])

        for top, left, gids in bands_of(layer, self.tiled):
            stamps: dict[tuple[Footprint, float], list[int]] = {}
            for gid in np.unique(gids).tolist():
                if stamp := stamp_of(gid):
                    stamps.setdefault(stamp, []).append(gid)
            for (footprint, value), alike in stamps.items():
                mask = np.isin(gids, alike)
                for down, right in footprint:
                    self._spend(WORK_PER_TILE + mask.size / 32)
                    row, col = top + down - self.origin[0], left + right - self.origin[1]
                    part = mask[max(-row, 0) :, max(-col, 0) :]
                    window = cells[max(row, 0) :, max(col, 0) :][: part.shape[0], : part.shape[1]]
                    window[part[: window.shape[0], : window.shape[1]]] = value

    def _footprint(self, tile: Tile, gid: int, layer: Layer) -> Footprint:
        """The cells that its picture mostly covers or, of several, those that its shapes overlap."""
        cell = np.array(self.tiled.cell_size)
        size = cell if tile.tileset.get("tilerendersize") == "grid" else np.array(tile.size)
        if self.tiled.is_isometric:  # its picture stands upright on its cell
            if size[0] >= 2 * cell[0] and self.shapes_of(tile):
                raise unreadable(
                    f"A wall in the layer {quoted(layer.name)} is wider than a cell, and its isometric "
                    "picture does not show where it stands. With `shapes=false` a wall closes its own cell."
                )
            return (self._shift(layer),)
        offset = _tile_offset(tile) * size / cell + self._offset(layer)
        span = (size[::-1] if gid & FLIPPED_DIAGONALLY else size) / cell
        cols, rows = (max(math.ceil(length - 0.5), 1) for length in span)
        top, left = round(offset[1]) + 1 - rows, round(offset[0])  # it grows up and to the right
        self._spend(rows * cols * WORK_PER_TILE)
        covered = np.zeros((rows, cols), np.bool_)
        for outline in self._shapes(tile, gid) if covered.size > 1 else ():
            corner = offset - (left, top + span[1] - 1)
            self._fill(outline.moved(np.diag(span), corner), covered, True)
        spots = product(range(rows), range(cols)) if not covered.any() else np.argwhere(covered).tolist()
        return tuple((top + row, left + col) for row, col in spots)

    def _shapes(self, tile: Tile, gid: int) -> list[Outline]:
        """Its collision shapes, flipped as it is, in a picture of size 1. One from a template fills it."""
        flip = np.eye(2)[::-1] if gid & FLIPPED_DIAGONALLY else np.eye(2)
        flip = flip * (-1 if gid & FLIPPED_ACROSS else 1, -1 if gid & FLIPPED_DOWN else 1)
        return [
            outline_of(node)
            .moved(rotation_of(node), pair(node, "x", "y"))
            .moved(np.diag(1 / np.array(tile.size)) @ flip, (1 - flip.sum(axis=0)) / 2)
            if "template" not in node
            else Outline(SQUARE)
            for node in self.shapes_of(tile)
        ]

    def paint_object(self, layer: Layer, cells: Array, item: MapObject, value: float) -> None:
        place = np.array(pair(item.node, "x", "y")) @ self._stored_to_screen @ self._to_cells
        place += self._offset(layer) - self.origin[::-1]
        if item.tile:
            outlines = self._tile_outlines(item.node, item.tile)
        else:
            outlines = [outline_of(item.node).moved(self._stored_to_screen)]
        for on_screen in outlines:
            outline = on_screen.moved(rotation_of(item.node) @ self._to_cells, place)
            self._fill(outline, cells, value)
            if not outline.has_area:
                self.lines.append((layer, outline))

    def _tile_outlines(self, node: Node, tile: Tile) -> list[Outline]:
        """On the screen, from the object's x and y."""
        size = np.array(size_in(node, "", tile.size))
        side = str(tile.tileset.get("objectalignment", "unspecified"))
        side = side.replace("unspecified", "bottom" if self.tiled.is_isometric else "bottomleft")
        across, down = ("right" in side) - ("left" in side), ("bottom" in side) - ("top" in side)
        corner = (_tile_offset(tile) - np.array([1 + across, 1 + down]) / 2) * size
        if self.tiled.is_isometric:  # the cell that the picture stands on
            return [Outline(corner + size * (0.5, 1) - (0, self.tiled.cell_size[1] / 2) + DOT)]
        shapes = self._shapes(tile, whole(node["gid"], "an object's gid")) or [Outline(SQUARE)]
        return [outline.moved(np.diag(size), corner) for outline in shapes]

    def _fill(self, outline: Outline, cells: Array, value: float) -> None:
        window = window_of(outline, cells.shape)
        part, (start, end) = cells[window], outline.edges
        crossings = (abs(end[:, 1] - start[:, 1]).clip(0, len(part)) + 2).sum()
        self._spend(work := WORK_PER_OBJECT + part.size + crossings * WORK_PER_CROSSING)
        with holding(int(work) * BYTES_PER_WORK):
            part[overlapped(outline, window)] = value

    def check_lines(self, is_wall: Array) -> None:
        """A line on the border of two cells closes neither, so one of them must be a wall already."""
        for layer, line in self.lines:
            for ends in np.stack(line.edges, axis=1):
                for along, walls in enumerate((is_wall, is_wall.T)):
                    (start, end), (at, other) = np.sort(ends[:, along]).clip(0), ends[:, 1 - along]
                    if at != other or at % 1 or not 0 < at < len(walls) or start == end:
                        continue
                    sides = walls[int(at) - 1 : int(at) + 1, math.floor(start) : math.ceil(end)]
                    self._spend(WORK_PER_TILE + sides.size)
                    if not sides.any(axis=0).all():
                        raise unreadable(
                            f"A line in the layer {quoted(layer.name)} runs between open cells, and a wall "
                            "fills a cell. Draw it through cells or as a polygon, or name another `layer`."
                        )

    def _spend(self, work: float) -> None:
        checkpoint()
        self._work += work
        if self._work > max(MAX_WORK, 4 * math.prod(self.size)):
            limit = f"the limit is about {MAX_WORK // WORK_PER_OBJECT:,} small objects"
            raise GridrouteError("too-large", f"The map has too many or too large objects or tiles: {limit}.")


def _tile_offset(tile: Tile) -> Array:
    """As a share of its picture, with which it is scaled."""
    return np.asarray(np.divide(pair(child(tile.tileset, "tileoffset"), "x", "y"), tile.size))
