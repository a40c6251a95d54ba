"""TMX maps and TSX tilesets."""

from collections.abc import Iterator
from xml.etree.ElementTree import Element, ParseError

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import fromstring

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
from gridroute.model.errors import GridrouteError

# Each costs a few hundred bytes once parsed. Only the old form of one element a tile comes near this.
MOST_TAGS = 2_000_000


def parse_xml_map(text: str) -> TiledMap:
    root = _parse(text, "map")
    size = size_of_map(root.get)
    tilesets = [
        Tileset(whole(node.get("firstgid"), "firstgid"), node.get("source"), _tiles(node))
        for node in root.iterfind("tileset")
    ]
    return TiledMap(size, tilesets, list(_layers(root, (), size)))


def parse_xml_tileset(text: str) -> TileProperties:
    return _tiles(_parse(text, "tileset"))


def _parse(text: str, tag: str) -> Element:
    if text.count("<") > MOST_TAGS:
        detail = f"Too many XML tags: the limit is {MOST_TAGS:,}. Save the map's layers as CSV or base64."
        raise GridrouteError("too-large", detail)
    try:
        root: Element = fromstring(text.lstrip())
    except DefusedXmlException:
        raise damaged("it declares XML entities, which are not allowed") from None
    except (ParseError, ValueError) as error:
        raise damaged(f"its XML is broken ({error})") from None
    if root.tag != tag:
        raise damaged(f"it holds <{root.tag[:40]}> where <{tag}> is expected")
    return root


def _tiles(tileset: Element) -> TileProperties:
    return {
        whole(tile.get("id"), "a tile's id"): {
            node.get("name", ""): node.get("value", node.text or "")
            for node in tile.iterfind("properties/property")
        }
        for tile in tileset.iterfind("tile")
    }


def _layers(parent: Element, groups: tuple[str, ...], map_size: tuple[int, int]) -> Iterator[Layer]:
    for node in parent:
        if node.tag == "group":
            yield from _layers(node, within(groups, node.get("name")), map_size)
        elif node.tag == "layer":
            data = node.find("data")
            if data is None:
                raise damaged("a layer has no data")
            encoding = data.get("encoding")
            content: object = data.text or ""
            if encoding is None:
                content = [whole(tile.get("gid", 0), "a tile's gid") for tile in data.iterfind("tile")]
            path = within(groups, node.get("name"))
            yield Layer(path, content, encoding, data.get("compression"), size_of(node.get, map_size))
