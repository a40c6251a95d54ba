"""Which cells of a Tiled map are walls, and the weights and terrain of the others."""

import math
import re
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress

import numpy as np

from gridroute.formats.options import ReadOptions
from gridroute.formats.reading import Reading, ReadWarning
from gridroute.formats.refusals import check_size, two_ways, unreadable
from gridroute.formats.sniffing import Document
from gridroute.formats.tiled.document import (
    Layer,
    TiledMap,
    Traits,
    children,
    damaged,
    parse_map,
    size_of,
    traits_of,
)
from gridroute.formats.tiled.layer_data import chunks_of
from gridroute.formats.tiled.marks import Marks, is_place, split_list
from gridroute.formats.tiled.painting import Painter
from gridroute.formats.tiled.tilesets import PLAIN_TILE, Sidecar, Tile, Tilesets, node_of
from gridroute.model.board import Board
from gridroute.model.budget import reserve
from gridroute.model.cells import Array
from gridroute.model.errors import did_you_mean, quoted
from gridroute.model.limits import Limits
from gridroute.model.terrain import LONGEST_NAME, Terrain, is_terrain_name

# A layer packs a thousandfold, so the work is bounded: all layers together, in boards of the largest size.
MAX_FULL_LAYERS = 16
BYTES_PER_CELL, BYTES_PER_VALUE = 20, 32
MAX_NAMES_SHOWN, MAX_NAMES_COMPARED = 20, 1000
_PLATFORMS, _GROUND = re.compile(r"(?i)platform"), re.compile(r"(?i)\b(?:ground|floor|terrain)")


