"""Maps, tilesets and templates in XML, put in the shape that Tiled gives them in JSON."""

from xml.etree.ElementTree import Element, ParseError

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import fromstring

from gridroute.formats.tiled.document import MAX_GROUP_DEPTH, Node, damaged, whole
from gridroute.model.budget import checkpoint, reserve
from gridroute.model.errors import GridrouteError

# Only the old form of one element a tile comes near this.
MAX_TAGS = 2_000_000
BYTES_PER_TAG = 600
_LAYER_TYPES = {"layer": "tilelayer", "objectgroup": "objectgroup", "group": "group"}


def as_json(text: str) -> Node:
    if (tags := text.count("<")) > MAX_TAGS:
        advice = "Save the map's layers as CSV or base64."
        detail = f"Too many XML tags: {tags:,}, and the limit is {MAX_TAGS:,}. {advice}"
        raise GridrouteError("too-large", detail)
    reserve(tags * BYTES_PER_TAG + 2 * len(text))
    try:
        root: Element = fromstring(text.lstrip())
    except DefusedXmlException:
        raise damaged("it declares XML entities, which are not allowed") from None
    except (ParseError, ValueError) as error:
        raise damaged(f"its XML is broken ({error})") from None
    if root.tag == "tileset":
        return _tileset(root)
    tilesets = list(map(_tileset, root.iterfind("tileset")))
    if root.tag == "template":
        item = next(map(_object, root.iterfind("object")), None)
        return {"object": item, "tileset": tilesets[0] if tilesets else None}
    if root.tag != "map":
        raise damaged(f"it holds <{root.tag[:40]}> where <map> is expected")
    return {**root.attrib, "tilesets": tilesets, "layers": _layers(root, 0)}


def _node(element: Element) -> Node:
    checkpoint()
    properties: Node = {}
    for each in element.iterfind("properties/property"):
        members = {one.get("name", ""): _value(one) for one in each.iterfind("properties/property")}
        properties[each.get("name", "")] = members if each.get("type") == "class" else _value(each)
    return {**element.attrib, "properties": properties}


def _value(element: Element) -> str:
    return element.get("value", element.text or "")


def _tileset(element: Element) -> Node:
    tiles = [
        _node(tile)
        | {"objectgroup": {"objects": list(map(_object, tile.iterfind("objectgroup/object")))}}
        | {f"image{name}": value for image in tile.iterfind("image") for name, value in image.items()}
        for tile in element.iterfind("tile")
    ]
    offset = next((each.attrib for each in element.iterfind("tileoffset")), None)
    return _node(element) | {"tiles": tiles, "tileoffset": offset}


def _layers(parent: Element, depth: int) -> list[Node]:
    layers = []
    for element in parent:
        if element.tag == "group":  # one level too deep is enough for the map to be refused
            content = {"layers": _layers(element, depth + 1) if depth < MAX_GROUP_DEPTH else []}
        elif element.tag == "objectgroup":
            content = {"objects": list(map(_object, element.iterfind("object")))}
        elif element.tag == "layer":
            content = _data(element.find("data"))
        else:
            continue
        layers.append(_node(element) | content | {"type": _LAYER_TYPES[element.tag]})
    return layers


def _data(data: Element | None) -> Node:
    if data is None:
        raise damaged("a layer has no data")

    def tiles(holder: Element) -> str | list[int]:
        if data.get("encoding") is not None:
            return holder.text or ""
        return [whole(tile.get("gid", 0), "a tile's gid") for tile in holder.iterfind("tile")]

    chunks = [{**chunk.attrib, "data": tiles(chunk)} for chunk in data.iterfind("chunk")]
    return {**data.attrib, "data": tiles(data), "chunks": chunks}


def _object(element: Element) -> Node:
    node = _node(element)
    for shape in element:
        if shape.tag in ("polygon", "polyline"):
            points = (point.partition(",") for point in shape.get("points", "").split())
            node[shape.tag] = [{"x": x, "y": y} for x, _, y in points]
        elif shape.tag != "properties":
            node[shape.tag] = True
    return node
