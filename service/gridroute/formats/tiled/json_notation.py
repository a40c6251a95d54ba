"""Maps and tilesets that Tiled saved as JSON."""

from collections.abc import Iterator
from typing import Any

from gridroute.formats.tiled.document import (
    Layer,
    TiledMap,
    TileProperties,
    Tileset,
    damaged,
    size_of,
    size_of_map,
    whole,
    within,
)

Node = dict[str, Any]


def parse_json_map(root: object) -> TiledMap:
    if not isinstance(root, dict) or "layers" not in root:
        raise damaged("a map is an object that has layers")
    size = size_of_map(root.get)
    tilesets = [
        Tileset(
            whole(node.get("firstgid"), "firstgid"),
            None if node.get("source") is None else str(node["source"]),
            parse_json_tileset(node),
        )
        for node in _objects(root, "tilesets")
    ]
    return TiledMap(size, tilesets, list(_layers(root, (), size)))


def parse_json_tileset(tileset: object) -> TileProperties:
    if not isinstance(tileset, dict):
        raise damaged("a tileset is an object")
    # Before Tiled 1.2, tiles and their properties were objects keyed by id and by name.
    if "tileproperties" in tileset or isinstance(tileset.get("tiles"), dict):
        by_id = tileset.get("tileproperties", {})
        if not isinstance(by_id, dict) or not all(isinstance(each, dict) for each in by_id.values()):
            raise damaged("tileproperties must be an object of objects")
        return {whole(tile, "a tile's id"): properties for tile, properties in by_id.items()}
    return {whole(tile.get("id"), "a tile's id"): _properties(tile) for tile in _objects(tileset, "tiles")}


def _properties(tile: Node) -> dict[str, object]:
    return {str(each.get("name")): each.get("value") for each in _objects(tile, "properties")}


def _objects(parent: Node, name: str) -> list[Node]:
    nodes = parent.get(name, [])
    if not isinstance(nodes, list) or not all(isinstance(node, dict) for node in nodes):
        raise damaged(f"{name} must be a list of objects")
    return nodes


def _layers(parent: Node, groups: tuple[str, ...], map_size: tuple[int, int]) -> Iterator[Layer]:
    for node in _objects(parent, "layers"):
        path, kind = within(groups, node.get("name")), node.get("type", "tilelayer")
        if kind == "group":
            yield from _layers(node, path, map_size)
        elif kind == "tilelayer":
            size = size_of(node.get, map_size)
            yield Layer(path, node.get("data"), node.get("encoding"), node.get("compression"), size)
        elif kind not in ("objectgroup", "imagelayer"):
            raise damaged("a layer is of no known type")
