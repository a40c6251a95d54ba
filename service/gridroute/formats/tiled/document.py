"""The parts of a Tiled map that decide where its walls are."""

import re
from collections.abc import Callable
from typing import NamedTuple

from gridroute.formats.refusals import unreadable
from gridroute.model.errors import GridrouteError, quoted

MOST_GROUP_DEPTH = 12

# By a tile's id within its tileset, then by a property's name.
TileProperties = dict[int, dict[str, object]]

_WHOLE = re.compile(r"\s*+([0-9]{1,10})(?:\.0)?\s*")


class Tileset(NamedTuple):
    first_gid: int
    source: str | None  # the file that holds its tiles, unless the map does
    tiles: TileProperties


class Layer(NamedTuple):
    """A layer of tiles, still packed. `data` is a list of tile numbers, or text in `encoding`."""

    path: tuple[str, ...]  # its groups' names, then its own
    data: object
    encoding: object
    compression: object
    size: tuple[int, int]

    @property
    def name(self) -> str:
        return "/".join(self.path)


class TiledMap(NamedTuple):
    size: tuple[int, int]  # rows, columns
    tilesets: list[Tileset]
    layers: list[Layer]


def damaged(problem: str) -> GridrouteError:
    return unreadable(f"The Tiled file cannot be read: {problem}.")


def whole(value: object, name: str) -> int:
    if isinstance(value, str | int | float) and (digits := _WHOLE.fullmatch(str(value))):
        return int(digits[1])
    raise damaged(f"{name} must be a whole number of 0 or more")


def size_of(get: Callable[[str], object], default: tuple[int, int] | None = None) -> tuple[int, int]:
    """`get` gives an attribute of a map or a layer, or None."""
    if default and get("height") is None and get("width") is None:
        return default
    return whole(get("height"), "height"), whole(get("width"), "width")


def size_of_map(get: Callable[[str], object]) -> tuple[int, int]:
    """Refuses a map that is no finite grid of squares."""
    orientation = get("orientation")
    if orientation not in (None, "orthogonal"):
        raise unreadable(f"This Tiled map is {quoted(orientation)}. Only orthogonal maps are square grids.")
    if get("infinite") in (True, "1", "true"):
        raise unreadable("This Tiled map is infinite. Clear Infinite in its Map Properties, and save again.")
    return size_of(get)


def within(groups: tuple[str, ...], name: object) -> tuple[str, ...]:
    if len(groups) > MOST_GROUP_DEPTH:
        raise damaged(f"its groups are nested more than {MOST_GROUP_DEPTH} deep")
    return (*groups, str(name or ""))
