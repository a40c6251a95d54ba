"""The tiles and templates that a Tiled map refers to, in itself or in other files."""

import posixpath
from bisect import bisect_right
from collections.abc import Callable, Sequence
from typing import NamedTuple

from gridroute.formats.refusals import unreadable
from gridroute.formats.sniffing import TILESET, Document
from gridroute.formats.tiled.document import (
    Node,
    Pair,
    TiledMap,
    Traits,
    child,
    children,
    damaged,
    size_in,
    traits_of,
    whole,
)
from gridroute.formats.tiled.xml_notation import as_json
from gridroute.model.errors import GridrouteError, quoted
from gridroute.model.limits import Limits

# The top four bits of a global tile id say how the tile is flipped.
GID_BITS = 0x0FFFFFFF
# From a file's name, the word for such a file and all the names that the map gives, to the file.
Sidecar = Callable[[str, str, Sequence[str]], Document]


class Tile(NamedTuple):
    traits: Traits
    size: Pair
    shapes: list[Node]  # from the collision editor
    tileset: Node


PLAIN_TILE = Tile(Traits({}), (1, 1), [], {"tilerendersize": "grid"})
Tileset = dict[int | None, Tile]  # by id. None stands for every tile that is not listed


class MapObject(NamedTuple):
    """With all that it inherits from its template and its tile."""

    node: Node
    traits: Traits
    tile: Tile | None


class Tilesets:
    """A file that is missing is refused only when something is asked of it."""

    def __init__(self, tiled: TiledMap, sidecar: Sidecar, limits: Limits) -> None:
        nodes = {whole(node.get("firstgid"), "firstgid"): node for node in tiled.tilesets}
        if 0 in nodes or len(nodes) < len(tiled.tilesets):
            raise damaged("each tileset needs a firstgid of its own, above 0")
        sources = {first: str(node["source"]) for first, node in nodes.items() if node.get("source")}
        self._first_gids, self._sources = sorted(nodes), sources
        objects = [node for layer in tiled.layers for node in children(layer.node, "objects")]
        names = sorted(
            {*sources.values(), *(str(node["template"]) for node in objects if "template" in node)}
        )
        limits.check("max_upload_parts", len(names), "tileset and template files")
        self._files: dict[str, Node] = {}
        self._missing: dict[str, GridrouteError] = {}
        for name in names:
            try:
                document = sidecar(name, "tileset" if name in sources.values() else "template", names)
            except GridrouteError as error:
                if error.code != "invalid-board":
                    raise
                self._missing[name] = error
                continue
            if document.kind != TILESET:
                raise unreadable(f"{quoted(document.name, 200)} is not a Tiled tileset or template.")
            self._files[name] = node_of(document)
        self._tilesets = {
            first: _tileset(self._files[sources[first]] if first in sources else node, tiled.cell_size)
            for first, node in nodes.items()
            if sources.get(first) not in self._missing
        }
        self.tiles = [tile for tileset in self._tilesets.values() for tile in tileset.values()]
        self.template_traits = [traits_of(child(file, "object")) for file in self._files.values()]

    def _file(self, name: str) -> Node:
        if name in self._missing:
            remedy = (
                "To do without it, name the walls' layer in `layer`, with `filled=true` for one of tiles."
            )
            error = self._missing[name]
            faults = [fault._replace(detail=f"{fault.detail} {remedy}") for fault in error.errors]
            raise GridrouteError(error.code, f"{error.detail} {remedy}", faults)
        return self._files[name]

    def tile(self, gid: int, is_needed: bool = True) -> Tile:
        position = bisect_right(self._first_gids, gid & GID_BITS)
        first = self._first_gids[position - 1] if position else 0
        if tileset := self._tilesets.get(first):
            tile = tileset.get((gid & GID_BITS) - first, tileset[None])
            return tile._replace(traits=tile.traits.over(tileset[None].traits))
        if first and is_needed:
            self._file(self._sources[first])
        return PLAIN_TILE

    def resolve(self, node: Node) -> MapObject:
        traits = traits_of(node)
        if "template" in node:
            template = self._file(str(node["template"]))
            if not (base := child(template, "object")):
                raise damaged(f"the template {quoted(node['template'])} holds no object")
            if "gid" in base and "gid" not in node:
                node = node | {"gid": self._gid_in_map(str(node["template"]), template)}
            node, traits = base | node, traits.over(traits_of(base))
        tile = self.tile(whole(node["gid"], "an object's gid")) if "gid" in node else None
        return MapObject(node, traits.over(tile.traits) if tile else traits, tile)

    def _gid_in_map(self, name: str, template: Node) -> int:
        """A template numbers tiles by itself, and names its tileset from its own folder."""
        tileset = child(template, "tileset")
        wanted = posixpath.normpath(posixpath.join(posixpath.dirname(name), str(tileset.get("source"))))
        gid = whole(template["object"]["gid"], "an object's gid") - whole(tileset.get("firstgid"), "firstgid")
        for first, source in self._sources.items():
            if posixpath.normpath(source) == wanted:
                return first + gid
        raise damaged(f"it lacks the tileset of {quoted(name)}. Export it with Detach templates set")


def node_of(document: Document) -> Node:
    node = as_json(document.text) if document.is_xml else document.json
    if not isinstance(node, dict):
        raise damaged("it must hold an object")
    return node


def _tileset(node: Node, cell_size: Pair) -> Tileset:
    # Before Tiled 1.2, tiles and their properties were two objects keyed by id.
    if "tileproperties" in node or isinstance(node.get("tiles"), dict):
        tiles, properties = child(node, "tiles"), child(node, "tileproperties")
        listed = [child(tiles, n) | {"id": n, "properties": properties.get(n)} for n in tiles | properties]
    else:
        listed = children(node, "tiles")
    usual = size_in(node, "tile", cell_size)
    tileset: Tileset = {None: Tile(Traits(traits_of(node).properties), usual, [], node)}
    for tile in listed:
        # In a collection of images, each tile has the size of its image, or of the part that it shows.
        size = size_in(tile, "", size_in(tile, "image", usual))
        shapes = children(child(tile, "objectgroup"), "objects")
        tileset[whole(tile.get("id"), "a tile's id")] = Tile(traits_of(tile), size, shapes, node)
    return tileset
