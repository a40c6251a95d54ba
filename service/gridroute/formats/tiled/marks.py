"""What marks a tile, a layer or an object of a Tiled map as a wall."""

import re
from collections.abc import Sequence

from gridroute.formats.options import ReadOptions
from gridroute.formats.refusals import two_ways, unreadable
from gridroute.formats.tiled.document import Layer, Node, Traits, pair, traits_of
from gridroute.formats.tiled.tilesets import Tile
from gridroute.model.budget import checkpoint
from gridroute.model.errors import quoted

# These match the words of a name. The loose ones are also given to pictures, as in "wall shadows".
_FIRM = (
    r"col+i(?:d|si|s[aoãõ])\w*|solids?|obstacles?|barriers?|block(?:ed|ing|ers?)|impass[ai]ble"
    r"|(?:un|non? ?|not ?)(?:walk|pass)able"
)
_LOOSE = r"walls?|blocks?"
_FIRM_WORD, _WALL_WORD = (re.compile(rf"\b(?:{x})(?:layer)?\b") for x in (_FIRM, f"{_FIRM}|{_LOOSE}"))
_OPEN_WORD = re.compile(rf"walkable|passable|(?:non?|not|without) ?(?:{_FIRM}|{_LOOSE})")
_DENIED = re.compile(rf"\b(?:non?|not|without) ?(?:{_FIRM}|{_LOOSE})\b")
_SCENERY = re.compile(r"\b(?:back ?ground|bg|deco\w*|details?|shadows?|above|overhead|overlay|lights?)\b")
_PLACE = re.compile(r"\b(?:spawn\w*|triggers?|sensors?)\b|^(?:player|start|goal|exit|checkpoint|warp)s?$")
_FILLER = re.compile(r"\b(?:is|has|can|ge|tile|with|player|movement)\b")
_SIDE = re.compile(r"\b(?:up|down|left|right|top|bottom|one ?way)\b")
_CLASS_PROPERTY = re.compile(r"\b(?:type|class|kind|name)$")
_TRUTH = dict.fromkeys(("true", "yes", "1", "1.0", "full"), True)
_TRUTH |= dict.fromkeys(("false", "no", "0", "0.0", "none", "empty"), False)


