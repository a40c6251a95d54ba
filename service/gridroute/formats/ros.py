"""ROS occupancy maps: a YAML file that names a picture and says how to read its greys."""

import math
import re
from collections.abc import Collection
from difflib import get_close_matches
from typing import NamedTuple

import numpy as np
import yaml

from gridroute.formats.image import UNMAPPED_GREY, read_pixels
from gridroute.formats.meanings import BYTES_PER_REAL_WEIGHT
from gridroute.formats.options import ReadOptions
from gridroute.formats.reading import Reading
from gridroute.formats.refusals import unreadable
from gridroute.model.board import Board
from gridroute.model.budget import reserve
from gridroute.model.cells import KIND_NAMES, OPEN, WALL, Array
from gridroute.model.errors import GridrouteError, quoted
from gridroute.model.limits import Limits
from gridroute.model.placement import Placement

REQUIRED_KEYS = ("image", "resolution", "origin", "free_thresh", "occupied_thresh")
MODES = ("trinary", "scale", "raw")
HEAVIEST = 10  # the weight that a graded cell nears as it nears occupied
# The parser is slow, and slower still on nested brackets.
MAX_YAML_CHARACTERS = 1 << 15
MAX_YAML_BRACKETS = 100
# OpenCV starts its files with this, which is not YAML.
_OPENCV_DIRECTIVE = re.compile(r"\A\s*+%YAML[: ]1\.[0-9]")
_NEGATE = {"0": False, "false": False, "no": False, "1": True, "true": True, "yes": True}


class RosMap(NamedTuple):
    image: str
    placement: Placement
    free_thresh: float
    occupied_thresh: float
    negate: bool
    mode: str


def parse_ros(text: str) -> RosMap:
    entries = _entries(_OPENCV_DIRECTIVE.sub("", text, count=1))
    _check_spelling(entries.keys())
    mode = _text("mode", entries["mode"]).lower() if "mode" in entries else MODES[0]
    if mode not in MODES:
        raise _wrong("mode", f"be one of {', '.join(MODES)}, not {quoted(mode)}")
    if mode == "raw":  # the greys are the grades, whatever the thresholds say
        entries |= {"free_thresh": yaml.ScalarNode("", "0"), "occupied_thresh": yaml.ScalarNode("", "1")}
    for name in REQUIRED_KEYS:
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
    *position, last = entries["origin"].value
    x, y = (_number("origin", node) for node in position)
    # ROS 1's map saver writes nan for a map whose orientation was never set.
    yaw = 0.0 if _text("origin", last).lower().lstrip("+-.") == "nan" else _number("origin", last)
    negate = _text("negate", entries["negate"]).lower() if "negate" in entries else "0"
    if negate not in _NEGATE:
        raise _wrong("negate", "be 0 or 1")
    image = _text("image", entries["image"])
    return RosMap(image, Placement(resolution, (x, y, yaw)), free, occupied, _NEGATE[negate], mode)


def read_ros(ros_map: RosMap, picture: bytes, options: ReadOptions, limits: Limits) -> Reading:
    grey, alpha, _ = read_pixels(picture, limits, turn_upright=False)
    unknown = KIND_NAMES.index(options.unknown or "solid")
    grade = _grade_by_grey(ros_map)
    is_graded = (grade > 0) & (grade < 1) & (ros_map.mode != "trinary")
    # One more entry stands for a pixel that is not opaque.
    kind_by_grey = np.full(257, unknown, np.uint8)
    kind_by_grey[:256][(grade == 0) | is_graded] = OPEN
    kind_by_grey[:256][grade == 1] = WALL
    if alpha is not None and ros_map.mode != "raw":
        grey = np.where(alpha < 255, np.uint16(256), grey)
    weights = None
    if is_graded.any() and np.append(is_graded, False)[grey].any():
        reserve(grey.size * (8 + BYTES_PER_REAL_WEIGHT))
        weights = np.append(np.where(is_graded, 1 + (HEAVIEST - 1) * grade, 1), 1)[grey]
    return Reading(Board(kind_by_grey[grey], weights, placement=ros_map.placement), "ros")


def _grade_by_grey(ros_map: RosMap) -> Array:
    """0 for free, 1 for occupied, or between them; NaN for unknown."""
    greys, free, occupied = np.arange(256), ros_map.free_thresh, ros_map.occupied_thresh
    if ros_map.mode == "raw":
        occupancy = np.where(greys <= 100, greys / 100, np.nan)
    else:
        occupancy = (greys if ros_map.negate else 255 - greys) / 255
    if ros_map.mode == "trinary":
        # The map saver's grey for unmapped space falls on the free side of the thresholds that it writes.
        occupancy[255 - UNMAPPED_GREY if ros_map.negate else UNMAPPED_GREY] = np.nan
    grade = (occupancy.clip(free, occupied) - free) / (occupied - free or 1)
    return np.where(occupancy >= occupied, 1, grade)


def _check_spelling(names: Collection[str]) -> None:
    """Other programs add keys of their own, but a slip in one of ours would change the map."""
    keys = (*REQUIRED_KEYS, "mode", "negate")
    absent = [key for key in keys if key not in names]
    for name in names:
        if name not in keys and (meant := get_close_matches(name[:20].lower(), absent, 1, 0.75)):
            raise _wrong(f"the key {quoted(name)}", f"be spelled {meant[0]}, or else removed")


def _entries(text: str) -> dict[str, yaml.Node]:
    """Nodes are never built into objects, so neither a tag nor a chain of aliases has any effect."""
    if len(text) > MAX_YAML_CHARACTERS or text.count("[") + text.count("{") > MAX_YAML_BRACKETS:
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