def read_tiled(document: Document, sidecar: Sidecar, options: ReadOptions, limits: Limits) -> Reading:
    tiled = parse_map(node_of(document))
    sizes = [math.prod(size_of(chunk)) for layer in tiled.layers for chunk in chunks_of(layer, tiled)]
    limits.check("max_cells", max(sizes, default=0), "cells", "/board")
    limits.check("max_cells", -(-sum(sizes) // MAX_FULL_LAYERS), f"cells, at {MAX_FULL_LAYERS} tiles each")
    reserve(max(sizes, default=0) * BYTES_PER_CELL // 2)
    level = _Level(tiled, Tilesets(tiled, sidecar, limits), options, limits)
    level.read_walls()
    names: dict[str | None, int] = {None: 0}
    weights = level.read_values(options.weight_property, _weight, 1)
    codes = level.read_values(options.terrain_property, lambda value: _terrain(value, names), 0)
    terrain = None if codes is None else Terrain.of(codes.astype(np.uint32), list(names))
    top, left = level.painter.origin
    moved = ReadWarning("origin-moved", f"The cell [0, 0] is the editor's x {left}, y {top}.")
    board = Board(level.is_wall.view(np.uint8), weights, terrain=terrain)
    return Reading(board, "tiled", (moved,) if top or left else ())


class _Level:
    def __init__(self, tiled: TiledMap, tilesets: Tilesets, options: ReadOptions, limits: Limits) -> None:
        self.layers, self.tilesets, self.options = tiled.layers, tilesets, options
        self.marks = Marks(options, tilesets.tiles)
        self.painter = Painter(tiled, self.marks.solid_shapes)
        check_size(*self.painter.size, limits)
        reserve(math.prod(self.painter.size) * BYTES_PER_CELL // 2)
        self.is_wall = np.zeros(self.painter.size, np.bool_)
        self.chosen: list[Layer] = []  # those that were read by their marks, and so may hold floor
        # Every name that an option could give.
        objects = [node for layer in self.layers for node in children(layer.node, "objects")]
        traits = [tile.traits for tile in tilesets.tiles] + [layer.traits for layer in self.layers]
        traits += [*map(traits_of, objects), *tilesets.template_traits]
        self.properties = {name for each in traits for name in each.properties}
        self.classes = {each.class_name for each in traits} | {str(x.get("name", "")) for x in objects}

    def read_walls(self) -> None:
        options, text = self.options, self.options.layer
        if text is None:
            self._read_layers(self.layers, None)
        else:  # a layer's own name may have a comma
            for name in [text] if any(text in x.name for x in self.layers) else split_list(text) or [text]:
                self._read_layers(_layers_called(self.layers, name), name)
        self.painter.check_lines(self.is_wall)
        for name, _, _ in self.marks.properties:
            _check_known(name.strip(), self.properties, "property")
        for name in sorted(self.marks.classes):
            _check_known(name, self.classes, "class")
        # A property's name was checked above, but a value may still be misspelt.
        if text is None and options.filled is None and (options.property is None or "=" in options.property):
            self._check_outcome()

    def _read_layers(self, layers: Sequence[Layer], name: str | None) -> None:
        """Where the caller names layers in which nothing is marked, they must be the walls."""
        options, has_marks = self.options, False
        for layer in layers:
            verdict, is_named = self.marks.of_layer(layer), name is not None and _is_called(layer.path, name)
            if options.filled and layer.has_tiles:
                self.painter.paint_tiles(layer, self.is_wall, lambda _: (PLAIN_TILE, 1))
            elif verdict is not False and layer.has_tiles:
                is_filled = self.marks.verdict(layer.traits) if is_named else verdict
                has_marks |= self._read_tiles(layer, bool(is_filled), needs_tilesets=not verdict)
            elif verdict is not False:
                has_marks |= self._read_objects(layer, verdict or is_named)
        is_told = options.filled is not None or options.property or options.wall_class or options.shapes
        if name is None and not has_marks and not is_told:
            self._read_platforms()
        elif not has_marks and not is_told:
            before = self.is_wall.copy()
            for layer in layers:
                if self.marks.of_layer(layer) is not False:
                    self._read_tiles(layer, True)
            if not (self.is_wall.all() and self._tiles_have_marks()):  # else they are a floor with no walls
                return
            self.is_wall = before
        self.chosen += [] if options.filled else layers

    def _read_platforms(self) -> None:
        """Platform games stop the player at every tile of this layer, and give shapes only to slopes."""
        tiled = [layer for layer in self.layers if layer.has_tiles]
        platforms = [x for x in tiled if _PLATFORMS.search(x.name) and self.marks.of_layer(x) is None]
        if platforms and (ground := [layer.name for layer in tiled if _GROUND.search(layer.name)]):
            remedy = "List all the layers that are walls in `layer`."
            raise two_ways(f"Beside platforms, the layer {quoted(ground[0])}", "walls", "floor", remedy)
        for layer in platforms:
            self._read_tiles(layer, True)

    def _read_tiles(self, layer: Layer, is_wall_layer: bool, needs_tilesets: bool = False) -> bool:
        """Whether anything but a shape marked a wall."""
        verdicts = set()

        def choose(gid: int) -> tuple[Tile, float] | None:
            tile = self.tilesets.tile(gid, needs_tilesets)
            verdicts.add(verdict := self.marks.of_tile(tile))
            is_wall = is_wall_layer or self.marks.solid_shapes(tile) if verdict is None else verdict
            return (tile, 1) if is_wall else None

        self.painter.paint_tiles(layer, self.is_wall, choose)
        return is_wall_layer or True in verdicts

    def _read_objects(self, layer: Layer, is_wall_layer: bool) -> bool:
        items = [self.tilesets.resolve(node) for node in children(layer.node, "objects")]
        names = [str(item.node.get("name") or "") for item in items]
        some_are_named = any(map(self.marks.is_named, (item.traits for item in items), names))
        has_marks = is_wall_layer
        for item, name in zip(items, names, strict=True):
            is_wall = self.marks.verdict(item.traits, name)
            has_marks |= bool(is_wall)
            if is_wall is None and not is_place(item.node, item.traits):
                is_other = some_are_named and bool(name or item.traits.class_name or self.marks.classes)
                has_shape = bool(item.tile and self.marks.solid_shapes(item.tile))
                is_wall = has_shape or (is_wall_layer and not is_other)
            if is_wall:
                self.painter.paint_object(layer, self.is_wall, item, 1)
        return has_marks

    def _tiles_have_marks(self) -> bool:
        return any(self.marks.verdict(tile.traits) for tile in self.tilesets.tiles)

    def _check_outcome(self) -> None:
        """A level that is all walls, or in which nothing marks one, was not understood."""
        options = self.options
        is_told = options.weight_property or options.terrain_property or options.wall_class
        if self.is_wall.all() and any(map(self.marks.of_layer, self.layers)):
            cause = "With the layers that are marked as walls, every cell of this Tiled map is one."
        elif self.is_wall.any() or is_told or self._tiles_have_marks():
            return
        else:
            cause = "Nothing in this Tiled map marks a wall. If it has none, set `filled=false`."
        ways = {"layer": [x.name for x in self.layers], "property": sorted(self.properties)}
        ways["wall_class"] = sorted(self.classes - {""})
        listed = (f"in `{option}` some of {_listed(names)}" for option, names in ways.items() if names)
        raise unreadable(f"{cause} To say what the walls are, name {'; or '.join(listed)}.")

    def read_values(
        self, name: str | None, parse: Callable[[object], float | None], usual: float
    ) -> Array | None:
        """Each cell's number for a property: from the chosen layers or, if they give none, from all."""
        if name is None:
            return None
        reserve(self.is_wall.size * BYTES_PER_VALUE)
        values = np.full(self.is_wall.shape, np.nan)
        for layers in (self.chosen, self.layers):
            for layer in layers:  # later ones lie on top
                self._paint_values(layer, values, name, parse)
            values[self.is_wall] = np.nan
            if not (is_unset := np.isnan(values)).all():
                values[is_unset] = usual
                return values
        _check_known(name, self.properties, "property")
        return None

    def _paint_values(
        self, layer: Layer, values: Array, name: str, parse: Callable[[object], float | None]
    ) -> None:
        def value_of(traits: Traits) -> float | None:
            properties = traits.over(layer.traits).properties
            return parse(properties[name]) if name in properties and not self.marks.verdict(traits) else None

        def choose(gid: int) -> tuple[Tile, float] | None:
            value = value_of((tile := self.tilesets.tile(gid)).traits)
            return None if value is None else (tile._replace(shapes=[]), value)

        self.painter.paint_tiles(layer, values, choose)
        for item in map(self.tilesets.resolve, children(layer.node, "objects")):
            if (value := value_of(item.traits)) is not None:
                self.painter.paint_object(layer, values, item, value)


def _weight(value: object) -> float:
    with suppress(ValueError):
        if 0 <= (weight := float(str(value))) < math.inf:
            return abs(weight)
    raise damaged(f"a weight is {quoted(value)}, not a finite number of 0 or more")


def _terrain(value: object, names: dict[str | None, int]) -> int | None:
    """Its position in `names`, which gains it if it is new. An empty value is no terrain."""
    text = str(value).lower() if isinstance(value, bool) else str(value).strip()  # as in a TMX file
    if text and not (isinstance(value, str | int | float) and is_terrain_name(text)):
        raise damaged(
            f"a terrain is {quoted(value)}, not a name of up to {LONGEST_NAME} printable characters"
        )
    return names.setdefault(text, len(names)) if text else None


def _layers_called(layers: Sequence[Layer], name: str) -> list[Layer]:
    """`name` is a layer's or a group's, with as many of the groups above it as tell it from others."""
    found: dict[str, list[Layer]] = {}
    for layer in layers:
        for depth in range(1, len(layer.path) + 1):
            if _is_called(layer.path[:depth], name):
                found.setdefault("/".join(layer.path[:depth]), []).append(layer)
                break
    if not found:
        _check_known(name, {layer.path[-1] for layer in layers}, "layer name")
    if len(found) > 1 and name not in found:
        one, other, *_ = map(quoted, found)
        raise two_ways(f"The layer {quoted(name)}", one, other, "Give one of these in full.")
    return found.get(name) or next(iter(found.values()))


def _is_called(path: tuple[str, ...], name: str) -> bool:
    return f"/{'/'.join(path)}".endswith(f"/{name}")


def _check_known(name: str, known: set[str], what: str) -> None:
    if name not in known:
        names = sorted(each[:100] for each in known if each)[:MAX_NAMES_COMPARED]
        hint = did_you_mean(name, names) or (f" It has: {_listed(names)}." if names else "")
        raise unreadable(f"Nothing in this Tiled map has the {what} {quoted(name)}.{hint}")


def _listed(names: Iterable[str]) -> str:
    return ", ".join(map(quoted, list(dict.fromkeys(names))[:MAX_NAMES_SHOWN]))
