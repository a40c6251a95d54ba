"""Which cells of a Tiled map are walls."""

from collections.abc import Callable, Sequence

import numpy as np

from gridroute.formats.refusals import check_size, two_ways, unreadable
from gridroute.formats.tiled.document import Layer, TiledMap, TileProperties, Tileset, damaged
from gridroute.formats.tiled.layer_data import gids_of
from gridroute.model.board import Board
from gridroute.model.errors import did_you_mean, quoted
from gridroute.model.limits import Limits

DEFAULT_PROPERTY = "collides"
# A layer packs a thousandfold, so the work is bounded: all layers together, in boards of the largest size.
MOST_FULL_LAYERS = 16
MOST_NAMES_SHOWN, MOST_NAMES_COMPARED = 20, 1000
_TRUTH = dict.fromkeys(("true", "yes"), True) | dict.fromkeys(("false", "no", ""), False)


def read_tiled(
    tiled: TiledMap,
    open_tileset: Callable[[str], TileProperties],
    layer: str | None,
    property_name: str | None,
    limits: Limits,
) -> Board:
    rows, cols = tiled.size
    check_size(rows, cols, limits)
    if not tiled.layers:
        raise damaged("it has no layer of tiles")
    layers = tiled.layers if layer is None else _chosen(tiled.layers, layer)
    tiles = len(layers) * rows * cols
    limits.check("max_cells", -(-tiles // MOST_FULL_LAYERS), f"cells, at {MOST_FULL_LAYERS} tiles each")
    name = DEFAULT_PROPERTY if property_name is None else property_name
    colliding = _colliding(tiled.tilesets, open_tileset, name)
    if colliding is None and property_name is not None:
        _check_spelling(property_name, tiled.tilesets, open_tileset)
    if colliding is None and layer is None:
        raise unreadable(
            f"No tile of this Tiled map has the property {quoted(name)}. Set property to the one that marks "
            f"walls, or set layer to the one whose filled cells are the walls: {_listed(tiled.layers)}."
        )
    is_wall = np.zeros(tiled.size, np.bool_)
    for each in layers:
        if each.size != tiled.size:
            raise damaged(f"layer {quoted(each.name)} differs in size from the map")
        gids = gids_of(each)
        is_wall |= gids != 0 if colliding is None else np.isin(gids, colliding)
    return Board(is_wall.view(np.uint8))


def _check_spelling(
    name: str, tilesets: Sequence[Tileset], open_tileset: Callable[[str], TileProperties]
) -> None:
    """Else a slip would silently make a wall of every filled cell."""
    tile_lists = (each.tiles if each.source is None else open_tileset(each.source) for each in tilesets)
    known = {known for tiles in tile_lists for properties in tiles.values() for known in properties}
    if hint := did_you_mean(name, sorted(known - {name})[:MOST_NAMES_COMPARED]):
        raise unreadable(f"No tile of this Tiled map has the property {quoted(name)}.{hint}")


def _chosen(layers: Sequence[Layer], name: str) -> list[Layer]:
    """`name` is a layer's or a group's, with as many of the groups above it as tell it from others."""
    found: dict[str, list[Layer]] = {}
    for layer in layers:
        for depth in range(1, len(layer.path) + 1):
            path = "/".join(layer.path[:depth])
            if path == name or path.endswith(f"/{name}"):
                found.setdefault(path, []).append(layer)
                break
    if not found:
        hint = did_you_mean(name, (layer.path[-1] for layer in layers[:MOST_NAMES_SHOWN]))
        raise unreadable(f"The map has no tile layer {quoted(name)}, only {_listed(layers)}.{hint}")
    if len(found) > 1 and name not in found:
        one, other, *_ = map(quoted, found)
        raise two_ways(f"The layer {quoted(name)}", one, other, "Give one of these in full.")
    return found.get(name) or next(iter(found.values()))


def _listed(layers: Sequence[Layer]) -> str:
    return ", ".join(quoted(layer.name) for layer in layers[:MOST_NAMES_SHOWN])


def _colliding(
    tilesets: Sequence[Tileset], open_tileset: Callable[[str], TileProperties], name: str
) -> list[int] | None:
    """The global ids of the tiles whose property is set. None if no tile has the property at all."""
    ordered = sorted(tilesets, key=lambda tileset: tileset.first_gid)
    ends = [*(tileset.first_gid for tileset in ordered[1:]), 2**32]
    is_set = {}
    for tileset, end in zip(ordered, ends, strict=False):
        if not 0 < tileset.first_gid < end:
            raise damaged("each tileset needs a firstgid of its own, above 0")
        tiles = tileset.tiles if tileset.source is None else open_tileset(tileset.source)
        for tile, properties in tiles.items():
            if name in properties and tileset.first_gid + tile < end:
                is_set[tileset.first_gid + tile] = _is_set(name, properties[name])
    return [gid for gid, value in is_set.items() if value] if is_set else None


def _is_set(name: str, value: object) -> bool:
    text = str(value).strip().lower()
    try:
        return _TRUTH[text] if text in _TRUTH else float(text) != 0
    except ValueError:
        raise damaged(f"a tile's {quoted(name)} is {quoted(value)}, and must be true or false") from None
