"""ROS occupancy maps: a YAML file that names a picture and says how to read its greys."""

import math
from typing import NamedTuple

import numpy as np
import yaml

from gridroute.formats.image import read_pixels
from gridroute.formats.refusals import unreadable
from gridroute.model.board import Board, Placement
from gridroute.model.cells import KIND_NAMES, OPEN, WALL, Array
from gridroute.model.errors import GridrouteError, quoted
from gridroute.model.limits import Limits

MODES = ("trinary", "scale", "raw")
# The parser is slow, and slower still on nested brackets.
MOST_YAML_CHARACTERS = 1 << 15
MOST_YAML_BRACKETS = 100
_NEGATE = {"0": False, "false": False, "no": False, "1": True, "true": True, "yes": True}


class RosMap(NamedTuple):
    image: str
    placement: Placement
    free_thresh: float
    occupied_thresh: float
    negate: bool
    mode: str


def parse_ros(text: str) -> RosMap:
    entries = _entries(text)
    for name in ("image", "resolution", "origin", "free_thresh", "occupied_thresh"):
        if name not in entries:
            raise _wrong(name, "be given")
    resolution, free, occupied = (
        _number(name, entries[name]) for name in ("resolution", "free_thresh", "occupied_thresh")
    )
    if resolution <= 0:
        raise _wrong("resolution", "be above 0")
    if not 0 <= free <= occupied <= 1:
        raise _wrong("free_thresh and occupied_thresh", "lie from 0 to 1, with free_thresh the lower")
    if not isinstance(entries["origin"], yaml.SequenceNode) or len(entries["origin"].value) != 3:
        raise _wrong("origin", "be [x, y, yaw]")
    x, y, yaw = (_number("origin", node) for node in entries["origin"].value)
    negate = _text("negate", entries["negate"]).lower() if "negate" in entries else "0"
    if negate not in _NEGATE:
        raise _wrong("negate", "be 0 or 1")
    mode = _text("mode", entries["mode"]).lower() if "mode" in entries else MODES[0]
    if mode not in MODES:
        raise _wrong("mode", f"be one of {', '.join(MODES)}, not {quoted(mode)}")
    image = _text("image", entries["image"])
    return RosMap(image, Placement(resolution, (x, y, yaw)), free, occupied, _NEGATE[negate], mode)


def read_ros(ros_map: RosMap, picture: bytes, unknown: str | None, limits: Limits) -> Board:
    grey, alpha = read_pixels(picture, limits)
    unknown_kind = KIND_NAMES.index(unknown or "solid")
    occupancy = _occupancy_by_grey(ros_map)
    kind_by_grey = np.full(256, unknown_kind, np.uint8)
    kind_by_grey[occupancy <= ros_map.free_thresh] = OPEN
    kind_by_grey[occupancy >= ros_map.occupied_thresh] = WALL
    kinds = kind_by_grey[grey]
    if alpha is not None and ros_map.mode != "raw":
        kinds[alpha < 255] = unknown_kind
    return Board(kinds, placement=ros_map.placement)


def _occupancy_by_grey(ros_map: RosMap) -> Array:
    """From 0 to 1, or NaN for unknown. It is not rounded: the usual grey for unknown is 0.00008 from free."""
    greys = np.arange(256)
    if ros_map.mode == "raw":
        return np.where(greys <= 100, greys / 100, np.nan)
    return (greys if ros_map.negate else 255 - greys) / 255


def _entries(text: str) -> dict[str, yaml.Node]:
    """Nodes are never built into objects, so neither a tag nor a chain of aliases has any effect."""
    if len(text) > MOST_YAML_CHARACTERS or text.count("[") + text.count("{") > MOST_YAML_BRACKETS:
        raise unreadable("A ROS map's YAML has a few plain lines, and this holds far more.")
    try:
        root = yaml.compose(text, yaml.SafeLoader)
    except (yaml.YAMLError, RecursionError, ValueError, OverflowError) as error:
        mark = getattr(error, "problem_mark", None)
        where = f" at line {mark.line + 1}" if mark else ""
        raise unreadable(f"The ROS map is not valid YAML{where}.") from None
    if not isinstance(root, yaml.MappingNode):
        raise unreadable("A ROS map's YAML holds lines such as 'image: map.pgm'.")
    entries: dict[str, yaml.Node] = {}
    for key, node in root.value:
        name = _text("each key", key)
        if name in entries:
            raise _wrong(quoted(name), "be given only once")
        if node.tag.startswith("tag:yaml.org,2002:python"):
            raise _wrong(quoted(name), "be a plain value, with no tag")
        entries[name] = node
    return entries


def _text(name: str, node: yaml.Node) -> str:
    if not isinstance(node, yaml.ScalarNode) or not node.value:
        raise _wrong(name, "be one plain value")
    return str(node.value)


def _number(name: str, node: yaml.Node) -> float:
    text = _text(name, node)
    try:
        number = float(text)
    except ValueError:
        number = math.nan
    if not math.isfinite(number):
        raise _wrong(name, f"be a finite number, not {quoted(text)}")
    return number


def _wrong(name: str, demand: str) -> GridrouteError:
    return unreadable(f"In a ROS map's YAML, {name} must {demand}.")
