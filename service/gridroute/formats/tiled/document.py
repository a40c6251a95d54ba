"""The parts of a Tiled map that decide where its walls are, taken from its JSON."""

import re
from collections import ChainMap
from collections.abc import Iterator, MutableMapping
from contextlib import suppress
from itertools import islice
from typing import Any, NamedTuple

from gridroute.formats.refusals import unreadable
from gridroute.model.budget import checkpoint
from gridroute.model.errors import GridrouteError, quoted

MAX_GROUP_DEPTH = 12
MIN_PIXELS, MAX_PIXELS = 1e-3, 1e9
# Each layer inherits its groups' names and properties, so these bound the work of that.
MAX_LAYERS, MAX_GROUP_PROPERTIES, MAX_NAME_CHARACTERS = 4096, 256, 256

Node = dict[str, Any]
Pair = tuple[float, float]  # x and y, in pixels

_LAYER_TYPES = ("tilelayer", "objectgroup", "imagelayer", "group")
_WHOLE = re.compile(r"\s*+([0-9]{1,10})(?:\.0)?\s*")


class Traits(NamedTuple):
    """What a tile, a layer or an object says of itself."""

    properties: MutableMapping[str, object]
    class_name: str = ""

    def over(self, base: "Traits") -> "Traits":
        """With what it inherits from `base`. Its own class and properties win."""
        return Traits(ChainMap(self.properties, base.properties), self.class_name or base.class_name)


class Layer(NamedTuple):
    """A layer of tiles, still packed, or of objects. Its traits and offset include those of its groups."""

    path: tuple[str, ...]  # its groups' names, then its own
    traits: Traits
    offset: Pair
    node: Node

    @property
    def name(self) -> str:
        return "/".join(self.path)

    @property
    def has_tiles(self) -> bool:
        return bool(self.node.get("type", "tilelayer") == "tilelayer")


class TiledMap(NamedTuple):
    size: tuple[int, int]  # rows, columns
    cell_size: Pair
    is_isometric: bool
    is_infinite: bool
    tilesets: list[Node]
    layers: list[Layer]


def parse_map(root: Node) -> TiledMap:
    orientation = root.get("orientation")
    if orientation not in (None, "orthogonal", "isometric"):
        raise unreadable(f"This Tiled map is {quoted(orientation)}. Only orthogonal and isometric are read.")
    layers = list(islice(_layers(root, Layer((), Traits({}), (0, 0), root)), MAX_LAYERS + 1))
    if len(layers) > MAX_LAYERS:
        raise GridrouteError("too-large", f"Too many layers: more than the limit of {MAX_LAYERS:,}.")
    if not layers:
        raise damaged("it has no layer of tiles or objects")
    cell_size, tilesets = pair(root, "tilewidth", "tileheight"), children(root, "tilesets")
    if min(cell_size) < 1:
        raise damaged("it needs a tilewidth and a tileheight")
    is_infinite = root.get("infinite") in (True, "1", "true")
    return TiledMap(size_of(root), cell_size, orientation == "isometric", is_infinite, tilesets, layers)


def traits_of(node: Node) -> Traits:
    checkpoint()
    given = node.get("properties") or {}
    if not isinstance(given, dict):  # which it was before Tiled 1.2
        given = {str(each.get("name")): each.get("value") for each in children(node, "properties")}
    properties: Node = {}
    for name, value in given.items():
        members = value if isinstance(value, dict) else {"": value}  # of a property that is itself a class
        properties |= {f"{name}.{member}" if member else name: members[member] for member in members}
    # Tiled 1.9 wrote the class as "class". Before and since, it is "type", which in a layer is its kind.
    class_name = node.get("class") or (None if node.get("type") in _LAYER_TYPES else node.get("type"))
    return Traits(properties, str(class_name or ""))


def _layers(parent: Node, group: Layer) -> Iterator[Layer]:
    if len(group.path) > MAX_GROUP_DEPTH:
        raise damaged(f"its groups are nested more than {MAX_GROUP_DEPTH} deep")
    for node in children(parent, "layers"):
        kind, own, (x, y) = node.get("type", "tilelayer"), traits_of(node), pair(node, "offsetx", "offsety")
        if kind not in _LAYER_TYPES:
            raise damaged("a layer is of no known type")
        if kind == "group" and len(own.properties) > MAX_GROUP_PROPERTIES:
            raise damaged(f"a group has more than {MAX_GROUP_PROPERTIES} properties")
        traits, offset = own.over(group.traits), (group.offset[0] + x, group.offset[1] + y)
        layer = Layer((*group.path, str(node.get("name") or "")[:MAX_NAME_CHARACTERS]), traits, offset, node)
        if kind == "group":
            yield from _layers(node, layer)
        elif kind != "imagelayer":
            yield layer


def child(parent: Node, name: str) -> Node:
    if not isinstance(node := parent.get(name) or {}, dict):
        raise damaged(f"{quoted(name)} must be an object")
    return node


def children(parent: Node, name: str) -> list[Node]:
    nodes = parent.get(name, [])
    if not isinstance(nodes, list) or not all(isinstance(node, dict) for node in nodes):
        raise damaged(f"{name} must be a list of objects")
    return nodes


def whole(value: object, name: str) -> int:
    if isinstance(value, str | int | float) and (digits := _WHOLE.fullmatch(str(value))):
        return int(digits[1])
    raise damaged(f"{name} must be a whole number of 0 or more")


def number(node: Node, name: str) -> float:
    """0 if it is not given."""
    with suppress(TypeError, ValueError):
        if abs(value := float(node.get(name) or 0)) <= MAX_PIXELS:
            return value
    raise damaged(f"{name} must be a number, of at most {MAX_PIXELS:,.0f}")


def pair(node: Node, x: str, y: str) -> Pair:
    return number(node, x), number(node, y)


def size_in(node: Node, prefix: str, default: Pair) -> Pair:
    """In pixels, from its fields such as tilewidth and tileheight."""
    size = pair(node, f"{prefix}width", f"{prefix}height")
    return size if min(size) >= MIN_PIXELS else default


def size_of(node: Node, default: tuple[int, int] | None = None) -> tuple[int, int]:
    if default and node.get("height") is None and node.get("width") is None:
        return default
    return whole(node.get("height"), "height"), whole(node.get("width"), "width")


def damaged(problem: str) -> GridrouteError:
    return unreadable(f"The Tiled file cannot be read: {problem}.")