class Marks:
    """A verdict is True for a wall, False for what is said to be none, and None where nothing says."""

    def __init__(self, options: ReadOptions, tiles: Sequence[Tile]) -> None:
        self.options, self.classes = options, set(split_list(options.wall_class))
        self.properties = [entry.partition("=") for entry in split_list(options.property)]
        values = [(tile.traits, *each) for tile in tiles for each in tile.traits.properties.items()]
        self._set_to_true = {name for _, name, value in values if _TRUTH.get(_text(value))}
        self._classes_with_exceptions = {
            traits.class_name
            for traits, name, value in values
            if traits.class_name and _text(value) == "false" and self._verdict_of(name, value) is False
        }

    def verdict(self, traits: Traits, name: str = "") -> bool | None:
        checkpoint()
        if not self.properties and _text(traits.properties.get("sensor")) == "true":  # it stops nothing
            return False
        said = {self._verdict_of(key, value): key for key, value in traits.properties.items()}
        if True in said and False in said:
            one, other = f"a wall by {quoted(said[True])}", f"open by {quoted(said[False])}"
            raise two_ways("A tile, layer or object", one, other, "Name the one that counts in `property`.")
        verdict = False if False in said else (True in said or self.is_named(traits, name) or None)
        if not verdict:
            self._check_other_properties(traits, verdict)
        return verdict

    def of_tile(self, tile: Tile) -> bool | None:
        verdict, name = self.verdict(tile.traits), tile.traits.class_name
        if verdict is None and self.options.wall_class is None and name in self._classes_with_exceptions:
            raise unreadable(
                f"Only some tiles of the class {quoted(name)} say that they are no walls, and Tiled does not "
                "save what a class gives the rest. Name the classes that are walls, if any, in `wall_class`."
            )
        return verdict

    def of_layer(self, layer: Layer) -> bool | None:
        verdict = self.verdict(layer.traits)
        if verdict is not None or (layer.has_tiles and self.options.filled is False):
            return verdict
        if not self.properties and _DENIED.search(_words(layer.path[-1])):
            return False
        return any(self._is_wall_name("/".join(layer.path[n:])) for n in range(len(layer.path))) or None

    def is_named(self, traits: Traits, name: str) -> bool:
        """By its name or its class, for which many makers use a property such as `type`."""
        names = [
            str(value)
            for key, value in traits.properties.items()
            if _CLASS_PROPERTY.search(_words(key)) and key != self.options.terrain_property
        ]
        return any(map(self._is_wall_name, (name, traits.class_name, *names)))

    def solid_shapes(self, tile: Tile) -> list[Node]:
        """Its collision shapes, without those that only mark a place."""
        shapes = ((node, traits_of(node)) for node in tile.shapes if self.options.shapes is not False)
        return [node for node, own in shapes if not is_place(node, own) and self.verdict(own) is not False]

    def _is_wall_name(self, name: str) -> bool:
        if self.classes or self.properties:
            return name in self.classes
        words = _words(name)
        pattern = _FIRM_WORD if _SCENERY.search(words) else _WALL_WORD
        return bool(pattern.search(words)) and not (_DENIED.search(words) or _PLACE.search(words))

    def _verdict_of(self, name: str, value: object) -> bool | None:
        if self.properties:
            wanted = [(sign, _text(text)) for key, sign, text in self.properties if key.strip() == name]
            if not wanted or all(sign for sign, _ in wanted):
                return ("=", _text(value)) in wanted or None
            return self._truth(name, value)
        if name in (self.options.weight_property, self.options.terrain_property):
            return None
        # Of a property that is itself a class, only the member's name counts.
        words = " ".join(_FILLER.sub("", _words(name.rpartition(".")[2])).split())
        if words == "body type":  # as physics engines have it
            return _text(value) == "static" or None
        if _WALL_WORD.fullmatch(words):
            return self._truth(name, value)
        if _OPEN_WORD.fullmatch(words) and (truth := _TRUTH.get(_text(value))) is not None:
            return False if truth else None if _DENIED.match(words) else True
        return None

    def _truth(self, name: str, value: object) -> bool:
        text = _text(value)
        if text in _TRUTH:
            return _TRUTH[text]
        if _WALL_WORD.fullmatch(text) or _OPEN_WORD.fullmatch(text):
            return not _OPEN_WORD.fullmatch(text)
        if not text and name not in self._set_to_true:  # then it can only be meant as a flag
            return True
        raise unreadable(
            f"The property {quoted(name)} is {quoted(value) if text else 'empty'}, not true or false. List "
            "the values that are walls in `property`, as name=value. Name a cost in `weight_property`."
        )

    def _check_other_properties(self, traits: Traits, verdict: bool | None) -> None:
        """Refuses an open tile whose properties say that it stops something, perhaps from one side."""
        for name, value in traits.properties.items():
            words, given = _words(name), tuple(key for key, _, _ in self.properties)
            if _text(value) != "true" or name in given or self._verdict_of(name, value) is not None:
                continue
            is_alike = name.startswith(given) if given else self._is_wall_name(name)
            if is_alike and (_SIDE.search(words) or (verdict is None and not given)):
                raise unreadable(
                    f"The property {quoted(name)} marks what blocks only in part, and a cell is open or a "
                    "wall. In `property`, list all the properties that make a wall."
                )


def is_place(node: Node, traits: Traits) -> bool:
    """Whether an object only marks a place, as a point, a text or a spawn box does."""
    has_outline = any(pair(node, "width", "height")) or node.keys() & {
        "polygon",
        "polyline",
        "gid",
        "template",
    }
    is_marker = any(_PLACE.search(_words(str(name))) for name in (node.get("name", ""), traits.class_name))
    return bool(is_marker or node.get("point") or node.get("text") or not has_outline)


def split_list(text: str | None) -> list[str]:
    return list(dict.fromkeys(entry.strip() for entry in (text or "").split(",") if entry.strip()))


def _words(name: str) -> str:
    """isSolid, Walls_2 and GE-COLLIDE become "is solid", "walls" and "ge collide"."""
    return re.sub(r"(?<=[a-z])(?=[A-Z])|[\W\d_]+", " ", name[:256]).lower().strip()


def _text(value: object) -> str:
    return str(value)[:256].strip().lower()
